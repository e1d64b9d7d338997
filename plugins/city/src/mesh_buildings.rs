//! Extruded footprints.

use glam::{Vec2, dvec2};
use limelight_geometry::{Bounds, lift};
use limelight_world::city::{Building, District, Role};
use limelight_world::{Aabb, Batch, Finish, Mesh, Pattern};

use crate::classify::STOREY_M;

pub const BAY_M: f64 = 2.9;
const TOWER_M: f64 = 55.0;
/// Brick, stone and render for low buildings; concrete and steel for towers.
const WALLS: [[u8; 3]; 8] = [
    [166, 104, 82],
    [198, 180, 152],
    [148, 98, 80],
    [210, 202, 186],
    [182, 146, 112],
    [160, 152, 144],
    [192, 160, 124],
    [176, 124, 98],
];
const TOWER_WALLS: [[u8; 3]; 4] =
    [[188, 186, 180], [132, 146, 160], [202, 192, 172], [112, 120, 130]];
const ROOFS: [[u8; 3]; 5] =
    [[150, 148, 144], [112, 110, 110], [172, 168, 160], [132, 124, 116], [96, 96, 100]];

/// In sRGB.
#[derive(Clone, Copy, serde::Serialize)]
pub struct Colors {
    pub wall: [u8; 3],
    pub roof: [u8; 3],
}

impl Colors {
    pub fn of(building: &Building) -> Self {
        let pick = |colors: &[[u8; 3]]| colors[usize::from(building.style) % colors.len()];
        Self {
            wall: pick(if is_tower(building) { &TOWER_WALLS } else { &WALLS }),
            roof: pick(&ROOFS),
        }
    }
}

pub fn is_tower(building: &Building) -> bool {
    building.height_m() > TOWER_M || building.role == Role::Part
}

pub fn bounds(building: &Building) -> Aabb {
    let Bounds { min, max } = building.footprint.bounds();
    Aabb::of([lift(min, building.base_m), lift(max, building.top_m)].map(|own| own.as_vec3()))
}

/// One that spans several tiles belongs to only one of them.
pub fn belongs(building: &Building, tile: Bounds) -> bool {
    let point = building.footprint.interior_point();
    building.role.is_extruded() && tile.contains(point) && point.cmplt(tile.max).all()
}

pub fn buildings(tile: Bounds, district: &District) -> Vec<Batch> {
    let mut mesh = Mesh::default();
    district
        .buildings
        .iter()
        .filter(|own| belongs(own, tile))
        .for_each(|own| extrude(&mut mesh, own));
    vec![Batch::single(mesh)]
}

pub fn extrude(mesh: &mut Mesh, building: &Building) {
    let &Building { ref footprint, ground_m, base_m, top_m, role, style, .. } = building;
    let Colors { wall, roof } = Colors::of(building);
    let [wall, roof] = [wall, roof].map(|srgb| Finish { seed: style, ..Finish::new(srgb) });
    mesh.level(footprint, top_m, true, roof.pattern(Pattern::Paving));
    if base_m > ground_m {
        mesh.level(footprint, base_m, false, wall);
    }
    for edge in footprint.edges() {
        let bays = dvec2(edge.length() / BAY_M, (top_m - base_m) / STOREY_M).round();
        let uv = if role == Role::Part {
            // Parts share walls, so their windows are fixed in the world, where both agree.
            [(edge.1, base_m), (edge.0, top_m)].map(|(point, height)| {
                dvec2(point.dot(edge.direction()) / BAY_M, height / STOREY_M).as_vec2()
            })
        } else {
            // Whole numbers, different for each wall, so that no two have the same rooms lit.
            let start = Vec2::X * ((edge.0.x + edge.0.y) % 500.0).round() as f32;
            [start, start + bays.as_vec2()]
        };
        let has_windows = bays.min_element() >= 1.0;
        mesh.wall(
            edge,
            [base_m, top_m],
            uv,
            if has_windows { wall.pattern(Pattern::Facade) } else { wall },
        );
    }
}
