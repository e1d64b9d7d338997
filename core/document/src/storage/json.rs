//! A section's JSON file: `format`, and then a field or a record on each line.

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{Fault, parse_json};
use crate::document::Records;
use crate::{Layout, Object, SectionType};

#[derive(Clone, Debug, Default)]
pub struct Contents {
    pub records: Records,
    /// What stands beside `records`, which this build does not know.
    pub unknown: Object,
    /// The file's format, if it is newer than this build's.
    pub newer: Option<u64>,
}

/// `stem` is the name of the file.
pub fn decode(section: &SectionType, stem: &str, bytes: &[u8]) -> Result<Contents, Fault> {
    let fault = |needles: &[&str], cause: String| Fault { line: line_of(bytes, needles), cause };
    let Value::Object(mut top) = parse_json::<Unique>(bytes).and_then(|_| parse_json(bytes))?
    else {
        return Err(Fault::new("the file must hold a JSON object, in { and }"));
    };
    let format = top.shift_remove("format").map_or(Some(1), |format| {
        format.as_f64().filter(|n| *n >= 1.0 && n.fract() == 0.0).map(|n| n as u64)
    });
    let format = format
        .ok_or_else(|| fault(&["format"], "`format` must be a whole number from 1".into()))?;
    let newer = (format > section.version() as u64).then_some(format);

    let records = if holds_one(section) {
        let id = if section.is_single() { "" } else { stem };
        Object::from_iter([(id.to_owned(), std::mem::take(&mut top).into())])
    } else {
        top.shift_remove("records");
        match parse_json::<Table>(bytes) {
            Err(_) if newer.is_some() => Object::new(),
            table => table?.records,
        }
    };
    let mut contents = Contents { records: Records::new(), unknown: top, newer };
    for (id, record) in records {
        let read = || {
            let Value::Object(mut object) = record else {
                return Err("a record must be an object".into());
            };
            if !section.is_single() {
                section.check_id(&id)?;
            }
            section
                .migrations
                .iter()
                .skip(format as usize - 1)
                .for_each(|migrate| migrate(&mut object));
            section.read(object)
        };
        match read() {
            Ok(entry) => drop(contents.records.insert(id.into(), entry)),
            // A newer file is never written, so what cannot be shown of it is not lost.
            Err(_) if newer.is_some() => {}
            Err(cause) => {
                let mut names = cause.split(':').map(str::trim);
                let [field, inner] = [(); 2].map(|()| names.next().unwrap_or_default());
                return Err(fault(
                    &[if holds_one(section) { "" } else { &id }, field, inner],
                    format!("{}: {cause}", section.path(&id)),
                ));
            }
        }
    }
    Ok(contents)
}

fn holds_one(section: &SectionType) -> bool {
    matches!(section.layout, Layout::Single | Layout::Each)
}

pub fn encode(section: &SectionType, records: &Records, unknown: &Object) -> Vec<u8> {
    let line =
        |indent: &str, name: &str, value: &Value| format!("{indent}{}: {value}", Value::from(name));
    // Git sees edits to neighbouring lines as a conflict, so a line stands between records.
    let table = |name: &str, records: Vec<String>| {
        format!("  {}: {{\n{}\n  }}", Value::from(name), records.join(",\n\n"))
    };
    let mut lines = vec![line("  ", "format", &section.version().into())];
    if holds_one(section) {
        let fields = records.values().flat_map(|entry| entry.to_object());
        lines.extend(fields.map(|(name, value)| match value.as_object() {
            Some(inner) if inner.values().any(Value::is_object) => {
                table(&name, inner.iter().map(|(id, record)| line("    ", id, record)).collect())
            }
            _ => line("  ", &name, &value),
        }));
    } else {
        lines.extend(unknown.iter().map(|(name, value)| line("  ", name, value)));
        let records = records.iter().map(|(id, entry)| line("    ", id, &entry.to_object().into()));
        lines.push(table("records", records.collect()));
    }
    format!("{{\n{}\n}}\n", lines.join(",\n")).into_bytes()
}

/// The line of the last of the keys that can be found, each after the one before.
fn line_of(bytes: &[u8], keys: &[&str]) -> Option<usize> {
    let text = limelight_curve::decode_text(bytes);
    let mut offset = None;
    for key in keys.iter().filter(|key| !key.is_empty()) {
        let from = offset.unwrap_or(0);
        offset = text[from..].find(&Value::from(*key).to_string()).map(|at| from + at).or(offset);
    }
    offset.map(|offset| text[..offset].matches('\n').count() + 1)
}

#[derive(Deserialize)]
struct Table {
    records: Object,
}

/// Any JSON in which no object repeats a key, which would silently lose a record or a field.
struct Unique;

impl<'de> Deserialize<'de> for Unique {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($method:ident($($kind:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $kind)?) -> Result<Self, E> {
            Ok(self)
        })*
    };
}

impl<'de> Visitor<'de> for Unique {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("JSON")
    }

    accept!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self, A::Error> {
        while list.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
        let mut seen = std::collections::HashSet::new();
        while let Some(key) = map.next_key::<String>()? {
            if let Some(key) = seen.replace(key) {
                return Err(A::Error::custom(format!(
                    "`{key}` appears twice; remove or rename one"
                )));
            }
            map.next_value::<Self>()?;
        }
        Ok(self)
    }
}
