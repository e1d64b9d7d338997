//! The stone of retaining walls, which also hides the steps that a lattice makes of a sheer face.

use glam::{DVec2, Vec2, Vec3};
use limelight_api::{Drawing, World};
use limelight_derive::{Keyed, Pass, Stage};
use limelight_document::Document;
use limelight_geometry::{Bounds, Polygon, Polyline, Segment, lift};
use limelight_world::terrain::Terrain;
use limelight_world::{Batch, Finish, Mesh};

use crate::shape::{Hollows, ease};

/// The face begins this far in front of the line.
const LIP_M: f64 = 0.3;
/// The top reaches a cell behind the line, and the foot a cell in front, as the drop may. This is the most.
const WIDEST_STEP_M: f64 = 1.2;
/// The drop is at the shore, so a wall within the first of these stands on that. Past the second it stays put.
const DRAWN_IN_M: [f64; 2] = [3.0, 6.0];
/// Its top is this far over the water or over the land behind it, whichever is higher.
const PROUD_M: f64 = 0.3;
/// A stone is two of these long, and about one high.
const BLOCK_M: f64 = 0.5;
const MOST_BLOCKS: f64 = 10_000.0;
const MOST_COURSES: f32 = 16.0;
const STONES_SRGB: [[u8; 3]; 4] =
    [[150, 144, 132], [128, 124, 116], [158, 150, 134], [140, 133, 120]];

/// A line that has its water on the side of its `perp`, the shore near it, the water's level and the
/// foot's, and the ground.
type Input = (Polyline, Vec<Segment>, [f64; 2], Terrain);

const BUILD: Stage<Input, Vec<Batch>> = Stage {
    name: "Building walls",
    version: 2,
    compute: |(line, shore, levels_m, terrain)| {
        vec![Batch::single(mesh(&drawn_in(line, shore), *levels_m, terrain))]
    },
};

pub fn derive(_: &Document, pass: &mut Pass, world: &mut World) {
    let found = world.channels.get::<Keyed<Hollows>>().zip(world.channels.get::<Keyed<Terrain>>());
    let Some((hollows, terrain)) = found.map(|(a, b)| (a.clone(), b.clone())) else { return };
    for pond in &hollows.ponds {
        let levels_m = [pond.level_m, pond.level_m - pond.wall_depth_m - PROUD_M];
        for wall in &pond.walls {
            let reach = Bounds::of(wall.line.points().iter().copied())
                .grown(DRAWN_IN_M[1] + 2.0 * WIDEST_STEP_M);
            let edges = pond.outline.polygons.iter().flat_map(Polygon::edges);
            let shore = edges.filter(|edge| edge.bounds().touches(reach)).collect();
            let input = (wall.line.clone(), shore, levels_m, terrain.within(reach));
            world.channels.publish(Drawing::Whole(pass.run(&BUILD, &input)));
        }
    }
}

fn block_count(line: &Polyline) -> f64 {
    (line.length() / BLOCK_M).ceil().min(MOST_BLOCKS)
}

/// Nobody clicks exactly on the shore.
fn drawn_in(line: &Polyline, shore: &[Segment]) -> Polyline {
    let (count, [near_m, far_m]) = (block_count(line), DRAWN_IN_M);
    let moved = |number: u32| {
        let point = line.at(f64::from(number) / count * line.length()).0;
        let edge = shore.iter().min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)));
        edge.map_or(point, |own| {
            own.nearest(point).lerp(point, ease((own.distance(point) - near_m) / (far_m - near_m)))
        })
    };
    Polyline::new((0..=count as u32).map(moved).collect()).unwrap_or_else(|| line.clone())
}

fn mesh(line: &Polyline, [level_m, foot_m]: [f64; 2], terrain: &Terrain) -> Mesh {
    let (count, step_m) = (block_count(line), terrain.cell_m.min(WIDEST_STEP_M));
    // Across the wall: its foot and top at the back, and its top and foot at the face.
    let joint = |number: u32| {
        let at = |step: f64| {
            line.at(((f64::from(number) + step) / count).clamp(0.0, 1.0) * line.length()).0
        };
        let front: DVec2 = (at(2.0) - at(-2.0)).normalize_or_zero().perp();
        let top_m = terrain.height(at(0.0) - 2.0 * step_m * front).max(level_m) + PROUD_M;
        [(-step_m, foot_m), (-step_m, top_m), (LIP_M, top_m), (LIP_M + step_m, foot_m)]
            .map(|(out_m, height_m)| lift(at(0.0) + front * out_m, height_m).as_vec3())
    };
    let (joints, mut mesh): (Vec<_>, _) =
        ((0..=count as u32).map(joint).collect(), Mesh::default());
    let tallest_m = joints.iter().map(|own| own[1].y - own[0].y).fold(0.0, f32::max);
    let courses = (tallest_m / BLOCK_M as f32).ceil().clamp(1.0, MOST_COURSES);
    let mut face = |corners, block: usize, course: usize| {
        let stone = (block + course) / 2 + 5 * course;
        mesh.quad(
            corners,
            [Vec2::ZERO, Vec2::ONE],
            Finish::new(STONES_SRGB[stone * stone % 11 % 4]),
        )
    };
    for (block, pair) in joints.windows(2).enumerate() {
        let [a, b] = [pair[0], pair[1]];
        for side in 0..2 {
            face([a[side], a[side + 1], b[side + 1], b[side]], block, 0);
        }
        let down = |own: [Vec3; 4], course: usize| own[2].lerp(own[3], course as f32 / courses);
        for course in 0..courses as usize {
            face(
                [down(a, course), down(a, course + 1), down(b, course + 1), down(b, course)],
                block,
                course,
            );
        }
    }
    let [a, b, c, d] = joints[0];
    face([d, c, b, a], 0, 0);
    face(joints[joints.len() - 1], 0, 0);
    mesh
}

#[test]
fn a_wall_is_a_solid_that_faces_out() {
    let line = Polyline::new(vec![DVec2::ZERO, DVec2::new(6.0, 8.0)]).unwrap();
    let mesh = mesh(&line, [0.0, -2.0], &Terrain::default());
    // By the divergence theorem, about a point of its open underside.
    let from_foot = |corner: Vec3| corner + Vec3::Y * 2.0;
    let volume: f32 = mesh
        .triangles()
        .map(|own| own.map(from_foot))
        .map(|[a, b, c]| a.dot(b.cross(c)) / 6.0)
        .sum();
    let mean_width_m = 1.0 + LIP_M + 0.5;
    assert!((f64::from(volume) - 10.0 * mean_width_m * (2.0 + PROUD_M)).abs() < 1e-3, "{volume}");
}

#[test]
fn a_wall_near_the_shore_stands_on_it_and_a_far_one_stays() {
    let shore = [Segment(DVec2::ZERO, DVec2::X * 20.0)];
    for (drawn_m, built_m) in [(-2.0, 0.0), (7.0, 7.0)] {
        let line = Polyline::new(vec![DVec2::new(2.0, drawn_m), DVec2::new(9.0, drawn_m)]).unwrap();
        assert!(drawn_in(&line, &shore).points().iter().all(|own| (own.y - built_m).abs() < 1e-9));
    }
}
