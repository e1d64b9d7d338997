// What every pass over the picture is given. Each declares its own `job`, at binding 1.

@group(0) @binding(2) var bilinear: sampler;
@group(0) @binding(3) var first: texture_2d<f32>;
@group(0) @binding(4) var second: texture_2d<f32>;
@group(0) @binding(5) var third: texture_2d<f32>;
@group(0) @binding(6) var fourth: texture_2d<f32>;
@group(0) @binding(7) var first_packed: texture_2d<u32>;
@group(0) @binding(8) var second_packed: texture_2d<u32>;
@group(0) @binding(9) var lut: texture_3d<f32>;

// `place` is in texels.
fn sampled(picture: texture_2d<f32>, place: vec2f) -> vec4f {
    return textureSampleLevel(picture, bilinear, place / vec2f(textureDimensions(picture)), 0.0);
}

fn loaded(picture: texture_2d<f32>, texel: vec2i) -> vec4f {
    return textureLoad(picture, clamp(texel, vec2i(0), vec2i(textureDimensions(picture)) - 1), 0);
}

// A cubic B-spline from four bilinear taps (Sigg and Hadwiger, 2005), which shows no texels when
// it is magnified. The taps stay within `low` and `high`.
fn spline_within(picture: texture_2d<f32>, place: vec2f, low: vec2f, high: vec2f) -> vec4f {
    let center = floor(place - 0.5) + 0.5;
    let t = place - center;
    let s = 1.0 - t;
    let before = (s * s * s + 4.0 - 6.0 * t * t + 3.0 * t * t * t) / 6.0;
    let a = clamp(center - s * s * s / (6.0 * before), low, high);
    let b = clamp(center + 1.0 + t * t * t / (6.0 * (1.0 - before)), low, high);
    let upper = mix(sampled(picture, vec2f(b.x, a.y)), sampled(picture, a), before.x);
    let lower = mix(sampled(picture, b), sampled(picture, vec2f(a.x, b.y)), before.x);
    return mix(lower, upper, before.y);
}

fn spline(picture: texture_2d<f32>, place: vec2f) -> vec4f {
    return spline_within(picture, place, vec2f(0.0), vec2f(textureDimensions(picture)));
}
