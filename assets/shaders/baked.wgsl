// Light from the baked grid. `viewport/src/baked/` fills the struct and the textures.
// A sample is four texels: its walls, then its two faces along each of X, Y and Z.

struct Baked {
    // The table's first volume, and its size.
    first: vec3i,
    marks_stale: u32,
    size: vec3u,
    marks_invalid: u32,
    // What each of two presets' lux is multiplied by, to give exposed luminance.
    gains: vec4f,
    // Relative points on its negative side are shown without the grid.
    split: vec4f,
}

@group(2) @binding(9) var<uniform> baked: Baked;
// For each volume: where its coarse and its fine samples are in the first preset, then in the second.
@group(2) @binding(10) var baked_table: texture_2d<u32>;
@group(2) @binding(11) var baked_samples: texture_2d<u32>;

const STALE_VOLUME: u32 = 0x80000000u;
const BURIED_WALLS: u32 = 0x81000000u;
const STEEPEST_LEAN: f32 = 3.2;
// What a sample behind a wall counts for, so that there is an answer where all are.
const HIDDEN_SAMPLE: f32 = 1e-5;
const RETREAT_M: f32 = 0.5;
const STALE_TINT: vec3f = vec3f(0.95, 0.52, 0.03);
const INVALID_TINT: vec3f = vec3f(0.95, 0.05, 0.04);

struct Bounced {
    // Exposed luminance, for an albedo of one.
    light: vec3f,
    // Zero where the grid has no answer.
    share: f32,
    // Of the overlays, with its opacity.
    mark: vec4f,
}

fn volume_entry(volume: vec3i) -> vec4u {
    let own = vec3u(volume - baked.first);
    let index = (own.y * baked.size.z + own.z) * baked.size.x + own.x;
    let is_listed = all(own < baked.size);
    return select(vec4u(0u), textureLoad(baked_table, select(vec2u(0u), vec2u(index % 1024u, index / 1024u), is_listed), 0), is_listed);
}

// An address is one more than the number of its first run of 256 texels. A row has 16 runs.
fn sample_texel(address: u32, cell: vec3i, shift: u32) -> vec2u {
    let own = (vec3u(cell) & vec3u((1u << shift) - 1u));
    let index = (((own.y << shift) + own.z) << shift) + own.x;
    let run = max(address & ~STALE_VOLUME, 1u) - 1u;
    return vec2u(run % 16u * 256u + index % 64u * 4u, run / 16u + index / 64u);
}

// One axis's face, turned toward its dominant direction by the normal's other two parts.
fn face_lux(texel: vec4u, along: f32, across: vec2f) -> vec3f {
    let words = select(texel.xy, texel.zw, along < 0.0);
    let lux = bitcast<vec3f>(vec3u(words.x << 16u, words.x & 0xFFFF0000u, words.y << 16u));
    let lean = dot(unpack4x8snorm(words.y).zw, across) * STEEPEST_LEAN;
    return lux * (along * along * max(1.0 + abs(along) * lean, 0.0));
}

fn sample_lux(texel: vec2u, normal: vec3f) -> vec3f {
    return face_lux(textureLoad(baked_samples, texel + vec2u(1u, 0u), 0), normal.x, normal.yz)
        + face_lux(textureLoad(baked_samples, texel + vec2u(2u, 0u), 0), normal.y, normal.zx)
        + face_lux(textureLoad(baked_samples, texel + vec2u(3u, 0u), 0), normal.z, normal.xy);
}

// In xyz, the sum of the normals of the walls that hide it. `core/bake/src/grid/wall.rs` has the same numbers.
fn sample_trust(walls: vec4u, offset: vec3f) -> vec4f {
    let planes = mat4x4f(unpack4x8snorm(walls.x), unpack4x8snorm(walls.y), unpack4x8snorm(walls.z), unpack4x8snorm(walls.w));
    let through = vec4f(offset, -2.0) * planes;
    let openness = saturate((0.08 - max(brightest(through.xyz), through.w)) / 0.06);
    let trust = vec4f((planes * step(vec4f(0.02), through)).xyz, max(openness, HIDDEN_SAMPLE));
    return select(trust, vec4f(0.0), walls.x == BURIED_WALLS);
}

