//! For `#[serde(with)]` on a field that holds records by id. They are checked as a section's are,
//! and are written without the fields that are at their defaults.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

use crate::{Entry, Id, Object, Record, SectionType};

pub fn serialize<R: Record, S: Serializer>(
    records: &BTreeMap<Id, R>,
    to: S,
) -> Result<S::Ok, S::Error> {
    let defaults = Entry::new(R::default()).to_object();
    to.collect_map(records.iter().map(|(id, record)| {
        let mut object = Entry::new(record.clone()).to_object();
        object.retain(|name, value| defaults.get(name) != Some(value));
        (id, object)
    }))
}

pub fn deserialize<'de, R: Record, D: Deserializer<'de>>(
    from: D,
) -> Result<BTreeMap<Id, R>, D::Error> {
    let section = SectionType::of::<R>();
    let read = |id: &str, object: Object| {
        section.check_id(id)?;
        let entry = section.read(object)?;
        match entry.unknown_fields().next() {
            Some((name, _)) => Err(section.no_field(name)),
            None => Ok(entry.get::<R>().cloned().unwrap_or_default()),
        }
    };
    let objects = BTreeMap::<Id, Object>::deserialize(from).map_err(|_| {
        D::Error::custom(format!(
            r#"{}: expected records by name, such as {{"a": {{}}}}"#,
            R::SECTION
        ))
    })?;
    let records = objects.into_iter().map(|(id, object)| match read(&id, object) {
        Ok(record) => Ok((id, record)),
        Err(cause) => Err(D::Error::custom(format!("{id}: {cause}"))),
    });
    records.collect()
}
