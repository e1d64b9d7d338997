//! Projects a building's source into its rectangle of the atlas.

use glam::{UVec2, Vec2, Vec2Swizzles, Vec3, Vec4, Vec4Swizzles, uvec2, vec3};
use limelight_trace::raster::{Raster, shares};
use serde::{Deserialize, Serialize};

use crate::charts::Chart;
use crate::{Faces, Impostor};

/// A face that is more nearly edge on than this cosine covers no texel of a view.
const EDGE_ON: f32 = 0.02;

/// Linear.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tones {
    pub mean_albedo: Vec3,
    /// What an emission of 1 in the atlas stands for, in cd/m².
    pub glow: Vec3,
}

/// One building's texels, with no gaps.
pub struct Patch {
    pub(crate) size: UVec2,
    /// Albedo, and then specular, gloss and emission.
    pub(crate) texels: Vec<[Vec3; 2]>,
    pub tones: Tones,
}

/// Sums, each with its weight in `w`.
type Sums = Vec<[Vec4; 2]>;

impl Patch {
    /// Each texel is the mean of `samples` by `samples` points.
    pub fn new(source: &Faces, impostor: &Impostor, size: UVec2, samples: u32) -> Self {
        let (glow, charts) = (glow(source), &impostor.charts.all);
        let mut raster = Raster::new(size * samples);
        let scale = raster.size.as_vec2();
        let placed = |chart: &Chart, corners: [Vec3; 3]| {
            corners.map(|corner| chart.place(corner) * scale.extend(1.0))
        };
        for (number, face) in source.all.iter().enumerate() {
            let normal = face.normal();
            let least = EDGE_ON * normal.abs().max_element();
            for chart in charts.iter().filter(|own| own.toward_viewer().dot(normal) > least) {
                let within = chart.outer.map(|own| own * scale);
                raster.draw(number, placed(chart, face.corners), within, chart.view.max.z);
            }
        }
        let mut sums: Sums = vec![[Vec4::ZERO; 2]; size.element_product() as usize];
        let (per_glow, mut last) =
            (glow.max_element().max(1e-9).recip(), (usize::MAX, [Vec4::ZERO; 2]));
        for chart in charts {
            let [first, end] = cells(chart.outer, raster.size);
            for y in first.y..end.y {
                let row = &mut sums[(y / samples * size.x) as usize..];
                for x in first.x..end.x {
                    let Some(number) = raster.at(uvec2(x, y)) else { continue };
                    if number != last.0 {
                        let face = &source.all[number];
                        let is_even = source.is_even(face);
                        let at = if is_even {
                            Vec3::X
                        } else {
                            shares(placed(chart, face.corners), uvec2(x, y))
                        };
                        let look = source.look(face, at);
                        let finish =
                            vec3(look.specular, look.gloss, look.emission.max_element() * per_glow);
                        last = (
                            if is_even { number } else { usize::MAX },
                            [look.albedo, finish].map(|own| own.extend(1.0)),
                        );
                    }
                    let sum = &mut row[(x / samples) as usize];
                    *sum = [sum[0] + last.1[0], sum[1] + last.1[1]];
                }
            }
        }
        let total: Vec4 = sums.iter().map(|own| own[0]).sum();
        // Each chart first, so that its gutter is its own colour.
        for region in charts.iter().map(|own| own.outer).chain([[Vec2::ZERO, Vec2::ONE]]) {
            spread(&mut sums, size, cells(region, size));
        }
        let mean = |sum: Vec4| sum.xyz() / sum.w.max(1.0);
        let texels = sums.into_iter().map(|own| own.map(mean)).collect();
        Self { size, texels, tones: Tones { mean_albedo: mean(total), glow } }
    }
}

/// The mean hue of what glows, as bright as the brightest.
fn glow(source: &Faces) -> Vec3 {
    let (mut sum, mut peak) = (Vec3::ZERO, 0.0_f32);
    for face in &source.all {
        let own = source.brightest_emission(face);
        if own != Vec3::ZERO {
            (sum, peak) = (sum + own * face.normal().length(), peak.max(own.max_element()));
        }
    }
    sum * (peak / sum.max_element().max(f32::MIN_POSITIVE))
}

fn cells(region: [Vec2; 2], size: UVec2) -> [UVec2; 2] {
    region.map(|own| (own * size.as_vec2()).round().as_uvec2().min(size))
}

/// Gives each empty texel of a region the value of the nearest in its row, or else in its column.
fn spread(sums: &mut Sums, size: UVec2, [first, end]: [UVec2; 2]) {
    for (from, to, steps) in
        [(first, end, uvec2(1, size.x)), (first.yx(), end.yx(), uvec2(size.x, 1))]
    {
        for line in from.y..to.y {
            let index = |place: u32| uvec2(place, line).dot(steps) as usize;
            let mut before = None;
            for place in from.x..=to.x {
                let after = (place < to.x).then_some(place);
                if after.is_some_and(|own| sums[index(own)][0].w == 0.0) {
                    continue;
                }
                for gap in before.map_or(from.x, |own| own + 1)..place {
                    let nearest =
                        [before, after].into_iter().flatten().min_by_key(|own| own.abs_diff(gap));
                    sums[index(gap)] = sums[index(nearest.unwrap_or(gap))];
                }
                before = after;
            }
        }
    }
}
