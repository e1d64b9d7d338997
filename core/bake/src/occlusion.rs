//! Ambient occlusion: the share of a point's cosine-weighted view that is clear to some distance.

use std::collections::BTreeMap;

use glam::{Affine3A, IVec2, Mat3, Vec2, Vec3, ivec2};
use limelight_derive::Keyed;
use limelight_world::model::{Model, Part};
use limelight_world::{Batch, Instance, Material, Mesh, Slot, Texels, Texture, srgb};
use rayon::prelude::*;
use serde::Serialize;

use crate::rays::{Bundle, Directions, MISS, RAYS, Soup, bundle_order};
use crate::surface::{Faces, Sight, faces_of};

/// Over the sphere, so a point uses half.
const DIRECTIONS: usize = 512;
/// Rays start this share of their reach off the surface.
const LIFT: f32 = 0.002;
/// Of the points that a face is measured at.
const MOST_ROWS: f32 = 8.0;
/// A point that sees this share of backs is inside something. A vertex with only such has the second.
const MOST_BACKS: f32 = 0.5;
const BURIED: f32 = 0.5;
/// With more than this share of its texels used twice, a layout cannot hold a bake.
const MOST_OVERLAP: f32 = 0.1;
/// Texels round each island, for filtering and the first mip levels.
const PADDING: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Occlusion {
    /// In the model's own metres.
    pub reach_m: f32,
    /// The side of each material's map. With none, it goes to the vertices' colours.
    pub map_side: Option<u32>,
}

/// A point and its normal.
type Point = (Vec3, Vec3);

impl Occlusion {
    /// The model at rest shades itself. Returns it with the maps that it now names, which follow its
    /// `images`. A material whose layout cannot hold a map gets vertex colours, and a note.
    pub fn bake(self, model: &Model, images: &[Option<Keyed<Texture>>]) -> (Model, Vec<Texture>) {
        let posed: Vec<(Part, Affine3A)> = model.pose(&[], 0.0).parts().collect();
        let batch = |(part, matrix): &(Part, Affine3A)| {
            let material = model
                .materials
                .get(part.material)
                .map(|own| own.1.with_maps(|_, &image| images.get(image)?.clone()));
            Batch {
                material: material.map(|own| Keyed::known(0, own)),
                ..Batch::bounded(part.mesh.clone(), part.bounds, vec![Instance::at(*matrix)])
            }
        };
        let batches: Vec<Batch> = posed.iter().map(batch).collect();
        let bounds = batches
            .iter()
            .map(|own| own.bounds)
            .fold(Default::default(), limelight_world::Aabb::union);
        let mut faces = Faces::new(bounds);
        batches
            .iter()
            .flat_map(|own| faces_of(own, &own.instances[0], Vec3::ZERO, bounds.grown(1.0)))
            .for_each(|face| faces.add(face));
        let soup = Soup::new(
            faces
                .all
                .iter()
                .map(|face| crate::rays::Triangle { delay_m: 0.0, ..face.triangle })
                .collect(),
        );

        let (mut baked, mut maps, mut is_mapped) =
            (model.clone(), Vec::new(), vec![false; model.materials.len()]);
        for (index, (name, material)) in baked.materials.iter_mut().enumerate() {
            let users: Vec<_> = posed.iter().filter(|own| own.0.material == index).collect();
            let Some(side) = self.map_side.filter(|_| !users.is_empty()) else { continue };
            let Some(texels) = texels(&users, material, side) else {
                baked.notes.push(format!("The texture coordinates of {name} are missing, repeat or overlap, so its ambient occlusion is in its vertices."));
                continue;
            };
            let openness =
                self.openness((&faces, &soup), &texels.values().copied().collect::<Vec<_>>());
            (material.maps[Slot::Occlusion as usize], is_mapped[index]) =
                (Some(images.len() + maps.len()), true);
            maps.push(map(side, texels.into_keys().zip(openness)));
        }
        // Each use of a part is shaded differently, so each gets a copy.
        baked.parts.clear();
        for (number, (rest, matrix)) in
            baked.nodes.iter_mut().flat_map(|node| &mut node.parts).zip(&posed)
        {
            let mut part = model.parts[std::mem::replace(number, baked.parts.len())].clone();
            if is_mapped.get(part.material) != Some(&true) {
                let mut mesh = Mesh::clone(&part.mesh);
                for (vertex, openness) in mesh.vertices.iter_mut().zip(self.of_vertices(
                    (&faces, &soup),
                    &rest.mesh,
                    *matrix,
                )) {
                    let darkened = |own: u8| {
                        (srgb::from_linear(srgb::byte_to_linear(own) * openness) * 255.0 + 0.5)
                            as u8
                    };
                    vertex.srgb[..3].iter_mut().for_each(|own| *own = darkened(*own));
                }
                part.mesh = Keyed::new(mesh);
            }
            baked.parts.push(part);
        }
        (baked, maps)
    }

