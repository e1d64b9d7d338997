// A shaft of lit dust: brightest where the eye looks through most of it, and drifting.

struct Params {
    drift: f32, // 0.12 in 0..2: How fast the dust sinks
}

fn material(surface: Surface) -> Surface {
    let depth = abs(dot(normalize(surface.normal.xz), normalize(surface.to_eye.xz)));
    let rays = noise(surface.position * vec3f(3.0, 0.12, 3.0) + vec3f(0.0, time_s * params.drift, 0.0));
    var out = surface;
    out.opacity *= depth * depth * depth * (0.55 + 0.9 * rays) * smoothstep(0.0, 5.0, surface.position.y);
    return out;
}
