//! Curves driving live fields.

use std::collections::{BTreeMap, HashMap};

use limelight_curve::{Curve, Interpolation, Key};
use serde_json::Value;

use crate::sections::{Binding, CurveFile, Timeline};
use crate::{Document, Edit, EditError, Entry, Id, Kind, Record, safe_name};

/// The curve with that file name, or else with that `name` line.
pub fn find_curve<'a>(document: &'a Document, name: &str) -> Option<(Id, &'a Curve)> {
    let by_file = document.record::<CurveFile>(name).map(|file| (Id::from(name), &file.0));
    by_file.or_else(|| {
        let mut curves = document.records::<CurveFile>().map(|(id, file)| (id.clone(), &file.0));
        curves.find(|(_, curve)| curve.name.as_deref() == Some(name))
    })
}

/// Each binding that names a curve, by that curve's id.
pub fn bindings_by_curve(document: &Document) -> BTreeMap<Id, Vec<(&Id, &Binding)>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for (id, binding) in document.records::<Binding>() {
        if let Some((curve, _)) = find_curve(document, &binding.curve) {
            all.entry(curve).or_default().push((id, binding));
        }
    }
    all
}

/// The curve that a field follows.
pub fn curve_of<'a>(document: &'a Document, path: &str) -> Option<(Id, &'a Curve)> {
    find_curve(document, &binding_of(document, path)?.1.curve)
}

/// Whether a field is bound, and not to a muted curve.
pub fn is_driven(document: &Document, path: &str) -> bool {
    binding_of(document, path).is_some()
        && curve_of(document, path).is_none_or(|(_, curve)| !curve.muted)
}

/// Fails if an edit gives a locked curve other keys.
pub fn respect_lock(document: &Document, edit: &Edit) -> Result<(), EditError> {
    let Edit::Put { id, entry, .. } = edit else { return Ok(()) };
    match entry.get().and_then(|CurveFile(new)| Some((&document.record::<CurveFile>(id)?.0, new))) {
        Some((old, new)) if old.locked && old.keys() != new.keys() => {
            Err(EditError::new(&edit.path(), "it is locked; unlock it in the list of curves"))
        }
        _ => Ok(()),
    }
}

/// A curve as it is played through those bindings: one that drives a rotation turns the short way,
/// unless it says otherwise.
pub fn as_played(document: &Document, curve: &Curve, bindings: &[(&Id, &Binding)]) -> Curve {
    let turns = |(_, binding): &(_, &Binding)| {
        binding.target(document.schema()).is_ok_and(|(field, _)| field.is_rotation())
    };
    let mut played = curve.clone();
    played.short_way = curve.short_way.or_else(|| bindings.iter().any(turns).then_some(true));
    played
}

pub fn binding_of<'a>(document: &'a Document, path: &str) -> Option<(&'a Id, &'a Binding)> {
    document.records::<Binding>().find(|(_, binding)| binding.path == path)
}

/// The document as it stands at a time, and the bindings that could not be applied.
pub fn pose(document: &Document, seconds: f64) -> (Document, Vec<(Id, EditError)>) {
    Poser::default().pose(document, seconds)
}

/// A document that holds one record, and only what drives those of its fields. Posing it is quick.
pub fn alone<R: Record>(
    document: &Document,
    id: &Id,
    record: R,
    is_kept: impl Fn(&str) -> bool,
) -> Document {
    let (mut own, prefix) =
        (Document::new(document.schema().clone()), format!("{}/{id}/", R::SECTION));
    let mut copy =
        |section, id: &Id| own.put(section, id.clone(), document.entry(section, id).cloned());
    copy(Timeline::SECTION, &Id::default());
    for (name, binding) in document.records::<Binding>() {
        if binding
            .path
            .strip_prefix(&prefix)
            .and_then(|rest| rest.split('/').next())
            .is_some_and(&is_kept)
        {
            copy(Binding::SECTION, name);
            find_curve(document, &binding.curve)
                .into_iter()
                .for_each(|(curve, _)| copy(CurveFile::SECTION, &curve));
        }
    }
    own.put(R::SECTION, id.clone(), Some(Entry::new(record)));
    own
}

/// Poses again and again. Setting a field takes its record through JSON, which this spares
/// while a curve holds its value, as most do at any one time.
#[derive(Default)]
pub struct Poser {
    /// By binding: the record as it was, the edit, and the record that came of it.
    last: HashMap<Id, (Entry, Edit, Entry)>,
}

impl Poser {
    /// As [`pose`].
    pub fn pose(&mut self, document: &Document, seconds: f64) -> (Document, Vec<(Id, EditError)>) {
        let (mut posed, mut failures) = (document.clone(), Vec::new());
        // A section that cannot be saved can still be played.
        for kind in
            document.schema().sections().filter(|kind| document.read_only(kind.name).is_some())
        {
            posed.sections[kind.name].read_only = None;
        }
        let timeline = document.settings::<Timeline>();
        self.last.retain(|id, _| document.entry(Binding::SECTION, id).is_some());
        for (id, binding) in document.records::<Binding>() {
            let outcome = document.schema().locate(&binding.path).and_then(|address| {
                let (section, record) = (address.section, address.id.unwrap_or_default());
                if section.is_sparse && posed.entry(section.name, &record).is_none() {
                    posed.put(section.name, record.clone(), Some(section.default.clone()));
                }
                let edit = drive(document, (id, binding), &timeline, seconds)?;
                edit.map_or(Ok(()), |edit| self.set(&mut posed, id, section.name, record, edit))
            });
            failures.extend(outcome.err().map(|error| (id.clone(), error)));
        }
        (posed, failures)
    }

