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
/// Of the building's diagonal: how far out from a face its rays start.
const CLEARANCE_SHARE: f32 = 0.001;
/// Of the rectangle's diagonal, which makes it most of a texel.
const INSET_SHARE: f32 = 0.0025;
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

    /// The number of the chart that sees a triangle from one side.
    fn holding(&self, side: usize, corners: [Vec3; 3]) -> Option<usize> {
        let own = Aabb::of(corners.map(|corner| in_frame(side, corner)));
        let of_side =
            || (0..self.all.len()).filter(|&index| usize::from(self.all[index].side) == side);
        let holds = |&index: &usize| self.all[index].view.union(own) == self.all[index].view;
        of_side().find(holds).or_else(|| of_side().next_back())
    }

    /// For each facet, the number of its chart. A small one that is hidden along its own axis, as a
    /// reveal or the top of a sill is, gets one that sees it edge on.
    pub fn assign(&self, facets: &[Facet], bounds: Aabb) -> Vec<u8> {
        let tree = Triangles::new(facets.iter().flat_map(|facet| facet.triangles.iter().copied()));
        let (least, diagonal) =
            (LEAST_SHARE * facets.iter().map(Facet::area).sum::<f32>(), bounds.size().length());
        let chart = |facet: &Facet| {
            let span = Aabb::of(facet.triangles.iter().flatten().copied());
            let shows_from = |&side: &usize| {
                let starts =
                    facet.triangles.iter().take(4).map(|own| own.iter().sum::<Vec3>() / 3.0);
                let mut starts =
                    starts.map(|own| own + facet.normal * (CLEARANCE_SHARE * diagonal));
                starts.any(|own| !tree.blocks(own, FRAMES[side][2], diagonal))
            };
            let own = side_of(facet.normal);
            // The front of a wall comes before the roof.
            let others = [4, 5, 0, 1, 2].into_iter().filter(|side| side / 2 != own / 2);
            let side =
                (facet.area() < least).then(|| [own].into_iter().chain(others).find(shows_from));
            let holding = |side| self.holding(side, [span.min, span.max, span.max]);
            side.flatten().and_then(holding).or_else(|| holding(own)).unwrap_or_default() as u8
        };
        facets.iter().map(chart).collect()
    }

    /// A face that is edge on to its chart takes the colour of what it is the side of.
    pub fn uv(&self, chart: u8, point: Vec3, normal: Vec3) -> Vec2 {
        let Some(own) = self.all.get(usize::from(chart)) else { return Vec2::ZERO };
        let is_edge_on = side_of(normal) != usize::from(own.side);
        let inward =
            normal.normalize_or_zero() * (INSET_SHARE * self.size.length() * f32::from(is_edge_on));
        own.place(point - inward).xy().max(own.inner[0]).min(own.inner[1])
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.all)
    }
}

fn hidden_walls(facets: &[Facet], bounds: Aabb, relief: f32) -> Vec<(usize, Aabb)> {
    let area = |triangle: &[Vec3; 3]| normal_of(*triangle).length() / 2.0;
    let least = LEAST_SHARE * facets.iter().map(Facet::area).sum::<f32>();
    let large: Vec<&Facet> = facets.iter().filter(|own| own.area() >= least).collect();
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
        if hidden >= least.max(share * facet.area()) {
            let corners = facet.triangles.iter().flatten().map(|&own| in_frame(side, own));
            walls.push((hidden, side, Aabb::of(corners).grown(relief)));
        }
    }
    walls.sort_by(|a, b| b.0.total_cmp(&a.0));
    walls.into_iter().take(MOST_INNER).map(|(_, side, view)| (side, view)).collect()
}
