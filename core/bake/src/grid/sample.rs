use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use limelight_world::{LUMINANCE, Sky};

use crate::rays::Directions;
use crate::surface::Colors;

/// What each octant of directions adds to the irradiance of the three axes that it leans to.
pub type Octants = [[Colors; 3]; 8];

/// The light on a surface that faces along an axis.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Face {
    /// Irradiance, in lux.
    pub lux: Vec3,
    /// The dominant direction is the unit vector along the sum of the directions ahead, each weighted
    /// by its luminance. These are its parts along the next axis and the one after: for X, Y and Z.
    pub lean: Vec2,
}

/// For +X, -X, +Y, -Y, +Z and -Z.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Sample(pub [Face; 6]);

impl Sample {
    pub fn of_presets(octants: &Octants) -> [Self; 4] {
        let colors: &[[[Vec3; 4]; 3]; 8] = bytemuck::cast_ref(octants);
        std::array::from_fn(|preset| {
            let (mut sample, mut toward) = (Self::default(), [Vec3::ZERO; 6]);
            for (octant, own) in colors.iter().enumerate() {
                let is_negative = |axis: usize| octant >> axis & 1;
                let vector = Vec3::from([0, 1, 2].map(|axis| {
                    own[axis][preset].dot(LUMINANCE) * (1.0 - 2.0 * is_negative(axis) as f32)
                }));
                for axis in 0..3 {
                    sample.0[2 * axis + is_negative(axis)].lux += own[axis][preset];
                    toward[2 * axis + is_negative(axis)] += vector;
                }
            }
            for (index, (face, toward)) in sample.0.iter_mut().zip(toward).enumerate() {
                let way = toward.normalize_or_zero();
                face.lean = Vec2::new(way[(index / 2 + 1) % 3], way[(index / 2 + 2) % 3]);
            }
            sample
        })
    }

    /// With nothing in the way, above or below.
    pub fn under(sky: &Sky) -> Self {
        let (directions, mut octants) = (Directions::new(2048), [[[Vec3::ZERO; 4]; 3]; 8]);
        for (sums, range) in octants.iter_mut().zip(directions.octants) {
            for index in range {
                let luminance = sky.luminance(directions.ways[index]);
                (0..3)
                    .for_each(|axis| sums[axis][0] += luminance * directions.weights[index][axis]);
            }
        }
        Self::of_presets(bytemuck::cast_ref(&octants))[0]
    }

    /// The dominant direction of one of its faces.
    pub fn direction(&self, face: usize) -> Vec3 {
        let (lean, axis, mut way) = (self.0[face].lean, face / 2, Vec3::ZERO);
        way[axis] = (1.0 - lean.length_squared()).max(0.0).sqrt() * (1.0 - 2.0 * (face % 2) as f32);
        (way[(axis + 1) % 3], way[(axis + 2) % 3]) = lean.into();
        way
    }

    /// The weighted mean, unless there is no weight.
    pub fn mean<'a>(samples: impl IntoIterator<Item = (&'a Self, f32)>) -> Option<Self> {
        let (mut sum, mut total) = ([0.0_f32; 30], 0.0);
        for (sample, weight) in samples {
            let parts: &[f32; 30] = bytemuck::cast_ref(sample);
            sum.iter_mut().zip(parts).for_each(|(sum, part)| *sum += part * weight);
            total += weight;
        }
        (total > 0.0).then(|| bytemuck::cast(sum.map(|sum| sum / total)))
    }
}
