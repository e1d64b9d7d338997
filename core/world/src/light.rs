use glam::{Affine3A, Vec2, Vec3, vec3};
use limelight_derive::Keyed;
use serde::{Deserialize, Serialize};

use crate::{Distribution, Sky};

/// A lantern's light fades over the last 11 degrees or so before its plane.
const LANTERN_EDGE: f32 = 0.2;
/// What red, green and blue each add to luminance.
pub const LUMINANCE: Vec3 = vec3(0.2126, 0.7152, 0.0722);
/// A light is faded out by the distance at which it gives this little.
const FAINTEST_LUX: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    pub beam: Beam,
    pub position: Vec3,
    /// The way that it shines, as a unit vector.
    pub direction: Vec3,
    pub range_m: f32,
    /// For each of red, green and blue. A directional light's is in lux.
    pub candela: Vec3,
    /// Whether it may be among the few that are given a shadow.
    pub casts_shadow: bool,
    /// What is this near, such as its own bulb, casts no shadow.
    pub radius_m: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Beam {
    Point,
    /// Full inside the first angle from its axis and dark outside the second, as in glTF.
    Spot {
        inner_deg: f32,
        outer_deg: f32,
    },
    /// Even over the half of space that it faces, as a lantern with a flat glass is.
    Lantern,
    Directional,
    /// A level street luminaire, whose light's candela is its peak.
    Luminaire {
        /// An index among the scene's distributions.
        distribution: u32,
        /// As (x, z).
        facing: Vec2,
        solid_angle_sr: f32,
    },
}

impl Beam {
    /// The cosines to the axis at which a cone is dark and full. Between them it rises as a square.
    pub fn cone(self) -> [f32; 2] {
        match self {
            Self::Spot { inner_deg, outer_deg } => {
                [outer_deg, inner_deg].map(|own| own.to_radians().cos())
            }
            Self::Lantern => [0.0, LANTERN_EDGE],
            _ => [-3.0, -2.0],
        }
    }
}

impl Light {
    pub fn point(position: Vec3, candela: Vec3) -> Self {
        Self {
            beam: Beam::Point,
            position,
            direction: Vec3::NEG_Z,
            range_m: (candela.max_element() / FAINTEST_LUX).sqrt(),
            candela,
            casts_shadow: true,
            radius_m: 0.05,
        }
    }

    pub fn sun(sky: &Sky) -> Self {
        Self {
            beam: Beam::Directional,
            direction: -sky.toward_sun(),
            ..Self::point(Vec3::ZERO, sky.sun_lux)
        }
    }

    pub fn street(position: Vec3, lumens: f32, color: Vec3) -> Self {
        let light = Self::point(position, color * lumens / std::f32::consts::TAU);
        // Level ground gets the cube of the cosine, which is under 1% by five heights away.
        let range_m = light.range_m.min(5.0 * position.y.max(3.0));
        Self { beam: Beam::Lantern, direction: Vec3::NEG_Y, range_m, radius_m: 0.35, ..light }
    }

    /// `distribution` comes with its index among the scene's.
    pub fn luminaire(
        position: Vec3,
        lumens: f32,
        color: Vec3,
        facing: Vec2,
        (index, distribution): (usize, &Distribution),
    ) -> Self {
        let solid_angle_sr = distribution.solid_angle_sr;
        let beam = Beam::Luminaire { distribution: index as u32, facing, solid_angle_sr };
        Self {
            beam,
            candela: color * lumens / solid_angle_sr,
            ..Self::street(position, lumens, color)
        }
    }

    /// A luminaire as a plain lantern of the same lumens, for formats that have no distributions.
    pub fn simplified(self) -> Self {
        let Beam::Luminaire { solid_angle_sr, .. } = self.beam else { return self };
        Self {
            beam: Beam::Lantern,
            candela: self.candela * solid_angle_sr / std::f32::consts::TAU,
            ..self
        }
    }

    /// Its luminous intensity along a unit vector.
    pub fn candela_toward(&self, way: Vec3, distributions: &[Keyed<Distribution>]) -> f32 {
        let share = if let Beam::Luminaire { distribution, facing, .. } = self.beam {
            let level = vec3(
                way.x * facing.x + way.z * facing.y,
                way.y,
                way.z * facing.x - way.x * facing.y,
            );
            distributions.get(distribution as usize).map_or(0.0, |own| own.share_toward(level))
        } else {
            let [dark, full] = self.beam.cone();
            ((way.dot(self.direction) - dark) / (full - dark).max(1e-4)).clamp(0.0, 1.0).powi(2)
        };
        self.peak_candela() * share
    }

    /// By its luminance.
    pub fn peak_candela(&self) -> f32 {
        self.candela.dot(LUMINANCE)
    }

    /// All the light that it gives, in lumens.
    pub fn flux_lm(&self) -> f32 {
        let cone_sr = |angle_deg: f32| std::f32::consts::TAU * (1.0 - angle_deg.to_radians().cos());
        let solid_angle_sr = match self.beam {
            Beam::Point => cone_sr(180.0),
            Beam::Lantern => cone_sr(90.0),
            // Between the cones it falls as the square of a ramp in the cosine.
            Beam::Spot { inner_deg, outer_deg } => {
                (2.0 * cone_sr(inner_deg) + cone_sr(outer_deg)) / 3.0
            }
            Beam::Luminaire { solid_angle_sr, .. } => solid_angle_sr,
            Beam::Directional => 0.0,
        };
        self.peak_candela() * solid_angle_sr
    }

    /// Scale moves a light, but changes neither its intensity nor its range.
    pub fn placed(self, world_from_own: Affine3A) -> Self {
        Self {
            position: world_from_own.transform_point3(self.position),
            direction: world_from_own.transform_vector3(self.direction).normalize_or(Vec3::NEG_Y),
            ..self
        }
    }
}

/// The linear sRGB colour of a black body, at a luminance of 1, from the fit to the Planckian
/// locus by Kang and others (2002), which holds from 1667 K to 25000 K.
pub fn kelvin_to_rgb(kelvin: f64) -> Vec3 {
    let cubic = |[a, b, c, d]: [f64; 4], t: f64| ((a * t + b) * t + c) * t + d;
    let kelvin = kelvin.clamp(1667.0, 25000.0);
    let x_fit = if kelvin <= 4000.0 {
        [-0.2661239, -0.2343589, 0.8776956, 0.179910]
    } else {
        [-3.0258469, 2.1070379, 0.2226347, 0.240390]
    };
    let y_fit = match kelvin {
        ..=2222.0 => [-1.1063814, -1.34811020, 2.18555832, -0.20219683],
        ..=4000.0 => [-0.9549476, -1.37418593, 2.09137015, -0.16748867],
        _ => [3.0817580, -5.87338670, 3.75112997, -0.37001483],
    };
    let x = cubic(x_fit, 1000.0 / kelvin);
    let y = cubic(y_fit, x);
    let xyz = vec3((x / y) as f32, 1.0, ((1.0 - x - y) / y) as f32);
    let rows = [
        vec3(3.2406, -1.5372, -0.4986),
        vec3(-0.9689, 1.8758, 0.0415),
        vec3(0.0557, -0.2040, 1.0570),
    ];
    Vec3::from(rows.map(|row| row.dot(xyz).max(0.0)))
}

#[test]
fn a_tungsten_lamp_has_the_colour_of_illuminant_a() {
    // CIE illuminant A is 2856 K, with XYZ (1.0985, 1, 0.3558).
    assert!(kelvin_to_rgb(2856.0).abs_diff_eq(vec3(1.845, 0.826, 0.233), 0.02));
}
