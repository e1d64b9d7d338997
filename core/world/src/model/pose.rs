//! A model at one moment: its nodes placed, and its meshes morphed and skinned.

use std::collections::BTreeSet;

use glam::{Affine3A, Mat4, Vec3};
use limelight_derive::{Keyed, key_of};

use super::clip::rotation;
use super::{Channel, Clip, Model, Node, Part};
use crate::{Light, Mesh};

pub struct Pose<'a> {
    model: &'a Model,
    pub nodes: Vec<Node>,
    pub model_from_node: Vec<Affine3A>,
}

impl Model {
    /// The clip of that name. With no name, each that moves nothing which an earlier one moves, so
    /// the first of a character's actions, but all of a scene's.
    pub fn clips_named(&self, name: &str) -> Vec<&Clip> {
        let mut moved = BTreeSet::new();
        let mut is_free = |clip: &Clip| {
            let own: BTreeSet<_> =
                clip.tracks.iter().map(|track| (track.node, track.channel)).collect();
            let is_free = moved.is_disjoint(&own);
            moved.extend(own.into_iter().filter(|_| is_free));
            is_free
        };
        self.clips
            .iter()
            .filter(|clip| if name.is_empty() { is_free(clip) } else { clip.name == name })
            .collect()
    }

    pub fn pose(&self, clips: &[&Clip], time_s: f32) -> Pose<'_> {
        let mut nodes = self.nodes.clone();
        for track in clips.iter().flat_map(|clip| &clip.tracks) {
            set(&mut nodes[track.node], track.channel, track.sample(time_s));
        }
        let mut model_from_node: Vec<Affine3A> = Vec::with_capacity(nodes.len());
        for node in &nodes {
            let own = Affine3A::from_scale_rotation_translation(
                node.scale,
                node.rotation,
                node.translation,
            );
            model_from_node.push(node.parent.map_or(own, |parent| model_from_node[parent] * own));
        }
        Pose { model: self, nodes, model_from_node }
    }
}

fn set(node: &mut Node, channel: Channel, values: Vec<f32>) {
    let relit = |light: Light, candela: Vec3| Light {
        candela,
        range_m: Light::point(light.position, candela).range_m,
        ..light
    };
    let intensity = |light: Light| light.candela.max_element();
    match channel {
        Channel::Translation => node.translation = Vec3::from_slice(&values),
        Channel::Rotation => node.rotation = rotation(&values),
        Channel::Scale => node.scale = Vec3::from_slice(&values),
        Channel::Weights => node.weights = values,
        Channel::Fov => node.fov_deg = Some(values[0]),
        Channel::Color => {
            node.light =
                node.light.map(|light| relit(light, Vec3::from_slice(&values) * intensity(light)));
        }
        Channel::Intensity => {
            let color = |light: Light| {
                Some(light.candela / intensity(light)).filter(|color| color.is_finite())
            };
            node.light = node
                .light
                .map(|light| relit(light, color(light).unwrap_or(Vec3::ONE) * values[0].max(0.0)));
        }
    }
}

impl Pose<'_> {
    /// Each part as it is now, with the matrix from it to the model.
    pub fn parts(&self) -> impl Iterator<Item = (Part, Affine3A)> {
        self.nodes.iter().zip(&self.model_from_node).flat_map(move |(node, &model_from_node)| {
            node.parts.iter().map(move |&part| {
                let part = &self.model.parts[part];
                let skin = node.skin.filter(|_| !part.influences.is_empty());
                let joints = skin.into_iter().flat_map(|skin| &self.model.skins[skin].joints);
                let joints: Vec<Mat4> = joints
                    .map(|&(joint, bound)| (self.model_from_node[joint] * bound).into())
                    .collect();
                (
                    deformed(part, &node.weights, &joints),
                    if skin.is_some() { Affine3A::IDENTITY } else { model_from_node },
                )
            })
        })
    }

    /// In the model's space.
    pub fn lights(&self) -> impl Iterator<Item = Light> {
        self.nodes
            .iter()
            .zip(&self.model_from_node)
            .filter_map(|(node, &place)| Some(node.light?.placed(place)))
    }
}

fn deformed(part: &Part, weights: &[f32], joints: &[Mat4]) -> Part {
    let morphs: Vec<_> =
        part.morphs.iter().zip(weights).filter(|(_, weight)| **weight != 0.0).collect();
    if morphs.is_empty() && joints.is_empty() {
        return part.clone();
    }
    let mut mesh = Mesh::clone(&part.mesh);
    for (index, vertex) in mesh.vertices.iter_mut().enumerate() {
        let mut normal = vertex.normal();
        for &(morph, &weight) in &morphs {
            vertex.position += morph.positions[index] * weight;
            normal += morph.normals.get(index).map_or(Vec3::ZERO, |change| change * weight);
        }
        if let Some(influence) = part.influences.get(index).filter(|_| !joints.is_empty()) {
            let shares = influence.joints.iter().zip(influence.weights);
            let blended: Mat4 = shares
                .filter_map(|(&joint, weight)| Some(*joints.get(usize::from(joint))? * weight))
                .sum();
            vertex.position =
                blended.transform_vector3(vertex.position) + blended.w_axis.truncate();
            normal = blended.transform_vector3(normal);
            if let Some(tangent) = vertex.tangent() {
                vertex.set_tangent(blended.transform_vector3(tangent.truncate()).extend(tangent.w));
            }
        }
        vertex.set_normal(normal);
    }
    let key = key_of(&(&part.mesh, weights, joints));
    Part { bounds: mesh.bounds(), mesh: Keyed::known(key, mesh), ..part.clone() }
}
