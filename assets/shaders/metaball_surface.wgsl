// Shades what `metaballs.wgsl` found, in the forward pass, as any surface of that material.

@group(0) @binding(1) var ball_hits: texture_2d<f32>;

struct DeepLit {
    @location(0) light: vec4f,
    @location(1) nearness: f32,
    @builtin(frag_depth) depth: f32,
    @builtin(sample_mask) samples: u32,
}

fn ball_hit(pixel: vec2f, step: vec2i) -> vec4f {
    return textureLoad(ball_hits, clamp(vec2i(pixel) + step, vec2i(0), vec2i(frame.size) - 1), 0);
}

@fragment
fn metaball_fragment(@builtin(position) pixel: vec4f) -> DeepLit {
    let own = ball_hit(pixel.xy, vec2i(0));
    // Derivatives need all four pixels of a quad, so one that misses borrows from those that hit.
    let inward = 1 - 2 * (vec2i(pixel.xy) & vec2i(1));
    let beside = ball_hit(pixel.xy, vec2i(inward.x, 0));
    let above = ball_hit(pixel.xy, vec2i(0, inward.y));
    let hit = select(select(select(ball_hit(pixel.xy, inward), above, above.w > 0.0), beside, beside.w > 0.0), own, own.w > 0.0);
    var result: DeepLit;
    if hit.w > 0.0 {
        let ray = ray_through(pixel.xy);
        let relative = ray.origin + ray.direction * hit.w;
        let normal = normalize(hit.xyz);
        let uv = vec2f(0.5 + atan2(normal.x, normal.z + 1e-9) / (2.0 * PI), acos(clamp(normal.y, -1.0, 1.0)) / PI);
        let point = MaterialPoint(pixel, relative, normal, uv, vec4f(1.0), vec4f(0.0), relative + frame.origin, vec3f(0.0));
        let lit = shaded_surface(surface_at(point, true), point, true);
        let clip = frame.clip_from_relative * vec4f(relative, 1.0);
        let outer = min(ball_hit(pixel.xy, vec2i(-inward.x, 0)).w, ball_hit(pixel.xy, vec2i(0, -inward.y)).w);
        let is_outline = min(min(beside.w, above.w), outer) == 0.0;
        let covered = select(4u, clamp(u32(length(hit.xyz) * 4.0 + 0.5), 1u, 4u), is_outline);
        let light = select(lit.light, stored(BACKDROP_COLOR + LAYER_COLOR * hit.x), MODE == LAYERS);
        result = DeepLit(light, min(lit.nearness, 20.0), saturate(clip.z / clip.w), (1u << covered) - 1u);
    }
    if own.w == 0.0 {
        discard;
    }
    return result;
}
