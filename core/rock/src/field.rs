//! The distance from a rock's centre to its surface, in any direction.
//!
//! There is one for each direction, and it is positive, so no level can be open or cross itself.

use glam::{Affine3A, Quat, Vec3, Vec3A, Vec4, vec3};
use limelight_geometry::{Random, even_direction};

use crate::Form;
use crate::noise::{NOISE, Noise, least_two, random_frame, random_turn};

const LEAST_RADIUS: f32 = 0.1;
/// Where facets happen to leave a spike, this ball cuts it off.
const FARTHEST_CORNER: f32 = 1.45;

struct Layer {
    frame: Affine3A,
    strength: f32,
}

impl Layer {
    fn new(is_on: bool, frame: Affine3A, strength: f64) -> Option<Self> {
        (is_on && strength > 0.0).then_some(Self { frame, strength: strength as f32 })
    }

    fn place(&self, point: Vec3A) -> Vec3A {
        self.frame.transform_point3a(point)
    }
}

pub struct Field {
    form: Form,
    noise: &'static Noise,
    /// The largest is 1.
    pub proportions: Vec3A,
    /// Four at a time: each facet's normal over its distance from the centre.
    facets: Vec<[Vec4; 3]>,
    main: Option<Layer>,
    chips: Option<Layer>,
    ledges: Option<Layer>,
    swell: Option<Layer>,
    grain: Option<Layer>,
    cracks: Option<Layer>,
}

#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub radius: f32,
    /// From -1 in a crack to 1 on an edge that weather would wear.
    pub exposure: f32,
}

fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The lesser, with the crease between them rounded over that width.
fn soft_least(a: f32, b: f32, width: f32) -> f32 {
    a.min(b) - (width - (a - b).abs()).max(0.0).powi(2) / (4.0 * width)
}

/// Spread evenly and then shaken, so that they close round the centre.
fn facets(count: u32, strength: f32, random: &mut Random) -> Vec<[Vec4; 3]> {
    let turn = random_turn(random);
    let facet = |number: u32| {
        let normal = (even_direction(number, count)
            + random.vector() * 1.5 / (count as f32).sqrt())
        .normalize();
        turn * normal / (1.0 - 0.3 * strength * random.between(0.0, 1.0) as f32)
    };
    let all: Vec<Vec3> = (0..count).map(facet).collect();
    let part = |four: &[Vec3], axis: usize| {
        Vec4::from([0, 1, 2, 3].map(|lane| four.get(lane).map_or(0.0, |own| own[axis])))
    };
    all.chunks(4).map(|four| [0, 1, 2].map(|axis| part(four, axis))).collect()
}

impl Field {
    pub fn new(form: &Form) -> Self {
        let mut random = Random::named(&format!("rock {}", form.seed));
        let [main, chips, swell, grain, cracks] =
            [0.8, form.chip_scale, form.swell_scale, form.grain_scale, form.crack_scale]
                .map(|scale| random_frame(&mut random, Vec3::splat(scale as f32)));
        let dip = Quat::from_scaled_axis(random.vector() * 0.15);
        let beds = random_frame(&mut random, vec3(0.16, 1.0, 0.16) * form.ledge_scale as f32)
            * Affine3A::from_quat(dip);
        let proportions = Vec3A::from(form.proportions.map(|own| own as f32));
        let rough = 2.0 * form.roughness;
        Self {
            form: form.clone(),
            noise: &NOISE,
            proportions: proportions / proportions.max_element(),
            facets: facets(form.main_facets, form.main_strength as f32, &mut random),
            main: Layer::new(form.main_layer, main, form.main_strength),
            chips: Layer::new(form.chip_layer, chips, rough * form.chip_strength),
            ledges: Layer::new(form.ledge_layer, beds, rough * form.ledge_strength),
            swell: Layer::new(form.swell_layer, swell, rough * form.swell_strength),
            grain: Layer::new(form.grain_layer, grain, rough * form.grain_strength),
            cracks: Layer::new(form.crack_layer && form.cracks > 0.0, cracks, form.crack_strength),
        }
    }

