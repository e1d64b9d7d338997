//! One level of detail: a grid of points on each face of the cube.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::ops::{Add, Mul};

use glam::{Vec2, Vec3A, vec2};
use limelight_world::{Mesh, Vertex};
use rayon::prelude::*;

use crate::cube::Spot;
use crate::field::{Field, Sample};
use crate::{Coat, Form};

/// Level 0 has 256 cells along each edge of the cube, and the last has 4.
pub const LEVELS: u32 = 7;
/// Every level is scaled to fit the same box, which is measured at this one.
const MEASURED_LEVEL: u32 = 4;

pub struct Lattice {
    pub(crate) grid: Grid,
    /// A point is its direction times its radius and `stretch`, from `center`.
    pub(crate) stretch: Vec3A,
    pub(crate) center: Vec3A,
    pub(crate) samples: Vec<Sample>,
    pub(crate) positions: Vec<Vec3A>,
    pub(crate) normals: Vec<Vec3A>,
}

/// Points go face by face and row by row. Those on the cube's edges are there once for each face.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub cells: usize,
}

impl Grid {
    fn at_level(level: u32) -> Self {
        Self { cells: 4 << (LEVELS - 1).saturating_sub(level) }
    }

    fn face_len(self) -> usize {
        (self.cells + 1).pow(2)
    }

    #[inline]
    fn index(self, face: usize, column: usize, row: usize) -> usize {
        (face * (self.cells + 1) + row) * (self.cells + 1) + column
    }

    pub fn spot(self, index: usize) -> Spot {
        let (row, column) = (index / (self.cells + 1), index % (self.cells + 1));
        let place = vec2(column as f32, (row % (self.cells + 1)) as f32);
        Spot { face: row / (self.cells + 1), share: place / self.cells as f32 }
    }

    /// A value for each point, worked out on all cores.
    pub fn map<T: Send>(self, value: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        (0..6 * self.face_len()).into_par_iter().with_min_len(1024).map(value).collect()
    }

    /// The top left point of the cell that holds a spot, and how far into the cell that is.
    #[inline]
    pub fn cell(self, spot: Spot) -> (usize, Vec2) {
        let place = spot.share * self.cells as f32;
        let [column, row] = place.to_array().map(|own| (own as u32 as usize).min(self.cells - 1));
        (self.index(spot.face, column, row), place - vec2(column as f32, row as f32))
    }

    /// Between the four values round a spot.
    #[inline]
    pub fn blend<T: Mul<f32, Output = T> + Add<Output = T>>(
        self,
        spot: Spot,
        value: impl Fn(usize) -> T,
    ) -> T {
        let (first, share) = self.cell(spot);
        let row = |left: usize| value(left) * (1.0 - share.x) + value(left + 1) * share.x;
        row(first) * (1.0 - share.y) + row(first + self.cells + 1) * share.y
    }

    fn cells_of(self, face: usize) -> impl Iterator<Item = usize> {
        (0..self.cells)
            .flat_map(move |row| self.index(face, 0, row)..self.index(face, self.cells, row))
    }
}

impl Lattice {
    pub fn new(form: &Form, level: u32) -> Self {
        let field = Field::new(form);
        let coarse = Grid::at_level(MEASURED_LEVEL);
        let points = coarse.map(|index| {
            let direction = coarse.spot(index).direction();
            direction * field.sample(direction).radius
        });
        let [low, high] =
            [Vec3A::min, Vec3A::max].map(|pick| points.iter().copied().fold(Vec3A::ZERO, pick));
        let (stretch, grid) = (field.proportions / (high - low), Grid::at_level(level));
        let center = -(low + high.with_y(low.y)) / 2.0 * stretch;
        Self::of(
            grid,
            stretch,
            center,
            grid.map(|index| field.sample(grid.spot(index).direction())),
        )
    }

    /// The same rock at a level that is no finer.
    pub fn coarsened(&self, level: u32) -> Self {
        let grid = Grid { cells: Grid::at_level(level).cells.min(self.grid.cells) };
        let samples = grid.map(|index| {
            let Spot { face, share } = grid.spot(index);
            let place = (share * self.grid.cells as f32).as_usizevec2();
            self.samples[self.grid.index(face, place.x, place.y)]
        });
        Self::of(grid, self.stretch, self.center, samples)
    }

    pub(crate) fn is_at(&self, level: u32) -> bool {
        self.grid.cells == Grid::at_level(level).cells
    }

    fn of(grid: Grid, stretch: Vec3A, center: Vec3A, samples: Vec<Sample>) -> Self {
        let positions =
            grid.map(|own| center + grid.spot(own).direction() * samples[own].radius * stretch);
        let mut lattice = Self { grid, stretch, center, samples, positions, normals: Vec::new() };
        lattice.normals = lattice.smooth_normals();
        lattice
    }

