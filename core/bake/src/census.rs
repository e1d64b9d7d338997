//! What stands on each 16 m column of ground: enough to place volumes, to tell when they are
//! stale, and to stand in for it from afar.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles, Vec4, ivec2, ivec3};
use limelight_world::{Aabb, Batch, Slot};
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::grid::{SIDE, bounds_of, volume_at};
use crate::ring::Ring;
use crate::surface::{Face, faces_of};

/// A surface looks its light up this far in front of itself, among the samples of the cells that
/// are within as much again.
const LOOKUP_M: f32 = 0.5;
/// Faces are sorted by how far above their model's foot they reach: up to each of these, or more.
const HEIGHTS_M: [f32; 5] = [4.0, 8.0, 16.0, 32.0, 64.0];
/// A column with less surface than this, such as a pole's, has no stand-in.
const LEAST_STAND_IN_M2: f32 = 30.0;

/// A box in place of distant geometry.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct StandIn {
    pub bounds: Aabb,
    pub albedo: Vec3,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Column {
    /// The layers whose volumes some surface would sample.
    pub sampled: BTreeSet<i32>,
    /// Whether any of those surfaces casts a shadow.
    pub has_caster: bool,
    /// The sum of the hashes of its faces, for each of [`Self::REACHES_M`].
    pub hashes: [u64; 5],
    /// Of what casts a shadow, and has no impostor.
    bounds: Aabb,
    area_m2: f32,
    reflected_m2: Vec3,
}

impl Column {
    /// How far a change to a face is taken to matter: 32 m and four times its height.
    pub const REACHES_M: [f32; 5] = [48.0, 64.0, 96.0, 160.0, 288.0];

    pub fn stand_in(&self) -> Option<StandIn> {
        let albedo = self.reflected_m2 / self.area_m2;
        (self.area_m2 >= LEAST_STAND_IN_M2).then_some(StandIn { bounds: self.bounds, albedo })
    }
}

/// The columns from `first` to `last`, by X and Z, that have anything on or beside them. Each
/// batch comes with whether it needs a box to stand in for it.
pub fn census(batches: &[(Batch, bool)], first: IVec2, last: IVec2) -> BTreeMap<[i32; 2], Column> {
    let corner = |column: IVec2| bounds_of(ivec3(column.x, 0, column.y));
    let region = Aabb { min: corner(first).min.with_y(-1e5), max: corner(last).max.with_y(1e5) };
    let (region, mut columns) = (region.grown(2.0 * LOOKUP_M), BTreeMap::<_, Column>::new());
    for (batch, needs_box) in batches {
        let own = batch.mesh.bounds();
        for instance in batch.instances.iter() {
            let placed = own.placed(instance.world_from_model());
            let faces =
                placed.touches(region).then(|| faces_of(batch, instance, Vec3::ZERO, region));
            for face in faces.into_iter().flatten() {
                let bounds = Aabb::of(face.triangle.corners);
                let class =
                    HEIGHTS_M[..4].partition_point(|&most| most < bounds.max.y - placed.min.y);
                let [from, to] = [-2.0, 2.0].map(|side| side * LOOKUP_M);
                let (from, to) = (
                    volume_at(bounds.min + from).xz().max(first),
                    volume_at(bounds.max + to).xz().min(last),
                );
                for place in (from.y..=to.y).flat_map(|z| (from.x..=to.x).map(move |x| ivec2(x, z)))
                {
                    columns.entry(place.to_array()).or_default().add(
                        &face,
                        class,
                        corner(place),
                        *needs_box,
                    );
                }
            }
        }
    }
    columns.retain(|_, column| *column != Column::default());
    columns
}

impl Column {
    fn add(&mut self, face: &Face, class: usize, ground: Aabb, needs_box: bool) {
        let clipped = |corners: [Vec3; 3], within: Aabb| {
            let ring = Ring::new(corners).between(Vec4::X, within.min.x, within.max.x);
            ring.between(Vec4::Z, within.min.z, within.max.z)
        };
        // A hair short, or level ground would claim the volume under it.
        let (corners, reach_m) = (face.triangle.corners, LOOKUP_M - 0.03);
        let ahead = face.triangle.normal().normalize() * LOOKUP_M;
        for ahead in [ahead, -ahead].into_iter().take(1 + usize::from(face.is_double_sided())) {
            let ring = clipped(corners.map(|own| own + ahead), ground.grown(reach_m));
            let looked_up = Aabb::of(ring.corners().iter().copied());
            if !looked_up.is_empty() {
                let [low, high]: [IVec3; 2] =
                    [looked_up.min - reach_m, looked_up.max + reach_m].map(volume_at);
                const MOST_LAYERS: i32 = 9000 / SIDE;
                self.sampled.extend(low.y.max(-MOST_LAYERS)..=high.y.min(MOST_LAYERS));
                self.has_caster |= !face.lies_on_ground;
            }
        }
        let ring = clipped(corners, ground);
        let Some((area_m2, center)) = ring.measure() else { return };
        self.hashes[class] = self.hashes[class].wrapping_add(hash(face));
        if needs_box && !face.lies_on_ground {
            self.bounds = self.bounds.union(Aabb::of(ring.corners().iter().copied()));
            self.area_m2 += area_m2;
            self.reflected_m2 += face.color * face.mapped(Slot::Color, &[center]) * area_m2;
        }
    }
}

fn hash(face: &Face) -> u64 {
    let ([a, b, c], [glow, windows]) = (face.triangle.corners, face.glow);
    let [u, v, w] = face.uvs.map(|uv| uv.extend(face.triangle.delay_m));
    let material = face.material.map_or(0, |own| own.key() as u64);
    xxh3_64_with_seed(
        bytemuck::cast_slice(&[a, b, c, u, v, w, face.color, glow, windows]),
        material,
    )
}
