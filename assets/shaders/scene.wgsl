// Lit surfaces and the sky. The constants in capitals that are not declared in any file are the
// switches of `viewport/src/wgsl.rs`, so a pipeline has only the code that it needs.

// The numbers of `ViewMode`.
const LIT: i32 = 0;
const ALBEDO: i32 = 1;
const NORMALS: i32 = 2;
const WIREFRAME: i32 = 3;
const LIGHTING: i32 = 4;
const LUX: i32 = 5;
const PROBES: i32 = 6;
const LAYERS: i32 = 7;

const CLAY_ALBEDO: f32 = 0.3;
// The overlays' colours are exposed.
const GRID_COLOR: vec3f = vec3f(0.42, 0.55, 0.1);
const FOCUS_COLOR: vec3f = vec3f(0.9, 0.04, 0.45);
const FOCUS_TINT: vec3f = vec3f(1.0, 0.5, 0.85);
const WIRE_COLOR: vec3f = vec3f(0.62, 0.7, 0.6);
// What each layer adds: 4 make full red, 32 yellow, and 128 white.
const LAYER_COLOR: vec3f = vec3f(1.0 / 4.0, 1.0 / 32.0, 1.0 / 128.0);
const BACKDROP_COLOR: vec3f = vec3f(0.012, 0.013, 0.016);

struct Lit {
    @location(0) light: vec4f,
    // One over the depth, whose mean over a pixel's samples is not swamped by the sky's.
    @location(1) nearness: f32,
}

struct PartlyLit {
    @location(0) light: vec4f,
    @location(1) nearness: f32,
    @builtin(sample_mask) samples: u32,
}

fn with_grid(light: vec3f, relative: vec3f, normal: vec3f) -> vec3f {
    let ground = relative.xz + frame.origin.xz;
    let per_pixel = max(fwidth(relative.xz), vec2f(1e-5));
    let from_line = abs(fract(ground / frame.tile_size_m + 0.5) - 0.5) * frame.tile_size_m / per_pixel;
    // Lines fade once they are so close together that they would hide the ground.
    let spaced = saturate(frame.tile_size_m / max(per_pixel.x, per_pixel.y) / 40.0 - 0.1);
    let shows = normal.y > 0.9 && all(ground > frame.tiles_min) && all(ground < frame.tiles_max);
    let line = select(0.0, saturate(1.0 - min(from_line.x, from_line.y)) * spaced, shows);
    return mix(light, GRID_COLOR, line * select(0.6 - 0.5 * frame.night, 0.08, MODE == LUX));
}

fn with_focus(light: vec3f, relative: vec3f) -> vec3f {
    let depth_m = dot(frame.focus_depth_from_relative, vec4f(relative, 1.0));
    // Near the horizon one pixel spans so much depth that it would always seem to be on the plane.
    let per_pixel = clamp(fwidth(depth_m), 1e-6, 0.1 * frame.focus_m);
    let off_m = abs(depth_m - frame.focus_m);
    let sharp = saturate((frame.focus_tolerance * depth_m - off_m) / per_pixel + 0.5);
    let tinted = light * mix(vec3f(1.0), FOCUS_TINT, sharp) + FOCUS_COLOR * (0.03 * sharp);
    return mix(tinted, FOCUS_COLOR, saturate(1.5 - off_m / per_pixel));
}

// Enough shading to tell walls from each other and from the ground.
fn modelling(normal: vec3f) -> f32 {
    return 0.6 + 0.4 * dot(normal, vec3f(-0.35, 0.9, 0.26));
}

fn through_air(own: vec3f, direction: vec3f, length_m: f32) -> vec3f {
    var light = own;
    if MODE == LIT {
        light = hazed(light, direction, length_m);
    }
    if FOG {
        light = fogged(light, direction, length_m);
    }
    return light;
}

