//! What a project keeps of a survey.

use glam::{DVec2, USizeVec2};
use limelight_formats::FormatError;
use limelight_geometry::Bounds;
use serde::{Deserialize, Serialize};

use crate::{Frame, GAP_FROM, Result, damaged};

/// A grid may have this many nodes: a little over 8193 by 8193.
const MOST_NODES: usize = 70_000_000;
/// One whose cell is chosen for it has no more than this, so memory does not grow with a scan.
const MOST_CHOSEN_NODES: f64 = 2200.0 * 2200.0;

/// Nodes in a file's own coordinates, east and north, row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lattice {
    pub first: DVec2,
    /// Rows that run from north to south have a negative y.
    pub step: DVec2,
    pub size: USizeVec2,
}

impl Lattice {
    pub(crate) fn new(first: DVec2, step: DVec2, size: USizeVec2) -> Result<Self> {
        if size.x.saturating_mul(size.y) > MOST_NODES {
            return Err(FormatError::new(format!(
                "a grid of {} x {} is past the limit of 70 million heights; crop the file, or give a scan or a mesh a larger --cell",
                size.x, size.y
            )));
        }
        if size.min_element() == 0 || !first.is_finite() || !(step * step.recip()).is_finite() {
            return Err(damaged("its grid has no size"));
        }
        Ok(Self { first, step, size })
    }

    /// On multiples of the cell, so that neighbouring tiles share their nodes.
    pub(crate) fn over(bounds: Bounds, cell: DVec2) -> Result<Self> {
        let [low, high] = [bounds.min, bounds.max].map(|own| (own / cell + 0.5).floor());
        let (first, step) = (low.with_y(high.y) * cell, cell.with_y(-cell.y));
        Self::new(first, step, (high - low + 1.0).as_usizevec2())
    }

    /// The power of two at or above `wanted_m` that keeps an area's grid small enough.
    pub(crate) fn cell_for(size_m: DVec2, wanted_m: f64) -> f64 {
        let least = (size_m.element_product() / MOST_CHOSEN_NODES).sqrt();
        wanted_m.max(least).max(size_m.max_element() / 16384.0).log2().ceil().exp2()
    }

    pub fn count(self) -> usize {
        self.size.element_product()
    }

    /// From columns and rows to the file's coordinates.
    pub fn at(self, place: DVec2) -> DVec2 {
        self.first + place * self.step
    }

    pub fn place_of(self, point: DVec2) -> DVec2 {
        (point - self.first) / self.step
    }

    pub fn last(self) -> DVec2 {
        self.size.as_dvec2() - 1.0
    }

    pub fn bounds(self) -> Bounds {
        Bounds::of([self.first, self.at(self.last())])
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Scan,
    #[default]
    Raster,
    /// A raster with no scale: its nodes are 1 apart, and its heights run from 0 to 1.
    Picture,
    Mesh,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct About {
    pub format: String,
    pub kind: Kind,
    /// As the file states it.
    pub frame: Frame,
    pub lattice: Lattice,
    /// As they were chosen when it was read.
    pub cell_m: Option<f64>,
    pub returns: crate::Returns,
    /// The points, samples or triangles that were used, and all that the file has.
    pub used: u64,
    pub total: u64,
    /// The least and the greatest east, north and height of those used, in the file's units.
    pub extent: [glam::DVec3; 2],
    /// What was assumed or left out, a line each.
    pub notes: Vec<String>,
}

/// The mean of a scan's ground points in the cell round a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Mean {
    /// In 256ths of the cell.
    pub place: [u8; 2],
    pub count: u8,
}

impl Mean {
    pub fn offset(self) -> glam::Vec2 {
        offset(self.place)
    }
}

/// From a cell's node to a place in it, in cells.
pub(crate) fn offset(place: [u8; 2]) -> glam::Vec2 {
    (glam::Vec2::from(place.map(f32::from)) - 128.0) / 256.0
}

/// A point of a scan, from a cell that is too uneven for its mean to stand for it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spot {
    pub cell: u32,
    /// In 256ths of the cell.
    pub place: [u8; 2],
    pub height: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Heights {
    pub about: About,
    /// In the file's unit, and NaN where nothing was measured.
    pub(crate) values: Vec<f32>,
    /// For a scan: where in its cell each value lies.
    pub(crate) means: Vec<Mean>,
    /// In the order of their cells.
    pub(crate) spots: Vec<Spot>,
}

impl Heights {
    /// Made rather than measured, from the height at each point east and north, in metres.
    pub fn made(bounds: Bounds, cell_m: f64, height: impl Fn(DVec2) -> f64) -> Result<Self> {
        let lattice = Lattice::over(bounds, DVec2::splat(cell_m))?;
        let node = |index: usize| {
            USizeVec2::new(index % lattice.size.x, index / lattice.size.x).as_dvec2()
        };
        let values =
            (0..lattice.count()).map(|index| height(lattice.at(node(index))) as f32).collect();
        let frame = Frame {
            crs: Some(limelight_formats::crs::LOCAL.into()),
            plan_m: Some(1.0),
            height_m: None,
        };
        Self::on_nodes(
            About { format: "Generated".into(), frame, lattice, ..About::default() },
            values,
        )
    }

    /// For values that lie on their nodes.
    pub(crate) fn on_nodes(mut about: About, mut values: Vec<f32>) -> Result<Self> {
        if values.len() != about.lattice.count() {
            return Err(damaged("its samples do not fill its grid"));
        }
        let (mut low, mut high, mut used) = (f32::INFINITY, f32::NEG_INFINITY, 0);
        for value in &mut values {
            if value.abs() < GAP_FROM {
                (low, high, used) = (low.min(*value), high.max(*value), used + 1);
            } else {
                *value = f32::NAN;
            }
        }
        if used == 0 {
            return Err(FormatError::new("it has no heights: every sample is a gap"));
        }
        let bounds = about.lattice.bounds();
        about.extent = [bounds.min.extend(low.into()), bounds.max.extend(high.into())];
        if about.kind != Kind::Mesh {
            (about.used, about.total) = (used, values.len() as u64);
        }
        Ok(Self { about, values, ..Self::default() })
    }
}
