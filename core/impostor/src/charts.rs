//! The orthographic views of a building that make up its rectangle of the atlas: one from each
//! side that has a face, and one more for each large wall that another hides, as in a courtyard.

use glam::{Vec2, Vec3, Vec3Swizzles};
use limelight_trace::Triangles;
use limelight_world::Aabb;
use serde::{Deserialize, Serialize};

use crate::outlines::Facet;
use crate::shelves;
use crate::soup::normal_of;

/// Right, down and toward the viewer, for each side.
const FRAMES: [[Vec3; 3]; 6] = [
    [Vec3::NEG_Z, Vec3::NEG_Y, Vec3::X],
    [Vec3::Z, Vec3::NEG_Y, Vec3::NEG_X],
    [Vec3::X, Vec3::Z, Vec3::Y],
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::X, Vec3::NEG_Y, Vec3::Z],
    [Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z],
];
const UNDERSIDE: usize = 3;
/// A hidden wall gets a view if it has this share of the surface.
const LEAST_SHARE: f32 = 0.01;
const MOST_INNER: usize = 12;
/// On each side of a chart, as a share of the side of a square as large as them all.
const GUTTER_SHARE: f32 = 0.012;
/// Soffits are in shade and seen from a slant, so they get fewer texels.
const UNDERSIDE_SCALE: f32 = 0.25;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Chart {
    side: u8,
    /// What it takes in, in the frame of its side.
    pub view: Aabb,
    /// From 0 to 1 across the building's rectangle: where that goes, and the same with its gutter.
    pub inner: [Vec2; 2],
    pub outer: [Vec2; 2],
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Charts {
    /// Those of hidden walls come first.
    pub all: Vec<Chart>,
    /// Of the rectangle, in the building's own units.
    pub size: Vec2,
}

fn side_of(normal: Vec3) -> usize {
    let axis = normal.abs().max_position();
    2 * axis + usize::from(normal[axis] < 0.0)
}

fn in_frame(side: usize, point: Vec3) -> Vec3 {
    FRAMES[side].map(|axis| axis.dot(point)).into()
}

impl Chart {
    pub fn toward_viewer(&self) -> Vec3 {
        FRAMES[usize::from(self.side)][2]
    }

    /// Its texture coordinates, and how near it is to the viewer.
    pub fn place(&self, point: Vec3) -> Vec3 {
        let own = in_frame(self.side.into(), point);
        let share = (own - self.view.min).xy() / self.view.size().xy();
        (self.inner[0] + (self.inner[1] - self.inner[0]) * share).extend(own.z)
    }
}

impl Charts {
    /// A face counts as hidden by what is more than `relief` in front of it.
    pub fn new(facets: &[Facet], bounds: Aabb, relief: f32) -> Self {
        let mut views = hidden_walls(facets, bounds, relief);
        for side in 0..6 {
            let whole = Aabb::of(bounds.corners().map(|corner| in_frame(side, corner)));
            let has_face = facets.iter().any(|facet| side_of(facet.normal) == side);
            views.extend(has_face.then(|| (side, whole.grown(relief / 64.0))));
        }
        let size = |(side, view): &(usize, Aabb)| {
            view.size().xy() * if *side == UNDERSIDE { UNDERSIDE_SCALE } else { 1.0 }
        };
        let side = views.iter().map(|own| size(own).element_product()).sum::<f32>().sqrt();
        let gutter = GUTTER_SHARE * side;
        let sizes: Vec<Vec2> = views.iter().map(|own| size(own) + 2.0 * gutter).collect();
        let packings = (7..=20).map(|tenths| shelves::pack(&sizes, side * tenths as f32 / 10.0));
        let (corners, whole) =
            packings.min_by_key(|own| own.1.element_product().to_bits()).unwrap_or_default();
        let chart = |((side, view), (corner, size)): ((usize, Aabb), (Vec2, Vec2))| Chart {
            side: side as u8,
            view,
            inner: [corner + gutter, corner + size - gutter].map(|own| own / whole),
            outer: [corner, corner + size].map(|own| own / whole),
        };
        let all = views.into_iter().zip(corners.into_iter().zip(sizes)).map(chart).collect();
        Self { all, size: whole }
    }

    /// The chart that a triangle takes its picture from.
    pub fn of(&self, corners: [Vec3; 3]) -> Option<&Chart> {
        let side = side_of(normal_of(corners));
        let own = Aabb::of(corners.map(|corner| in_frame(side, corner)));
        let holds = |chart: &&Chart| chart.view.union(own) == chart.view;
        let of_side = || self.all.iter().filter(|chart| usize::from(chart.side) == side);
        of_side().find(holds).or_else(|| of_side().next_back()).or(self.all.last())
    }

    pub fn uv(&self, chart: Option<&Chart>, point: Vec3) -> Vec2 {
        chart.map_or(Vec2::ZERO, |own| own.place(point).xy().max(own.inner[0]).min(own.inner[1]))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.all)
    }
}

fn hidden_walls(facets: &[Facet], bounds: Aabb, relief: f32) -> Vec<(usize, Aabb)> {
    let area = |triangle: &[Vec3; 3]| normal_of(*triangle).length() / 2.0;
    let all = || facets.iter().flat_map(|facet| &facet.triangles);
    let least = LEAST_SHARE * all().map(area).sum::<f32>();
    let large: Vec<&Facet> =
        facets.iter().filter(|own| own.triangles.iter().map(area).sum::<f32>() >= least).collect();
    let tree = Triangles::new(large.iter().flat_map(|facet| facet.triangles.iter().copied()));
    let mut walls = Vec::new();
    for facet in large.iter().filter(|facet| side_of(facet.normal) != UNDERSIDE) {
        let side = side_of(facet.normal);
        let way = FRAMES[side][2];
        let is_hidden = |own: &&[Vec3; 3]| {
            let center = own.iter().sum::<Vec3>() / 3.0;
            tree.blocks(center + way * relief, way, bounds.size().length())
        };
        // A roof under an upper storey is hidden where nothing sees it anyway.
        let share = if way.y > 0.0 { 0.9 } else { 0.25 };
        let hidden: f32 = facet.triangles.iter().filter(is_hidden).map(area).sum();
        if hidden >= least.max(share * facet.triangles.iter().map(area).sum::<f32>()) {
            let corners = facet.triangles.iter().flatten().map(|&own| in_frame(side, own));
            walls.push((hidden, side, Aabb::of(corners).grown(relief)));
        }
    }
    walls.sort_by(|a, b| b.0.total_cmp(&a.0));
    walls.into_iter().take(MOST_INNER).map(|(_, side, view)| (side, view)).collect()
}
