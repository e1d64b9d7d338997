//! Fields that name other things, and keeping them true when those things are renamed.

use std::collections::{BTreeMap, BTreeSet};

use limelight_document::{Document, Edit};
use serde_json::Value;

use crate::Snapshot;
use crate::assets::{OBJECT, names};

/// The kind of a field that names what a thing is attached to.
pub const PARENT: &str = "parent";

/// What the fields that say `refers = kind` may name.
#[derive(Clone, Copy)]
pub struct Reference {
    pub kind: &'static str,
    /// What an empty field means.
    pub none: &'static str,
    /// For the record at a path.
    pub options: fn(Snapshot, &str) -> Vec<String>,
    /// How they name the record at a path, if it is one that the artist can rename.
    pub name_of: fn(&str) -> Option<String>,
}

/// The path of each record with such a field, the field's name, and its value.
fn uses<'a>(
    document: &'a Document,
    kind: &'a str,
) -> impl Iterator<Item = (String, &'a str, Value)> {
    document.schema().sections().flat_map(move |section| {
        section
            .fields
            .iter()
            .filter(move |field| field.refers.split('|').any(|own| own == kind))
            .flat_map(move |field| {
                document.entries(section.name).filter_map(move |(id, entry)| {
                    Some((
                        section.path(id),
                        field.name.as_str(),
                        entry.to_object().remove(&field.name)?,
                    ))
                })
            })
    })
}

/// The edits that make whatever names the record at one path name the record at another.
pub fn follow(snapshot: Snapshot, old: &str, new: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    for reference in &snapshot.registry.references {
        let Some((old, new)) = (reference.name_of)(old).zip((reference.name_of)(new)) else {
            continue;
        };
        for (path, field, mut value) in uses(snapshot.document, reference.kind) {
            edits.extend(
                replace(&mut value, reference.kind, &old, &new)
                    .then(|| Edit::set(format!("{path}/{field}"), value)),
            );
        }
    }
    edits
}

/// Renames within a field of that kind, or within the records that it holds. A name may go on, after
/// a slash, to a part of the thing. Returns whether anything changed.
pub fn replace(value: &mut Value, kind: &str, old: &str, new: &str) -> bool {
    match value {
        Value::String(text) => {
            let rest =
                text.strip_prefix(old).filter(|rest| rest.starts_with('/') || rest.is_empty());
            let rest = if kind == OBJECT { names(text, old).then_some("") } else { rest };
            rest.map(|rest| format!("{new}{rest}")).map(|renamed| *text = renamed).is_some()
        }
        Value::Object(records) => {
            let fields = records
                .values_mut()
                .filter_map(|record| record.get_mut(if kind == OBJECT { "asset" } else { kind }));
            fields.map(|value| usize::from(replace(value, kind, old, new))).sum::<usize>() > 0
        }
        _ => false,
    }
}

/// All that is attached to the things at those paths, however deeply.
pub fn children(snapshot: Snapshot, paths: impl IntoIterator<Item = String>) -> BTreeSet<String> {
    let mut children = BTreeMap::<String, Vec<String>>::new();
    for (path, _, parent) in uses(snapshot.document, PARENT) {
        let name = parent.as_str().and_then(|parent| parent.split('/').next()).unwrap_or_default();
        children.entry(name.to_owned()).or_default().push(path);
    }
    let reference = snapshot.registry.reference(PARENT);
    let (mut open, mut found): (Vec<String>, _) = (paths.into_iter().collect(), BTreeSet::new());
    while let Some(path) = open.pop() {
        let own = reference.and_then(|reference| children.remove(&(reference.name_of)(&path)?));
        open.extend(own.into_iter().flatten().filter(|child| found.insert(child.clone())));
    }
    found
}

/// The paths, and then those of their children that are not among them.
pub fn with_children(snapshot: Snapshot, paths: Vec<String>) -> Vec<String> {
    let mut children = children(snapshot, paths.clone());
    for path in &paths {
        children.remove(path);
    }
    paths.into_iter().chain(children).collect()
}
