//! The artist's changes, laid over the imported shapes.

use std::collections::{BTreeMap, HashMap};

use glam::DVec2;
use limelight_derive::Keyed;
use limelight_derive::overrides::assign;
use limelight_geometry::Bounds;
use limelight_world::Id;
use serde::Serialize;

use crate::model::{Anchor, OutlineOverride, Role};
use crate::shape::Shape;

/// With another id, a shape is the same one if its box shares this much with the old box.
const SAME_OVERLAP: f64 = 0.6;

/// Published as `Keyed<Shapes>`.
#[derive(Default, Serialize)]
pub struct Shapes {
    /// Removed and ignored ones too.
    pub all: Vec<Keyed<Shape>>,
    /// The overrides whose imported shapes are gone.
    pub orphans: Vec<Id>,
    /// The places in `all` of the shapes that nothing names, by their clue.
    pub unknown: BTreeMap<String, Vec<usize>>,
}

impl Shapes {
    pub fn find(&self, id: &str) -> Option<&Shape> {
        self.all.iter().find(|shape| *shape.id == *id).map(|shape| &**shape)
    }
}

pub fn corrected(imported: &[Keyed<Shape>], overrides: &[(Id, OutlineOverride)]) -> Shapes {
    let mut shapes = Shapes { all: imported.to_vec(), ..Shapes::default() };
    let by_id: HashMap<&str, usize> = imported.iter().map(|shape| &*shape.id).zip(0..).collect();
    let chosen = matches(imported, &by_id, overrides);
    for (number, (id, own)) in overrides.iter().enumerate() {
        let found = chosen.get(&number).copied();
        if let Some(&namesake) =
            by_id.get(&**id).filter(|index| !chosen.values().any(|own| own == *index))
        {
            let id = limelight_derive::overrides::displaced_id(id, overrides);
            shapes.all[namesake] = Keyed::new(Shape { id, ..Shape::clone(&imported[namesake]) });
        }
        match found {
            Some(index) => {
                shapes.all[index] = Keyed::new(changed(id, Shape::clone(&imported[index]), own))
            }
            None if own.points.is_some() => {
                shapes.all.push(Keyed::new(changed(id, Shape::default(), own)))
            }
            None => {}
        }
        if found.is_none() && (own.anchor.is_some() || own.points.is_none()) {
            shapes.orphans.push(id.clone());
        }
    }
    for (index, shape) in shapes.all.iter().enumerate().filter(|(_, shape)| shape.is_unknown()) {
        shapes.unknown.entry(shape.clue.clone()).or_default().push(index);
    }
    shapes
}

/// Each override's shape: the one of its id if that is still about there, else one that lies as its
/// shape did, else the one of its id wherever it is.
fn matches(
    imported: &[Keyed<Shape>],
    by_id: &HashMap<&str, usize>,
    overrides: &[(Id, OutlineOverride)],
) -> BTreeMap<usize, usize> {
    let mut candidates = Vec::new();
    for (number, (id, own)) in overrides.iter().enumerate() {
        let overlap_with =
            |shape: &Shape| Some(overlap(own.anchor.as_ref()?, shape.imported.as_ref()?));
        let namesake = by_id.get(&**id).copied();
        let has_stayed = namesake
            .is_some_and(|index| overlap_with(&imported[index]).is_none_or(|share| share > 0.0));
        candidates
            .extend(namesake.map(|index| (if has_stayed { -1.0 } else { 2.0 }, number, index)));
        let Some(anchor) = own.anchor.as_ref().filter(|_| !has_stayed) else { continue };
        for (index, shape) in
            imported.iter().enumerate().filter(|(_, shape)| shape.role == anchor.surface)
        {
            let share = overlap_with(shape).filter(|&share| share >= SAME_OVERLAP);
            candidates.extend(share.map(|share| (1.0 - share, number, index)));
        }
    }
    assign(candidates)
}

/// Intersection over union. The boxes are grown, as a straight wall's has no area.
fn overlap(a: &Anchor, b: &Anchor) -> f64 {
    let [a, b] = [a, b].map(|own| Bounds::of(own.corners.map(DVec2::from)).grown(1.0));
    a.overlap(b)
}

fn changed(id: &Id, mut shape: Shape, own: &OutlineOverride) -> Shape {
    let was = own.anchor.as_ref().and_then(|anchor| anchor.surface);
    (shape.id, shape.is_removed, shape.is_changed) = (id.clone(), own.removed, true);
    shape.role = own.surface.or(shape.role).or(was);
    shape.hole = own.hole.or(shape.hole);
    shape.width_m = own.width.or(shape.width_m).filter(|_| shape.role == Some(Role::Path));
    match own.curves() {
        Some(curves) => shape.set_curves(curves),
        None => shape.conform(),
    }
    shape
}