    /// The mean over the faces round each vertex, since the vertex itself is often inside something
    /// (Kavan, Bargteil and Sloan, 2011).
    fn of_vertices(self, scene: (&Faces, &Soup), mesh: &Mesh, matrix: Affine3A) -> Vec<f32> {
        let (points, weights) = spread(mesh, matrix, self.reach_m / 4.0);
        let mut sums = vec![Vec2::ZERO; mesh.vertices.len()];
        for (openness, (indices, weights)) in self.openness(scene, &points).into_iter().zip(weights)
        {
            for (index, weight) in indices.into_iter().zip(weights.to_array()) {
                sums[index as usize] +=
                    openness.map_or(Vec2::ZERO, |own| Vec2::new(own, 1.0) * weight);
            }
        }
        sums.into_iter().map(|sum| if sum.y > 0.0 { sum.x / sum.y } else { BURIED }).collect()
    }

    /// From 0 to 1 for each point, or none for one that is inside something.
    fn openness(self, (faces, soup): (&Faces, &Soup), points: &[Point]) -> Vec<Option<f32>> {
        let lifted = points.iter().map(|(point, normal)| point + normal * LIFT * self.reach_m);
        let (mut order, ways): (Vec<(Vec3, usize)>, _) =
            (lifted.zip(0..).collect(), Directions::new(DIRECTIONS).ways);
        bundle_order(&mut order);
        let measure = |some: &[(Vec3, usize)]| {
            let (bundle, mut sums) =
                (Bundle::new(some.iter().map(|own| own.0)), [Vec3::ZERO; RAYS]);
            for &way in &ways {
                let weights = || some.iter().map(|own| points[own.1].1.dot(way).max(0.0));
                if weights().any(|weight| weight > 0.0) {
                    let hits = soup.sweep(&bundle, way, self.reach_m);
                    for ((sum, weight), side) in sums.iter_mut().zip(weights()).zip(hits.sides) {
                        *sum += Vec3::new(
                            f32::from(side == MISS),
                            1.0,
                            f32::from(faces.sight(side) == Sight::Back),
                        ) * weight;
                    }
                }
            }
            sums.map(|sum| (sum.z < MOST_BACKS * sum.y).then(|| sum.x / sum.y))
        };
        let (found, mut openness): (Vec<_>, _) =
            (order.par_chunks(RAYS).map(measure).collect(), vec![None; points.len()]);
        order
            .iter()
            .zip(found.as_flattened())
            .for_each(|((_, index), own)| openness[*index] = *own);
        openness
    }
}

fn placed((point, normal): Point, matrix: Affine3A) -> Point {
    (
        matrix.transform_point3(point),
        (matrix.matrix3.inverse().transpose() * normal).normalize_or_zero(),
    )
}

