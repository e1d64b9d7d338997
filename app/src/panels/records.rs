//! Deleting, duplicating and renaming whatever is selected.

use limelight_api::Cx;
use limelight_document::sections::{Binding, CurveFile, Source};
use limelight_document::{Edit, Record};
use serde_json::Value;

/// A copy stands this far east of its original, so that both can be seen.
const COPY_OFFSET_M: f64 = 2.0;

/// Whether it is a record that the artist names, such as a light or a rule.
pub fn is_authored(cx: &Cx, path: &str) -> bool {
    path.contains('/')
        && cx
            .snapshot
            .registry
            .collection(path)
            .is_some_and(|list| list.generated.is_none() && list.section != Source::SECTION)
}

fn can_be_removed(cx: &Cx, path: &str) -> bool {
    cx.document().schema().locate(&format!("{path}/removed")).is_ok()
}

pub fn can_delete(cx: &Cx, path: &str) -> bool {
    is_authored(cx, path) || can_be_removed(cx, path) || path.starts_with("sources/")
}

/// The bindings that drive a record or, for a curve, that it drives through.
fn bindings<'a>(cx: &Cx<'a>, path: &str) -> Vec<(String, &'a Binding)> {
    let concerns = |binding: &Binding| {
        binding.path.starts_with(&format!("{path}/"))
            || path == format!("{}/{}", CurveFile::SECTION, binding.curve)
    };
    cx.document()
        .records::<Binding>()
        .filter(|(_, binding)| concerns(binding))
        .map(|(id, binding)| (format!("{}/{id}", Binding::SECTION), binding))
        .collect()
}

/// A generated thing is marked as removed, since its rule would only make it again.
pub fn delete(cx: &mut Cx) {
    let mut removals = std::collections::BTreeSet::new();
    let mut edits = Vec::new();
    for path in cx
        .session
        .selection
        .iter()
        .filter(|path| can_delete(cx, path) && cx.snapshot.get(path).is_ok())
    {
        let was_added = cx.document().get(path).is_ok_and(|record| record["anchor"].is_null());
        if can_be_removed(cx, path) && !was_added {
            edits.push(Edit::set(format!("{path}/removed"), true));
        } else {
            removals.extend(
                bindings(cx, path).into_iter().map(|(binding, _)| binding).chain([path.to_owned()]),
            );
        }
    }
    edits.extend(removals.into_iter().map(Edit::unset));
    if !edits.is_empty() {
        let label = match cx.session.selection.iter().collect::<Vec<_>>()[..] {
            [path] => format!("Delete {}", path.rsplit('/').next().unwrap_or(path)),
            ref many => format!("Delete {} things", many.len()),
        };
        cx.edit(label, edits);
        cx.session.selection.set([]);
    }
}

/// Clears the overrides of the selected things, which also brings removed ones back.
pub fn revert(cx: &mut Cx) {
    let is_generated = |path: &&str| {
        cx.snapshot.registry.collection(path).is_some_and(|list| list.generated.is_some())
    };
    let edits: Vec<_> = cx
        .session
        .selection
        .iter()
        .filter(is_generated)
        .filter(|path| cx.document().get(path).is_ok())
        .map(Edit::unset)
        .collect();
    cx.edit("Revert to the rules", edits);
}

pub fn duplicate(cx: &mut Cx) {
    let (mut document, mut copies, mut edits) = (cx.document().clone(), Vec::new(), Vec::new());
    for path in
        cx.session.selection.iter().filter(|path| is_authored(cx, path) || can_be_removed(cx, path))
    {
        let (Ok(address), Ok(Value::Object(mut record))) =
            (cx.document().schema().locate(path), cx.snapshot.get(path))
        else {
            continue;
        };
        let section = address.section;
        let stem = if is_authored(cx, path) {
            address.id.unwrap_or_default().to_string()
        } else {
            "copy".to_owned()
        };
        record.retain(|name, _| {
            section.field(name).is_some()
                && !["center", "locked", "removed"].contains(&name.as_str())
        });
        if let Some(x) = record.get_mut("position").and_then(|position| position.get_mut(0)) {
            *x = (x.as_f64().unwrap_or_default() + COPY_OFFSET_M).into();
        }
        let edit = Edit::set(section.path(&document.free_id(section.name, &stem)), record);
        document = document.apply([&edit]).unwrap_or(document);
        copies.push(edit.path());
        edits.push(edit);
    }
    if !edits.is_empty() {
        cx.edit("Duplicate", edits);
        cx.session.selection.set(copies);
    }
}

/// A name that is taken gets a number.
pub fn rename(cx: &mut Cx, section: &'static str, id: &str, name: &str) {
    let Some(entry) = cx.document().entry(section, id).filter(|_| !name.trim().is_empty()) else {
        return;
    };
    let new_id = cx.document().free_id(section, &limelight_document::safe_name(name));
    let (old, new) = (format!("{section}/{id}"), format!("{section}/{new_id}"));
    let mut edits =
        vec![Edit::unset(&old), Edit::Put { section, id: new_id.clone(), entry: entry.clone() }];
    edits.extend(bindings(cx, &old).into_iter().map(|(path, binding)| {
        match binding.path.strip_prefix(&old) {
            Some(field) => Edit::set(format!("{path}/path"), format!("{new}{field}")),
            None => Edit::set(format!("{path}/curve"), &new_id),
        }
    }));
    cx.edit("Rename", edits);
    if section == "cameras" && cx.session.look_through.as_deref() == Some(id) {
        cx.session.look_through = Some(new_id);
    }
    cx.session.selection.set([new]);
}
