// Masks, transitions and flipbooks. `viewport/src/material_effects.rs` packs their numbers. With
// 16 textures at most, a mask is bound as the opacity map, and a second picture as the emissive one.

// Where a point is in two frames of a flipbook, and the share of the second.
struct Pages {
    uv: vec2f,
    next_uv: vec2f,
    share: f32,
}

fn cell_uv(cell: f32, within: vec2f) -> vec2f {
    let cells = material.effect[0].xy;
    let row = floor((cell + 0.5) / cells.x);
    return (vec2f(cell - row * cells.x, row % cells.y) + within) / cells;
}

fn looped(number: f32) -> f32 {
    let lead_in = material.effect[0].w;
    let length = material.effect[0].z - lead_in;
    let repeated = select(lead_in - 1.0, lead_in + round((number - lead_in) % max(length, 1.0)) % max(length, 1.0), length > 0.0);
    return select(repeated, number, number < lead_in);
}

fn pages_at(uv: vec2f, look: vec3f) -> Pages {
    if !FLIPBOOK {
        return Pages(uv, uv, 0.0);
    }
    let timing = material.effect[1];
    let played = max(frame.time_s - timing.y - look.y - fract(look.z) * timing.z, 0.0) * timing.x;
    // A frame that is due at this very moment must not be missed for rounding.
    let number = floor(played + 1e-3);
    let share = saturate((played - number - 1.0) / max(timing.w, 1e-6) + 1.0);
    return Pages(cell_uv(looped(number), saturate(uv)), cell_uv(looped(number + 1.0), saturate(uv)), share);
}

fn paged(map: texture_2d<f32>, pages: Pages) -> vec4f {
    let texel = textureSample(map, map_sampler, pages.uv);
    if !FLIPBOOK {
        return texel;
    }
    return mix(texel, textureSample(map, map_sampler, pages.next_uv), pages.share);
}

fn mask_at(uv: vec2f) -> f32 {
    let texel = textureSample(opacity_map, map_sampler, uv);
    return texel.r * texel.a;
}

// How much of the second picture shows.
fn transition_share(uv: vec2f) -> f32 {
    let progress = material.effect[0].x;
    let softness = max(material.effect[0].y, 1e-3);
    let ordered = smoothstep(0.0, 1.0, (progress * (1.0 + softness) - mask_at(uv)) / softness);
    return select(progress, ordered, material.effect[0].z > 0.0);
}

fn transition_edge(share: f32) -> vec3f {
    let middle = 4.0 * share * (1.0 - share);
    return material.effect[2].rgb * (middle * middle);
}

// The tilt of a mask's edge, right and up, and how much of the surface it covers.
fn mark_at(mesh_uv: vec2f, cell: f32) -> vec3f {
    let within = (mesh_uv - material.effect[1].xy) / material.effect[1].zw;
    let uv = cell_uv(cell, within);
    let step = 1.0 / vec2f(textureDimensions(opacity_map));
    let cover = mask_at(uv);
    let slope = vec2f(mask_at(uv + vec2f(step.x, 0.0)), mask_at(uv - vec2f(0.0, step.y))) - cover;
    let is_inside = all(within >= vec2f(0.0)) && all(within <= vec2f(1.0));
    return vec3f(slope * material.effect[0].w, cover) * select(0.0, material.effect[0].z, is_inside);
}

fn marked(base: Surface, cover: f32) -> Surface {
    var surface = base;
    surface.color = mix(base.color, material.effect[2].rgb, cover);
    surface.emissive = mix(base.emissive, material.effect[2].rgb * material.effect[2].w, cover);
    surface.metallic = mix(base.metallic, material.effect[3].x, cover);
    surface.roughness = mix(base.roughness, material.effect[3].y, cover);
    surface.opacity = mix(base.opacity, 1.0, cover);
    return surface;
}
