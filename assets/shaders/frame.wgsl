// What every pass knows about the frame. `viewport/src/frame.rs` has the same layout.
// Light is in physical units, already multiplied by the exposure where noted.

struct Frame {
    clip_from_relative: mat4x4f,
    shadow_from_world: mat4x4f,
    origin: vec3f,
    exposure: f32,
    // The view's axes, right and up scaled to the edge of the picture at unit depth.
    right: vec3f,
    plan: f32,
    up: vec3f,
    shadow_texel_m: f32,
    forward: vec3f,
    night: f32,
    to_sun: vec3f,
    tile_size_m: f32,
    // Exposed.
    sun_lux: vec3f,
    haze_per_m: f32,
    zenith: vec3f,
    focus_m: f32,
    horizon: vec3f,
    blur_at_infinity_px: f32,
    // The light grid.
    cells_min: vec2f,
    cell_m: f32,
    blur_samples: f32,
    cell_counts: vec2u,
    largest_blur_px: f32,
    padding: f32,
    tiles_min: vec2f,
    tiles_max: vec2f,
}

@group(0) @binding(0) var<uniform> frame: Frame;

const PI: f32 = 3.14159265;
// The most that a half float holds, near enough.
const FAR_M: f32 = 60000.0;

struct Screen {
    @builtin(position) pixel: vec4f,
    @location(0) point: vec2f,
}

// One triangle over the whole picture, at infinity.
@vertex
fn screen_vertex(@builtin(vertex_index) index: u32) -> Screen {
    let point = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(point, 0.0, 1.0), point);
}

fn brightest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// Samples are averaged in this squeezed range, so that edges stay smooth beside bright lights.
fn squeeze(color: vec3f) -> vec3f {
    return color / (1.0 + brightest(color));
}

// It stops at a brightness that is white anyway, since more would make blur grainy.
fn unsqueeze(color: vec3f) -> vec3f {
    return color / max(1.0 - brightest(color), 0.15);
}

fn hash(cell: vec2f) -> f32 {
    let mixed = bitcast<vec2u>(vec2i(cell)) * vec2u(1597334677u, 3812015801u);
    return f32(((mixed.x ^ mixed.y) * 1597334677u) >> 8u) / 16777216.0;
}
