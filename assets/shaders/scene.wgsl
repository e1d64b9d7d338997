// Surfaces and the sky. The output is squeezed exposed light, with the view depth in alpha.

struct Light {
    position: vec3f,
    range_m: f32,
    candela: vec3f,
    downward: f32,
}

@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;
@group(1) @binding(2) var<storage> lights: array<Light>;
// Where each cell's list starts, and then the lists of light numbers.
@group(1) @binding(3) var<storage> cells: array<u32>;

// Each layer below the top is moved away by this share of its distance: far more than depth's
// rounding, and it moves nothing on screen.
const LAYER_STEP: f32 = 1.5e-4;
const LAYER_COUNT: f32 = 28.0;
const GRID_COLOR: vec3f = vec3f(0.42, 0.55, 0.1);

struct Input {
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) srgb: vec4f,
    @location(3) finish: vec4u,
    @location(4) uv: vec2f,
    @location(5) row_x: vec4f,
    @location(6) row_y: vec4f,
    @location(7) row_z: vec4f,
    @location(8) tint_gloss: vec4f,
    @location(9) glow_metal: vec4f,
    @location(10) stripes: vec4f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) @interpolate(flat, either) albedo_gloss: vec4f,
    @location(4) @interpolate(flat, either) glow_metal: vec4f,
    @location(5) @interpolate(flat, either) stripes: vec4f,
    @location(6) @interpolate(flat, either) pattern_seed: vec2u,
}

fn world_position(input: Input) -> vec3f {
    return vec4f(input.position, 1.0) * mat3x4f(input.row_x, input.row_y, input.row_z);
}

@vertex
fn shadow_vertex(input: Input) -> @builtin(position) vec4f {
    return frame.shadow_from_world * vec4f(world_position(input), 1.0);
}

@vertex
fn surface_vertex(input: Input) -> Surface {
    var out: Surface;
    out.relative = world_position(input) - frame.origin;
    out.clip = frame.clip_from_relative * vec4f(out.relative, 1.0);
    if input.finish.y > 0u {
        out.clip.z *= 1.0 - LAYER_STEP * (LAYER_COUNT - f32(input.finish.y));
    }
    // Cofactors keep normals upright under uneven scale.
    let x = input.row_x.xyz;
    let y = input.row_y.xyz;
    let z = input.row_z.xyz;
    out.normal = normalize(input.normal.xyz * mat3x3f(cross(y, z), cross(z, x), cross(x, y)));
    out.uv = input.uv;
    out.albedo_gloss = vec4f(pow(input.srgb.rgb, vec3f(2.2)), 1.0) * input.tint_gloss;
    out.glow_metal = vec4f(input.glow_metal.rgb * f32(input.finish.z) * frame.exposure, input.glow_metal.a);
    out.stripes = input.stripes;
    out.pattern_seed = input.finish.xw;
    return out;
}

fn sky(direction: vec3f) -> vec3f {
    let low = 1.0 - saturate(direction.y);
    let toward_sun = saturate(dot(direction, frame.to_sun));
    let halo = toward_sun * toward_sun * toward_sun * toward_sun;
    return mix(frame.zenith, frame.horizon, low * low * low * low) + frame.sun_lux * 0.05 * halo * halo * low;
}

fn sunlit(position: vec3f, normal: vec3f) -> f32 {
    let place = (frame.shadow_from_world * vec4f(position + normal * frame.shadow_texel_m * 1.6, 1.0)).xyz;
    let uv = place.xy * vec2f(0.5, -0.5) + 0.5;
    let step = vec2f(0.5, 0.3) / f32(textureDimensions(shadow_map).x);
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, uv + step, place.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - step, place.z);
    return mix(lit / 2.0, 1.0, smoothstep(0.9, 1.0, max(abs(place.x), abs(place.y))));
}

// Lambert plus normalised Blinn-Phong, times the cosine.
fn reflectance(material: Material, normal: vec3f, to_light: vec3f, to_eye: vec3f) -> vec3f {
    var shade = material.albedo * (1.0 - material.metal) / PI;
    if material.gloss > 0.0 {
        let power = exp2(1.0 + 9.0 * material.gloss);
        let highlight = pow(saturate(dot(normal, normalize(to_light + to_eye))), power) * (power + 8.0) / (8.0 * PI);
        shade += mix(vec3f(0.04 * material.gloss), material.albedo, material.metal) * highlight;
    }
    return shade * saturate(dot(normal, to_light));
}

fn lamplight(material: Material, position: vec3f, normal: vec3f, to_eye: vec3f) -> vec3f {
    let cell = vec2u(vec2i(floor((position.xz - frame.cells_min) / frame.cell_m)));
    var sum = vec3f(0.0);
    if all(cell < frame.cell_counts) {
        let index = cell.y * frame.cell_counts.x + cell.x;
        let end = cells[index + 1u];
        for (var slot = cells[index]; slot < end; slot++) {
            let light = lights[cells[slot]];
            let offset = light.position - position;
            let distance_squared = max(dot(offset, offset), 0.01);
            let to_light = offset * inverseSqrt(distance_squared);
            let reach = distance_squared / (light.range_m * light.range_m);
            let fade = saturate(1.0 - reach * reach) * mix(1.0, saturate(to_light.y * 4.0), light.downward);
            sum += light.candela * (fade / distance_squared) * reflectance(material, normal, to_light, to_eye);
        }
    }
    return sum * frame.exposure;
}