    /// The direction is a unit vector.
    pub fn sample(&self, direction: Vec3A) -> Sample {
        let Sample { mut radius, mut exposure } = self.main_shape(direction);
        // The detail is looked up on the stretched shape, so that it is not stretched with it.
        let (point, noise) = (direction * radius * self.proportions, self.noise);
        let (mut relief, sharpness) = (0.0, self.form.sharpness as f32);
        if let Some(own) = &self.chips {
            let mut place = own.place(point);
            for share in [1.0, 0.24] {
                let cells = noise.cells(place);
                let [nearest, _] = cells.nearest();
                let height =
                    cells.plates(nearest, 0.7 - 0.5 * sharpness) + 0.6 * nearest * nearest - 0.2;
                relief +=
                    0.14 * share * own.strength * height / self.form.chip_scale.max(1.0) as f32;
                exposure += 0.4 * height;
                place = place * 3.1 + 7.7;
            }
        }
        if let Some(own) = &self.ledges {
            let bed = smoothstep(-0.14, 0.14, noise.octaves(own.place(point), 2)) - 0.5;
            relief += 0.05 * own.strength * bed * (1.0 - direction.y.powi(4));
            exposure += 0.3 * bed * own.strength.min(1.5);
        }
        if let Some(own) = &self.swell {
            relief += 0.03 * own.strength * noise.perlin(own.place(point));
        }
        if let Some(own) = &self.grain {
            relief += 0.0045 * own.strength * noise.octaves(own.place(point), 3);
        }
        if let Some(own) = &self.cracks {
            let depth = self.crack(own.place(point));
            relief -= 0.035 * own.strength * depth;
            exposure -= 1.6 * depth * own.strength.min(1.0);
        }
        radius = (radius + relief).max(LEAST_RADIUS);
        if self.form.flat_base > 0.0 && direction.y < -1e-3 {
            let floor = 0.95 - 0.75 * self.form.flat_base.sqrt() as f32;
            radius = soft_least(radius, floor / -direction.y, 0.04);
        }
        Sample { radius, exposure: exposure.clamp(-1.0, 1.0) }
    }

    /// A facet is a Worley cell on the sphere, displaced so that it comes out flat.
    fn main_shape(&self, direction: Vec3A) -> Sample {
        let Some(own) = &self.main else { return Sample { radius: 1.0, exposure: 0.0 } };
        let sharpness = self.form.sharpness as f32;
        let [x, y, z] = (-direction).to_array();
        let [first, second] =
            least_two(self.facets.iter().map(|[a, b, c]| *a * x + *b * y + *c * z));
        let bevel = 0.02 + 0.25 * (1.0 - sharpness).powi(2);
        let sharp = -1.0 / soft_least(first, second, bevel).min(-1.0 / FARTHEST_CORNER);
        let round = 0.9 + 0.2 * own.strength * self.noise.octaves(own.place(direction), 2);
        let sharp = 1.0 + (sharp - 1.0) * own.strength.min(1.0);
        Sample {
            radius: round + (sharp - round) * sharpness,
            exposure: 0.5 * sharpness * smoothstep(0.08, 0.0, second - first),
        }
    }

    /// From 0 to 1.
    fn crack(&self, place: Vec3A) -> f32 {
        let Form { cracks, crack_width, crack_warp, crack_scale, .. } = self.form;
        let opening = self.noise.perlin(place * 1.3 + 3.1) + 2.0 * cracks as f32 - 0.7;
        let opening = smoothstep(0.0, 0.6, opening);
        if opening == 0.0 {
            return 0.0;
        }
        let warp = self.noise.warp(place * 2.0) + 0.25 * self.noise.warp(place * 9.0);
        let [nearest, next] = self.noise.cells(place + 0.09 * crack_warp as f32 * warp).nearest();
        let width = 0.045 * (crack_width * crack_scale) as f32 * (0.4 + 0.6 * opening);
        opening * (1.0 - (next - nearest) / width).max(0.0).powi(2)
    }
}
