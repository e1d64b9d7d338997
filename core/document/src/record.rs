//! How a plugin describes a section, and how records of any type sit in one document.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{Document, Field, Object, sections};

/// The type of a section's records. Derive `Deserialize` with `#[serde(default)]`.
pub trait Record:
    Debug
    + Default
    + Clone
    + PartialEq
    + Serialize
    + DeserializeOwned
    + JsonSchema
    + Send
    + Sync
    + 'static
{
    const SECTION: &'static str;
    const LAYOUT: Layout = Layout::Table;
    /// Step `n` turns a record of version `n + 1` into the next, so the version is their count + 1.
    const MIGRATIONS: &'static [fn(&mut Object)] = &[];

    /// Whether its records are changes to things that exist without them, so that a curve needs none.
    const IS_SPARSE: bool = false;

    /// Of the record with that id.
    fn path(id: &str) -> String {
        format!("{}/{id}", Self::SECTION)
    }

    /// Rules that the fields' own descriptions cannot state.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// A copy without what may be too large to turn into JSON on every frame, if it has any such part.
    /// That part must be in hidden fields.
    fn without_bulk(&self) -> Option<Self> {
        None
    }
}

/// How a section is addressed and stored.
#[derive(Clone, Copy, Debug)]
pub enum Layout {
    /// One record with no id, in `<section>.json`.
    Single,
    /// Records by id, in `<section>.json`.
    Table,
    /// Records by id, in `<folder>/<part>.json`.
    Parts(Parts),
    /// Each record in `<section>/<id>.json`.
    Each,
    /// A file for each record, in a format of its own.
    Files(FileCodec),
}

