//! Three-way merge by record, and within a JSON record by field.

use imbl::ordmap::DiffItem;

use crate::{Document, Edit, Entry, Layout, Object, SectionType};

pub struct Merged {
    /// Where both sides changed the same thing, this holds ours.
    pub document: Document,
    pub conflicts: Vec<Conflict>,
}

#[derive(Clone, Debug)]
pub struct Conflict {
    pub path: String,
    /// The edit that settles it their way.
    pub take_theirs: Edit,
}

/// Brings the changes between `base` and `theirs` into `ours`.
pub fn merge(base: &Document, ours: &Document, theirs: &Document) -> Merged {
    let mut merged = Merged { document: ours.clone(), conflicts: Vec::new() };
    for kind in base.schema().sections() {
        let (before, after) = (&base.sections[kind.name], &theirs.sections[kind.name]);
        if before.read_only != after.read_only {
            merged.document.sections[kind.name].read_only = after.read_only.clone();
        }
        for change in before.records.diff(&after.records) {
            let (DiffItem::Add(id, _)
            | DiffItem::Remove(id, _)
            | DiffItem::Update { new: (id, _), .. }) = change;
            let [old, our, their] = [base, ours, theirs].map(|side| side.entry(kind.name, id));
            let (our_way, their_way) = if our == old || our == their {
                (their.cloned(), their.cloned())
            } else {
                merge_fields(kind, old, our, their)
                    .unwrap_or_else(|| (our.cloned(), their.cloned()))
            };
            if our_way != their_way {
                let path = kind.path(id);
                let take_theirs = match their_way {
                    Some(entry) => Edit::Put { section: kind.name, id: id.clone(), entry },
                    None => Edit::unset(&path),
                };
                merged.conflicts.push(Conflict { path, take_theirs });
            }
            merged.document.put(kind.name, id.clone(), our_way);
        }
    }
    merged
}

/// The record with both sides' fields: once with our word last, once with theirs.
fn merge_fields(
    kind: &SectionType,
    old: Option<&Entry>,
    our: Option<&Entry>,
    their: Option<&Entry>,
) -> Option<(Option<Entry>, Option<Entry>)> {
    if matches!(kind.layout, Layout::Files(_)) {
        return None;
    }
    let (old, our, their) =
        (old.unwrap_or(&kind.default).to_object(), our?.to_object(), their?.to_object());
    let overlay = |under: &Object, over: &Object| {
        let mut result = under.clone();
        for name in old.keys().chain(over.keys()).filter(|&name| old.get(name) != over.get(name)) {
            match over.get(name) {
                Some(value) => result.insert(name.clone(), value.clone()),
                None => result.shift_remove(name),
            };
        }
        kind.read(result).ok()
    };
    Some((Some(overlay(&their, &our)?), Some(overlay(&our, &their)?)))
}
