// A material: dark stone with glowing veins. Save this file to see the change.

// Each line is a parameter that can be edited and keyed: default, range, then help.
struct Params {
    vein_color: Color, // #ff6a1a: The colour of the glow
    brightness: f32,   // 3 in 0..20: About 1 is white at any exposure
    scale: f32,        // 3 in 0.1..20: Veins in each metre
    speed: f32,        // 0.2 in 0..2: How fast they drift
}

// Changes the surface before it is lit. It can set color, normal, metallic, roughness, specular,
// emissive, occlusion and opacity, and read position, model_position, uv and to_eye.
fn material(surface: Surface) -> Surface {
    let place = surface.position * params.scale + vec3f(0.0, -time_s * params.speed, 0.0);
    let swirl = noise(place) * 0.7 + noise(place * 2.7) * 0.3;
    let vein = 1.0 - smoothstep(0.0, 0.035, abs(swirl - 0.5));

    var out = surface;
    out.color *= mix(0.04, 0.14, swirl);
    out.roughness = mix(0.3, 0.8, vein);
    out.emissive = params.vein_color * vein * vein * params.brightness / exposure;
    return out;
}
