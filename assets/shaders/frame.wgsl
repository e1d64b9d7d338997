// What every pass knows about the frame. `viewport/src/frame.rs` has the same layout.
// Light is in physical units, already multiplied by the exposure where noted.

struct Frame {
    clip_from_relative: mat4x4f,
    origin: vec3f,
    exposure: f32,
    // The view's axes, right and up scaled to the edge of the picture at unit depth.
    right: vec3f,
    plan: f32,
    up: vec3f,
    time_s: f32,
    forward: vec3f,
    night: f32,
    to_sun: vec3f,
    tile_size_m: f32,
    // Exposed.
    sun_lux: vec3f,
    haze_per_m: f32,
    zenith: vec3f,
    land: f32,
    horizon: vec3f,
    // The target may be a tile of the picture, or all of it at a smaller scale.
    picture_px_per_px: f32,
    picture_size: vec2f,
    corner: vec2f,
    fog_color: vec3f,
    fog_per_m: f32,
    fog_base_m: f32,
    fog_falloff_m: f32,
    // The overlay's camera. What has `|1 - focus / depth|` within the tolerance is sharp.
    focus_m: f32,
    focus_tolerance: f32,
    focus_depth_from_relative: vec4f,
    tiles_min: vec2f,
    tiles_max: vec2f,
    // Exposed.
    brightest_bulb: f32,
    // A plan view shows what a perspective would at this distance.
    plan_distance_m: f32,
    // Of the target.
    size: vec2u,
    // For what dissolves: from one step of the pattern, until another.
    drawn_steps: vec2u,
}

@group(0) @binding(0) var<uniform> frame: Frame;

const PI: f32 = 3.14159265;
// Near enough.
const LARGEST_HALF_FLOAT: f32 = 65000.0;
const SKY_DEPTH_M: f32 = 60000.0;
// Squeezing with this brings the mean of samples close to their mean after the tone curve.
const SQUEEZE: f32 = 2.0;

// One triangle over the whole target, at infinity.
@vertex
fn screen_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn picture_pixel(pixel: vec2f) -> vec2f {
    return frame.corner + pixel * frame.picture_px_per_px;
}

struct Ray {
    // Relative to the frame's.
    origin: vec3f,
    direction: vec3f,
}

fn ray_through(pixel: vec2f) -> Ray {
    let point = picture_pixel(pixel) / frame.picture_size * 2.0 - 1.0;
    let offset = frame.right * point.x - frame.up * point.y;
    return Ray(offset * (frame.plan * frame.plan_distance_m), normalize(frame.forward + offset * (1.0 - frame.plan)));
}

fn brightest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// A target holds true light, and in alpha its squeezed brightness. Once samples are averaged, the
// colour is the true mean, and alpha tells how bright the mean should look (after Karis, 2014).
fn squeezed(light: vec3f) -> f32 {
    return 1.0 / (1.0 + SQUEEZE * brightest(light));
}

fn stored(light: vec3f) -> vec4f {
    // The comparison also drops NaN, which a blur would spread.
    let held = select(vec3f(0.0), min(light, vec3f(LARGEST_HALF_FLOAT)), light > vec3f(0.0));
    return vec4f(held, squeezed(held));
}

// Dims a pixel that a bright light only partly covers, which would otherwise be as white as it.
fn edge_smoothed(texel: vec4f) -> vec3f {
    // The 0.2% allows for a half float's rounding, so that other pixels are left alone.
    let shown = (1.002 / max(texel.a, 1e-4) - 1.0) / SQUEEZE;
    return texel.rgb * saturate(shown / max(brightest(texel.rgb), 1e-6));
}

fn srgb_from_linear(linear: vec3f) -> vec3f {
    return select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear < vec3f(0.0031308));
}

fn linear_from_srgb(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb < vec3f(0.04045));
}

fn hash(cell: vec2f) -> f32 {
    let mixed = bitcast<vec2u>(vec2i(cell)) * vec2u(1597334677u, 3812015801u);
    return f32(((mixed.x ^ mixed.y) * 1597334677u) >> 8u) / 16777216.0;
}
