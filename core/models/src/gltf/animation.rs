//! Animations, with those of KHR_animation_pointer's targets that a node has.

use glam::Vec3;
use limelight_world::model::{Blend, Channel, Clip, Track};

use super::schema::{self, Keys, Target};
use super::{Reader, item};
use crate::{Result, error};

/// What a channel moves.
struct Moved {
    /// The file's indices.
    nodes: Vec<usize>,
    channel: Channel,
    /// From the file's values to the track's.
    factor: f32,
}

impl Reader<'_> {
    pub(super) fn animations(&mut self) -> Result<()> {
        for animation in &self.root.animations {
            let mut tracks = Vec::new();
            for channel in &animation.channels {
                let Some(moved) = self.moved(&channel.target)? else { continue };
                let keys = item(&animation.samplers, channel.sampler, "animation sampler")?;
                for node in &moved.nodes {
                    match self.nodes.get(node) {
                        Some(&node) => tracks.push(self.track(node, &moved, keys)?),
                        None => self.draft.notes.one(
                            "animation [track moves|tracks move] a node that is not in the scene.",
                        ),
                    }
                }
            }
            self.draft.model.clips.push(Clip { name: animation.name.clone(), tracks });
        }
        Ok(())
    }

    fn track(&self, node: usize, moved: &Moved, keys: &Keys) -> Result<Track> {
        let blend = match keys.interpolation.as_str() {
            "" | "LINEAR" => Blend::Linear,
            "STEP" => Blend::Step,
            "CUBICSPLINE" => Blend::Cubic,
            other => return Err(error(format!("\"{other}\" is not an interpolation"))),
        };
        let times_s = self.data.floats(keys.input, &self.draft.budget)?;
        let mut values = self.data.floats(keys.output, &self.draft.budget)?;
        values.iter_mut().for_each(|value| *value *= moved.factor);
        Ok(Track { node, channel: moved.channel, blend, times_s, values })
    }

    /// It notes a target that nothing in a model stands for.
    fn moved(&self, target: &Target) -> Result<Option<Moved>> {
        let pointer = match target.node {
            Some(node) if target.path != "pointer" => format!("/nodes/{node}/{}", target.path),
            _ => target.extensions.pointer.pointer.clone(),
        };
        let path = pointer.trim_start_matches("/extensions/KHR_lights_punctual");
        let mut steps = path.splitn(4, '/').skip(1);
        let mut step = || steps.next().unwrap_or_default();
        let (list, index, property) = (step(), step().parse().unwrap_or(usize::MAX), step());
        let holders = |holds: &dyn Fn(&schema::Node) -> bool| -> Result<Vec<usize>> {
            let nodes = &self.root.nodes;
            self.draft.budget.spend(nodes.len())?;
            Ok((0..nodes.len()).filter(|&node| holds(&nodes[node])).collect())
        };
        let (nodes, channel, factor) = match (list, property) {
            ("nodes", "translation") => (vec![index], Channel::Translation, 1.0),
            ("nodes", "rotation") => (vec![index], Channel::Rotation, 1.0),
            ("nodes", "scale") => (vec![index], Channel::Scale, 1.0),
            ("nodes", "weights") => (vec![index], Channel::Weights, 1.0),
            ("meshes", "weights") => {
                let nodes = holders(&|node| node.mesh == Some(index) && node.weights.is_none())?;
                (nodes, Channel::Weights, 1.0)
            }
            ("cameras", "perspective/yfov") => {
                (holders(&|node| node.camera == Some(index))?, Channel::Fov, 1_f32.to_degrees())
            }
            ("lights", "intensity" | "color") => {
                let nodes = holders(&|node| node.extensions.punctual.light == Some(index))?;
                let light = item(&self.root.extensions.punctual.lights, index, "light")?;
                let peak = light.color.map(|color| Vec3::from(color).max_element());
                let peak = peak.filter(|&peak| peak > 0.0).unwrap_or(1.0);
                match property {
                    "color" => (nodes, Channel::Color, peak.recip()),
                    _ => (nodes, Channel::Intensity, peak),
                }
            }
            _ => {
                let what = match list {
                    "materials" => "a material",
                    "cameras" => "a camera's clipping or orthographic size",
                    "lights" => "a light's cone or range",
                    _ => "some other property",
                };
                self.draft
                    .notes
                    .one(&format!("[animation of {what} is|animations of {what} are] not read."));
                return Ok(None);
            }
        };
        Ok(Some(Moved { nodes, channel, factor }))
    }
}
