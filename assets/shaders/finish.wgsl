// From the lit scene to the display: depth of field, then a tone curve.

@group(1) @binding(0) var scene: texture_2d<f32>;

const GOLDEN_ANGLE: f32 = 2.39996323;

fn blur_px(depth_m: f32) -> f32 {
    return min(frame.blur_at_infinity_px * abs(1.0 - frame.focus_m / depth_m), frame.largest_blur_px);
}

// Gathers, on a spiral, the pixels whose blur circles cover this one.
fn defocused(pixel: vec2f, center: vec4f) -> vec3f {
    let own_blur = blur_px(center.a);
    let last = vec2i(textureDimensions(scene)) - 1;
    let turn = vec2f(cos(GOLDEN_ANGLE), sin(GOLDEN_ANGLE));
    let start = 2.0 * PI * fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
    var direction = vec2f(cos(start), sin(start));
    var sum = vec4f(unsqueeze(center.rgb), 1.0);
    for (var i = 0.5; i < frame.blur_samples; i += 1.0) {
        let radius = sqrt(i / frame.blur_samples) * frame.largest_blur_px;
        let other = textureLoad(scene, clamp(vec2i(pixel + direction * radius), vec2i(0), last), 0);
        // What is behind may not spread over a sharper thing in front.
        let blur = select(blur_px(other.a), min(blur_px(other.a), own_blur * 2.0), other.a > center.a);
        let covers = saturate(blur - radius + 0.5);
        sum += vec4f(mix(sum.rgb / sum.a, unsqueeze(other.rgb), covers), 1.0);
        direction = vec2f(direction.x * turn.x - direction.y * turn.y, dot(direction, turn.yx));
    }
    return sum.rgb / sum.a;
}

// Narkowicz's fit to the ACES curve (2016), with a lighter toe so that shade stays readable.
fn tone(light: vec3f) -> vec3f {
    return saturate(light * (2.51 * light + 0.055) / (light * (2.43 * light + 0.59) + 0.14));
}

fn srgb(linear: vec3f) -> vec3f {
    return select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear < vec3f(0.0031308));
}

@fragment
fn finish_fragment(screen: Screen) -> @location(0) vec4f {
    let center = textureLoad(scene, vec2i(screen.pixel.xy), 0);
    var light = unsqueeze(center.rgb);
    if frame.largest_blur_px > 0.5 {
        light = defocused(screen.pixel.xy, center);
    }
    // Noise below one step hides banding in the sky.
    return vec4f(srgb(tone(light)) + (hash(screen.pixel.xy) - 0.5) / 255.0, 1.0);
}