// `shape_normal` is the mesh's own, and `glow` is exposed.
fn shaded(own: Optics, albedo: vec3f, glow: vec3f, openness: f32, relative: vec3f, shape_normal: vec3f) -> Lit {
    var light: vec3f;
    if MODE == ALBEDO {
        light = albedo;
    } else if MODE == LUX {
        light = ground_map_color(relative, shape_normal);
    } else if MODE == NORMALS {
        light = linear_from_srgb(own.normal * 0.5 + 0.5);
    } else if MODE == WIREFRAME || MODE == LAYERS {
        light = BACKDROP_COLOR * (1.5 + 2.5 * saturate(dot(shape_normal, own.to_eye)));
    } else if MODE == PROBES {
        light = served_color(relative) * modelling(shape_normal);
    } else {
        var optics = own;
        if MODE == LIGHTING {
            optics = Optics(own.normal, own.to_eye, vec3f(CLAY_ALBEDO), vec3f(0.0), vec3f(0.0), vec3f(0.0), 1.0);
        }
        let grid = bounced(relative, optics.normal, shape_normal);
        let around = mix(ambient(optics.normal, openness), grid.light * select(1.0, openness, MATERIAL), grid.share);
        light = optics.diffuse * around + direct_light(optics, relative, shape_normal);
        if MATERIAL || GLOSSY {
            // Where the grid says that little light arrives, little of the sky is there to mirror.
            let of_sky = saturate(1.5 * brightest(grid.light) / max(brightest(ambient(optics.normal, 1.0)), 1e-9));
            let way = reflect(-optics.to_eye, optics.normal);
            let seen = mirrored_light(relative, way, optics.roughness, mix(1.0, of_sky, grid.share));
            light += optics.mirrored * seen * select(1.0, openness, MATERIAL);
        }
        light = through_air(light + select(vec3f(0.0), glow, MODE == LIT), -own.to_eye, length(relative));
        light = mix(light, grid.mark.rgb * (0.25 * modelling(shape_normal)), grid.mark.a);
    }
    if TILE_GRID {
        light = with_grid(light, relative, shape_normal);
    }
    if FOCUS_PLANE {
        light = with_focus(light, relative);
    }
    return Lit(stored(light), 1.0 / dot(relative, frame.forward));
}

// Walls see less sky near the ground, where their neighbours hide it.
fn wall_openness(height_m: f32, normal: vec3f) -> f32 {
    return 1.0 - 0.4 * saturate(1.0 - height_m / 25.0) * (1.0 - saturate(normal.y)) * frame.land;
}

// By a Bayer matrix of 4 x 4, which runs on from one tile of a picture to the next.
fn is_dissolved(pixel: vec2f) -> bool {
    let cell = bitcast<vec2u>(vec2i(floor(frame.corner / frame.picture_px_per_px + pixel)));
    let mixed = cell.x ^ cell.y;
    let rank = ((mixed & 1u) << 3u) | ((cell.y & 1u) << 2u) | (mixed & 2u) | ((cell.y & 2u) >> 1u);
    return rank < frame.drawn_steps.x || rank >= frame.drawn_steps.y;
}

@fragment
fn paint_fragment(point: Point) -> Lit {
    let normal = normalize(point.normal);
    let to_eye = toward_eye(point.relative);
    let paint = painted(point);
    let openness = wall_openness(point.relative.y + frame.origin.y, normal);
    let optics = paint_optics(normal, to_eye, paint);
    var lit = shaded(optics, paint.albedo, paint.glow, openness, point.relative, normal);
    if SAMPLE_BALLS {
        lit.light = stored(paint.albedo * own_sample_light(point.relative, normal));
    }
    if DISSOLVES && is_dissolved(point.clip.xy) {
        discard;
    }
    return lit;
}

fn shaded_surface(surface: Surface, point: MaterialPoint, faces_front: bool) -> Lit {
    let normal = normalize(surface.normal);
    let shape_normal = normalize(point.normal) * select(-1.0, 1.0, faces_front);
    // A highlight is widened by the turn of the normal within the pixel, so that it does not
    // sparkle (Tokuyoshi and Kaplanyan, 2019).
    let turn = dot(dpdx(shape_normal), dpdx(shape_normal)) + dot(dpdy(shape_normal), dpdy(shape_normal));
    let own = clamp(surface.roughness, LEAST_ROUGHNESS, 1.0);
    let roughness = sqrt(sqrt(saturate(own * own * own * own + min(0.3 * turn, 0.18))));
    let metallic = saturate(surface.metallic);
    let head_on = saturate(mix(surface.specular, surface.color, metallic));
    let optics = material_optics(normal, surface.to_eye, surface.color * (1.0 - metallic), head_on, roughness);
    return shaded(optics, surface.color, surface.emissive * frame.exposure, surface.occlusion, point.relative, shape_normal);
}

