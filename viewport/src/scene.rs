use glam::{Vec2, Vec3, vec3};
use limelight_world::{Batch, Camera, Light};

/// Everything in one picture. Equal scenes give equal pictures, so a caller can skip a frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub camera: Camera,
    pub sky: Sky,
    /// The colour of the endless ground.
    pub ground_srgb: [u8; 3],
    pub batches: Vec<Batch>,
    pub lights: Vec<Light>,
    /// Lines this far apart, between two (x, z) corners, over everything that faces up.
    pub tile_grid: Option<(f32, [Vec2; 2])>,
}

impl Scene {
    pub fn new(camera: Camera) -> Self {
        let (batches, lights) = (Vec::new(), Vec::new());
        Self {
            camera,
            sky: Sky::NOON,
            ground_srgb: [104, 103, 88],
            batches,
            lights,
            tile_grid: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sky {
    /// Counter-clockwise from east.
    pub sun_direction_deg: f32,
    pub sun_elevation_deg: f32,
    pub sun_lux: Vec3,
    /// Luminances, in cd/m².
    pub zenith: Vec3,
    pub horizon: Vec3,
    /// Takes luminance to the tone curve, whose middle grey is about 0.13.
    pub exposure: f32,
    /// The share of light that the air replaces in each metre.
    pub haze_per_m: f32,
    /// From 0 by day to 1 at night, when windows and lamps are lit.
    pub night: f32,
}

impl Sky {
    pub const NOON: Self = Self {
        sun_direction_deg: 215.0,
        sun_elevation_deg: 40.0,
        sun_lux: vec3(78_000.0, 72_000.0, 62_000.0),
        zenith: vec3(2_000.0, 4_200.0, 10_000.0),
        horizon: vec3(11_000.0, 13_400.0, 16_600.0),
        exposure: 3.6e-5,
        haze_per_m: 2.5e-5,
        night: 0.0,
    };

    pub const SUNSET: Self = Self {
        sun_direction_deg: 190.0,
        sun_elevation_deg: 9.0,
        sun_lux: vec3(1_500.0, 760.0, 300.0),
        zenith: vec3(22.0, 40.0, 92.0),
        horizon: vec3(190.0, 128.0, 104.0),
        exposure: 2.8e-3,
        haze_per_m: 8e-5,
        night: 0.0,
    };

    /// Far brighter than a true night sky, so that unlit streets can still be made out.
    pub const NIGHT: Self = Self {
        sun_direction_deg: 215.0,
        sun_elevation_deg: 40.0,
        sun_lux: Vec3::ZERO,
        zenith: vec3(0.04, 0.07, 0.18),
        horizon: vec3(0.2, 0.24, 0.4),
        exposure: 0.2,
        haze_per_m: 3e-5,
        night: 1.0,
    };

    pub(crate) fn toward_sun(&self) -> Vec3 {
        let (around, up) =
            (self.sun_direction_deg.to_radians(), self.sun_elevation_deg.to_radians());
        vec3(around.cos() * up.cos(), up.sin(), -around.sin() * up.cos())
    }
}
