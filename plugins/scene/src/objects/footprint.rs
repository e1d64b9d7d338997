//! The ground plan of a model that is tagged as a building: all of it that rises above head height,
//! seen from above.

use glam::{Affine3A, DVec2, Mat3, Vec3, Vec3Swizzles};
use limelight_derive::{Keyed, Pass, Stage};
use limelight_geometry::{Bounds, Index, Polygon, Segment, boolean};
use limelight_world::city::{Building, Role};
use limelight_world::library::ReadyModel;

/// Lower than this is paving, steps or a plinth, on which a lamp can stand.
const LOWEST_M: f32 = 1.0;
/// A wall has no area from above, so it is given this much thickness.
const WALL_M: f64 = 0.02;
/// A smaller hole is a gap between parts, not a courtyard.
const SMALLEST_YARD_M2: f64 = 2.0;
/// Nothing is a building past this size, and it would make thousands of tiles.
pub const LARGEST_M: f32 = 20_000.0;
/// Faces are merged in groups, since neighbours in a mesh mostly cancel each other's edges.
const GROUP: usize = 256;

/// Each has its base and its top.
type Outlines = Vec<(Polygon, f64, f64)>;

const STAGE: Stage<(Keyed<ReadyModel>, Affine3A), Outlines> = Stage {
    name: "Outlining buildings",
    version: 1,
    compute: |(model, upright)| outlines(model, *upright),
};

/// The outline is found before the model is turned and moved along the ground, so that is free.
pub fn buildings(
    pass: &mut Pass,
    id: &str,
    model: &Keyed<ReadyModel>,
    world_from_model: Affine3A,
) -> Vec<Building> {
    let axis = [world_from_model.x_axis, world_from_model.z_axis]
        .into_iter()
        .find_map(|axis| axis.xz().try_normalize());
    let heading = axis.unwrap_or(glam::Vec2::X);
    let unturned = Mat3::from_rotation_y(heading.to_angle()) * Mat3::from(world_from_model.matrix3);
    let rounded = |value: f32| (value * 1e4).round() / 1e4 + 0.0;
    let linear = Mat3::from_cols_array(&unturned.to_cols_array().map(rounded));
    let upright =
        Affine3A::from_mat3_translation(linear, Vec3::Y * rounded(world_from_model.translation.y));
    let (heading, origin) = (heading.as_dvec2(), world_from_model.translation.xz().as_dvec2());
    let building = |(index, (polygon, base_m, top_m)): (usize, &(Polygon, f64, f64))| {
        let rings = polygon
            .rings()
            .iter()
            .map(|ring| ring.iter().map(|&point| origin + heading.rotate(point)).collect());
        let id = if index == 0 { id.to_owned() } else { format!("{id}:{index}") };
        Building {
            id: id.into(),
            footprint: Polygon::new(rings.collect()),
            base_m: *base_m,
            top_m: *top_m,
            role: Role::Model,
            style: 0,
        }
    };
    pass.run(&STAGE, &(model.clone(), upright)).iter().enumerate().map(building).collect()
}

fn outlines(model: &ReadyModel, upright: Affine3A) -> Outlines {
    let lowest_m = LOWEST_M.min(model.bounds.placed(upright).max.y / 2.0).max(0.0);
    let triangles = || {
        let all = model.shapes.iter().flat_map(|shape| {
            let matrix = upright * shape.instance.world_from_model();
            shape
                .mesh
                .triangles()
                .map(move |corners| corners.map(|corner| matrix.transform_point3(corner)))
        });
        all.filter(move |corners| corners.iter().any(|corner| corner.y > lowest_m))
    };
    let mut groups: Vec<Vec<Polygon>> =
        triangles().filter_map(from_above).map(|face| vec![face]).collect();
    let mut size = GROUP;
    while groups.len() > 1 {
        groups = groups.chunks(size).map(|group| boolean::union(group.iter().flatten())).collect();
        size = 4;
    }
    let mut outlines: Outlines =
        groups.concat().iter().map(|polygon| (without_gaps(polygon), f64::MAX, f64::MIN)).collect();
    let index = Index::new(
        outlines.iter().enumerate().map(|(number, (polygon, ..))| (polygon.bounds(), number)),
    );
    for corners in triangles() {
        let center = (corners.iter().sum::<Vec3>() / 3.0).xz().as_dvec2();
        let near: Vec<usize> = index.touching(Bounds::around(center, WALL_M)).copied().collect();
        let holder = near
            .iter()
            .find(|&&number| near.len() == 1 || outlines[number].0.is_within(center, WALL_M));
        if let Some((_, base_m, top_m)) = holder.map(|&number| &mut outlines[number]) {
            for height_m in corners.map(|corner| f64::from(corner.y)) {
                (*base_m, *top_m) = (
                    base_m.min(if height_m <= LOWEST_M.into() { 0.0 } else { height_m }),
                    top_m.max(height_m),
                );
            }
        }
    }
    outlines.retain(|(_, base_m, top_m)| base_m <= top_m);
    outlines
}

fn from_above(corners: [Vec3; 3]) -> Option<Polygon> {
    let [a, b, c] = corners.map(|corner| corner.xz().as_dvec2());
    let longest = [Segment(a, b), Segment(b, c), Segment(c, a)]
        .into_iter()
        .max_by(|p, q| p.length().total_cmp(&q.length()))?;
    if (b - a).perp_dot(c - a).abs() > 1e-4 * longest.length() {
        return Some(Polygon::new(vec![vec![a, b, c]]));
    }
    let side: DVec2 = (longest.1 - longest.0).try_normalize()?.perp() * WALL_M / 2.0;
    Some(Polygon::new(vec![vec![
        longest.0 + side,
        longest.1 + side,
        longest.1 - side,
        longest.0 - side,
    ]]))
}

fn without_gaps(polygon: &Polygon) -> Polygon {
    let is_kept = |&(index, ring): &(usize, &Vec<DVec2>)| {
        index == 0 || Polygon::new(vec![ring.clone()]).area() >= SMALLEST_YARD_M2
    };
    Polygon::new(
        polygon.rings().iter().enumerate().filter(is_kept).map(|(_, ring)| ring.clone()).collect(),
    )
}
