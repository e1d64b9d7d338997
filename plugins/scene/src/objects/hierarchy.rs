//! Where things are, given what they are attached to.

use glam::Affine3A;
use limelight_api::Snapshot;
use limelight_api::references::{PARENT, Reference};
use limelight_derive::Keyed;
use limelight_document::{Document, Id};
use limelight_world::library::{Asset, Library};
use limelight_world::model::Node;

use super::instance::Instance;
use super::light::Light;
use super::prop::Prop;
use crate::cameras::model::Camera;

/// A chain of parents is cut here, which also ends a cycle.
pub const DEEPEST: usize = 64;

pub const REFERENCE: Reference = Reference {
    kind: PARENT,
    none: "None",
    options,
    name_of: |path| path.strip_prefix("instances/").map(String::from),
};

/// The instance that a parent field names, and then its parents. Each comes with the whole text
/// that named it.
pub fn lineage<'a>(
    document: &'a Document,
    parent: &'a str,
) -> impl Iterator<Item = (&'a str, &'a Instance)> {
    let find = |name: &'a str| Some((name, document.record::<Instance>(instance_id(name))?));
    std::iter::successors(find(parent), move |(_, instance)| find(&instance.parent)).take(DEEPEST)
}

/// The ids of those instances.
pub fn lineage_ids<'a>(document: &'a Document, parent: &'a str) -> impl Iterator<Item = &'a str> {
    lineage(document, parent).map(|(name, _)| instance_id(name))
}

/// A parent field without the node that it may go on to name.
pub fn instance_id(parent: &str) -> &str {
    parent.split_once('/').map_or(parent, |(id, _)| id)
}

pub fn parent_of<'a>(document: &'a Document, path: &str) -> Option<&'a str> {
    Some(match path.split_once('/')? {
        ("instances", id) => &document.record::<Instance>(id)?.parent,
        ("props", id) => &document.record::<Prop>(id)?.parent,
        ("lights", id) => &document.record::<Light>(id)?.parent,
        ("cameras", id) => &document.record::<Camera>(id)?.parent,
        _ => return None,
    })
}

#[derive(Clone, Copy)]
pub struct Hierarchy<'a> {
    pub document: &'a Document,
    pub library: &'a Library,
    /// With none, models are at rest.
    pub time_s: Option<f64>,
}

impl<'a> Hierarchy<'a> {
    pub fn of(snapshot: Snapshot<'a>) -> Option<Self> {
        Some(Self { time_s: Some(snapshot.time_s), ..Self::at_rest(snapshot)? })
    }

    pub fn at_rest(snapshot: Snapshot<'a>) -> Option<Self> {
        Some(Self {
            document: snapshot.document,
            library: snapshot.channel::<Keyed<Library>>()?,
            time_s: None,
        })
    }

    pub fn asset(self, instance: &Instance) -> Option<&'a Keyed<Asset>> {
        self.library.find(&instance.asset)
    }

    /// The node that a parent field names, and the matrix from it to its instance.
    pub fn node(self, parent: &str) -> Option<(Node, Affine3A)> {
        let (id, name) = parent.split_once('/')?;
        let instance = self.document.record::<Instance>(id)?;
        self.asset(instance)?.pieces.iter().find_map(|piece| {
            let model = &piece.model.parsed;
            let index = model.nodes.iter().position(|node| node.name == name)?;
            let mut pose = self.time_s.map_or_else(
                || model.pose(&[], 0.0),
                |time_s| instance.playback(time_s).pose(model),
            );
            Some((
                pose.nodes.swap_remove(index),
                piece.asset_from_model * pose.model_from_node[index],
            ))
        })
    }

    /// From what a parent field names to the world.
    pub fn frame(self, parent: &str) -> Affine3A {
        lineage(self.document, parent).fold(Affine3A::IDENTITY, |inner, (name, instance)| {
            instance.parent_from_own() * self.node(name).map_or(inner, |(_, matrix)| matrix * inner)
        })
    }

    pub fn shown_props(self) -> impl Iterator<Item = (&'a Id, &'a Prop)> {
        self.document
            .records::<Prop>()
            .filter(move |(_, prop)| !prop.hidden && !self.hides(&prop.parent))
    }

    pub fn shown_lights(self) -> impl Iterator<Item = (&'a Id, &'a Light)> {
        self.document
            .records::<Light>()
            .filter(move |(_, light)| !light.hidden && !self.hides(&light.parent))
    }

    /// Whether the instance that a parent field names is hidden, or any of its own parents is.
    pub fn hides(self, parent: &str) -> bool {
        lineage(self.document, parent).any(|(_, instance)| instance.hidden)
    }
}

pub fn world_from_parent(snapshot: Snapshot, path: &str) -> Option<Affine3A> {
    Some(Hierarchy::of(snapshot)?.frame(parent_of(snapshot.document, path)?))
}

pub fn inherited(snapshot: Snapshot, path: &str) -> Option<[bool; 2]> {
    let parents = lineage(snapshot.document, parent_of(snapshot.document, path)?);
    Some(parents.fold([false; 2], |[hidden, locked], (_, parent)| {
        [hidden || parent.hidden, locked || parent.locked]
    }))
}

/// Every instance that is not its own descendant. Then the nodes of those that are animated, and of
/// the one that it is attached to.
fn options(snapshot: Snapshot, path: &str) -> Vec<String> {
    let (document, own) = (snapshot.document, path.strip_prefix("instances/"));
    let current = parent_of(document, path).map(instance_id);
    let (mut instances, mut nodes) = (Vec::new(), Vec::new());
    let is_allowed = |id: &str| lineage_ids(document, id).all(|above| Some(above) != own);
    for (id, instance) in document.records::<Instance>().filter(|(id, _)| is_allowed(id)) {
        instances.push(id.to_string());
        let asset = Hierarchy::of(snapshot)
            .and_then(|tree| tree.asset(instance))
            .filter(|asset| current == Some(id) || asset.is_animated());
        let own = asset
            .into_iter()
            .flat_map(|asset| &asset.pieces)
            .flat_map(|piece| &piece.model.parsed.nodes);
        nodes.extend(own.map(|node| format!("{id}/{}", node.name)));
    }
    [instances, nodes].concat()
}

/// Each instance with its depth. Sorting by the names from the root down puts each child after its parent.
pub fn nesting(document: &Document) -> Vec<(Id, u8)> {
    let mut rows: Vec<(Vec<&str>, &Id)> = Vec::new();
    for (id, _) in document.records::<Instance>() {
        let mut names: Vec<&str> = lineage_ids(document, id).collect();
        names.reverse();
        rows.push((if names.len() == DEEPEST { vec![id] } else { names }, id));
    }
    rows.sort();
    rows.into_iter().map(|(names, id)| (id.clone(), names.len() as u8 - 1)).collect()
}
