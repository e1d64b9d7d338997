//! Small model and picture files.

use glam::{Quat, Vec3, vec3};
use limelight_derive::Keyed;
use limelight_formats::image::{Pixels, encode_png};
use limelight_world::model::{Blend, Channel, Clip, Model, Node, Part, Track};
use limelight_world::{Aabb, Finish, Light, Material, Mesh};

use crate::support::Folder;

/// Boxes, each from one corner to the other, in the material `paint` of `paint.mtl`.
pub fn obj(boxes: &[(Vec3, Vec3)]) -> String {
    let mut mesh = Mesh::default();
    boxes
        .iter()
        .for_each(|&(min, max)| mesh.cuboid(min.midpoint(max), max - min, Finish::default()));
    let points = mesh
        .vertices
        .iter()
        .map(|v| format!("v {} {} {}\n", v.position.x, v.position.y, v.position.z));
    let faces =
        mesh.indices.chunks(3).map(|f| format!("f {}/1 {}/1 {}/1\n", f[0] + 1, f[1] + 1, f[2] + 1));
    ["mtllib paint.mtl\nusemtl paint\nvt 0.5 0.5\n".to_owned()]
        .into_iter()
        .chain(points)
        .chain(faces)
        .collect()
}

/// It stands on the origin.
pub fn cube(side: f32) -> String {
    obj(&[(vec3(-0.5, 0.0, -0.5) * side, vec3(0.5, 1.0, 0.5) * side)])
}

pub fn png(color: [u8; 3]) -> Vec<u8> {
    encode_png([2, 2], Pixels::Rgb8(&color.repeat(4))).unwrap()
}

/// A 2 m cube with a red texture, whose paths differ in letter case from the files'.
pub fn with_crate() -> Folder {
    let folder = Folder::project();
    folder.write("art/models/crate.obj", cube(2.0));
    folder.write("art/models/paint.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd ..\\Maps\\RED.png\n");
    folder.write("art/maps/red.png", png([255, 0, 0]));
    folder
}

pub const CRATE: &str = "sources/art/models/crate.obj";

/// The node `cart` goes from x = 0 to 8 in two seconds. It carries a 1 m cube, a 50 cd light 2 m
/// above it, and a 30° camera `eye` that stands 10 m south and lies on its left side.
pub fn cart() -> Vec<u8> {
    let mut mesh = Mesh::default();
    mesh.cuboid(Vec3::ZERO, Vec3::ONE, Finish::new([255; 3]));
    let node = |name: &str, translation| Node {
        name: name.into(),
        parent: Some(0),
        translation,
        ..Node::default()
    };
    let values = vec![0.0, 0.0, 0.0, 8.0, 0.0, 0.0];
    let track = Track {
        node: 0,
        channel: Channel::Translation,
        blend: Blend::Linear,
        times_s: vec![0.0, 2.0],
        values,
    };
    let model = Model {
        nodes: vec![
            Node { parent: None, parts: vec![0], ..node("cart", Vec3::ZERO) },
            Node {
                light: Some(Light::point(Vec3::ZERO, Vec3::splat(50.0))),
                ..node("bulb", Vec3::Y * 2.0)
            },
            Node {
                fov_deg: Some(30.0),
                rotation: Quat::from_rotation_z(90_f32.to_radians()),
                ..node("eye", Vec3::Z * 10.0)
            },
        ],
        parts: vec![Part {
            mesh: Keyed::new(mesh),
            bounds: Aabb::around(Vec3::ZERO, 0.5),
            material: 0,
            influences: [].into(),
            morphs: Vec::new(),
        }],
        materials: vec![("wood".into(), Material::default())],
        clips: vec![Clip { name: "roll".into(), tracks: vec![track] }],
        ..Model::default()
    };
    limelight_formats::glb::write(&model, "").unwrap()
}
