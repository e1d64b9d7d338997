//! An impostor's triangles as they are kept: about twelve bytes each. Normals and texture coordinates
//! follow from them.

use glam::{U16Vec3, UVec2, Vec2, Vec3};
use limelight_derive::Keyed;
use limelight_world::library::Shape;
use limelight_world::{Aabb, Instance, Material, Mesh, Slot, Texels, Texture, Vertex, Wrap};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::outlines::{Facet, Kind};
use crate::soup::normal_of;
use crate::{Atlas, Faces, Impostor, Maps, Rect};

/// The cosine of 25°. Faces that meet at less are shaded as one curve.
const SMOOTH: f32 = 0.906;
/// A face is not bent by a neighbour, nor bends it, if it has this many times the area.
const UNLIKE: f32 = 6.0;
/// Of the diagonal. A smaller pane takes one colour from the middle of its picture, and so stays crisp.
const EVEN_PANE_SHARE: f32 = 0.15;
/// Of the diagonal, for overlays and what was pressed outward.
const MARGIN_SHARE: f32 = 0.01;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Shell {
    /// What the points' 16 bits span.
    frame: Aabb,
    points: Vec<U16Vec3>,
    triangles: Vec<[u16; 3]>,
    /// For each triangle.
    charts: Vec<u8>,
    /// The first triangle of each pane. They follow all others.
    panes: Vec<u16>,
}

impl Shell {
    pub(crate) fn new(facets: &[Facet], charts: &[u8], bounds: Aabb) -> Self {
        let frame = bounds.grown(MARGIN_SHARE * bounds.size().length());
        let (mut shell, mut numbers) = (Self { frame, ..Self::default() }, FxHashMap::default());
        let (matt, panes): (Vec<_>, Vec<_>) =
            facets.iter().zip(charts).partition(|own| own.0.kind == Kind::Matt);
        for (facet, &chart) in matt.into_iter().chain(panes) {
            let first = shell.triangles.len();
            for corners in &facet.triangles {
                let [a, b, c] = corners.map(|corner| {
                    let point =
                        ((corner - frame.min) / frame.size() * 65535.0).round().as_u16vec3();
                    *numbers.entry(point).or_insert_with(|| {
                        shell.points.push(point);
                        shell.points.len() as u16 - 1
                    })
                });
                shell.triangles.extend((a != b && b != c && c != a).then_some([a, b, c]));
            }
            shell.charts.resize(shell.triangles.len(), chart);
            let is_pane = facet.kind != Kind::Matt && shell.triangles.len() > first;
            shell.panes.extend(is_pane.then_some(first as u16));
        }
        shell.points.shrink_to_fit();
        shell.triangles.shrink_to_fit();
        shell.charts.shrink_to_fit();
        shell.panes.shrink_to_fit();
        shell
    }

    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    /// Of the faces that glow or mirror.
    pub fn pane_triangle_count(&self) -> usize {
        self.panes.first().map_or(0, |&first| self.triangles.len() - usize::from(first))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.points)
            + size_of_val(&*self.triangles)
            + size_of_val(&*self.panes)
            + self.charts.len()
    }

    /// The part of that which is the panes', with their share of the points.
    pub fn pane_bytes(&self) -> usize {
        self.bytes() * self.pane_triangle_count() / self.triangle_count().max(1)
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let step = self.frame.size() / 65535.0;
        let point =
            move |index: u16| self.frame.min + self.points[usize::from(index)].as_vec3() * step;
        self.triangles.iter().map(move |corners| corners.map(point))
    }
}

impl Impostor {
    /// One of its own two shells, with texture coordinates from 0 to 1 across its rectangle.
    pub fn mesh(&self, shell: &Shell) -> Mesh {
        let triangles: Vec<_> = shell.triangles().collect();
        let normals: Vec<Vec3> = triangles.iter().map(|&own| normal_of(own)).collect();
        let mut around = vec![Vec::new(); shell.points.len()];
        for (corners, &normal) in shell.triangles.iter().zip(&normals) {
            corners.iter().for_each(|&index| around[usize::from(index)].push(normal));
        }
        let mut even_uvs: Vec<Option<Vec2>> = vec![None; triangles.len()];
        let ends = shell.panes.iter().skip(1).map(|&own| own.into()).chain([triangles.len()]);
        for range in shell.panes.iter().zip(ends).map(|(&first, end)| usize::from(first)..end) {
            let (pane, first) = (Aabb::of(triangles[range.clone()].concat()), range.start);
            let is_small = pane.size().length() < EVEN_PANE_SHARE * shell.frame.size().length();
            if is_small && range.len() == 2 {
                even_uvs[range].fill(Some(self.charts.uv(
                    shell.charts[first],
                    pane.center(),
                    normals[first],
                )));
            }
        }
        let (mut mesh, mut numbers) = (Mesh::default(), FxHashMap::default());
        for (number, &corners) in triangles.iter().enumerate() {
            let (own, chart) = (normals[number], shell.charts[number]);
            let blends = |other: &&Vec3| {
                let lengths = [own.length(), other.length()];
                own.dot(**other) > SMOOTH * lengths[0] * lengths[1]
                    && lengths[0].max(lengths[1]) <= UNLIKE * lengths[0].min(lengths[1])
            };
            for (index, corner) in shell.triangles[number].into_iter().zip(corners) {
                let normal: Vec3 = around[usize::from(index)].iter().filter(blends).sum();
                let uv = even_uvs[number].unwrap_or_else(|| self.charts.uv(chart, corner, own));
                let way = (normal.normalize_or_zero() * 64.0).round().as_ivec3();
                let key = (index, way, uv.to_array().map(f32::to_bits));
                mesh.indices.push(*numbers.entry(key).or_insert_with(|| {
                    mesh.vertices.push(Vertex::new(corner, normal, uv));
                    mesh.vertices.len() as u32 - 1
                }));
            }
        }
        mesh
    }

    /// One of its shells, with no colour.
    pub fn bare(&self, shell: &Shell) -> Faces {
        Faces::new(vec![self.shape(shell, None)])
    }

    fn shape(&self, shell: &Shell, material: Option<Keyed<Material>>) -> Shape {
        let mesh = self.mesh(shell);
        Shape {
            mesh_bounds: mesh.bounds(),
            mesh: Keyed::new(mesh),
            material,
            instance: Instance::default(),
        }
    }

    /// Its near shell with an albedo of its own, whose sides are even.
    pub fn textured(&self, source: &Faces, size: UVec2) -> Shape {
        let atlas = Atlas { size, rects: vec![Rect { min: UVec2::ZERO, size }], texels_per_m: 0.0 };
        let mut maps = Maps::blank(&atlas, 0);
        maps.paste(&atlas, 0, &atlas.patch(0, source, self, 0));
        let mut material =
            Material { color: Vec3::ONE, wrap: [Wrap::Clamp; 2], ..Material::default() };
        let albedo = Texture { size: size.into(), texels: Texels::Bytes(maps.albedo) };
        material.maps[Slot::Color as usize] = Some(Keyed::new(albedo));
        self.shape(&self.near, Some(Keyed::new(material)))
    }
}
