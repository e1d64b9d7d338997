//! The one way that a document changes.

use serde_json::{Value, json};

use crate::sections::{Binding, Source, SourceFile};
use crate::{Address, Document, Entry, Id, Object, Record, SectionType};

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Sets a field, or a whole record, whose missing fields take their defaults.
    Set { path: String, value: Value },
    /// Removes a record, or returns a field to its default.
    Unset { path: String },
    /// Sets a record that is already typed, and so needs no checking.
    Put { section: &'static str, id: Id, entry: Entry },
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {cause}")]
pub struct EditError {
    pub path: String,
    pub cause: String,
}

impl EditError {
    pub fn new(path: &str, cause: impl Into<String>) -> Self {
        Self { path: path.to_owned(), cause: cause.into() }
    }
}

impl Edit {
    pub fn set(path: impl Into<String>, value: impl serde::Serialize) -> Self {
        Self::Set { path: path.into(), value: serde_json::to_value(value).unwrap_or_default() }
    }

    pub fn unset(path: impl Into<String>) -> Self {
        Self::Unset { path: path.into() }
    }

    pub fn put<R: Record>(id: impl Into<Id>, record: R) -> Self {
        Self::Put { section: R::SECTION, id: id.into(), entry: Entry::new(record) }
    }

    pub fn path(&self) -> String {
        match self {
            Self::Set { path, .. } | Self::Unset { path } => path.clone(),
            Self::Put { section, id, .. } if id.is_empty() => (*section).to_owned(),
            Self::Put { section, id, .. } => format!("{section}/{id}"),
        }
    }

    /// Reads `{"set": path, "value": value}` or `{"unset": path}`.
    pub fn from_json(json: &Value) -> Option<Self> {
        match (json.as_object()?.len(), json["set"].as_str(), json["unset"].as_str()) {
            (2, Some(path), None) => Some(Self::set(path, json.get("value")?)),
            (1, None, Some(path)) => Some(Self::unset(path)),
            _ => None,
        }
    }

    pub fn to_json(&self) -> Value {
        match self {
            Self::Set { path, value } => json!({ "set": path, "value": value }),
            Self::Unset { path } => json!({ "unset": path }),
            Self::Put { entry, .. } => json!({ "set": self.path(), "value": entry.to_object() }),
        }
    }
}

impl Document {
    /// The document after all the edits, or the first one's refusal.
    pub fn apply<'a>(&self, edits: impl IntoIterator<Item = &'a Edit>) -> Result<Self, EditError> {
        let mut next = self.clone();
        for edit in edits {
            match edit {
                Edit::Set { path, value } => next.set(path, Some(value))?,
                Edit::Unset { path } => next.set(path, None)?,
                Edit::Put { section, id, entry } => {
                    let kind = self.schema().locate(section)?.section;
                    let stored = next.store(kind, id, Some(entry.clone()));
                    stored.map_err(|cause| EditError::new(&kind.path(id), cause))?;
                }
            }
        }
        Ok(next)
    }

    fn set(&mut self, path: &str, value: Option<&Value>) -> Result<(), EditError> {
        let schema = self.schema().clone();
        let fail = |cause: String| EditError::new(path, cause);
        let Address { section, id, field, component, name } = schema.locate(path)?;
        let Some(id) = id else {
            return Err(fail(format!("name one record, as in {}/<id>", section.name)));
        };
        let object = match (field, value) {
            (None, None) if section.is_single() => Some(Object::new()),
            (None, None) => self.existing(path, section.name, &id).map(|_| None)?,
            (None, Some(Value::Object(object))) => {
                let kept = self.entry(section.name, &id).map(Entry::to_object).unwrap_or_default();
                let known =
                    |name: &&String| section.field(name).is_some() || kept.contains_key(*name);
                if let Some(name) = object.keys().find(|name| !known(name)) {
                    return Err(fail(section.no_field(name)));
                }
                Some(object.clone())
            }
            (None, Some(_)) => return Err(fail("a record is a JSON object, such as {}".into())),
            (Some(field), value) => {
                let mut object = self.existing(path, section.name, &id)?.to_object();
                let new = match (component, name) {
                    (None, None) => value.unwrap_or(&field.default).clone(),
                    (None, Some(name)) => {
                        let mut entries =
                            object[&field.name].as_object().cloned().unwrap_or_default();
                        entries.shift_remove(&*name);
                        entries.extend(value.map(|value| (name.to_string(), value.clone())));
                        entries.into()
                    }
                    (Some(index), _) => {
                        let mut vector = object.get(&field.name).cloned().unwrap_or_default();
                        let slot = vector
                            .get_mut(index)
                            .ok_or_else(|| fail("set all three numbers first".into()))?;
                        *slot = value.unwrap_or(&field.default[index]).clone();
                        vector
                    }
                };
                object.insert(field.name.clone(), field.accept(new).map_err(fail)?);
                Some(object)
            }
        };
        let entry = object.map(|object| section.read(object)).transpose().map_err(fail)?;
        if let Some(binding) = entry.as_ref().and_then(Entry::get::<Binding>) {
            binding.target(&schema).map_err(|error| fail(error.to_string()))?;
        }
        if entry.is_none() && section.name == Source::SECTION {
            self.put(SourceFile::SECTION, id.clone(), None);
        }
        self.store(section, &id, entry).map_err(fail)
    }

    fn store(
        &mut self,
        section: &SectionType,
        id: &Id,
        entry: Option<Entry>,
    ) -> Result<(), String> {
        if let Some(reason) = self.read_only(section.name) {
            return Err(reason.to_owned());
        }
        let previous = self.entry(section.name, id);
        if previous.is_none() {
            section.check_id(id)?;
            if section.has_file_for_each() && self.free_id(section.name, id) != *id {
                return Err("another record has that file name in different letter case".into());
            }
        }
        let entry = entry.map(|entry| entry.keeping_unknown_of(previous));
        if entry.as_ref() != previous {
            self.put(section.name, id.clone(), entry);
        }
        Ok(())
    }
}
