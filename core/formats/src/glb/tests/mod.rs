mod appearance;
mod motion;
mod structure;

use std::sync::Arc;

use glam::{Vec2, Vec3};
use limelight_derive::Keyed;
use limelight_world::model::{Model, Node, Part};
use limelight_world::{Aabb, Material, Mesh, Vertex};
use serde_json::Value;

/// A written file, taken apart again.
struct Glb {
    json: Value,
    binary: Vec<u8>,
}

impl Glb {
    fn of(model: &Model) -> Self {
        let bytes = super::write(model, "© Someone").unwrap();
        assert!(bytes == super::write(model, "© Someone").unwrap());
        let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
        assert_eq!((&bytes[..4], word(4), word(8)), (&b"glTF"[..], 2, bytes.len()));
        assert_eq!((word(12) % 4, bytes.len() % 4), (0, 0));
        let (json, rest) = bytes[20..].split_at(word(12));
        let binary = rest.get(8..).unwrap_or_default().to_vec();
        Self { json: serde_json::from_slice(json).unwrap(), binary }
    }

    fn item(&self, list: &str, index: &Value) -> &Value {
        &self.json[list][index.as_u64().unwrap() as usize]
    }

    fn view(&self, owner: &Value) -> &[u8] {
        let view = self.item("bufferViews", &owner["bufferView"]);
        let number = |name: &str| view[name].as_u64().unwrap() as usize;
        &self.binary[number("byteOffset")..][..number("byteLength")]
    }

    fn numbers(&self, accessor: &Value) -> Vec<f32> {
        let accessor = self.item("accessors", accessor);
        let bytes = self.view(accessor);
        match accessor["componentType"].as_u64().unwrap() {
            5123 => bytes.as_chunks().0.iter().map(|&b| u16::from_le_bytes(b).into()).collect(),
            5125 => bytes.as_chunks().0.iter().map(|&b| u32::from_le_bytes(b) as f32).collect(),
            _ => bytes.as_chunks().0.iter().map(|&b| f32::from_le_bytes(b)).collect(),
        }
    }

    fn primitive(&self, node: usize) -> &Value {
        &self.item("meshes", &self.json["nodes"][node]["mesh"])["primitives"][0]
    }

    fn attribute(&self, node: usize, name: &str) -> Vec<f32> {
        self.numbers(&self.primitive(node)["attributes"][name])
    }
}

#[track_caller]
fn assert_near(found: &[f32], expected: &[f32]) {
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4);
    assert!(is_near && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

fn floats<const N: usize>(values: [&Value; N]) -> [f32; N] {
    values.map(|value| value.as_f64().unwrap() as f32)
}

fn triangle() -> Mesh {
    let vertex = |position| Vertex::new(position, Vec3::Z, Vec2::ZERO);
    Mesh { vertices: [Vec3::ZERO, Vec3::X, Vec3::Y].map(vertex).into(), indices: vec![0, 1, 2] }
}

fn part(mesh: Mesh) -> Part {
    let bounds = Aabb::of(mesh.vertices.iter().map(|vertex| vertex.position));
    Part { mesh: Keyed::new(mesh), bounds, material: 0, influences: Arc::new([]), morphs: vec![] }
}

fn node(name: &str, parts: &[usize]) -> Node {
    Node { name: name.into(), parts: parts.into(), ..Node::default() }
}

fn model(nodes: Vec<Node>, parts: Vec<Part>) -> Model {
    Model {
        nodes,
        parts,
        materials: vec![("Plain".into(), Material::default())],
        ..Model::default()
    }
}
