//! A building's instances flattened into triangles, and how each looks.

use glam::{Vec2, Vec3};
use limelight_world::library::Shape;
use limelight_world::{Aabb, Material, Slot, Vertex};

use crate::soup::normal_of;

/// What glTF gives everything that is not metal.
const DIELECTRIC_REFLECTANCE: f32 = 0.04;

#[derive(Clone, Copy)]
pub(crate) struct Face {
    /// Counter-clockwise from the side that shows.
    pub corners: [Vec3; 3],
    shape: u32,
    vertices: [u32; 3],
}

/// Linear values at one point.
#[derive(Clone, Copy, Default)]
pub(crate) struct Look {
    pub albedo: Vec3,
    /// The reflectance head on, which for metal is counted as 1.
    pub specular: f32,
    pub gloss: f32,
    /// In cd/m², at night.
    pub emission: Vec3,
}

pub struct Faces {
    shapes: Vec<Shape>,
    pub(crate) all: Vec<Face>,
    /// With each side of a double-sided one counted once.
    pub triangle_count: usize,
    pub bounds: Aabb,
}

impl Face {
    /// Twice its area long.
    pub fn normal(&self) -> Vec3 {
        normal_of(self.corners)
    }
}

impl Faces {
    pub fn new(shapes: Vec<Shape>) -> Self {
        let triangle_count = shapes.iter().map(|shape| shape.mesh.indices.len() / 3).sum();
        let (mut all, mut points) = (Vec::with_capacity(triangle_count), Vec::new());
        let mut bounds = Aabb::default();
        for (number, shape) in shapes.iter().enumerate() {
            let matrix = shape.instance.world_from_model();
            points.clear();
            points.extend(
                shape.mesh.vertices.iter().map(|own| matrix.transform_point3(own.position)),
            );
            if !points.iter().all(|point| point.is_finite()) {
                continue;
            }
            bounds = bounds.union(Aabb::of(points.iter().copied()));
            let is_mirrored = matrix.matrix3.determinant() < 0.0;
            let sides =
                1 + usize::from(shape.material.as_ref().is_some_and(|own| own.double_sided));
            for &[a, b, c] in shape.mesh.indices.as_chunks().0 {
                for is_turned in [is_mirrored, !is_mirrored].into_iter().take(sides) {
                    let vertices = if is_turned { [a, c, b] } else { [a, b, c] };
                    let corners = vertices.map(|index| points[index as usize]);
                    all.push(Face { corners, shape: number as u32, vertices });
                }
            }
        }
        Self { shapes, all, triangle_count, bounds }
    }

    /// With each face moved along its normal.
    pub fn exploded(mut self, distance: f32) -> Self {
        for face in &mut self.all {
            let step = face.normal().normalize_or_zero() * distance;
            face.corners = face.corners.map(|corner| corner + step);
        }
        Self { bounds: self.bounds.grown(distance), ..self }
    }

    fn vertices(&self, face: &Face) -> (&Shape, [&Vertex; 3]) {
        let shape = &self.shapes[face.shape as usize];
        (shape, face.vertices.map(|index| &shape.mesh.vertices[index as usize]))
    }

    /// Whether it is one even colour that glows or mirrors, as a pane or a lamp's shade is.
    pub(crate) fn shines(&self, face: &Face) -> bool {
        let (shape, [first, ..]) = self.vertices(face);
        match &shape.material {
            Some(material) => material.shines(),
            None => first.glows() || first.is_pane(),
        }
    }

    /// Whether [`Self::look`] is the same all over it.
    pub(crate) fn is_even(&self, face: &Face) -> bool {
        let (shape, [a, b, c]) = self.vertices(face);
        match &shape.material {
            Some(own) => own.maps.iter().all(Option::is_none) && [b.srgb, c.srgb] == [a.srgb; 2],
            None => !a.is_facade(),
        }
    }

    /// The most that it gives off anywhere.
    pub(crate) fn brightest_emission(&self, face: &Face) -> Vec3 {
        let (shape, [first, ..]) = self.vertices(face);
        match &shape.material {
            Some(material) => material.emissive,
            None if first.is_facade() => Vertex::WINDOW_CD_PER_M2,
            None => self.look(face, Vec3::X).emission,
        }
    }

    /// `shares` are the weights of its corners.
    pub(crate) fn look(&self, face: &Face, shares: Vec3) -> Look {
        let (shape, vertices) = self.vertices(face);
        let uv = vertices[0].uv * shares.x + vertices[1].uv * shares.y + vertices[2].uv * shares.z;
        let Some(material) = &shape.material else {
            let paint = vertices[0].paint_at(&shape.instance, uv);
            return Look {
                albedo: paint.albedo,
                specular: (0.06 * paint.gloss).max(shape.instance.metal),
                gloss: paint.gloss,
                emission: paint.glow + paint.night_glow,
            };
        };
        let colors = vertices.map(|own| own.mean_paint(&shape.instance).albedo);
        let color = colors[0] * shares.x + colors[1] * shares.y + colors[2] * shares.z;
        material_look(material, color, uv)
    }
}

fn material_look(material: &Material, color: Vec3, uv: Vec2) -> Look {
    let uv = material.map_from_uv.transform_point2(uv);
    let map = |slot: Slot| material.maps[slot as usize].as_ref();
    let tone = |slot| map(slot).map_or(Vec3::ONE, |own| own.color(uv, material.wrap));
    let (specular, roughness) = if material.blinn_phong {
        let head_on = (material.specular * tone(Slot::Finish)).max_element();
        (head_on.min(2.0 * DIELECTRIC_REFLECTANCE), material.lobe_roughness())
    } else {
        let finish = map(Slot::Finish).map_or(glam::Vec4::ONE, |own| own.texel(uv, material.wrap));
        let metal = material.metallic * finish.z;
        (DIELECTRIC_REFLECTANCE * (1.0 - metal) + metal, material.roughness * finish.y)
    };
    Look {
        albedo: material.color * color * tone(Slot::Color),
        specular,
        gloss: 1.0 - roughness,
        emission: material.emissive * tone(Slot::Emissive),
    }
}
