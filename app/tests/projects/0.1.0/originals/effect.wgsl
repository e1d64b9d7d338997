// A post effect: an old lens, with colour fringes and dark corners. Save this file to see the change.

// Each line is a parameter that can be edited and keyed: default, range, then help.
struct Params {
    fringe: f32,         // 0.3 in 0..1: How far red and blue part at the edges
    vignette: f32,       // 0.7 in 0..1: How much the corners darken
    corner_color: Color, // #1a1230: What they darken toward
}

// Returns a pixel's light, which is linear and exposed: about 1 is white. It can read uv,
// picture_size, color and depth_m, and other pixels with color_at(uv) and depth_at(uv).
fn effect(pixel: Pixel) -> vec3f {
    let outward = pixel.uv - 0.5;
    let shift = outward * params.fringe * 0.01;
    let fringed = vec3f(color_at(pixel.uv - shift).r, pixel.color.g, color_at(pixel.uv + shift).b);
    let corner = smoothstep(0.25, 0.75, length(outward)) * params.vignette;
    return fringed * mix(vec3f(1.0), params.corner_color, corner);
}