/// Points spread over each face, each with its vertices and their weights.
fn spread(mesh: &Mesh, matrix: Affine3A, spacing_m: f32) -> (Vec<Point>, Vec<([u32; 3], Vec3)>) {
    let (mut points, mut weights) = (Vec::new(), Vec::new());
    for &indices in mesh.indices.as_chunks::<3>().0 {
        let vertices = indices.map(|index| &mesh.vertices[index as usize]);
        let [(a, first), (b, second), (c, third)] =
            vertices.map(|own| placed((own.position, own.normal()), matrix));
        let longest_m = a.distance(b).max(b.distance(c)).max(c.distance(a));
        let rows = (longest_m / spacing_m).ceil().clamp(1.0, MOST_ROWS);
        let area_m2 = (b - a).cross(c - a).length() / (rows * (rows + 1.0));
        for (row, place) in (0..rows as u8).flat_map(|row| (0..=row).map(move |place| (row, place)))
        {
            let shares =
                (Vec3::new(rows - 1.0 - f32::from(row), (row - place).into(), place.into())
                    + 1.0 / 3.0)
                    / rows;
            let normal = (Mat3::from_cols(first, second, third) * shares).normalize_or_zero();
            points.push((Mat3::from_cols(a, b, c) * shares, normal));
            weights.push((indices, shares * shares * area_m2));
        }
    }
    (points, weights)
}

/// The point of the surface at each texel that is used, unless the layout cannot hold a bake.
fn texels(
    parts: &[&(Part, Affine3A)],
    material: &Material<usize>,
    side: u32,
) -> Option<BTreeMap<usize, Point>> {
    let (mut texels, mut overlaps) = (BTreeMap::new(), 0);
    for (part, matrix) in parts {
        for indices in part.mesh.indices.as_chunks::<3>().0 {
            let vertices = indices.map(|index| part.mesh.vertices[index as usize]);
            let uvs = vertices.map(|own| material.map_from_uv.transform_point2(own.uv));
            if !uvs.iter().all(|uv| (*uv - 0.5).abs().cmplt(Vec2::splat(0.51)).all())
                || overlaps > side * side
            {
                return None;
            }
            let [a, b, c] = uvs.map(|uv| uv * side as f32 - 0.5);
            let (first, last) = (
                a.min(b).min(c).ceil().as_ivec2().max(IVec2::ZERO),
                a.max(b).max(c).floor().as_ivec2().min(IVec2::splat(side as i32 - 1)),
            );
            for texel in
                (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y)))
            {
                let share =
                    |from: Vec2, to: Vec2| (from - texel.as_vec2()).perp_dot(to - texel.as_vec2());
                let shares =
                    Vec3::new(share(b, c), share(c, a), share(a, b)) / (b - a).perp_dot(c - a);
                if shares.cmpge(Vec3::ZERO).all() && shares.is_finite() {
                    let blend = |parts: [Vec3; 3]| {
                        parts[0] * shares.x + parts[1] * shares.y + parts[2] * shares.z
                    };
                    let point = (
                        blend(vertices.map(|own| own.position)),
                        blend(vertices.map(|own| own.normal())),
                    );
                    let is_taken = texels
                        .insert((texel.y * side as i32 + texel.x) as usize, placed(point, *matrix))
                        .is_some();
                    // Two triangles may share a texel on their edge.
                    overlaps += u32::from(is_taken && shares.min_element() > 1e-4);
                }
            }
        }
    }
    ((overlaps as f32) < MOST_OVERLAP * texels.len() as f32).then_some(texels)
}

fn map(side: u32, values: impl Iterator<Item = (usize, Option<f32>)>) -> Texture {
    let width = side as usize;
    let mut known = vec![None; width * width];
    values.for_each(|(index, value)| known[index] = value);
    for _ in 0..PADDING {
        let padded = |index: usize| {
            let beside = [index.wrapping_sub(1), index + 1]
                .into_iter()
                .filter(|own| own / width == index / width);
            let around = beside
                .chain([index.wrapping_sub(width), index + width])
                .filter_map(|own| *known.get(own)?);
            let (sum, count) =
                around.fold((0.0, 0.0), |(sum, count), own: f32| (sum + own, count + 1.0));
            (count > 0.0).then(|| sum / count)
        };
        known = (0..known.len())
            .into_par_iter()
            .map(|index| known[index].or_else(|| padded(index)))
            .collect();
    }
    let grey = |value: Option<f32>| (value.unwrap_or(1.0) * 255.0 + 0.5) as u8;
    Texture {
        size: [side; 2],
        texels: Texels::Bytes(
            known.into_iter().map(grey).map(|own| [own, own, own, 255]).collect(),
        ),
    }
}
