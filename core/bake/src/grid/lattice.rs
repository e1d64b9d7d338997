//! Decides which of a volume's samples are traced, and from where.

use glam::{IVec3, Vec3, vec3};
use limelight_world::Aabb;

use super::volume::{STRIDE, State};
use super::wall::Walls;
use super::{SAMPLES, SIDE, cell_of, index_of};
use crate::rays::{Bundle, Directions, MISS, RAYS, Soup, bundle_order};
use crate::surface::{Enclosure, Faces, Sight};

/// Walls often pass exactly through the centres of cells. This puts such a sample on one side.
const NUDGE_M: Vec3 = vec3(0.0031, 0.0037, 0.0043);
/// A sample is kept this far from any surface.
const STANDOFF_M: f32 = 0.1;
/// One that is deeper inside something than this stays there.
const DEEPEST_M: f32 = 0.45;
/// The farthest that a sample which was moved lights anything.
const REACH_M: f32 = 2.4;
/// A sample that sees this share of sky is bright, so noise shows less and it needs fewer rays.
const OPEN_SHARE: f32 = 0.3;

pub struct Lattice {
    pub states: Vec<State>,
    pub walls: Vec<Walls>,
    /// The points to trace from, with their indices, in bundles' order: those that are shut in, and
    /// those in the open.
    pub traced: [Vec<(Vec3, usize)>; 2],
}

/// What a few rays find round a point.
#[derive(Default)]
struct Outlook {
    enclosure: Enclosure,
    /// The nearby points that were met, with their normals, which point away.
    near: Vec<(Vec3, Vec3)>,
    /// The nearest front's and the nearest back's distance and normal.
    nearest: [Option<(f32, Vec3)>; 2],
}

impl Lattice {
    /// Samples farther than `clearance_m` from every surface are mostly left to be interpolated.
    pub fn new(corner: Vec3, clearance_m: f32, faces: &Faces, soup: &Soup) -> Self {
        let center = |index: usize| corner + cell_of(index, SIDE).as_vec3() + 0.5;
        let mut lattice = Self {
            states: wanted(corner, clearance_m, soup),
            walls: vec![Walls::default(); SAMPLES],
            traced: Default::default(),
        };
        let indices = (0..SAMPLES).filter(|&index| lattice.states[index] == State::Traced);
        let mut points: Vec<_> = indices.map(|index| (center(index) + NUDGE_M, index)).collect();
        for may_move in [true, false] {
            bundle_order(&mut points);
            let mut moved = Vec::new();
            for some in points.chunks(RAYS) {
                for (&(point, index), mut outlook) in some.iter().zip(look(some, faces, soup)) {
                    if let Some(step) = outlook.way_out().filter(|_| may_move) {
                        lattice.states[index] = State::Moved;
                        moved.push((point + step, index));
                    } else if outlook.enclosure.is_inside() {
                        lattice.states[index] = State::Buried;
                    } else {
                        outlook.near.iter_mut().for_each(|(own, _)| *own -= center(index));
                        lattice.walls[index] = Walls::enclosing(&mut outlook.near);
                        let is_open = outlook.enclosure.share(Sight::Sky) >= OPEN_SHARE;
                        lattice.traced[usize::from(is_open)].push((point, index));
                    }
                }
            }
            points = moved;
        }
        lattice.traced.iter_mut().for_each(|points| bundle_order(points));
        lattice
    }
}

impl Outlook {
    fn way_out(&self) -> Option<Vec3> {
        if self.enclosure.is_inside() {
            let (depth_m, normal) = self.nearest[1].filter(|own| own.0 <= DEEPEST_M)?;
            Some(normal * (depth_m + STANDOFF_M))
        } else {
            let (gap_m, normal) = self.nearest[0].filter(|own| own.0 < STANDOFF_M / 2.0)?;
            Some(normal * (gap_m - STANDOFF_M))
        }
    }
}

/// Every third sample each way, and all of each block between those that is near a surface.
fn wanted(corner: Vec3, clearance_m: f32, soup: &Soup) -> Vec<State> {
    const BLOCKS: i32 = (SIDE - 1) / STRIDE;
    let is_corner = |index| cell_of(index, SIDE) % STRIDE == IVec3::ZERO;
    let mut states: Vec<_> = (0..SAMPLES)
        .map(|index| if is_corner(index) { State::Traced } else { State::Between })
        .collect();
    for first in (0..BLOCKS.pow(3) as usize).map(|block| cell_of(block, BLOCKS) * STRIDE) {
        let min = corner + first.as_vec3() + 0.5;
        let block = Aabb { min, max: min + STRIDE as f32 };
        let is_near = soup.any_near(block.grown(clearance_m), |_, triangle| {
            let normal = triangle.normal().normalize();
            let gap_m = normal.dot(block.center() - triangle.corners[0]).abs();
            gap_m < clearance_m + normal.abs().dot(block.size() / 2.0)
        });
        for index in (0..(STRIDE + 1).pow(3) as usize).filter(|_| is_near) {
            states[index_of(first + cell_of(index, STRIDE + 1), SIDE)] = State::Traced;
        }
    }
    states
}

fn look(points: &[(Vec3, usize)], faces: &Faces, soup: &Soup) -> Vec<Outlook> {
    let bundle = Bundle::new(points.iter().map(|own| own.0));
    let mut outlooks: Vec<Outlook> = points.iter().map(|_| Outlook::default()).collect();
    for way in Directions::of_cube() {
        let hits = soup.sweep(&bundle, way, Soup::ENDLESS_M);
        for (ray, outlook) in outlooks.iter_mut().enumerate() {
            let (side, distance_m) = (hits.sides[ray], hits.distances_m[ray]);
            let sight = faces.sight(side);
            outlook.enclosure.add(sight);
            if distance_m < REACH_M {
                let normal = normal_along(soup, side, way);
                outlook.near.push((points[ray].0 + way * distance_m, normal));
                let (gap_m, nearest) = (
                    distance_m * normal.dot(way),
                    &mut outlook.nearest[usize::from(sight == Sight::Back)],
                );
                if distance_m < 1.0 && nearest.is_none_or(|own| gap_m < own.0) {
                    *nearest = Some((gap_m, normal));
                }
            }
        }
    }
    // Those rays can all pass a building's corner, which would let light into the room behind it.
    let mut normals = outlooks.iter().flat_map(|own| &own.near).map(|own| own.1);
    let is_one_plane = normals.next().is_none_or(|first| normals.all(|own| own.dot(first) > 0.99));
    for way in if is_one_plane { Vec::new() } else { Directions::between_those_of_cube() } {
        let reach_m = 1.1 / way.abs().max_element();
        let hits = soup.sweep(&bundle, way, reach_m);
        for (ray, outlook) in
            outlooks.iter_mut().enumerate().filter(|own| hits.sides[own.0] != MISS)
        {
            let point = points[ray].0 + way * hits.distances_m[ray];
            outlook.near.push((point, normal_along(soup, hits.sides[ray], way)));
        }
    }
    outlooks
}

fn normal_along(soup: &Soup, side: u32, way: Vec3) -> Vec3 {
    let normal = soup.triangles[side as usize / 2].normal().normalize();
    normal * normal.dot(way).signum()
}
