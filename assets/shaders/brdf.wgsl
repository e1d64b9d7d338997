// How a surface reflects. `viewport/src/reflectance.rs` integrates the same two lobes.

// By the cosine to the eye and the roughness: the share of light that a lobe reflects, split into
// the parts that scale with the reflectance head on and at grazing (Karis, 2013). GGX is in the
// first two channels, and Blinn-Phong in the others.
@group(2) @binding(1) var lobe_albedos: texture_2d<f32>;
@group(2) @binding(2) var lobe_sampler: sampler;

// A mirror's lobe is kept about as wide as the sun, so that a point of light can be seen in it.
const LEAST_ROUGHNESS: f32 = 0.07;

// What does not depend on the light.
struct Optics {
    normal: vec3f,
    to_eye: vec3f,
    // The shares of even light that are scattered and mirrored.
    diffuse: vec3f,
    mirrored: vec3f,
    head_on: vec3f,
    grazing: vec3f,
    roughness: f32,
}

fn fifth_power(x: f32) -> f32 {
    return x * x * x * x * x;
}

// No light is lost or made: what a rough lobe loses between its facets is given back (Turquin,
// 2019), and the diffuse layer gets only what is not mirrored.
fn material_optics(normal: vec3f, to_eye: vec3f, color: vec3f, head_on: vec3f, roughness: f32) -> Optics {
    let size = vec2f(textureDimensions(lobe_albedos));
    let place = vec2f(sqrt(saturate(dot(normal, to_eye))), roughness);
    let both = textureSampleLevel(lobe_albedos, lobe_sampler, (place * (size - 1.0) + 0.5) / size, 0.0);
    let albedo = select(both.xy, both.zw, BLINN_PHONG);
    let regained = 1.0 + head_on * (1.0 / (albedo.x + albedo.y) - 1.0);
    // Nothing real reflects under 2% head on, so less than that means no highlight at all.
    let grazing = saturate(50.0 * brightest(head_on));
    let mirrored = (head_on * albedo.x + grazing * albedo.y) * regained;
    return Optics(normal, to_eye, color * (1.0 - mirrored), mirrored, head_on * regained, grazing * regained, roughness);
}

// Cheaper, for the generated world, which fills most pixels.
fn paint_optics(normal: vec3f, to_eye: vec3f, paint: Paint) -> Optics {
    if !GLOSSY {
        return Optics(normal, to_eye, paint.albedo, vec3f(0.0), vec3f(0.0), vec3f(0.0), 1.0);
    }
    let coat = (0.06 + 0.6 * fifth_power(1.0 - saturate(dot(normal, to_eye)))) * paint.gloss;
    let diffuse = paint.albedo * (1.0 - paint.metal) * (1.0 - coat);
    let head_on = mix(vec3f(0.04 * paint.gloss), paint.albedo, paint.metal);
    return Optics(normal, to_eye, diffuse, mix(vec3f(coat), paint.albedo, paint.metal), head_on, head_on, 1.0 - paint.gloss);
}

// With Smith's height-correlated masking (Heitz, 2014).
fn ggx_lobe(alpha_squared: f32, n_h: f32, n_v: f32, n_l: f32) -> f32 {
    let spread = (1.0 - n_h) * (1.0 + n_h) + n_h * n_h * alpha_squared;
    let masking = n_l * sqrt(mix(n_v * n_v, 1.0, alpha_squared)) + n_v * sqrt(mix(n_l * n_l, 1.0, alpha_squared));
    return alpha_squared / (2.0 * PI * spread * spread * masking);
}

// Normalised as by Ashikhmin and Shirley (2000).
fn blinn_phong_lobe(alpha_squared: f32, n_h: f32, n_v: f32, n_l: f32, v_h: f32) -> f32 {
    let exponent = 2.0 / alpha_squared - 2.0;
    return (exponent + 1.0) * pow(n_h, exponent) / (8.0 * PI * v_h * max(n_v, n_l));
}

// The luminance toward the eye for each lux from one direction.
fn reflected(optics: Optics, to_light: vec3f) -> vec3f {
    let n_l = saturate(dot(optics.normal, to_light));
    let between = to_light + optics.to_eye;
    let halfway = between * inverseSqrt(max(dot(between, between), 1e-8));
    let n_h = clamp(dot(optics.normal, halfway), 1e-4, 1.0);
    var shade = optics.diffuse / PI;
    if MATERIAL {
        let n_v = clamp(dot(optics.normal, optics.to_eye), 1e-3, 1.0);
        let v_h = clamp(dot(optics.to_eye, halfway), 1e-3, 1.0);
        let alpha = optics.roughness * optics.roughness;
        let ggx = ggx_lobe(alpha * alpha, n_h, n_v, n_l);
        let lobe = select(ggx, blinn_phong_lobe(alpha * alpha, n_h, n_v, n_l, v_h), BLINN_PHONG);
        shade += mix(optics.head_on, optics.grazing, fifth_power(1.0 - v_h)) * lobe;
    } else if GLOSSY {
        let exponent = exp2(10.0 - 9.0 * optics.roughness);
        shade += optics.head_on * (pow(n_h, exponent) * (exponent + 8.0) / (8.0 * PI));
    }
    return shade * n_l;
}
