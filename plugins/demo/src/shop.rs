//! Builds a model from blocks and turned parts, with one mesh for each material.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use limelight_derive::Keyed;
use limelight_world::model::Model;
use limelight_world::{Finish, Material, Mesh};

#[derive(Default)]
pub struct Shop {
    meshes: BTreeMap<&'static str, Mesh>,
    /// What is added goes through this.
    pub frame: Affine3A,
}

pub fn white() -> Finish {
    Finish::new([255; 3])
}

impl Shop {
    pub fn add(&mut self, material: &'static str, place: Affine3A, build: impl FnOnce(&mut Mesh)) {
        let (mut part, matrix) = (Mesh::default(), self.frame * place);
        build(&mut part);
        for vertex in &mut part.vertices {
            vertex.position = matrix.transform_point3(vertex.position);
            vertex.set_normal(matrix.matrix3.inverse().transpose() * vertex.normal());
        }
        let mesh = self.meshes.entry(material).or_default();
        mesh.indices.extend(part.indices.iter().map(|index| index + mesh.vertices.len() as u32));
        mesh.vertices.extend(part.vertices);
    }

    /// Between two corners. Its texture is a metre wide, and its grain runs along its length.
    pub fn block(&mut self, material: &'static str, from: [f32; 3], to: [f32; 3]) {
        let (from, to) = (Vec3::from(from), Vec3::from(to));
        let size = (to - from).abs();
        self.add(material, Affine3A::IDENTITY, |mesh| {
            mesh.cuboid((from + to) / 2.0, size, white());
            for vertex in &mut mesh.vertices {
                let flat = |own: Vec3| {
                    [own.zy(), own.xz(), own.xy()][vertex.normal().abs().max_position()]
                };
                let uv = flat(vertex.position + from.yzx() * 3.7);
                vertex.uv = if flat(size).x > flat(size).y { uv } else { uv.yx() };
            }
        });
    }

    /// A profile of radii and heights. It faces out if it runs upward.
    pub fn turned(
        &mut self,
        material: &'static str,
        center: [f32; 3],
        sides: u32,
        profile: &[(f32, f32)],
    ) {
        let profile: Vec<_> = profile.iter().copied().map(Vec2::from).collect();
        self.add(material, Affine3A::IDENTITY, |mesh| {
            mesh.lathe(center.into(), &profile, sides, white())
        });
    }

    /// The same with an edge at every point, and a texture that is laid on from above, about a metre wide.
    pub fn moulding(
        &mut self,
        material: &'static str,
        center: [f32; 3],
        sides: u32,
        profile: &[(f32, f32)],
    ) {
        let profile: Vec<_> = profile.iter().flat_map(|&own| [Vec2::from(own); 2]).collect();
        self.add(material, Affine3A::IDENTITY, |mesh| {
            mesh.lathe(center.into(), &profile, sides, white());
            mesh.vertices.iter_mut().for_each(|own| own.uv = own.position.xz() + own.position.y);
        });
    }

    /// A round bar through some points.
    pub fn bar(
        &mut self,
        material: &'static str,
        radius_m: f32,
        points: impl IntoIterator<Item = Vec3>,
    ) {
        for pair in points.into_iter().collect::<Vec<_>>().windows(2) {
            let (way, length_m) = (pair[1] - pair[0]).normalize_and_length();
            let place = Affine3A::from_rotation_translation(
                glam::Quat::from_rotation_arc(Vec3::Y, way),
                pair[0],
            );
            let profile = [-0.2 * radius_m, length_m + 0.2 * radius_m]
                .map(|height| Vec2::new(radius_m, height));
            self.add(material, place, |mesh| mesh.lathe(Vec3::ZERO, &profile, 6, white()));
        }
    }

    /// The materials are plain, since the project's own records describe them.
    pub fn glb(self) -> Vec<u8> {
        let mut model = Model { metres_per_unit: 1.0, ..Model::default() };
        for (index, (name, mesh)) in self.meshes.into_iter().enumerate() {
            model.materials.push((name.into(), Material::default()));
            model.add_mesh(name, Keyed::new(mesh), index);
        }
        limelight_formats::glb::write(&model, "").expect("a test opens every sample")
    }
}

/// Rounds a line's corners, by cutting each twice (Chaikin, 1974).
pub fn cut_corners(points: &[(f32, f32)]) -> Vec<(f32, f32)> {
    let cut = |points: Vec<Vec2>, _| {
        let inner = points
            .windows(2)
            .flat_map(|pair| [0.25, 0.75].map(|share| pair[0].lerp(pair[1], share)));
        points.first().copied().into_iter().chain(inner).chain(points.last().copied()).collect()
    };
    (0..2)
        .fold(points.iter().copied().map(Vec2::from).collect(), cut)
        .into_iter()
        .map(Into::into)
        .collect()
}
