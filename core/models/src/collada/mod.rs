//! COLLADA 1.4 and 1.5.

mod animation;
mod controller;
mod curve;
mod geometry;
mod instance;
mod materials;
mod nodes;
mod transform;
mod xml;

use std::collections::{HashMap, HashSet};
use std::f32::consts::FRAC_PI_2;

use glam::Quat;
use limelight_curve::decode_text;
use roxmltree::NodeId;

use crate::draft::Draft;
use crate::{Result, notes};
use xml::{Element, Index};

struct Reader<'a> {
    index: Index<'a>,
    draft: &'a mut Draft,
    /// The node that converts the unit and the axes.
    top: Option<usize>,
    /// The model's nodes for a `<node>`, or for the `<source>` of their morph weights.
    placed: HashMap<NodeId, Vec<usize>>,
    /// Each `<node>` of the scene, by its id, its sid and its name.
    named: [HashMap<&'a str, NodeId>; 3],
    /// An `<instance_controller>`, its `<skin>` and its node, to be joined once all nodes exist.
    skinned: Vec<(Element<'a>, Element<'a>, usize)>,
    /// The part of each primitive.
    meshes: HashMap<instance::MeshKey<'a>, Vec<Option<usize>>>,
    /// Copies of those parts, by part and material.
    repainted: HashMap<(usize, usize), usize>,
    /// With the name of the UV set that its maps use.
    materials: HashMap<NodeId, (usize, Option<&'a str>)>,
    /// The geometries and controllers that have been read.
    used: HashSet<NodeId>,
}

pub fn read(bytes: &[u8], draft: &mut Draft) -> Result<()> {
    let text = decode_text(bytes);
    let document = xml::parse(&text)?;
    let root = Element::root(&document);
    if root.tag() != "COLLADA" {
        return Err(root.error(format!("this XML is <{}>, not COLLADA", root.tag())));
    }
    let mut reader = Reader {
        index: Index::of(root),
        top: add_root(root, draft)?,
        draft,
        placed: HashMap::new(),
        named: Default::default(),
        skinned: Vec::new(),
        meshes: HashMap::new(),
        repainted: HashMap::new(),
        materials: HashMap::new(),
        used: HashSet::new(),
    };
    let scene = match root.child("scene").and_then(|scene| scene.child("instance_visual_scene")) {
        Some(instance) => Some(reader.index.linked(instance, "url", "visual_scene")?),
        None => root.within("visual_scene"),
    };
    if let Some(scene) = scene {
        reader.nodes(scene)?;
    }
    reader.skins()?;
    reader.animations(root)?;
    reader.note_the_rest(root);
    Ok(())
}

fn add_root(root: Element, draft: &mut Draft) -> Result<Option<usize>> {
    let setting = |tag| root.child("asset").and_then(|asset| asset.child(tag));
    // Some exporters write the unit with their locale's comma, and it can mean nothing else here.
    let metres =
        |unit: Element| unit.attribute("meter").unwrap_or("1").trim().replace(',', ".").parse();
    let metres_per_unit = match setting("unit") {
        Some(unit) => metres(unit).map_err(|_| unit.error("the unit is not a number of metres"))?,
        None => 1.0,
    };
    let up_axis = setting("up_axis").map_or("Y_UP", Element::text);
    let to_y_up = match up_axis {
        "X_UP" => Quat::from_rotation_z(FRAC_PI_2),
        "Y_UP" => Quat::IDENTITY,
        "Z_UP" => Quat::from_rotation_x(-FRAC_PI_2),
        _ => {
            return Err(setting("up_axis")
                .unwrap_or(root)
                .error("the up axis is not X_UP, Y_UP or Z_UP"));
        }
    };
    let differs = |element: &Element| match element.tag() {
        "unit" => metres(*element) != Ok(metres_per_unit),
        "up_axis" => element.text() != up_axis,
        _ => false,
    };
    let sentence =
        "[unit or up axis|units or up axes] inside the file cannot override the file's own.";
    draft.notes.count(root.descendants().filter(differs).count(), sentence);
    draft.add_root(metres_per_unit, to_y_up)
}

impl Reader<'_> {
    fn note_the_rest(&self, root: Element) {
        let unused = |tag| {
            let items = root.children().flat_map(|library| library.all(tag));
            items.filter(|item| !self.used.contains(&item.key())).count()
        };
        let notes = &self.draft.notes;
        notes.count(unused("visual_scene").saturating_sub(1), notes::OTHER_SCENE);
        notes.count(unused("geometry"), notes::UNPLACED);
        notes.count(
            unused("controller"),
            "[skin or morph is|skins or morphs are] on no node, and not read.",
        );
        let simulated = unused("physics_model") + unused("kinematics_model");
        notes.count(simulated, "physics or kinematics [model is|models are] not read.");
    }
}
