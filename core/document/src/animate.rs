//! Curves driving live fields.

use limelight_curve::{Curve, TimeUnit};
use serde_json::Value;

use crate::sections::{Binding, CurveFile, Timeline};
use crate::{Address, Document, Edit, EditError, Id, Record, safe_name};

/// The curve with that file name, or else with that `name` line.
pub fn find_curve<'a>(document: &'a Document, name: &str) -> Option<(Id, &'a Curve)> {
    let by_file = document.record::<CurveFile>(name).map(|file| (Id::from(name), &file.0));
    by_file.or_else(|| {
        let mut curves = document.records::<CurveFile>().map(|(id, file)| (id.clone(), &file.0));
        curves.find(|(_, curve)| curve.name.as_deref() == Some(name))
    })
}

/// How many of a curve's own time units make a second.
pub fn units_per_second(document: &Document, curve: &Curve) -> f64 {
    match curve.unit {
        TimeUnit::Seconds => 1.0,
        TimeUnit::Rows => document.settings::<Timeline>().rows_per_second(),
    }
}

pub fn binding_of<'a>(document: &'a Document, path: &str) -> Option<(&'a Id, &'a Binding)> {
    document.records::<Binding>().find(|(_, binding)| binding.path == path)
}

/// The document as it stands at a time, and the bindings that could not be applied.
pub fn pose(document: &Document, seconds: f64) -> (Document, Vec<(Id, EditError)>) {
    let (mut posed, mut failures) = (document.clone(), Vec::new());
    // A section that cannot be saved can still be played.
    for kind in document.schema().sections().filter(|kind| document.read_only(kind.name).is_some())
    {
        posed.sections[kind.name].read_only = None;
    }
    for (id, binding) in document.records::<Binding>() {
        if let Ok(Address { section, id: Some(record), .. }) =
            document.schema().locate(&binding.path)
            && section.is_sparse
            && posed.entry(section.name, &record).is_none()
        {
            posed.put(section.name, record, Some(section.default.clone()));
        }
        match drive(document, binding, seconds).and_then(|edit| posed.apply(&edit)) {
            Ok(next) => posed = next,
            Err(error) => failures.push((id.clone(), error)),
        }
    }
    (posed, failures)
}

fn drive(document: &Document, binding: &Binding, seconds: f64) -> Result<Option<Edit>, EditError> {
    let fail = |cause: String| EditError::new(&binding.path, cause);
    let (field, channels) = binding.target(document.schema())?;
    let (_, curve) = find_curve(document, &binding.curve).ok_or_else(|| {
        fail(format!("the curve `{}` is missing or does not read", binding.curve))
    })?;
    if curve.keys().is_empty() {
        return Ok(None);
    }
    let channels = channels.unwrap_or(if curve.channels() == 3 { 3 } else { 1 });
    if curve.channels() != channels {
        let (name, found) = (&binding.curve, curve.channels());
        return Err(fail(format!(
            "it takes {channels} value(s), but the curve `{name}` has {found}"
        )));
    }
    let values = curve.sample(seconds * units_per_second(document, curve));
    let values = values.map(|value| value.clamp(field.min, field.max));
    Ok(Some(match channels {
        1 => Edit::set(&binding.path, values[0]),
        _ => Edit::set(&binding.path, &values[..channels]),
    }))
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
        None => value.as_f64().into_iter().collect(),
    };
    let binding = binding_of(document, path);
    let existing = binding.and_then(|(_, binding)| find_curve(document, &binding.curve));
    let mut edits = Vec::new();
    let (id, mut curve) = match existing {
        Some((id, curve)) => (id, curve.clone()),
        None => {
            let id = document.free_id(CurveFile::SECTION, &name_for(path));
            edits.push(bind(document, path, &id));
            (id, Curve::default())
        }
    };
    curve.key(seconds * units_per_second(document, &curve), &values);
    edits.push(Edit::put(id, CurveFile(curve)));
    edits
}
