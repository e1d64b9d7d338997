//! Finds the parents, materials and clips that are named but are not there.

use limelight_api::{Problem, Severity};
use limelight_document::Edit;
use limelight_world::library::{Asset, Library};

use super::hierarchy::{DEEPEST, Hierarchy, lineage, parent_of};
use super::instance::Instance;

fn problem(severity: Severity, path: &str, field: &str, what: &str) -> Problem {
    Problem::new(severity, format!("{path} {what}."))
        .fix("Clear it", vec![Edit::unset(format!("{path}/{field}"))])
        .about(path.into())
}

pub fn check_parent(tree: Hierarchy, path: &str) -> Option<Problem> {
    let parent = parent_of(tree.document, path).filter(|parent| !parent.is_empty())?;
    let chain: Vec<&str> = lineage(tree.document, parent).map(|(name, _)| name).collect();
    if chain.is_empty() || parent.contains('/') && tree.node(parent).is_none() {
        let what = format!("has the parent {parent}, which does not exist");
        return Some(problem(Severity::Warning, path, "parent", &what));
    }
    (chain.len() == DEEPEST).then(|| {
        let start = chain[..4].join(" → ");
        let what =
            format!("has parents that form a cycle, or are over {DEEPEST} deep: {start} → …");
        problem(Severity::Error, path, "parent", &what)
    })
}

pub fn check_material(library: &Library, path: &str, material: &str) -> Option<Problem> {
    (!material.is_empty() && !library.materials.contains_key(material)).then(|| {
        let what = format!("has the material {material}, which does not exist");
        problem(Severity::Warning, path, "material", &what)
    })
}

pub fn check_clip(path: &str, instance: &Instance, asset: &Asset) -> Option<Problem> {
    let mut clips = asset.pieces.iter().flat_map(|piece| &piece.model.parsed.clips);
    let is_unknown = !instance.clip.is_empty() && clips.all(|clip| clip.name != instance.clip);
    is_unknown.then(|| {
        let message = format!(
            "{path} plays the clip {}, which {} does not have.",
            instance.clip, instance.asset
        );
        Problem::new(Severity::Warning, message)
            .fix("Play the default", vec![Edit::unset(format!("{path}/clip"))])
            .about(path.into())
    })
}
