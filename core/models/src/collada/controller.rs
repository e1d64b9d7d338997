//! Skins and morphs.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{Affine3A, Mat4, Vec3};
use limelight_world::model::{Influence, Morph, Skin};
use roxmltree::NodeId;

use super::instance::Chain;
use super::transform::matrix_of_rows;
use super::xml::Element;
use super::{Reader, geometry};
use crate::{Result, limits, surface};

/// By position.
#[derive(Default)]
pub struct Deformation {
    pub influences: Vec<Influence>,
    pub morphs: Vec<Morph>,
}

impl<'a> Reader<'a> {
    pub(super) fn deformation(&mut self, chain: &Chain) -> Result<Deformation> {
        let mut deformation = Deformation::default();
        if let Some(skin) = chain.skin {
            deformation.influences = self.influences(skin)?;
        }
        if let Some(morph) = chain.morph {
            deformation.morphs = self.morphs(morph, chain.geometry)?;
        }
        Ok(deformation)
    }

    fn joint_names(&self, skin: Element) -> Result<Vec<&'a str>> {
        let names =
            self.index.input(skin.required("joints")?, "JOINT")?.names(&self.draft.budget)?;
        limits::check(names.len(), u16::MAX.into(), "joints in one skin")?;
        Ok(names)
    }

    fn influences(&self, skin: Element) -> Result<Vec<Influence>> {
        let (budget, list) = (&self.draft.budget, skin.required("vertex_weights")?);
        // The joint after the last holds the mesh still, for what the file gives to no joint.
        let still = self.joint_names(skin)?.len() as u16;
        let weights = self.index.table(self.index.input(list, "WEIGHT")?, budget)?.values;
        let offset =
            |semantic| list.inputs(semantic).next().map_or(Ok(0), |it| it.whole("offset", 0));
        let (joint_at, weight_at) = (offset("JOINT")?, offset("WEIGHT")?);
        let indices: Vec<i32> = list.required("v")?.numbers(budget)?;
        let mut pairs = indices.chunks_exact(joint_at.max(weight_at) + 1).map(|pair| {
            let joint = match pair[joint_at] {
                -1 => still,
                joint => u16::try_from(joint).ok().filter(|&joint| joint < still)?,
            };
            Some((joint, *weights.get(usize::try_from(pair[weight_at]).ok()?)?))
        });
        let (mut influences, mut shares) = (Vec::new(), Vec::new());
        for count in list.required("vcount")?.numbers::<usize>(budget)? {
            shares.clear();
            for _ in 0..count {
                let missing =
                    || list.error("a vertex uses a joint or a weight that the skin lacks");
                shares.push(pairs.next().flatten().ok_or_else(missing)?);
            }
            if shares.iter().all(|&(_, weight)| weight <= 0.0) {
                shares.push((still, 1.0));
            }
            influences.push(surface::strongest(&mut shares, &self.draft.notes));
        }
        Ok(influences)
    }

    fn morphs(&mut self, morph: Element, base: Element) -> Result<Vec<Morph>> {
        let base = self.positions(base)?;
        let base_share = if morph.attribute("method") == Some("RELATIVE") { 0.0 } else { 1.0 };
        let targets = self.index.input(morph.required("targets")?, "MORPH_TARGET")?;
        let mut morphs = Vec::new();
        for id in targets.names(&self.draft.budget)? {
            let missing = || targets.error(format!("there is no <geometry> \"{id}\""));
            let target = self.index.get("geometry", id).ok_or_else(missing)?;
            self.used.insert(target.key());
            let positions = self.positions(target)?;
            if positions.len() != base.len() {
                return Err(target.error("this morph target and its mesh differ in their vertices"));
            }
            let changes = positions.iter().zip(&*base).map(|(&to, &from)| to - from * base_share);
            morphs.push(Morph { positions: changes.collect(), normals: [].into() });
        }
        Ok(morphs)
    }

    fn positions(&self, geometry: Element) -> Result<Rc<[Vec3]>> {
        let source =
            self.index.input(geometry.required("mesh")?.required("vertices")?, "POSITION")?;
        self.index.table(source, &self.draft.budget).map(geometry::points)
    }

    pub(super) fn skins(&mut self) -> Result<()> {
        for (instance, source, node) in std::mem::take(&mut self.skinned) {
            let skin = self.skin(instance, source, node)?;
            self.draft.model.nodes[node].skin = Some(self.draft.model.skins.len());
            self.draft.model.skins.push(skin);
        }
        Ok(())
    }

    fn skin(&self, instance: Element, source: Element, node: usize) -> Result<Skin> {
        let budget = &self.draft.budget;
        let shape = source.child("bind_shape_matrix").map(|matrix| matrix.floats(16, budget));
        let shape = shape.transpose()?.map_or(Mat4::IDENTITY, |rows| matrix_of_rows(&rows));
        let bound = self.index.input(source.required("joints")?, "INV_BIND_MATRIX")?;
        let (bound, names) = (self.index.table(bound, budget)?.values, self.joint_names(source)?);
        if bound.len() < names.len() * 16 {
            return Err(source.error("the skin has fewer bind matrices than joints"));
        }
        let skeleton = self.skeleton(instance)?;
        let still = (node, self.node_from_scene(node) * Affine3A::from_mat4(shape));
        let joint = |(name, bound): (&&str, &[f32])| {
            let element = std::iter::once(&skeleton).chain(&self.named).find_map(|it| it.get(name));
            match element.and_then(|element| self.nearest_copy(*element, node)) {
                Some(joint) => (joint, Affine3A::from_mat4(matrix_of_rows(bound) * shape)),
                None => {
                    self.draft.notes.one(
                        "[joint is not in the scene, and stays|\
                     joints are not in the scene, and stay] still.",
                    );
                    still
                }
            }
        };
        Ok(Skin { joints: names.iter().zip(bound.chunks(16)).map(joint).chain([still]).collect() })
    }

    /// The nodes under the instance's own roots, by sid. Two characters may use the same sids.
    fn skeleton(&self, instance: Element) -> Result<HashMap<&'a str, NodeId>> {
        let mut by_sid = HashMap::new();
        for root in instance.all("skeleton").filter_map(|url| self.index.get("node", url.text())) {
            // Some exporters list every joint as a root.
            if root.attribute("sid").is_some_and(|sid| by_sid.get(sid) == Some(&root.key())) {
                continue;
            }
            self.draft.budget.spend(root.size())?;
            for joint in root.descendants().filter(|element| element.tag() == "node") {
                if let Some(sid) = joint.attribute("sid") {
                    by_sid.entry(sid).or_insert(joint.key());
                }
            }
        }
        Ok(by_sid)
    }

    /// Of the copies that `<instance_node>` made of a joint, the one in the same copy as `node`:
    /// that with which it has the deepest ancestor in common.
    fn nearest_copy(&self, joint: NodeId, node: usize) -> Option<usize> {
        let copies = self.placed.get(&joint)?;
        let after = copies.partition_point(|&copy| copy < node);
        let nodes = &self.draft.model.nodes;
        let shared_ancestor = |&copy: &usize| {
            let mut pair = [copy, node];
            while pair[0] != pair[1] {
                pair.sort();
                pair[1] = nodes[pair[1]].parent?;
            }
            Some(pair[0])
        };
        copies.iter().copied().skip(after.saturating_sub(1)).take(2).max_by_key(shared_ancestor)
    }

    /// At rest, from the file's own space.
    fn node_from_scene(&self, node: usize) -> Affine3A {
        let nodes = &self.draft.model.nodes;
        let line = std::iter::successors(Some(node), |&node| nodes[node].parent);
        let own = line.filter(|&node| Some(node) != self.top).map(|node| {
            let node = &nodes[node];
            Affine3A::from_scale_rotation_translation(node.scale, node.rotation, node.translation)
        });
        let inverse = own.fold(Affine3A::IDENTITY, |inner, outer| outer * inner).inverse();
        if inverse.is_finite() { inverse } else { Affine3A::IDENTITY }
    }
}
