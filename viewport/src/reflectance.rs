//! The table of how much light each specular lobe of `brdf.wgsl` reflects in all.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{UVec2, Vec2, Vec3, vec2, vec3};

use crate::Gpu;
use crate::resources::{HDR, data_texture, halves};

const SIDE: u32 = 32;
/// Enough for 1% at the roughest, where the integrand varies most.
const SAMPLES: u32 = 256;

static TABLE: LazyLock<Vec<[u16; 4]>> = LazyLock::new(|| {
    let entry = |index: u32| {
        // The square root of the cosine gives more entries to grazing angles, where it changes fast.
        let place = UVec2::new(index % SIDE, index / SIDE).as_vec2() / (SIDE - 1) as f32;
        let (n_v, alpha_squared) = (place.x.powi(2).max(1e-3), place.y.powi(4).max(1e-6));
        halves((ggx(n_v, alpha_squared), blinn_phong(n_v, alpha_squared)).into())
    };
    (0..SIDE * SIDE).map(entry).collect()
});

pub fn table(gpu: &Gpu) -> wgpu::TextureView {
    let view = gpu.texture(&data_texture(UVec2::splat(SIDE), HDR));
    gpu.write_rows(&view, 0, 0, &TABLE);
    view
}

/// Draws facets in proportion to how much of them the eye sees (Dupuy and Benyoub, 2023).
fn ggx(n_v: f32, alpha_squared: f32) -> Vec2 {
    let stretch = vec3(alpha_squared.sqrt(), alpha_squared.sqrt(), 1.0);
    let facet = |to_eye: Vec3, share: f32, around: Vec2| {
        let stretched = (to_eye * stretch).normalize();
        let height = (1.0 - share) * (1.0 + stretched.z) - stretched.z;
        ((on_sphere(height, around) + stretched) * stretch).normalize()
    };
    let root = |cosine: f32| (cosine * cosine * (1.0 - alpha_squared) + alpha_squared).sqrt();
    integrate(n_v, facet, |n_l| n_l * (n_v + root(n_v)) / (n_l * root(n_v) + n_v * root(n_l)))
}

fn blinn_phong(n_v: f32, alpha_squared: f32) -> Vec2 {
    let exponent = 2.0 / alpha_squared - 2.0;
    let facet = |_, share: f32, around| on_sphere(share.powf(1.0 / (exponent + 1.0)), around);
    integrate(n_v, facet, |n_l| n_l / n_l.max(n_v))
}

fn on_sphere(height: f32, around: Vec2) -> Vec3 {
    (around * (1.0 - height * height).max(0.0).sqrt()).extend(height)
}

/// Over Hammersley's points. `weight` is the lobe times the cosine, over the density of `facet`.
fn integrate(
    n_v: f32,
    facet: impl Fn(Vec3, f32, Vec2) -> Vec3,
    weight: impl Fn(f32) -> f32,
) -> Vec2 {
    let to_eye = vec3((1.0 - n_v * n_v).sqrt(), 0.0, n_v);
    let sample = |index: u32| {
        let turn = index.reverse_bits() as f32 / u32::MAX as f32;
        let halfway =
            facet(to_eye, (index as f32 + 0.5) / SAMPLES as f32, Vec2::from_angle(turn * TAU));
        let v_h = to_eye.dot(halfway);
        let n_l = 2.0 * v_h * halfway.z - n_v;
        let fresnel = (1.0 - v_h).powi(5);
        if n_l > 0.0 { vec2(1.0 - fresnel, fresnel) * weight(n_l) } else { Vec2::ZERO }
    };
    (0..SAMPLES).map(sample).sum::<Vec2>() / SAMPLES as f32
}
