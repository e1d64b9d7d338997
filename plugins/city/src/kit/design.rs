//! What the kit makes of a footprint. Rectangles are rounded to whole bays and storeys and then
//! stretched into place, so that many buildings share one prefab.

use glam::{Affine3A, DVec2, DVec3, Mat3, dvec2, dvec3};
use limelight_geometry::{Bounds, Polygon, Segment, lift, rounded};
use limelight_world::city::Building;
use serde::Serialize;

use crate::classify::STOREY_M;
use crate::mesh_buildings::{BAY_M, is_tower};

/// A neighbour within the first distance of a wall stands against it, and one within the second shares it.
const AGAINST_M: f64 = 0.4;
const SHARED_M: f64 = 0.05;
/// A wall that has a neighbour against this share of its height is a party wall, with no windows.
const PARTY_SHARE: f64 = 0.45;
/// How far from square a rectangle's corners may be.
const SKEW_M: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Kind {
    WalkUp,
    /// With wide windows over shops.
    Loft,
    /// A curtain wall with a pier at each bay, and one with ribbons of glass.
    Ribbed,
    Banded,
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize)]
pub struct Wall {
    pub is_party: bool,
    /// Below this another building's wall lies in its place.
    pub from_m: f64,
}

/// All that decides a building's faces, in its own space.
#[derive(Clone, Debug, Serialize)]
pub struct Design {
    pub plan: Polygon,
    /// One for each edge of the plan.
    pub walls: Vec<Wall>,
    pub height_m: f64,
    pub kind: Kind,
    pub is_on_street: bool,
    pub has_underside: bool,
    /// Whether a stair comes up through the roof.
    pub has_bulkhead: bool,
}

/// The highest that other buildings stand over all of three points along an edge, moved inward.
fn covered_to_m(edge: Segment, inward_m: f64, others: &[&Building]) -> f64 {
    let top_m = |share: f64| {
        let point = edge.at(share) + edge.direction().perp() * inward_m;
        let over = others.iter().filter(|own| own.footprint.contains(point));
        over.map(|own| own.top_m).fold(f64::MIN, f64::max)
    };
    [0.1, 0.5, 0.9].map(top_m).into_iter().fold(f64::MAX, f64::min)
}

fn standing(edge: Segment, height_m: f64, scale: DVec3) -> Affine3A {
    let along = edge.direction();
    let axes = [lift(along, 0.0) * scale.x, DVec3::Y * scale.y, lift(along.perp(), 0.0) * scale.z];
    let [x, y, z] = axes.map(|axis| axis.as_vec3());
    Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), lift(edge.0, height_m).as_vec3())
}

fn longest_edge(building: &Building) -> Segment {
    let longest = building.footprint.edges().max_by(|a, b| a.length().total_cmp(&b.length()));
    longest.unwrap_or(Segment(DVec2::ZERO, DVec2::X))
}

/// From its own space, which is square to its longest wall, to the world.
pub fn frame(building: &Building) -> Affine3A {
    standing(longest_edge(building), building.base_m, DVec3::ONE)
}

/// Whether no other building stands on the middle of its roof.
pub fn has_open_roof(building: &Building, all: &[&Building]) -> bool {
    let middle = building.footprint.interior_point();
    !all.iter().any(|own| own.top_m > building.top_m && own.footprint.contains(middle))
}

impl Design {
    /// With the matrix from its own space to the world. `all` may include the building.
    pub fn of(building: &Building, all: &[&Building]) -> (Self, Affine3A) {
        let &Building { ref id, ref footprint, base_m, top_m, style, .. } = building;
        let around = footprint.bounds().grown(AGAINST_M);
        let mut others = all.to_vec();
        others.retain(|own| {
            own.id != *id && own.base_m <= base_m + 0.1 && own.footprint.bounds().touches(around)
        });
        let against_m: Vec<f64> =
            footprint.edges().map(|edge| covered_to_m(edge, -AGAINST_M, &others)).collect();
        // The upper part of a tower begins where it leaves the part below.
        let sunk_m = against_m.iter().copied().fold(top_m - STOREY_M, f64::min);
        let (floor_m, is_sunk) = (base_m.max(sunk_m), sunk_m > base_m);
        others.retain(|own| (own.top_m, &own.id) < (top_m, id));
        let wall = |(edge, against_m): (Segment, f64)| {
            let shares = covered_to_m(edge, -SHARED_M, &others) < floor_m;
            let shared_m = if shares { covered_to_m(edge, SHARED_M, &others) } else { floor_m };
            Wall {
                is_party: against_m - floor_m >= PARTY_SHARE * (top_m - floor_m),
                from_m: rounded((shared_m - floor_m).max(0.0), 2),
            }
        };
        let edge = longest_edge(building);
        let own = |point: DVec2| {
            let (along, from) = (edge.direction(), point - edge.0);
            dvec2(rounded(from.dot(along), 3), rounded(from.dot(along.perp()), 3))
        };
        let design = Self {
            plan: footprint.mapped(own),
            walls: footprint.edges().zip(against_m).map(wall).collect(),
            height_m: rounded(top_m - floor_m, 3),
            kind: match (is_tower(building), style / 8 % 3) {
                (true, 0) => Kind::Banded,
                (true, _) => Kind::Ribbed,
                (false, 0) => Kind::Loft,
                (false, _) => Kind::WalkUp,
            },
            is_on_street: !is_sunk && building.clearance_m() <= 0.0,
            has_underside: !is_sunk && building.clearance_m() > 0.0,
            has_bulkhead: building.clearance_m() <= 0.0 && has_open_roof(building, all),
        };
        design
            .as_prefab(footprint, floor_m)
            .unwrap_or((design, standing(edge, floor_m, DVec3::ONE)))
    }

    fn as_prefab(&self, footprint: &Polygon, floor_m: f64) -> Option<(Self, Affine3A)> {
        let edges: [Segment; 4] = footprint.edges().collect::<Vec<_>>().try_into().ok()?;
        let is_square = |turn: usize| {
            let next = edges[(turn + 1) % 4];
            (next.1 - next.0).dot(edges[turn].direction()).abs() < SKEW_M
        };
        let size = |turn: usize| {
            dvec3(edges[turn].length(), self.height_m, edges[(turn + 1) % 4].length())
        };
        let unit = dvec3(BAY_M, STOREY_M, BAY_M);
        let is_whole = self.walls.iter().all(|wall| wall.from_m == 0.0);
        if !is_whole || !(0..4).all(is_square) || size(0).cmplt(unit).any() {
            return None;
        }
        let counts = |turn: usize| (size(turn) / unit).round();
        let walls = |turn: usize| [0, 1, 2, 3].map(|step| self.walls[(turn + step) % 4]);
        let turn = (0..4)
            .min_by_key(|&own| (walls(own).map(|wall| wall.is_party), counts(own).x as u32))?;
        let whole = counts(turn) * unit;
        let plan = Polygon::rectangle(Bounds { min: DVec2::ZERO, max: dvec2(whole.x, whole.z) });
        let design = Self { plan, walls: walls(turn).into(), height_m: whole.y, ..*self };
        Some((design, standing(edges[turn], floor_m, size(turn) / whole)))
    }

    pub fn storeys(&self) -> usize {
        (self.height_m / STOREY_M).round() as usize
    }

    pub fn window_count(&self) -> usize {
        self.plan.edges().map(bays).sum::<usize>().saturating_mul(self.storeys().max(1))
    }
}

pub fn bays(edge: Segment) -> usize {
    (edge.length() / BAY_M).round() as usize
}
