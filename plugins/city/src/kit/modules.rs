//! The kit's models. Those of a wall face the viewer along +Z, from their lower left corner. Their
//! instances tint what is white.

use std::sync::LazyLock;

use glam::{Vec2, Vec3, vec2, vec3};
use limelight_derive::Keyed;
use limelight_world::library::Shape;
use limelight_world::{Finish, Instance, Mesh, Pattern};

use crate::classify::STOREY_M;
use crate::mesh_buildings::BAY_M;

/// One bay of one storey.
pub const CELL: Vec2 = vec2(BAY_M as f32, STOREY_M as f32);
/// Cells overlap by this much, so that no pixel falls between two.
const LAP_M: f32 = 0.001;
const RECESS_M: f32 = 0.22;
pub const PARAPET_M: f32 = 0.7;
pub const CORNICE_M: f32 = 0.45;

pub struct Kit {
    /// A unit square of wall, and one of roof.
    pub panel: Shape,
    pub roof: Shape,
    /// Each is a cell, and its trim.
    pub sash: [Shape; 2],
    pub loft: [Shape; 2],
    pub shop: [Shape; 2],
    pub door: [Shape; 2],
    pub curtain: Shape,
    /// These run a metre along a wall, from the height of the roof or of a floor.
    pub parapet: Shape,
    pub cornice: Shape,
    pub band: Shape,
    /// Under a cornice.
    pub bracket: Shape,
    /// A metre high.
    pub pier: Shape,
    /// These stand on a roof.
    pub bulkhead: Shape,
    pub tank: Shape,
    pub vent: Shape,
}

pub static KIT: LazyLock<Kit> = LazyLock::new(|| Kit {
    panel: shape(|mesh| face(mesh, Vec2::ZERO, Vec2::ONE, 0.0, white())),
    roof: shape(|mesh| {
        let corners = [Vec3::Z, vec3(1.0, 0.0, 1.0), Vec3::X, Vec3::ZERO];
        mesh.quad(corners, [Vec2::ZERO; 2], white().pattern(Pattern::Paving));
    }),
    sash: window(1.25, [0.85, 2.65], 0),
    loft: window(2.1, [0.75, 2.7], 1),
    shop: shop(),
    door: door(),
    curtain: shape(curtain),
    parapet: shape(|mesh| {
        moulding(mesh, &[(0.0, 0.0), (0.0, PARAPET_M), (-0.3, PARAPET_M), (-0.3, 0.0)], false);
    }),
    cornice: shape(|mesh| {
        let top_m = PARAPET_M - 0.15;
        moulding(mesh, &[(0.0, -0.1), (CORNICE_M, 0.2), (CORNICE_M, top_m), (0.0, top_m)], true);
    }),
    band: shape(|mesh| {
        moulding(mesh, &[(0.0, -0.1), (0.08, -0.1), (0.08, 0.12), (0.0, 0.12)], true)
    }),
    bracket: shape(|mesh| block(mesh, vec2(-0.1, -0.42), vec2(0.1, 0.0), 0.09, white())),
    pier: shape(|mesh| block(mesh, vec2(-0.26, 0.0), vec2(0.26, 1.0), 0.32, white())),
    bulkhead: shape(|mesh| {
        mesh.cuboid(Vec3::Y * 1.3, vec3(2.6, 2.6, 3.6), white());
        face(mesh, vec2(-0.45, 0.0), vec2(0.45, 2.05), 1.83, Finish::new([96, 104, 108]));
    }),
    tank: shape(tank),
    vent: shape(|mesh| {
        let steel = Finish::new([176, 180, 182]);
        mesh.cuboid(Vec3::Y * 0.3, vec3(0.9, 0.6, 0.9), steel);
        let cowl = [(0.2, 0.6), (0.2, 0.9), (0.2, 0.9), (0.38, 0.9), (0.38, 0.9), (0.0, 1.15)];
        mesh.lathe(Vec3::ZERO, &cowl.map(Vec2::from), 8, steel);
    }),
});

pub fn shape(build: impl FnOnce(&mut Mesh)) -> Shape {
    let mut mesh = Mesh::default();
    build(&mut mesh);
    let (mesh_bounds, instance) = (mesh.bounds(), Instance::default());
    Shape { mesh: Keyed::new(mesh), mesh_bounds, material: None, instance }
}

pub fn white() -> Finish {
    Finish::new([255; 3])
}

fn glass() -> Finish {
    Finish::new([55, 66, 78]).pattern(Pattern::Pane)
}

/// Counter-clockwise.
fn rectangle(min: Vec2, max: Vec2) -> [Vec2; 4] {
    [min, vec2(max.x, min.y), max, vec2(min.x, max.y)]
}

fn face(mesh: &mut Mesh, min: Vec2, max: Vec2, out_m: f32, finish: Finish) {
    let corners = rectangle(min, max);
    mesh.quad(corners.map(|own| own.extend(out_m)), [Vec2::ZERO; 2], finish);
}

/// A box on a wall, or with a negative depth a recess in it.
fn block(mesh: &mut Mesh, min: Vec2, max: Vec2, out_m: f32, front: Finish) {
    let corners = rectangle(min, max);
    for (from, to) in (0..4).map(|side| (corners[side], corners[(side + 1) % 4])) {
        let side = [from.extend(0.0), to.extend(0.0), to.extend(out_m), from.extend(out_m)];
        mesh.quad(side, [Vec2::ZERO; 2], white());
    }
    face(mesh, min, max, out_m, front);
}

