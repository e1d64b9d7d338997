use glam::{FloatExt, Vec3, vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    Noon,
    Sunset,
    Overcast,
    Night,
}

impl Preset {
    pub const ALL: [Self; 4] = [Self::Noon, Self::Sunset, Self::Overcast, Self::Night];

    pub fn name(self) -> &'static str {
        ["noon", "sunset", "overcast", "night"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Noon", "Sunset", "Overcast", "Night"][self as usize]
    }

    pub fn sky(self) -> Sky {
        [Sky::NOON, Sky::SUNSET, Sky::OVERCAST, Sky::NIGHT][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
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

    /// The luminance that lights things, in cd/m², without the sun's disc. It has more of the horizon's
    /// colour than the picture's sky does, for the reason that `air.wgsl` gives, and as much on average.
    pub fn luminance(&self, direction: Vec3) -> Vec3 {
        let low = 1.0 - direction.y.clamp(0.0, 1.0);
        let halo = direction.dot(self.toward_sun()).clamp(0.0, 1.0).powi(8);
        self.zenith.lerp(self.horizon, 0.52 + 0.48 * low.powi(4))
            + self.sun_lux * (0.05 * halo * low)
    }

    /// Part of the way to another sky, with the share of that one's light that is in it. Light adds
    /// up, so the shares are chosen to change the exposure by even stops.
    pub fn blended(&self, other: &Self, amount: f32) -> (Self, f32) {
        let ratio = f64::from(self.exposure / other.exposure);
        let gain = ratio.powf(amount.into());
        let is_even = (ratio - 1.0).abs() < 1e-3;
        let share = if is_even { amount } else { ((gain - 1.0) / (ratio - 1.0)) as f32 };
        let mix = |own: Vec3, theirs: Vec3| own * (1.0 - share) + theirs * share;
        let sun_lux = mix(self.sun_lux, other.sun_lux);
        let of_sun = share * other.sun_lux.element_sum() / sun_lux.element_sum().max(1e-20);
        let sky = Self {
            sun_elevation_deg: self.sun_elevation_deg.lerp(other.sun_elevation_deg, of_sun),
            sun_lux,
            zenith: mix(self.zenith, other.zenith),
            horizon: mix(self.horizon, other.horizon),
            exposure: self.exposure / gain as f32,
            haze_per_m: self.haze_per_m.lerp(other.haze_per_m, amount),
            night: self.night.lerp(other.night, share),
            ..*if amount < 0.5 { self } else { other }
        };
        (sky, share)
    }

    pub fn toward_sun(&self) -> Vec3 {
        let (around, up) =
            (self.sun_direction_deg.to_radians(), self.sun_elevation_deg.to_radians());
        vec3(around.cos() * up.cos(), up.sin(), -around.sin() * up.cos())
    }
}

#[test]
fn a_blend_changes_exposure_by_even_stops_and_keeps_the_picture_as_bright() {
    let [dim, bright] = [1.0, 100.0].map(|own| Sky::uniform(Vec3::splat(own)));
    let (middle, share) = dim.blended(&bright, 0.5);
    assert!((share - 9.0 / 99.0).abs() < 1e-6 && (middle.zenith.x - 10.0).abs() < 1e-4);
    assert!((middle.zenith.x * middle.exposure - dim.exposure).abs() < 1e-6);
    assert_eq!(Sky::NOON.blended(&Sky::NIGHT, 0.0).0, Sky::NOON);
    assert_eq!(Sky::NOON.blended(&Sky::NIGHT, 1.0).0.zenith, Sky::NIGHT.zenith);
}