fn skylight(material: Material, position: vec3f, normal: vec3f, to_eye: vec3f) -> vec3f {
    let above = mix(frame.zenith, frame.horizon, 0.55);
    let bounced = (above + frame.sun_lux * saturate(frame.to_sun.y) / PI) * vec3f(0.3, 0.25, 0.18);
    // Walls see less sky near the ground, where their neighbours hide it.
    let open = mix(mix(0.6, 1.0, saturate(position.y / 25.0)), 1.0, saturate(normal.y));
    // At night the streets' own glow comes back from the sky and from other walls.
    let ambient = mix(bounced, above, normal.y * 0.35 + 0.5) * open + frame.night * vec3f(0.022, 0.024, 0.034);
    var light = material.albedo * (1.0 - material.metal) * ambient;
    if material.gloss + material.metal > 0.0 {
        let mirrored = reflect(-to_eye, normal);
        let grazing = pow(1.0 - saturate(dot(normal, to_eye)), 5.0);
        let fresnel = mix(vec3f(0.06 + 0.6 * grazing) * material.gloss, material.albedo, material.metal);
        let seen = mix(bounced, sky(mirrored), smoothstep(-0.1, 0.02, mirrored.y));
        light += fresnel * mix(ambient, seen, material.gloss);
    }
    return light;
}

@fragment
fn surface_fragment(surface: Surface) -> @location(0) vec4f {
    let position = surface.relative + frame.origin;
    let normal = normalize(surface.normal);
    let to_eye = select(-normalize(surface.relative), -frame.forward, frame.plan > 0.0);
    // Derivatives must be taken before any branch.
    let ground_per_pixel = fwidth(surface.relative.xz);
    let pixel_m = max(ground_per_pixel.x, ground_per_pixel.y);
    let uv_per_pixel = fwidth(surface.uv);
    let across = dot(position.xz, vec2f(-surface.stripes.y, surface.stripes.x)) / max(2.0 * surface.stripes.z, 0.01);
    let across_per_pixel = fwidth(across);

    var material = Material(surface.albedo_gloss.rgb, surface.albedo_gloss.a, surface.glow_metal.rgb, surface.glow_metal.a);
    let pattern = surface.pattern_seed.x;
    if pattern == FACADE {
        material = facade(material, surface.uv, uv_per_pixel, f32(surface.pattern_seed.y));
    } else if pattern >= PAVING {
        let strength = select(0.09, 0.15, pattern == GRASS);
        let broad = mottle(position.xz * mat2x2f(0.8, 0.6, -0.6, 0.8), 11.0, pixel_m);
        material.albedo *= 1.0 + strength * (broad + 0.7 * mottle(position.zx, 1.3, pixel_m));
        if pattern == TURF {
            material.albedo *= stripe_shade(surface.stripes, across, across_per_pixel, to_eye);
        } else if pattern == WATER {
            material.gloss = 0.9;
        }
    }

    var light = material.glow + skylight(material, position, normal, to_eye) + lamplight(material, position, normal, to_eye);
    if frame.shadow_texel_m > 0.0 && dot(normal, frame.to_sun) > 0.0 {
        light += frame.sun_lux * sunlit(position, normal) * reflectance(material, normal, frame.to_sun, to_eye);
    }
    if frame.tile_size_m > 0.0 && normal.y > 0.9 && all(position.xz > frame.tiles_min) && all(position.xz < frame.tiles_max) {
        let from_line = abs(fract(position.xz / frame.tile_size_m + 0.5) - 0.5) * frame.tile_size_m / max(ground_per_pixel, vec2f(1e-5));
        let line = saturate(1.0 - min(from_line.x, from_line.y)) * saturate(frame.tile_size_m / pixel_m / 40.0 - 0.1);
        light = mix(light, GRID_COLOR, line * (0.6 - 0.5 * frame.night));
    }
    let haze = 1.0 - exp(-length(surface.relative) * frame.haze_per_m);
    light = mix(light, sky(vec3f(-to_eye.x, 0.0, -to_eye.z)), haze);
    return vec4f(squeeze(light), min(dot(surface.relative, frame.forward), FAR_M));
}

@fragment
fn sky_fragment(screen: Screen) -> @location(0) vec4f {
    let direction = normalize(frame.forward + frame.right * screen.point.x + frame.up * screen.point.y);
    // The sun is drawn about twice its true half a degree, and far dimmer.
    let disc = smoothstep(0.99994, 0.99997, dot(direction, frame.to_sun));
    return vec4f(squeeze(sky(direction) + frame.sun_lux * disc * 8.0), FAR_M);
}
