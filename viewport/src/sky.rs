use glam::{Vec3, vec3};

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
    /// Whether light from below has bounced off the land, rather than come from more sky.
    pub land: bool,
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
        land: true,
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
        land: true,
    };

    /// Brightest overhead, as a thick layer of cloud is, with about 10,000 lux on the ground.
    pub const OVERCAST: Self = Self {
        sun_lux: Vec3::ZERO,
        zenith: vec3(3_300.0, 3_450.0, 3_700.0),
        horizon: vec3(2_300.0, 2_400.0, 2_550.0),
        exposure: 2.4e-4,
        haze_per_m: 2e-4,
        ..Self::NOON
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
        land: true,
    };

    /// The same luminance, in cd/m², from the whole sphere, exposed to show mid-bright.
    pub fn uniform(radiance: Vec3) -> Self {
        Self {
            sun_lux: Vec3::ZERO,
            zenith: radiance,
            horizon: radiance,
            exposure: if radiance.max_element() > 0.0 { 0.3 / radiance.max_element() } else { 1.0 },
            haze_per_m: 0.0,
            land: false,
            ..Self::NOON
        }
    }

    pub(crate) fn toward_sun(&self) -> Vec3 {
        let (around, up) =
            (self.sun_direction_deg.to_radians(), self.sun_elevation_deg.to_radians());
        vec3(around.cos() * up.cos(), up.sin(), -around.sin() * up.cos())
    }
}