// The mean lux of the eight samples round a point, and in w how far they are trusted.
fn preset_lux(is_second: bool, own: vec4u, position: vec3f, normal: vec3f) -> vec4f {
    let is_fine = select(own.y, own.w, is_second) != 0u;
    let shift = select(2u, 4u, is_fine);
    var place = position * select(0.25, 1.0, is_fine) - 0.5;
    var found = vec4f(0.0);
    // In a room's corner all eight can be outside, and then those farther in are tried.
    for (var attempt = 0u; attempt < 2u && found.w <= 2.0 * HIDDEN_SAMPLE; attempt++) {
        var inward = vec3f(0.0);
        let blend = blended_lux(is_second, is_fine, shift, place, normal, &inward);
        found = select(found, blend, attempt == 0u || blend.w > 2.0 * HIDDEN_SAMPLE);
        place += RETREAT_M * unit_or_zero(inward);
    }
    return found;
}

fn blended_lux(is_second: bool, is_fine: bool, shift: u32, place: vec3f, normal: vec3f, inward: ptr<function, vec3f>) -> vec4f {
    let first = floor(place);
    var sum = vec4f(0.0);
    for (var index = 0u; index < 8u; index++) {
        let corner = first + vec3f((vec3u(index) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
        let entry = volume_entry(vec3i(corner) >> vec3u(shift));
        let addresses = select(entry.xy, entry.zw, is_second);
        let address = select(addresses.x, addresses.y, is_fine);
        let texel = sample_texel(address, vec3i(corner), shift);
        let nearness = 1.0 - abs(place - corner);
        let trust = sample_trust(textureLoad(baked_samples, texel, 0), place - corner);
        let weight = select(0.0, max(nearness.x * nearness.y * nearness.z, 1e-6) * trust.w, address != 0u);
        *inward += select(vec3f(0.0), trust.xyz, address != 0u);
        sum += vec4f(sample_lux(texel, normal), 1.0) * weight;
    }
    return vec4f(sum.rgb / max(sum.w, 1e-20), sum.w);
}

// `position` is in the world, already lifted off its surface.
fn bounced_at(position: vec3f, normal: vec3f) -> Bounced {
    // A wall's foot can lie a hair under the ground, where there is no volume.
    let own = volume_entry(vec3i(floor((position + vec3f(0.0, 0.4, 0.0)) / 16.0)));
    var lux = preset_lux(false, own, position, normal);
    var light = lux.rgb * baked.gains.x;
    if BAKED_BLEND {
        let second = preset_lux(true, own, position, normal);
        light += second.rgb * baked.gains.y;
        lux.w = min(lux.w, second.w);
    }
    // Striped, to tell it from a wall of the same colour.
    let stripe = smoothstep(0.2, 0.3, abs(fract((position.x + position.y + position.z) / 6.0) - 0.5));
    var mark = vec4f(STALE_TINT, select(0.0, 0.06 + 0.3 * stripe, baked.marks_stale != 0u && own.x >= STALE_VOLUME));
    if baked.marks_invalid != 0u && own.y != 0u && lux.w <= 2.0 * HIDDEN_SAMPLE {
        mark = vec4f(INVALID_TINT, 0.7);
    }
    return Bounced(light, f32(lux.w > 0.0 && own.x != 0u), mark);
}

// `normal` may be bent by a map, and `shape_normal` is the mesh's own.
fn bounced(relative: vec3f, normal: vec3f, shape_normal: vec3f) -> Bounced {
    if !BAKED {
        return Bounced(vec3f(0.0), 0.0, vec4f(0.0));
    }
    let found = bounced_at(relative + frame.origin + 0.5 * shape_normal, normal);
    let is_after = f32(dot(baked.split, vec4f(relative, 1.0)) >= 0.0);
    return Bounced(found.light, found.share * is_after, found.mark * is_after);
}

// What the sample whose cell a point is in holds for a normal.
fn own_sample_light(relative: vec3f, normal: vec3f) -> vec3f {
    return bounced_at(floor(relative + frame.origin) + 0.5, normal).light;
}