    /// Whether a cell is split from its top left. The higher diagonal is taken, which follows a ridge.
    #[inline]
    pub(crate) fn falls(&self, first: usize) -> bool {
        let (radius, below) =
            (|index: usize| self.samples[index].radius, first + self.grid.cells + 1);
        radius(first) + radius(below + 1) >= radius(first + 1) + radius(below)
    }

    fn triangles(&self, face: usize) -> impl Iterator<Item = [usize; 3]> {
        self.grid.cells_of(face).flat_map(|a| {
            let [b, c, d] = [a + 1, a + self.grid.cells + 1, a + self.grid.cells + 2];
            if self.falls(a) { [[a, c, d], [a, d, b]] } else { [[a, c, b], [b, c, d]] }
        })
    }

    /// Weighted by area, and the same on both sides of a seam.
    fn smooth_normals(&self) -> Vec<Vec3A> {
        let (grid, mut sums) = (self.grid, vec![Vec3A::ZERO; self.positions.len()]);
        sums.par_chunks_mut(grid.face_len()).enumerate().for_each(|(face, sums)| {
            self.triangles(face).for_each(|corners| {
                let [a, b, c] = corners.map(|index| self.positions[index]);
                let area = (b - a).cross(c - a);
                corners.iter().for_each(|index| sums[index - face * grid.face_len()] += area);
            });
        });
        let mut seams = HashMap::<_, Vec<usize>>::new();
        for (face, step) in (0..6).flat_map(|face| (0..grid.cells).map(move |own| (face, own))) {
            let last = grid.cells;
            for (column, row) in [(step, 0), (last, step), (step + 1, last), (0, step + 1)] {
                let index = grid.index(face, column, row);
                let place = self.positions[index].to_array().map(f32::to_bits);
                seams.entry(place).or_default().push(index);
            }
        }
        for shared in seams.values() {
            let sum = shared.iter().map(|&index| sums[index]).sum();
            shared.iter().for_each(|&index| sums[index] = sum);
        }
        sums.iter_mut().for_each(|own| *own = own.normalize_or(Vec3A::Y));
        sums
    }

    /// It has a vertex for each point, in order.
    pub fn mesh(&self) -> Mesh {
        let vertices = self.grid.map(|own| {
            Vertex::new(
                self.positions[own].into(),
                self.normals[own].into(),
                self.grid.spot(own).uv(),
            )
        });
        let mut indices = Vec::with_capacity(36 * self.grid.cells.pow(2));
        (0..6)
            .flat_map(|face| self.triangles(face))
            .for_each(|own| indices.extend(own.map(|own| own as u32)));
        Mesh { vertices, indices }
    }

    /// With MikkTSpace tangents.
    pub fn mesh_for_maps(&self) -> Mesh {
        let mut mesh = self.mesh();
        let (count, indices) =
            (self.grid.face_len(), mesh.indices.par_chunks(mesh.indices.len() / 6));
        // No tangent is shared across a seam, so the islands can be done side by side.
        mesh.vertices.par_chunks_mut(count).zip(indices).for_each(|(vertices, indices)| {
            let indices = indices.iter().map(|own| own % count as u32).collect();
            let mut island = Mesh { vertices: vertices.to_vec(), indices };
            limelight_models::add_tangents(&mut island);
            vertices.copy_from_slice(&island.vertices);
        });
        mesh
    }

    /// Every level's mesh, from a lattice at level 0. Those that take the normal map have tangents.
    pub fn levels(&self, game: &Mesh, game_level: u32) -> Vec<Mesh> {
        let mesh = |level: u32| match level.cmp(&game_level) {
            Ordering::Equal => game.clone(),
            Ordering::Less if level == 0 => self.mesh(),
            Ordering::Less => self.coarsened(level).mesh(),
            Ordering::Greater => self.coarsened(level).mesh_for_maps(),
        };
        (0..LEVELS).into_par_iter().map(mesh).collect()
    }

    /// Coloured at its vertices, which takes no baking.
    pub fn sketch(&self, coat: &Coat) -> Mesh {
        let (mut mesh, painter) = (self.mesh(), coat.painter(self.center));
        mesh.vertices.par_iter_mut().with_min_len(1024).enumerate().for_each(|(own, vertex)| {
            vertex.srgb =
                painter.color(self.positions[own], self.normals[own], self.samples[own].exposure);
        });
        mesh
    }

    /// The point of the surface that lies on the line from the centre through a point.
    #[inline]
    pub(crate) fn under(&self, point: Vec3A) -> Vec3A {
        let spot = Spot::toward((point - self.center) / self.stretch);
        self.grid.blend(spot, |index| self.positions[index])
    }
}
