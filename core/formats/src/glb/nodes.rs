//! The hierarchy. A model's nodes keep their indices, and any that glTF needs besides come after.

use std::collections::HashSet;

use glam::{Vec3, Vec4};
use limelight_world::model::{Channel, Model, Node};
use serde_json::{Value, json};

use super::buffer::Buffer;
use super::materials::Needs;
use super::meshes::{Group, Meshes};
use super::{SharedList, append, lights, object, skins};
use crate::FormatError;

/// A model's camera has no near plane, and glTF requires one.
const NEAR_M: f64 = 0.1;

/// What a node's tracks can move, by its indices in the file.
#[derive(Default)]
pub struct Targets {
    pub camera: Option<usize>,
    pub light: Option<usize>,
    /// Each node that has its morphs, and how many.
    pub morphed: Vec<(usize, usize)>,
}

#[derive(Default)]
pub struct Nodes {
    pub nodes: Vec<Value>,
    pub roots: Vec<usize>,
    pub meshes: Vec<Value>,
    pub skins: Vec<Value>,
    pub cameras: Vec<Value>,
    pub lights: SharedList,
    /// One for each of the model's nodes.
    pub targets: Vec<Targets>,
}

impl Nodes {
    pub fn write(model: &Model, needs: &[Needs], buffer: &mut Buffer) -> Result<Self, FormatError> {
        let mut all = Self::default();
        let tracks = model.clips.iter().flat_map(|clip| &clip.tracks);
        let relit: HashSet<usize> = tracks
            .filter(|track| matches!(track.channel, Channel::Intensity | Channel::Color))
            .map(|track| track.node)
            .collect();
        for (index, node) in model.nodes.iter().enumerate() {
            all.add(node, relit.contains(&index));
        }
        all.join_skeletons(model);
        let skins = all.add_skins(model, buffer)?;
        let mut meshes = Meshes::new(model, needs);
        for (index, node) in model.nodes.iter().enumerate() {
            let skin = node.skin.and_then(|skin| skins[skin]);
            for (order, group) in groups(model, node).enumerate() {
                let holder = if order == 0 { index } else { all.add_child(model, index, "rigid") };
                if group.joint_count.is_some() {
                    all.nodes[holder]["skin"] = skin.into();
                }
                all.add_weights(index, holder, &node.weights, group.morph_count(model));
                all.nodes[holder]["mesh"] = meshes.index(group, &node.name, buffer)?.into();
            }
        }
        Ok(Self { meshes: meshes.written, ..all })
    }

    fn add(&mut self, node: &Node, is_relit: bool) {
        let camera = node.fov_deg.map(|fov_deg| {
            let lens = json!({ "yfov": fov_radians(fov_deg), "znear": NEAR_M });
            let camera = json!({ "name": node.name, "type": "perspective", "perspective": lens });
            append(&mut self.cameras, camera)
        });
        let light = node.light.map(|light| lights::write(&light, is_relit)).map(|light| {
            if is_relit { append(&mut self.lights.items, light) } else { self.lights.share(light) }
        });
        let extensions =
            light.map(|light| object([(lights::EXTENSION, json!({ "light": light }))]));
        let rotation = Vec4::from(node.rotation).normalize_or(Vec4::W);
        let unless = |value: Vec3, default| (value != default).then(|| value.to_array());
        let written = object([
            ("name", node.name.as_str().into()),
            ("translation", unless(node.translation, Vec3::ZERO).into()),
            ("rotation", (rotation != Vec4::W).then(|| rotation.to_array()).into()),
            ("scale", unless(node.scale, Vec3::ONE).into()),
            ("camera", camera.into()),
            ("extensions", extensions.into()),
        ]);
        self.place(written, node.parent);
        self.targets.push(Targets { camera, light, morphed: Vec::new() });
    }

    fn place(&mut self, node: Value, parent: Option<usize>) -> usize {
        let index = append(&mut self.nodes, node);
        match parent.map(|parent| &mut self.nodes[parent]["children"]) {
            Some(Value::Array(children)) => children.push(index.into()),
            Some(missing) => *missing = json!([index]),
            None => self.roots.push(index),
        }
        index
    }

    fn add_child(&mut self, model: &Model, parent: usize, role: &str) -> usize {
        let name = format!("{} ({role})", model.nodes[parent].name);
        self.place(json!({ "name": name }), Some(parent))
    }

    fn join_skeletons(&mut self, model: &Model) {
        let joined = skins::roots_to_join(model);
        if !joined.is_empty() {
            self.roots.retain(|root| !joined.contains(root));
            self.place(json!({ "name": "Skeleton", "children": joined }), None);
        }
    }

    /// Gives each skin's index in the file. One with no joints has none.
    fn add_skins(
        &mut self,
        model: &Model,
        buffer: &mut Buffer,
    ) -> Result<Vec<Option<usize>>, FormatError> {
        let mut indices = vec![None; model.skins.len()];
        for (skin, index) in model.skins.iter().zip(&mut indices) {
            if !skin.joints.is_empty() {
                let skin =
                    skins::write(skin, buffer, |joint| self.add_child(model, joint, "joint"))?;
                *index = Some(append(&mut self.skins, skin));
            }
        }
        Ok(indices)
    }

    fn add_weights(&mut self, node: usize, holder: usize, weights: &[f32], morph_count: usize) {
        if morph_count > 0 {
            let weight = |morph| weights.get(morph).copied().unwrap_or(0.0_f32);
            self.nodes[holder]["weights"] = (0..morph_count).map(weight).collect();
            self.targets[node].morphed.push((holder, morph_count));
        }
    }
}

/// The skinned parts and then the rigid ones, since a glTF mesh cannot mix them.
fn groups(model: &Model, node: &Node) -> impl Iterator<Item = Group> {
    let joint_count =
        node.skin.map(|skin| model.skins[skin].joints.len()).filter(|&count| count > 0);
    let drawn = node.parts.iter().filter(|&&part| model.parts[part].mesh.indices.len() >= 3);
    let (skinned, rigid) =
        drawn.partition(|&&part| joint_count.is_some() && !model.parts[part].influences.is_empty());
    let groups = [Group { parts: skinned, joint_count }, Group { parts: rigid, joint_count: None }];
    groups.into_iter().filter(|group| !group.parts.is_empty())
}

/// glTF wants more than nothing and less than a half turn.
pub fn fov_radians(fov_deg: f32) -> f32 {
    fov_deg.clamp(0.01, 179.9).to_radians()
}
