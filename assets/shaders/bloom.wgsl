// A pyramid of ever wider blurs, summed on the way back up (after Jimenez, 2014).

struct Job {
    own_weight: f32,
    wider_weight: f32,
}

@group(0) @binding(1) var<uniform> job: Job;

// The binomial filter 1 3 3 1, which gives every texel of `first` the same total weight.
@fragment
fn halve(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let center = pixel.xy * 2.0;
    let upper = sampled(first, center + vec2f(-0.75, -0.75)) + sampled(first, center + vec2f(0.75, -0.75));
    let lower = sampled(first, center + vec2f(-0.75, 0.75)) + sampled(first, center + vec2f(0.75, 0.75));
    return (upper + lower) / 4.0;
}

// `first` is this level, and `second` is the sum of the wider ones.
@fragment
fn widen(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return textureLoad(first, vec2i(pixel.xy), 0) * job.own_weight + spline(second, pixel.xy / 2.0) * job.wider_weight;
}
