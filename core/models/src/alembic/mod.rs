//! Alembic in its Ogawa form, at its first sample.

mod archive;
mod mesh;
mod ogawa;

use std::collections::HashMap;

use glam::{DMat4, DVec3};
use limelight_world::model::Node;

use crate::draft::Draft;
use crate::placement::Placement;
use crate::{Result, error, limits, notes};
use archive::{Archive, Object, Properties};

struct Reader<'a> {
    archive: Archive<'a>,
    draft: &'a mut Draft,
    /// Parts, by the address of their object.
    meshes: HashMap<u64, Vec<usize>>,
    /// By the name of their face sets.
    materials: HashMap<&'a str, usize>,
}

/// What an object takes from those above it.
#[derive(Clone, Copy, Default)]
struct Ancestry {
    parent: Option<usize>,
    depth: usize,
    is_hidden: bool,
}

pub fn read(bytes: &[u8], draft: &mut Draft) -> Result<()> {
    let archive = Archive::open(bytes)?;
    let mut waiting = vec![(archive.top, Ancestry::default())];
    let mut reader = Reader { archive, draft, meshes: HashMap::new(), materials: HashMap::new() };
    while let Some((object, mut ancestry)) = waiting.pop() {
        limits::check(ancestry.depth, limits::DEPTH, "levels of nesting")?;
        let object = reader.archive.resolved(object, &reader.draft.budget)?;
        if ancestry.depth > 0 {
            ancestry = reader.node(object, ancestry)?;
        }
        ancestry.depth += 1;
        let children = reader.archive.children(object, &reader.draft.budget)?.into_iter().rev();
        waiting.extend(children.filter(|&it| kind(it) != "FaceSet").map(|child| (child, ancestry)));
        limits::check(waiting.len(), limits::NODES, "nodes")?;
    }
    Ok(())
}

/// `PolyMesh`, for the schema `AbcGeom_PolyMesh_v1`.
fn kind(object: Object<'_>) -> &str {
    object.metadata.get("schema").and_then(|schema| schema.split('_').nth(1)).unwrap_or_default()
}

impl<'a> Reader<'a> {
    /// Gives what its children take from it.
    fn node(&mut self, object: Object<'a>, ancestry: Ancestry) -> Result<Ancestry> {
        let (budget, notes) = (&self.draft.budget, &self.draft.notes);
        let own = self.archive.properties(object, budget)?;
        let schema = self.archive.inside(own.get(".xform").or(own.get(".geom")), budget)?;
        if schema.0.iter().chain(&own.0).any(|it| it.is_animated && !it.name.ends_with("Bnds")) {
            notes.one("animated [object is|objects are] read at the first frame only.");
        }
        // The third value, -1, leaves it to the parent.
        let visible = own.numbers("visible", budget)?.first().copied().filter(|&it| it >= 0.0);
        let is_hidden = visible.map_or(ancestry.is_hidden, |visible| visible == 0.0);
        let mut node = Node { parent: ancestry.parent, ..Node::default() };
        match kind(object) {
            "" => {}
            "Xform" => {
                let inherits = schema.numbers(".inherits", budget)?.first() != Some(&0.0);
                let placement = self.placement(&schema)?;
                notes.count(placement.lost_shear.into(), notes::SHEAR);
                node = Node { parent: ancestry.parent.filter(|_| inherits), ..placement.node() };
            }
            "Camera" => {
                let [focal_mm, _, _, height_cm, ..] = schema.numbers(".core", budget)?[..] else {
                    return Err(ogawa::damaged());
                };
                node.fov_deg = Some(2.0 * (height_cm * 5.0 / focal_mm).atan().to_degrees() as f32);
            }
            "PolyMesh" | "SubD" if is_hidden => notes.one(notes::HIDDEN),
            "PolyMesh" | "SubD" => node.parts = self.mesh(object, &schema)?,
            "Curve" => notes.count(schema.numbers("nVertices", budget)?.len().max(1), notes::CURVE),
            "Points" => notes.count((schema.numbers("P", budget)?.len() / 3).max(1), notes::POINT),
            "NuPatch" => notes.one(notes::NURBS),
            other => {
                notes.one(&format!("[object|objects] of the kind {other:.40} cannot be read."))
            }
        }
        let node = self.draft.add_node(Node { name: object.name.into(), ..node })?;
        Ok(Ancestry { parent: Some(node), is_hidden, ..ancestry })
    }

    fn placement(&self, schema: &Properties) -> Result<Placement> {
        let values = schema.numbers(".vals", &self.draft.budget)?;
        let mut rest = &values[..];
        let mut take = |count: usize| rest.split_off(..count).ok_or_else(ogawa::damaged);
        let turn = |axis: DVec3, degrees: f64| match axis.try_normalize() {
            Some(axis) => DMat4::from_axis_angle(axis, degrees.to_radians()),
            None => DMat4::IDENTITY,
        };
        let mut matrix = DMat4::IDENTITY;
        for operation in schema.numbers(".ops", &self.draft.budget)? {
            // The low four bits only say what the operation was called where it was made.
            matrix *= match operation as usize >> 4 {
                0 => DMat4::from_diagonal(DVec3::from_slice(take(3)?).extend(1.0)),
                1 => DMat4::from_translation(DVec3::from_slice(take(3)?)),
                2 => turn(DVec3::from_slice(take(3)?), take(1)?[0]),
                3 => DMat4::from_cols_slice(take(16)?),
                axis @ 4..=6 => turn(DVec3::AXES[axis - 4], take(1)?[0]),
                other => {
                    return Err(error(format!("a transform has the unknown operation {other}")));
                }
            };
        }
        Ok(Placement::of(matrix.as_mat4()))
    }
}
