//! Skins, on which glTF is stricter than a model is.

use std::collections::{BTreeSet, HashSet};

use glam::Mat4;
use limelight_world::model::{Influence, Model, Skin};
use serde_json::{Value, json};

use super::buffer::Buffer;
use crate::FormatError;

/// A node may be listed only once, so `stand_in` makes a child of it for each repeat.
pub fn write(
    skin: &Skin,
    buffer: &mut Buffer,
    mut stand_in: impl FnMut(usize) -> usize,
) -> Result<Value, FormatError> {
    let mut seen = HashSet::new();
    let unique = |&(node, _): &_| if seen.insert(node) { node } else { stand_in(node) };
    let joints: Vec<usize> = skin.joints.iter().map(unique).collect();
    let matrices: Vec<f32> =
        skin.joints.iter().flat_map(|&(_, bound)| Mat4::from(bound).to_cols_array()).collect();
    Ok(json!({ "joints": joints, "inverseBindMatrices": buffer.floats(&matrices, 16, None)? }))
}

/// The roots that need a parent, since a skin's joints must all have one ancestor.
pub fn roots_to_join(model: &Model) -> BTreeSet<usize> {
    let mut root_of: Vec<usize> = Vec::with_capacity(model.nodes.len());
    for (index, node) in model.nodes.iter().enumerate() {
        root_of.push(node.parent.map_or(index, |parent| root_of[parent]));
    }
    let roots = |skin: &Skin| skin.joints.iter().map(|&(joint, _)| root_of[joint]).collect();
    model.skins.iter().map(roots).filter(|roots: &BTreeSet<_>| roots.len() > 1).flatten().collect()
}

/// Each joint exists and is named once, an unused one is zero, and the weights sum to 1.
pub fn tidied(influence: &Influence, joint_count: usize) -> Influence {
    let (mut joints, mut weights, mut used) = ([0; 4], [0.0; 4], 0);
    for (joint, weight) in influence.joints.into_iter().zip(influence.weights) {
        if weight > 0.0 && usize::from(joint) < joint_count {
            let place = joints[..used].iter().position(|&other| other == joint).unwrap_or(used);
            joints[place] = joint;
            weights[place] += f64::from(weight);
            used = used.max(place + 1);
        }
    }
    if used == 0 {
        weights[0] = 1.0;
    }
    let sum: f64 = weights.iter().sum();
    Influence { joints, weights: weights.map(|weight| (weight / sum) as f32) }
}