@fragment
fn material_fragment(point: MaterialPoint, @builtin(front_facing) faces_front: bool) -> Lit {
    let surface = surface_at(point, faces_front);
    let lit = shaded_surface(surface, point, faces_front);
    if CUTOUT && solidity(surface) < 0.0 {
        discard;
    }
    if DISSOLVES && is_dissolved(point.clip.xy) {
        discard;
    }
    return lit;
}

// Smooths a cut-out's edge by covering only some of the pixel's four samples.
@fragment
fn multisampled_cutout_fragment(point: MaterialPoint, @builtin(front_facing) faces_front: bool) -> PartlyLit {
    let surface = surface_at(point, faces_front);
    let lit = shaded_surface(surface, point, faces_front);
    let cover = saturate((solidity(surface) + 1e-4) / max(fwidth(surface.opacity), 1e-4) + 0.5);
    if DISSOLVES && is_dissolved(point.clip.xy) {
        discard;
    }
    return PartlyLit(lit.light, lit.nearness, (1u << u32(cover * 4.0 + 0.5)) - 1u);
}

@fragment
fn cutout_shadow_fragment(point: MaterialPoint, @builtin(front_facing) faces_front: bool) {
    if solidity(surface_at(point, faces_front)) < 0.0 {
        discard;
    }
}

// What a transparent surface adds to the picture, and the share of what is behind that it hides.
fn layer_at(point: MaterialPoint, faces_front: bool) -> vec4f {
    var surface = surface_at(point, faces_front);
    let is_kept = surface.opacity >= material.cutoff;
    var opacity = saturate(surface.opacity);
    let is_glass = GLASS && MODE == LIT;
    if is_glass {
        surface.color *= opacity;
        opacity = mix(opacity, 1.0, mix(brightest(surface.specular), 1.0, fifth_power(1.0 - saturate(dot(normalize(surface.normal), surface.to_eye)))));
    }
    let light = shaded_surface(surface, point, faces_front).light.rgb;
    // What the air in front gives is in the picture already, where this does not hide it.
    let air = through_air(vec3f(0.0), -surface.to_eye, length(point.relative));
    var layer = vec4f(light, 1.0) * opacity;
    if MODE == LAYERS {
        layer = vec4f(LAYER_COLOR, 0.0);
    } else if is_glass {
        layer = vec4f(light - air * (1.0 - opacity), opacity);
    } else if ADDED {
        layer = vec4f(select(vec3f(0.0), light - air, MODE == LIT) * opacity, 0.0);
    }
    return select(vec4f(0.0), max(layer, vec4f(0.0)), is_kept);
}

@fragment
fn sorted_fragment(point: MaterialPoint, @builtin(front_facing) faces_front: bool) -> @location(0) vec4f {
    return layer_at(point, faces_front);
}

// A chrome ball. In place of stripes its instance has a sheet and a roughness.
// In the Probes view mode it has its map's number.
@fragment
fn ball_fragment(point: Point) -> Lit {
    let normal = normalize(point.normal);
    let way = reflect(-toward_eye(point.relative), normal);
    let own = point.stripes;
    var light = cube_light(Sheet(own.x, own.y, own.z), way, own.w);
    if MODE == PROBES {
        light = map_color(own.x) * modelling(normal);
    }
    return Lit(stored(light), 1.0 / dot(point.relative, frame.forward));
}

@fragment
fn wire_fragment() -> Lit {
    return Lit(stored(WIRE_COLOR), 0.0);
}

@fragment
fn sky_fragment(@builtin(position) pixel: vec4f) -> Lit {
    let point = picture_pixel(pixel.xy) / frame.picture_size * 2.0 - 1.0;
    let direction = normalize(frame.forward + frame.right * point.x - frame.up * point.y);
    // The sun is drawn about twice its true half a degree, and far dimmer.
    let disc = smoothstep(0.99994, 0.99997, dot(direction, frame.to_sun));
    var light = sky(direction) + frame.sun_lux * disc * 8.0;
    if FOG {
        light = fogged(light, direction, SKY_DEPTH_M);
    }
    return Lit(stored(select(BACKDROP_COLOR, light, MODE == LIT || MODE == LIGHTING)), 0.0);
}
