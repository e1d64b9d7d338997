//! The scene's nodes, with their cameras and lights.

use glam::Vec3;
use limelight_world::model::Node;
use limelight_world::{Beam, Light};

use super::xml::Element;
use super::{Reader, transform};
use crate::placement::Placement;
use crate::{Result, classic, limits, notes};

/// For a camera that gives only its horizontal angle.
const USUAL_ASPECT: f32 = 16.0 / 9.0;
/// COLLADA has no inner cone. This share of the outer one gives a soft edge.
const INNER_CONE: f32 = 0.8;

impl<'a> Reader<'a> {
    pub(super) fn nodes(&mut self, scene: Element<'a>) -> Result<()> {
        let mut waiting: Vec<_> = scene.all("node").map(|node| (node, self.top, 1)).collect();
        waiting.reverse();
        while let Some((element, parent, depth)) = waiting.pop() {
            if depth > limits::DEPTH {
                let most = limits::DEPTH;
                return Err(
                    element.error(format!("nodes are nested over {most} deep, or in a loop"))
                );
            }
            self.draft.budget.spend(element.own_size())?;
            let node = self.node(element, parent)?;
            let mut children = Vec::new();
            for child in element.children() {
                let is_here =
                    child.attribute("url").is_none_or(|url| url.find('#').unwrap_or(0) == 0);
                match child.tag() {
                    _ if !is_here => self
                        .draft
                        .notes
                        .one("[link to another file is|links to other files are] not followed."),
                    "node" => children.push(child),
                    "instance_node" => children.push(self.index.linked(child, "url", "node")?),
                    "instance_geometry" | "instance_controller" => self.instance(child, node)?,
                    "instance_camera" => self.camera(child, node)?,
                    "instance_light" => self.light(child, node)?,
                    _ => {}
                }
            }
            waiting.extend(children.into_iter().rev().map(|child| (child, Some(node), depth + 1)));
        }
        Ok(())
    }

    fn node(&mut self, element: Element<'a>, parent: Option<usize>) -> Result<usize> {
        let steps = transform::steps(element, &self.draft.budget)?;
        let placement = Placement::of(transform::product(&steps));
        self.draft.notes.count(placement.lost_shear.into(), notes::SHEAR);
        let node = Node { name: element.name().into(), parent, ..placement.node() };
        let node = self.draft.add_node(node)?;
        self.placed.entry(element.key()).or_default().push(node);
        for (named, attribute) in self.named.iter_mut().zip(["id", "sid", "name"]) {
            if let Some(name) = element.attribute(attribute) {
                named.entry(name).or_insert(element.key());
            }
        }
        Ok(node)
    }

    /// A `<node>` can hold several things of which a model's node has one. The others get children.
    pub(super) fn holder(&mut self, node: usize, is_taken: bool, name: &str) -> Result<usize> {
        let child = Node { name: name.into(), parent: Some(node), ..Node::default() };
        if is_taken { self.draft.add_node(child) } else { Ok(node) }
    }

    fn camera(&mut self, instance: Element, node: usize) -> Result<()> {
        let camera = self.index.linked(instance, "url", "camera")?;
        self.draft.budget.spend(camera.size())?;
        let Some(lens) = camera.within("perspective") else {
            self.draft.notes.one(notes::ORTHOGRAPHIC);
            return Ok(());
        };
        let number = |tag| lens.float_in(tag, &self.draft.budget);
        let aspect = number("aspect_ratio")?.filter(|&aspect| aspect > 0.0).unwrap_or(USUAL_ASPECT);
        let upright =
            |across: f32| 2.0 * ((across.to_radians() / 2.0).tan() / aspect).atan().to_degrees();
        let fov_deg = number("yfov")?.or(number("xfov")?.map(upright)).unwrap_or(0.0);
        let node =
            self.holder(node, self.draft.model.nodes[node].fov_deg.is_some(), camera.name())?;
        self.draft.model.nodes[node].fov_deg = Some(fov_deg);
        Ok(())
    }

    fn light(&mut self, instance: Element, node: usize) -> Result<()> {
        let source = self.index.linked(instance, "url", "light")?;
        self.draft.budget.spend(source.size())?;
        if let Some(light) = self.light_of(source)? {
            let is_taken = self.draft.model.nodes[node].light.is_some();
            let node = self.holder(node, is_taken, source.name())?;
            self.draft.model.nodes[node].light = Some(light);
        }
        Ok(())
    }

    fn light_of(&self, source: Element) -> Result<Option<Light>> {
        let (budget, notes) = (&self.draft.budget, &self.draft.notes);
        let kind = source.required("technique_common")?.children().next();
        let kind = kind.ok_or_else(|| source.error("the light has no kind"))?;
        let beam = match kind.tag() {
            "point" => Beam::Point,
            "directional" => Beam::Directional,
            "spot" => {
                let outer_deg = kind.float_in("falloff_angle", budget)?.unwrap_or(180.0) / 2.0;
                Beam::Spot { inner_deg: outer_deg * INNER_CONE, outer_deg }
            }
            _ => {
                notes.one(notes::AMBIENT_LIGHT);
                return Ok(None);
            }
        };
        // Blender's own block gives the type, of which 4 is an area.
        let own = |tag| source.child("extra").and_then(|extra| extra.within(tag));
        if own("type").is_some_and(|kind| kind.text() == "4") {
            notes.one(notes::AREA_LIGHT);
        }
        let intensity = own("intensity").or(own("multiplier"));
        let intensity = intensity.and_then(|it| it.text().parse().ok()).unwrap_or(1.0_f32);
        let color = Vec3::from_slice(&kind.required("color")?.floats(3, budget)?);
        Ok(Some(classic::light(beam, color * intensity)))
    }
}
