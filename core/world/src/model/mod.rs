//! What a model file holds, whatever its format: in metres, with Y up.

mod clip;
mod pose;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Quat, Vec3};
use limelight_derive::Keyed;
use serde::{Deserialize, Serialize};

use crate::{Aabb, Light, Material, Mesh};
pub use clip::{Blend, Channel, Clip, Track};
pub use pose::Pose;

/// Every index in it is valid, and every number finite.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// A parent comes before its children.
    pub nodes: Vec<Node>,
    pub parts: Vec<Part>,
    /// By names that are unique, and that stay the same when the file is exported again.
    pub materials: Vec<(String, Material<usize>)>,
    pub images: Vec<Image>,
    pub skins: Vec<Skin>,
    pub clips: Vec<Clip>,
    /// The file's unit, which the root nodes' scale has already converted.
    pub metres_per_unit: f64,
    /// What the file has that is not used or is only approximated, a sentence each.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// Unique in its model, and not empty.
    pub name: String,
    pub parent: Option<usize>,
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// Several nodes may share a part.
    pub parts: Vec<usize>,
    /// With one, its parts follow the joints and not this node.
    pub skin: Option<usize>,
    /// Of its parts' morphs.
    pub weights: Vec<f32>,
    /// A camera that looks along -Z, by its angle from the bottom of the picture to the top.
    pub fov_deg: Option<f32>,
    /// At the node's origin, shining along -Z.
    pub light: Option<Light>,
}

impl Default for Node {
    fn default() -> Self {
        Self {
            name: String::new(),
            parent: None,
            translation: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            parts: Vec::new(),
            skin: None,
            weights: Vec::new(),
            fov_deg: None,
            light: None,
        }
    }
}

/// Triangles of one material.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub mesh: Keyed<Mesh>,
    pub bounds: Aabb,
    pub material: usize,
    /// One for each vertex, or none.
    pub influences: Arc<[Influence]>,
    pub morphs: Vec<Morph>,
}

impl Model {
    /// Adds a node at the origin, with one mesh that nothing deforms.
    pub fn add_mesh(&mut self, name: &str, mesh: Keyed<Mesh>, material: usize) -> &mut Node {
        let (bounds, index) = (mesh.bounds(), self.nodes.len());
        self.nodes.push(Node {
            name: name.into(),
            parts: vec![self.parts.len()],
            ..Node::default()
        });
        self.parts.push(Part { mesh, bounds, material, influences: [].into(), morphs: Vec::new() });
        &mut self.nodes[index]
    }
}

/// Indices into a skin's joints, and weights that sum to 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Influence {
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

/// What a weight of 1 adds to each vertex. The normals may be left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Morph {
    pub positions: Arc<[Vec3]>,
    pub normals: Arc<[Vec3]>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skin {
    /// Each joint's node, and the matrix from the mesh to that node when it was bound.
    pub joints: Vec<(usize, Affine3A)>,
}

/// It is still encoded, so that a texture can change without its model being parsed again.
#[derive(Clone, Debug, PartialEq)]
pub enum Image {
    /// As the model names it, with forward slashes and no URL escapes.
    File(String),
    Embedded(Arc<[u8]>),
}