/// A cell with a recess in its middle. Returns that opening's corners.
fn opening(mesh: &mut Mesh, width_m: f32, [low_m, high_m]: [f32; 2], back: Finish) -> [Vec2; 2] {
    let (min, max) =
        (vec2((CELL.x - width_m) / 2.0, low_m), vec2((CELL.x + width_m) / 2.0, high_m));
    let (inner, outer) = (rectangle(min, max), rectangle(Vec2::splat(-LAP_M), CELL + LAP_M));
    for (side, next) in (0..4).map(|side| (side, (side + 1) % 4)) {
        let corners = [outer[side], outer[next], inner[next], inner[side]];
        mesh.quad(corners.map(|own| own.extend(0.0)), [Vec2::ZERO; 2], white());
    }
    block(mesh, min, max, -RECESS_M, back);
    [min, max]
}

/// Upright glazing bars, and one across.
fn bars(mesh: &mut Mesh, [min, max]: [Vec2; 2], uprights: u8, across_share: f32) {
    let (out_m, half_m) = (0.05 - RECESS_M, 0.03);
    for bar in 1..=uprights {
        let x = min.x + (max.x - min.x) * f32::from(bar) / f32::from(uprights + 1);
        face(mesh, vec2(x - half_m, min.y), vec2(x + half_m, max.y), out_m, white());
    }
    let y = min.y + (max.y - min.y) * across_share;
    face(mesh, vec2(min.x, y - half_m), vec2(max.x, y + half_m), out_m, white());
}

fn lintel(mesh: &mut Mesh, [min, max]: [Vec2; 2], height_m: f32, out_m: f32) {
    block(mesh, vec2(min.x - 0.12, max.y), max + vec2(0.12, height_m), out_m, white());
}

/// A cell, and the trim that is made for its opening.
fn dressed(
    width_m: f32,
    heights_m: [f32; 2],
    back: Finish,
    trim: impl FnOnce(&mut Mesh, [Vec2; 2]),
) -> [Shape; 2] {
    let mut corners = [Vec2::ZERO; 2];
    let cell = shape(|mesh| corners = opening(mesh, width_m, heights_m, back));
    [cell, shape(|mesh| trim(mesh, corners))]
}

fn window(width_m: f32, heights_m: [f32; 2], uprights: u8) -> [Shape; 2] {
    dressed(width_m, heights_m, glass(), |mesh, [min, max]| {
        block(mesh, min - vec2(0.08, 0.12), vec2(max.x + 0.08, min.y), 0.08, white());
        lintel(mesh, [min, max], 0.22, 0.05);
        bars(mesh, [min, max], uprights, if uprights == 0 { 0.5 } else { 0.7 });
    })
}

fn shop() -> [Shape; 2] {
    dressed(2.4, [0.55, 2.6], glass(), |mesh, corners| {
        lintel(mesh, corners, 0.36, 0.06);
        bars(mesh, corners, 0, 0.8);
    })
}

fn door() -> [Shape; 2] {
    dressed(1.4, [0.2, 2.6], Finish::new([84, 74, 72]), |mesh, [min, max]| {
        lintel(mesh, [min, max], 0.3, 0.08);
        bars(mesh, [min, max], 1, 0.82);
        for x in [min.x - 0.18, max.x] {
            block(mesh, vec2(x, 0.0), vec2(x + 0.18, max.y), 0.06, white());
        }
    })
}

/// Glass between two spandrels. It has no sides, since the next cell or a pier closes it.
fn curtain(mesh: &mut Mesh) {
    let [left, right] = [-LAP_M, CELL.x + LAP_M];
    let profile = [(0.0, -LAP_M), (0.0, 1.25), (-0.08, 1.25), (-0.08, CELL.y), (0.0, CELL.y)];
    for (strip, pair) in profile.windows(2).enumerate() {
        let at = |x: f32, (out_m, y): (f32, f32)| vec3(x, y, out_m);
        let corners =
            [at(left, pair[0]), at(right, pair[0]), at(right, pair[1]), at(left, pair[1])];
        mesh.quad(corners, [Vec2::ZERO; 2], if strip == 2 { glass() } else { white() });
    }
}

/// From four points, each how far out and how high, going up the outside.
fn moulding(mesh: &mut Mesh, profile: &[(f32, f32); 4], has_ends: bool) {
    let at = |x: f32, (out_m, y): (f32, f32)| vec3(x, y, out_m);
    for pair in profile.windows(2) {
        let corners = [at(0.0, pair[0]), at(1.0, pair[0]), at(1.0, pair[1]), at(0.0, pair[1])];
        mesh.quad(corners, [Vec2::ZERO; 2], white());
    }
    for (x, order) in [(0.0, [0, 1, 2, 3]), (1.0, [3, 2, 1, 0])].into_iter().filter(|_| has_ends) {
        mesh.quad(order.map(|own| at(x, profile[own])), [Vec2::ZERO; 2], white());
    }
}

/// A wooden barrel under a cone, on a steel stand.
fn tank(mesh: &mut Mesh) {
    let (steel, wood) = (Finish::new([58, 58, 62]), Finish::new([128, 98, 74]));
    for corner in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
        mesh.cuboid(vec3(corner.x, 1.2, corner.y), vec3(0.16, 2.4, 0.16), steel);
    }
    mesh.cuboid(Vec3::Y * 2.45, vec3(2.7, 0.16, 2.7), steel);
    let barrel = [(0.0, 2.53), (1.6, 2.53), (1.6, 2.53), (1.5, 5.7)];
    mesh.lathe(Vec3::ZERO, &barrel.map(Vec2::from), 10, wood);
    let cone = [(1.5, 5.7), (1.72, 5.62), (1.72, 5.62), (0.0, 6.8)];
    mesh.lathe(Vec3::ZERO, &cone.map(Vec2::from), 10, Finish::new([92, 84, 78]));
}
