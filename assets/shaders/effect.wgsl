// Runs a user's post effect. The view's light and nearness are in `first` and `second`. When the
// view is a tile, those of the whole picture at a smaller scale are in `third` and `fourth`.

struct Job {
    // What is farther than this from the pixel may be off the tile.
    reach_px: f32,
    overview_texels_per_px: f32,
    values: array<vec4f, 16>,
}

// See `docs/shaders.md`.
struct Pixel {
    uv: vec2f,
    picture_size: vec2f,
    color: vec3f,
    depth_m: f32,
}

@group(0) @binding(1) var<uniform> job: Job;

var<private> own_place: vec2f;

fn parameter(index: u32) -> vec4f {
    return job.values[index];
}

// Which of the two is read depends on the pixel and not on the tile, so there are no seams.
fn read(own: texture_2d<f32>, overview: texture_2d<f32>, uv: vec2f) -> vec4f {
    let place = saturate(uv) * frame.picture_size;
    let near = sampled(own, (place - frame.corner) / frame.picture_px_per_px);
    if !TILED {
        return near;
    }
    let is_far = any(abs(place - own_place) > vec2f(job.reach_px));
    return select(near, sampled(overview, place * job.overview_texels_per_px), is_far);
}

fn color_at(uv: vec2f) -> vec3f {
    return read(first, third, uv).rgb;
}

fn depth_from(nearness: f32) -> f32 {
    return 1.0 / max(nearness, 1.0 / SKY_DEPTH_M);
}

fn depth_at(uv: vec2f) -> f32 {
    return depth_from(read(second, fourth, uv).r);
}

@fragment
fn run_effect(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    own_place = picture_pixel(pixel.xy);
    let color = textureLoad(first, vec2i(pixel.xy), 0).rgb;
    let depth_m = depth_from(textureLoad(second, vec2i(pixel.xy), 0).r);
    return stored(customised(Pixel(own_place / frame.picture_size, frame.picture_size, color, depth_m)));
}
