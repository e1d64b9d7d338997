// Which cube maps a point uses, and what it sees in them. `viewport/src/reflections/lookup.rs`
// fills these structs. Positions are relative to the frame's origin.

struct CubeMap {
    // Its box. A marker's is endless, so that it has no parallax and no border.
    low: vec3f,
    // In the Probes view mode, the number that gives its colour.
    layer: f32,
    high: vec3f,
    side: f32,
    position: vec3f,
    gain: f32,
}

struct Reflections {
    // The centre and radius of each marker.
    spheres: array<vec4f, 8>,
    marker_count: u32,
    count: u32,
    blend_per_m: f32,
    projects: u32,
    quantises: u32,
    // The markers, the probes from the smallest up, and the default marker again.
    maps: array<CubeMap, 320>,
}

@group(3) @binding(0) var<uniform> reflections: Reflections;
@group(3) @binding(1) var cube_atlas: texture_2d_array<f32>;
@group(3) @binding(2) var cube_sampler: sampler;

// The nearest marker whose sphere covers a point, or -1.
fn covering_marker(relative: vec3f) -> i32 {
    var nearest = -1;
    var least_m = 1e30;
    for (var index = 0u; index < reflections.marker_count; index++) {
        let sphere = reflections.spheres[index];
        let distance_m = distance(sphere.xyz, relative);
        let is_better = distance_m <= sphere.w && distance_m < least_m;
        nearest = select(nearest, i32(index), is_better);
        least_m = select(least_m, distance_m, is_better);
    }
    return nearest;
}

// One inside a map's box, and fading outside it, since floors and walls often lie on its faces.
fn box_share(index: u32, relative: vec3f) -> f32 {
    let outside = max(reflections.maps[index].low - relative, relative - reflections.maps[index].high);
    return saturate(1.0 - brightest(outside) * reflections.blend_per_m);
}

fn cube_light(sheet: Sheet, way: vec3f, roughness: f32) -> vec3f {
    let level = saturate(roughness) * ROUGHEST_LEVEL;
    // No material is smoother than this, and a mirror must have none of the second level.
    let least = LEAST_ROUGHNESS * ROUGHEST_LEVEL;
    let mixed = clamp((level - least) / (1.0 - least), 0.0, level);
    let own = select(mixed, floor(level + 0.5), reflections.quantises > 0u);
    return sheet_light(cube_atlas, cube_sampler, sheet, way * vec3f(1.0, 1.0, -1.0), own);
}

// From where a map was captured to where a ray leaves its box (Lagarde and Zanuttini, 2012).
fn box_projected(map: CubeMap, relative: vec3f, way: vec3f) -> vec3f {
    let start = clamp(relative, map.low, map.high);
    let lengths = select(start - map.low, map.high - start, way > vec3f(0.0)) / max(abs(way), vec3f(1e-9));
    return start + way * min(lengths.x, min(lengths.y, lengths.z)) - map.position;
}

// Exposed. What no cube map serves is left to the sky, of which that share is seen.
fn mirrored_light(relative: vec3f, way: vec3f, roughness: f32, of_sky: f32) -> vec3f {
    if !REFLECTIONS {
        return of_sky * surroundings(way, roughness);
    }
    var waiting = 0u;
    for (var index = reflections.marker_count; index < reflections.count; index++) {
        waiting |= select(0u, 1u << index, box_share(index, relative) > 0.0);
    }
    let marker = covering_marker(relative);
    waiting = select(waiting, 1u << u32(max(marker, 0)), marker >= 0);
    var sum = vec3f(0.0);
    var left = 1.0;
    // Written to run once for most pixels, since a software renderer runs both sides of a branch.
    loop {
        let bit = waiting & (0u - waiting);
        let index = u32(round(log2(f32(max(bit, 1u)))));
        let map = reflections.maps[index];
        let share = select(0.0, left * box_share(index, relative), bit > 0u);
        let aim = select(way, box_projected(map, relative, way), reflections.projects > 0u);
        sum += share * cube_light(Sheet(map.layer, map.side, map.gain), aim, roughness);
        left -= share;
        continuing {
            waiting ^= bit;
            break if waiting == 0u || left <= 0.0;
        }
    }
    return sum + left * of_sky * surroundings(way, roughness);
}

// Steps of the golden angle keep neighbours' hues apart, and their lightness differs too.
fn map_color(number: f32) -> vec3f {
    let hue = 2.0 * PI * (fract(number * 0.618034) - vec3f(0.0, 1.0, 2.0) / 3.0);
    return linear_from_srgb(0.5 + 0.1 * (number % 3.0) + 0.26 * cos(hue));
}

// The colour of the map that gives a point most, with dark lines between maps.
fn served_color(relative: vec3f) -> vec3f {
    var chosen = covering_marker(relative);
    for (var index = reflections.marker_count; index < reflections.count; index++) {
        chosen = select(chosen, i32(index), chosen < 0 && box_share(index, relative) >= 0.5);
    }
    let number = select(-1.0, reflections.maps[max(chosen, 0)].layer, chosen >= 0);
    let color = select(vec3f(0.12), map_color(max(number, 0.0)), chosen >= 0);
    // A border is drawn inside the map that wins there, where a pixel's reach leaves that map.
    let reach = 0.75 * fwidth(relative);
    let own = u32(max(chosen, 0));
    let is_on_face = min(box_share(own, relative - reach), box_share(own, relative + reach)) < 0.5;
    let sphere = reflections.spheres[min(own, 7u)];
    let is_on_rim = distance(sphere.xyz, relative) + dot(reach, abs(normalize(relative - sphere.xyz))) > sphere.w;
    let is_border = select(is_on_face, is_on_rim, own < reflections.marker_count);
    return color * select(1.0, 0.25, is_border && chosen >= 0);
}
