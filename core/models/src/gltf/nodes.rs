//! The scene's nodes, with their cameras, lights and skins.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::f32::consts::FRAC_PI_4;

use glam::{Affine3A, Mat4, Quat, Vec3};
use limelight_world::model::{Node, Skin};
use limelight_world::{Beam, Light};

use super::{Reader, item, schema};
use crate::placement::Placement;
use crate::{Result, error, notes};

impl Reader<'_> {
    pub(super) fn scene(&mut self) -> Result<()> {
        let root = self.root;
        let parents = parents(&root.nodes)?;
        let tops = match root.scene.or((!root.scenes.is_empty()).then_some(0)) {
            Some(scene) => item(&root.scenes, scene, "scene")?.nodes.clone(),
            None => (0..root.nodes.len()).filter(|&node| parents[node].is_none()).collect(),
        };
        let mut shown = Vec::new();
        let mut waiting: Vec<_> = tops.into_iter().rev().collect();
        while let Some(index) = waiting.pop() {
            let node = item(&root.nodes, index, "node")?;
            if !self.nodes.contains_key(&index) {
                shown.push((node, self.place(index, &parents)?));
                waiting.extend(node.children.iter().rev());
            }
        }
        let mut skins = HashMap::new();
        for (node, placed) in shown {
            self.attach(node, placed)?;
            let Some(skin) = node.skin else { continue };
            let skin = match skins.entry(skin) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    *new.insert(self.skin(item(&root.skins, skin, "skin")?, &parents)?)
                }
            };
            self.draft.model.nodes[placed].skin = Some(skin);
        }
        let notes = &self.draft.notes;
        notes.count(root.scenes.len().saturating_sub(1), notes::OTHER_SCENE);
        notes.count(root.meshes.len() - self.meshes.len(), notes::UNPLACED);
        Ok(())
    }

    /// Adds a node with nothing on it, after any of its ancestors that are not there yet.
    fn place(&mut self, index: usize, parents: &[Option<usize>]) -> Result<usize> {
        item(parents, index, "node")?;
        let line = std::iter::successors(Some(index), |&node| parents[node]);
        let missing: Vec<_> = line.take_while(|node| !self.nodes.contains_key(node)).collect();
        for &index in missing.iter().rev() {
            let source = &self.root.nodes[index];
            let placement = match source.matrix {
                Some(matrix) => Placement::of(Mat4::from_cols_array(&matrix)),
                None => Placement {
                    translation: source.translation.into(),
                    rotation: source.rotation.map_or(Quat::IDENTITY, Quat::from_array),
                    scale: source.scale.map_or(Vec3::ONE, Vec3::from),
                    lost_shear: false,
                },
            };
            self.draft.notes.count(placement.lost_shear.into(), notes::SHEAR);
            let mesh = source.mesh.and_then(|mesh| self.root.meshes.get(mesh));
            let name = mesh.filter(|_| source.name.is_empty()).map_or(&source.name, |it| &it.name);
            let parent = parents[index].map(|parent| self.nodes[&parent]);
            let node = Node { name: name.clone(), parent, ..placement.node() };
            self.nodes.insert(index, self.draft.add_node(node)?);
        }
        Ok(self.nodes[&index])
    }

    fn attach(&mut self, source: &schema::Node, placed: usize) -> Result<()> {
        if let Some(mesh) = source.mesh {
            let parts = self.mesh(mesh)?;
            let weights = source.weights.as_ref().unwrap_or(&self.root.meshes[mesh].weights);
            self.draft.budget.spend(parts.len() + weights.len())?;
            let node = &mut self.draft.model.nodes[placed];
            (node.parts, node.weights) = (parts, weights.clone());
        }
        let node = &mut self.draft.model.nodes[placed];
        if let Some(camera) = source.camera {
            let lens = item(&self.root.cameras, camera, "camera")?.perspective.as_ref();
            node.fov_deg = lens.map(|lens| lens.yfov.to_degrees());
            self.draft.notes.count(lens.is_none().into(), notes::ORTHOGRAPHIC);
        }
        if let Some(index) = source.extensions.punctual.light {
            let lights = &self.root.extensions.punctual.lights;
            node.light = Some(light(item(lights, index, "light")?)?);
        }
        Ok(())
    }

    fn skin(&mut self, skin: &schema::Skin, parents: &[Option<usize>]) -> Result<usize> {
        let bound: Vec<[f32; 16]> = match skin.inverse_bind_matrices {
            Some(accessor) => self.data.vectors::<16, _>(accessor, &self.draft.budget)?,
            None => vec![Mat4::IDENTITY.to_cols_array(); skin.joints.len()],
        };
        if bound.len() < skin.joints.len() {
            return Err(error("a skin has fewer bind matrices than joints"));
        }
        let joints = skin.joints.iter().zip(&bound).map(|(&joint, bound)| {
            Ok((self.place(joint, parents)?, Affine3A::from_mat4(Mat4::from_cols_array(bound))))
        });
        let joints = joints.collect::<Result<_>>()?;
        self.draft.model.skins.push(Skin { joints });
        Ok(self.draft.model.skins.len() - 1)
    }
}

/// It refuses what is not a forest.
fn parents(nodes: &[schema::Node]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            item(nodes, child, "node")?;
            if parents[child].replace(parent).is_some() {
                return Err(error(format!("node {child} has two parents")));
            }
        }
    }
    let mut rooted: Vec<_> = (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();
    for order in 0..nodes.len() {
        let &node = rooted.get(order).ok_or_else(|| error("a node is its own ancestor"))?;
        rooted.extend(&nodes[node].children);
    }
    Ok(parents)
}

fn light(source: &schema::Light) -> Result<Light> {
    let beam = match source.kind.as_str() {
        "point" => Beam::Point,
        "directional" => Beam::Directional,
        "spot" => Beam::Spot {
            inner_deg: source.spot.inner_cone_angle.to_degrees(),
            outer_deg: source.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).to_degrees(),
        },
        other => return Err(error(format!("a light has the unknown type \"{other}\""))),
    };
    let candela = source.color.map_or(Vec3::ONE, Vec3::from) * source.intensity.unwrap_or(1.0);
    let light = Light::point(Vec3::ZERO, candela.max(Vec3::ZERO));
    let range_m = source.range.filter(|&range| range > 0.0).unwrap_or(light.range_m);
    Ok(Light { beam, range_m, ..light })
}
