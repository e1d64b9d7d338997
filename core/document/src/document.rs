use std::sync::Arc;

use imbl::OrdMap;
use serde_json::Value;

use crate::{EditError, Entry, Id, Record, Schema};

pub(crate) type Records = OrdMap<Id, Entry>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Section {
    pub records: Records,
    /// Why it cannot be edited.
    pub read_only: Option<Arc<str>>,
}

/// What the artist decided. Cloning is O(1), and an edit copies only the path that it changes.
#[derive(Clone, Debug)]
pub struct Document {
    schema: Arc<Schema>,
    pub(crate) sections: OrdMap<&'static str, Section>,
}

impl PartialEq for Document {
    fn eq(&self, other: &Self) -> bool {
        self.sections == other.sections
    }
}

impl Document {
    /// No records, and every single section at its defaults.
    pub fn new(schema: Arc<Schema>) -> Self {
        let section = |kind: &crate::SectionType| {
            let single = kind.is_single().then(|| (Id::from(""), kind.default.clone()));
            (kind.name, Section { records: single.into_iter().collect(), read_only: None })
        };
        Self { sections: schema.sections().map(section).collect(), schema }
    }

    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    /// The record of a single section.
    pub fn settings<R: Record>(&self) -> R {
        self.record("").cloned().unwrap_or_default()
    }

    pub fn record<R: Record>(&self, id: &str) -> Option<&R> {
        self.entry(R::SECTION, id)?.get()
    }

    /// In id order.
    pub fn records<R: Record>(&self) -> impl Iterator<Item = (&Id, &R)> {
        self.entries(R::SECTION).filter_map(|(id, entry)| Some((id, entry.get()?)))
    }

    /// A copy of a section, to hand to a stage.
    pub fn table<R: Record>(&self) -> Vec<(Id, R)> {
        self.records::<R>().map(|(id, record)| (id.clone(), record.clone())).collect()
    }

    pub fn entry(&self, section: &str, id: &str) -> Option<&Entry> {
        self.sections.get(section)?.records.get(id)
    }

    pub fn entries<'a>(
        &'a self,
        section: &str,
    ) -> impl Iterator<Item = (&'a Id, &'a Entry)> + use<'a> {
        self.sections.get(section).into_iter().flat_map(|section| section.records.iter())
    }

    /// Why a section cannot be edited, if it cannot.
    pub fn read_only(&self, section: &str) -> Option<&str> {
        self.sections.get(section)?.read_only.as_deref()
    }

    /// `stem`, or else `stem-2`, `stem-3` and so on: the first that no record has in any letter case.
    pub fn free_id(&self, section: &str, stem: &str) -> Id {
        crate::FreeIds::of(self, section).take(stem)
    }

    /// The value at a path. A section is an object keyed by id.
    pub fn get(&self, path: &str) -> Result<Value, EditError> {
        let address = self.schema.locate(path)?;
        let Some(id) = &address.id else {
            let entries = self.entries(address.section.name);
            return Ok(entries.map(|(id, entry)| (id.to_string(), entry.to_object())).collect());
        };
        let entry = self.existing(path, address.section.name, id)?;
        let is_shown = address.field.is_some_and(|field| !field.hidden);
        let mut object = if is_shown { entry.to_brief_object() } else { entry.to_object() };
        let Some(field) = address.field else { return Ok(object.into()) };
        let value = object.remove(&field.name).unwrap_or_default();
        Ok(match (address.component, &address.name) {
            (Some(component), _) => value[component].clone(),
            (_, Some(name)) => value[&**name].clone(),
            _ => value,
        })
    }

    pub(crate) fn existing(
        &self,
        path: &str,
        section: &str,
        id: &str,
    ) -> Result<&Entry, EditError> {
        self.entry(section, id).ok_or_else(|| {
            let cause = format!("{section} has no `{id}`; `get {section}` lists what it has");
            EditError::new(path, cause)
        })
    }

    pub(crate) fn put(&mut self, section: &str, id: Id, entry: Option<Entry>) {
        if let Some(section) = self.sections.get_mut(section) {
            match entry {
                Some(entry) => section.records.insert(id, entry),
                None => section.records.remove(&id),
            };
        }
    }
}