#[derive(Clone, Copy, Debug)]
pub struct Parts {
    pub folder: &'static str,
    /// A record stays in whatever file it is in until this changes.
    pub part_of: fn(&Document, &str) -> Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct FileCodec {
    /// Whether files in subfolders count.
    pub nested: bool,
    pub folder: &'static str,
    /// With its dot, or empty where the id is the whole file name.
    pub suffix: &'static str,
    pub decode: fn(&Arc<[u8]>) -> Result<Entry, crate::storage::Fault>,
    /// Also gets the bytes that the file holds now.
    pub encode: fn(&Entry, &[u8]) -> Arc<[u8]>,
}

trait Typed: Any + Debug + Send + Sync {
    fn to_json(&self) -> Value;
    fn to_brief_json(&self) -> Value;
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<R: Record> Typed for R {
    fn to_json(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    fn to_brief_json(&self) -> Value {
        self.without_bulk().as_ref().unwrap_or(self).to_json()
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// A record of any type, with the fields of its file that this build does not know.
#[derive(Clone, Debug)]
pub struct Entry {
    typed: Arc<dyn Typed>,
    unknown: Option<Arc<Object>>,
}

impl Entry {
    pub fn new<R: Record>(record: R) -> Self {
        Self { typed: Arc::new(record), unknown: None }
    }

    pub fn get<R: Record>(&self) -> Option<&R> {
        (&*self.typed as &dyn Any).downcast_ref()
    }

    pub fn unknown_fields(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.unknown.iter().flat_map(|unknown| unknown.iter())
    }

    /// Its fields, without the optional ones that are unset.
    pub fn to_object(&self) -> Object {
        self.object_from(self.typed.to_json())
    }

    /// The same, but hidden fields that may be large are empty. This is for showing it.
    pub fn to_brief_object(&self) -> Object {
        self.object_from(self.typed.to_brief_json())
    }

    fn object_from(&self, json: Value) -> Object {
        let Value::Object(mut object) = json else { return Object::new() };
        object.retain(|_, value| !value.is_null());
        object.extend(self.unknown_fields().map(|(name, value)| (name.clone(), value.clone())));
        object
    }

    pub fn keeping_unknown_of(mut self, previous: Option<&Self>) -> Self {
        self.unknown = self.unknown.or_else(|| previous?.unknown.clone());
        self
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.unknown == other.unknown
            && (Arc::ptr_eq(&self.typed, &other.typed) || self.typed.equals(&*other.typed))
    }
}

/// All that the document knows about one section.
#[derive(Debug)]
pub struct SectionType {
    pub name: &'static str,
    pub layout: Layout,
    pub fields: Vec<Field>,
    /// Of one record.
    pub json_schema: Value,
    pub(crate) migrations: &'static [fn(&mut Object)],
    pub(crate) default: Entry,
    pub(crate) is_sparse: bool,
    from_json: fn(Object) -> Result<Entry, String>,
}

impl SectionType {
    pub(crate) fn of<R: Record>() -> Self {
        let settings = SchemaSettings::draft2020_12().with(|s| s.inline_subschemas = true);
        let json_schema = settings.into_generator().into_root_schema_for::<R>().to_value();
        let defaults = R::default().to_json();
        let properties = json_schema["properties"].as_object().into_iter().flatten();
        Self {
            name: R::SECTION,
            layout: R::LAYOUT,
            fields: properties
                .map(|(name, schema)| Field::from_schema(name, schema, defaults[name].clone()))
                .collect(),
            json_schema,
            migrations: R::MIGRATIONS,
            is_sparse: R::IS_SPARSE,
            default: Entry::new(R::default()),
            from_json: |object| {
                let record: R = serde_json::from_value(object.into()).map_err(|e| e.to_string())?;
                record.check().map(|()| Entry::new(record))
            },
        }
    }

    pub fn version(&self) -> usize {
        self.migrations.len() + 1
    }

    /// The JSON Schema of a whole file of the section, unless its files are not JSON.
    pub fn file_schema(&self) -> Option<Value> {
        let mut schema = self.json_schema.clone();
        match self.layout {
            Layout::Files(_) => return None,
            Layout::Single | Layout::Each => {}
            Layout::Table | Layout::Parts(_) => {
                let dialect = schema.as_object_mut()?.shift_remove("$schema");
                let records = json!({ "description": "By id.", "type": "object", "propertyNames": { "pattern": "^[^/]+$" }, "additionalProperties": schema });
                schema = json!({ "$schema": dialect, "type": "object", "properties": { "records": records }, "required": ["records"] });
            }
        }
        schema["properties"]["format"] =
            json!({ "description": "The version of this format.", "const": self.version() });
        Some(schema)
    }

    pub fn is_single(&self) -> bool {
        matches!(self.layout, Layout::Single)
    }

    /// Whether files in its folder's subfolders count. In an id, a colon stands for a slash.
    pub(crate) fn is_nested(&self) -> bool {
        match self.layout {
            Layout::Single | Layout::Table => false,
            Layout::Parts(_) | Layout::Each => true,
            Layout::Files(codec) => codec.nested,
        }
    }

    /// Whether ids are file names.
    pub fn has_file_for_each(&self) -> bool {
        matches!(self.layout, Layout::Files(_) | Layout::Each)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// Checks every field, fills in the missing ones and sets aside the unknown ones.
    pub fn read(&self, object: Object) -> Result<Entry, String> {
        let (mut known, mut unknown) = (Object::new(), Object::new());
        for (name, value) in object {
            match self.fields.iter().find(|field| field.name.eq_ignore_ascii_case(&name)) {
                Some(field) => {
                    let value = field.accept(value).map_err(|cause| format!("{name}: {cause}"))?;
                    known.insert(field.name.clone(), value)
                }
                None => unknown.insert(name, value),
            };
        }
        let unknown = (!unknown.is_empty()).then(|| Arc::new(unknown));
        Ok(Entry { unknown, ..(self.from_json)(known)? })
    }
}

/// The sections that this build knows.
#[derive(Debug)]
pub struct Schema {
    sections: Vec<SectionType>,
}

impl Default for Schema {
    /// The sections that every project has.
    fn default() -> Self {
        let mut schema = Self { sections: Vec::new() };
        schema.add::<sections::Project>();
        schema.add::<sections::Source>();
        schema.add::<sections::SourceFile>();
        schema.add::<sections::Timeline>();
        schema.add::<sections::Marker>();
        schema.add::<sections::Shot>();
        schema.add::<sections::CurveFile>();
        schema.add::<sections::Binding>();
        schema
    }
}

impl Schema {
    pub fn add<R: Record>(&mut self) {
        self.sections.push(SectionType::of::<R>());
    }

    pub fn section(&self, name: &str) -> Option<&SectionType> {
        self.sections.iter().find(|section| section.name == name)
    }

    pub fn sections(&self) -> impl Iterator<Item = &SectionType> {
        self.sections.iter()
    }
}
