// From a material and its maps to a surface. `viewport/src/materials.rs` has the same layout.

struct Material {
    color: vec4f,
    emissive: vec3f,
    cutoff: f32,
    specular: vec3f,
    metallic: f32,
    map_u: vec3f,
    roughness: f32,
    map_v: vec3f,
    normal_strength: f32,
    occlusion_strength: f32,
    // As `material_effects.wgsl` reads them.
    effect: array<vec4f, 4>,
    values: array<vec4f, 16>,
}

// What a user's shader may read and change. See `docs/shaders.md`.
struct Surface {
    position: vec3f,
    model_position: vec3f,
    uv: vec2f,
    to_eye: vec3f,
    normal: vec3f,
    color: vec3f,
    opacity: f32,
    metallic: f32,
    roughness: f32,
    // The reflectance head on of what is not metal.
    specular: vec3f,
    emissive: vec3f,
    occlusion: f32,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var map_sampler: sampler;
@group(1) @binding(2) var color_map: texture_2d<f32>;
@group(1) @binding(3) var finish_map: texture_2d<f32>;
@group(1) @binding(4) var normal_map: texture_2d<f32>;
@group(1) @binding(5) var occlusion_map: texture_2d<f32>;
@group(1) @binding(6) var emissive_map: texture_2d<f32>;
@group(1) @binding(7) var opacity_map: texture_2d<f32>;

fn parameter(index: u32) -> vec4f {
    return material.values[index];
}

fn toward_eye(relative: vec3f) -> vec3f {
    return select(-normalize(relative), -frame.forward, frame.plan > 0.0);
}

fn unit_or_zero(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-30));
}

// Where a mesh has no tangents, they come from the derivatives of its place and its texture
// coordinates (Schüler, 2013).
fn bent_normal(point: MaterialPoint, uv: vec2f, tilt: vec3f) -> vec3f {
    let normal = normalize(point.normal);
    let across_x = cross(dpdy(point.relative), normal);
    let across_y = cross(normal, dpdx(point.relative));
    let turn = sign(dot(dpdx(point.relative), across_x));
    // Green is up in the map, and v runs down it.
    var right = unit_or_zero(across_x * dpdx(uv.x) + across_y * dpdy(uv.x)) * turn;
    var up = unit_or_zero(across_x * dpdx(uv.y) + across_y * dpdy(uv.y)) * -turn;
    if abs(point.tangent.w) > 0.5 {
        right = unit_or_zero(point.tangent.xyz - normal * dot(normal, point.tangent.xyz));
        up = cross(normal, right) * sign(point.tangent.w);
    }
    return normalize(right * tilt.x + up * tilt.y + normal * max(tilt.z, 1e-3));
}

fn surface_at(point: MaterialPoint, faces_front: bool) -> Surface {
    let uv = vec2f(dot(material.map_u, vec3f(point.uv, 1.0)), dot(material.map_v, vec3f(point.uv, 1.0)));
    let pages = pages_at(uv, point.look);
    var color = material.color * point.color;
    var surface = Surface(
        point.relative + frame.origin, point.model_position, point.uv, toward_eye(point.relative), normalize(point.normal),
        vec3f(0.0), 1.0, material.metallic, material.roughness, material.specular, material.emissive, 1.0,
    );
    var base = vec4f(1.0);
    if COLOR_MAP {
        base = paged(color_map, pages);
    }
    var edge = vec3f(0.0);
    if TRANSITION {
        let share = transition_share(point.uv);
        base = mix(base, textureSample(emissive_map, map_sampler, uv), share);
        edge = transition_edge(share);
    }
    color *= base;
    if OPACITY_MAP {
        let texel = paged(opacity_map, pages);
        color.a *= texel.r * texel.a;
    }
    if FINISH_MAP {
        let texel = paged(finish_map, pages);
        if BLINN_PHONG {
            surface.specular *= texel.rgb;
        } else {
            surface.roughness *= texel.g;
            surface.metallic *= texel.b;
        }
    }
    var tilt = vec3f(0.0, 0.0, 1.0);
    if NORMAL_MAP {
        tilt = (paged(normal_map, pages).xyz * 2.0 - 1.0) * vec3f(vec2f(material.normal_strength), 1.0);
    }
    if OCCLUSION_MAP {
        surface.occlusion = mix(1.0, paged(occlusion_map, pages).r, material.occlusion_strength);
    }
    if EMISSIVE_MAP {
        surface.emissive *= paged(emissive_map, pages).rgb;
    }
    surface.emissive += edge;
    surface.color = color.rgb;
    surface.opacity = select(1.0, color.a, material.cutoff > 0.0 || TRANSPARENT);
    if MASK {
        let mark = mark_at(point.uv, point.look.x);
        surface = marked(surface, mark.z);
        tilt += vec3f(mark.xy, 0.0);
    }
    if NORMAL_MAP || MASK {
        surface.normal = bent_normal(point, uv, tilt);
    }
    surface.normal *= select(-1.0, 1.0, faces_front);
    return customised(surface);
}

// How far inside the cut-out a surface is. A shader can cut a material that is solid itself.
fn solidity(surface: Surface) -> f32 {
    return surface.opacity - select(0.5, material.cutoff, material.cutoff > select(0.0, 0.5, TRANSPARENT));
}