    fn set(
        &mut self,
        posed: &mut Document,
        binding: &Id,
        section: &str,
        record: Id,
        edit: Edit,
    ) -> Result<(), EditError> {
        let before = posed.entry(section, &record).cloned();
        let known = self
            .last
            .get(binding)
            .filter(|last| Some(&last.0) == before.as_ref() && last.1 == edit);
        if let Some((.., after)) = known {
            posed.put(section, record, Some(after.clone()));
            return Ok(());
        }
        *posed = posed.apply([&edit])?;
        let both = before.zip(posed.entry(section, &record).cloned());
        self.last.extend(both.map(|(before, after)| (binding.clone(), (before, edit, after))));
        Ok(())
    }
}

fn drive(
    document: &Document,
    (id, binding): (&Id, &Binding),
    timeline: &Timeline,
    seconds: f64,
) -> Result<Option<Edit>, EditError> {
    let fail = |cause: String| EditError::new(&binding.path, cause);
    let (field, channels) = binding.target(document.schema())?;
    let (_, curve) = find_curve(document, &binding.curve).ok_or_else(|| {
        fail(format!("the curve `{}` is missing or does not read", binding.curve))
    })?;
    if curve.keys().is_empty() || curve.muted {
        return Ok(None);
    }
    let channels = channels.unwrap_or(if curve.channels() == 3 { 3 } else { 1 });
    if curve.channels() != channels {
        let (name, found) = (&binding.curve, curve.channels());
        return Err(fail(format!(
            "it takes {channels} value(s), but the curve `{name}` has {found}"
        )));
    }
    let values =
        as_played(document, curve, &[(id, binding)]).sample(timeline.time_in(curve.unit, seconds));
    let values = values.map(|value| match value {
        _ if (field.min..=field.max).contains(&value) => value,
        _ if field.is_rotation() => value.rem_euclid(360.0),
        _ => value.clamp(field.min, field.max),
    });
    Ok(Some(match channels {
        1 if field.kind == Kind::Toggle => Edit::set(&binding.path, values[0] >= 0.5),
        1 if field.kind == Kind::Integer => Edit::set(&binding.path, values[0].round()),
        1 => Edit::set(&binding.path, values[0]),
        _ => Edit::set(&binding.path, &values[..channels]),
    }))
}

/// Fails unless a curve can drive the field at a path.
pub fn check_live(document: &Document, path: &str) -> Result<(), EditError> {
    Binding { path: path.into(), curve: String::new() }.target(document.schema()).map(drop)
}

/// `cameras/main/fov_deg` gives `main.fov_deg`.
fn name_for(path: &str) -> String {
    let parts: Vec<_> = path.split('/').filter(|part| *part != "parameters").collect();
    safe_name(&parts[usize::from(parts.len() > 2)..].join("."))
}

/// The edit that makes a field follow a curve, in place of any that it follows now.
pub fn bind(document: &Document, path: &str, curve: &str) -> Edit {
    let unused = || document.free_id(Binding::SECTION, &name_for(path));
    let id = binding_of(document, path).map_or_else(unused, |(id, _)| id.clone());
    Edit::put(id, Binding { path: path.to_owned(), curve: curve.to_owned() })
}

/// The edits that key `value` at a time, making the curve and the binding if the field has none.
pub fn key(document: &Document, path: &str, value: &Value, seconds: f64) -> Vec<Edit> {
    let values: Vec<f64> = match value.as_array() {
        Some(list) => list.iter().filter_map(Value::as_f64).collect(),
        None => value.as_f64().or(value.as_bool().map(f64::from)).into_iter().collect(),
    };
    let mut edits = Vec::new();
    let (id, mut curve) = match curve_of(document, path) {
        Some((id, curve)) => (id, curve.clone()),
        None => {
            let id = document.free_id(CurveFile::SECTION, &name_for(path));
            edits.push(bind(document, path, &id));
            (id, Curve::default())
        }
    };
    // Where a B-spline passes depends on which way round it turns.
    let stated = curve.short_way;
    curve = as_played(document, &curve, &Vec::from_iter(binding_of(document, path)));
    let time = document.settings::<Timeline>().time_in(curve.unit, seconds);
    if value.is_boolean() && curve.keys().is_empty() {
        // Later keys move like the first, so a switch changes on its keys and not between them.
        curve = curve.with_keys(1, vec![Key::new(time, &values, Interpolation::Step)]);
    } else {
        curve.key(time, &values);
    }
    curve.short_way = stated;
    edits.push(Edit::put(id, CurveFile(curve)));
    edits
}
