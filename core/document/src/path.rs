//! Paths: `section`, `section/id`, `section/id/field` and `section/id/field/component`.
//! A single section has no id.

use std::sync::Arc;

use crate::{EditError, Field, Kind, Schema, SectionType};

/// A record's name within its section. The record of a single section has the empty id.
pub type Id = Arc<str>;

const MAX_ID_BYTES: usize = 200;

/// What a path points at.
#[derive(Clone, Debug)]
pub struct Address<'a> {
    pub section: &'a SectionType,
    pub id: Option<Id>,
    pub field: Option<&'a Field>,
    /// One number of a vector or colour.
    pub component: Option<usize>,
    /// One entry of a [`Kind::Named`] field.
    pub name: Option<Id>,
}

impl Schema {
    pub fn locate(&self, path: &str) -> Result<Address<'_>, EditError> {
        let fail = |cause: String| EditError::new(path, cause);
        let mut parts = path.trim_matches('/').split('/');
        let name = parts.next().unwrap_or_default();
        let section = self.section(name).ok_or_else(|| {
            let known: Vec<_> = self.sections().map(|section| section.name).collect();
            fail(format!(
                "there is no section `{name}`; those that can be edited are {}",
                known.join(", ")
            ))
        })?;
        let id = if section.is_single() { Some("") } else { parts.next() }.map(Id::from);
        let field = parts
            .next()
            .map(|name| section.field(name).ok_or_else(|| fail(section.no_field(name))));
        let field = field.transpose()?;
        let name = field
            .filter(|field| field.kind == Kind::Named)
            .and_then(|_| parts.next())
            .map(Id::from);
        let component = match (parts.next(), parts.next()) {
            (None, _) => None,
            (Some(index @ ("0" | "1" | "2")), None) if field.is_some_and(|f| f.channels() == 3) => {
                index.parse().ok()
            }
            _ => {
                return Err(fail(
                    "the path is too long; only a vector has parts, 0, 1 and 2".into(),
                ));
            }
        };
        Ok(Address { section, id, field, component, name })
    }
}

impl SectionType {
    /// The path of one of its records.
    pub fn path(&self, id: &str) -> String {
        if self.is_single() { self.name.to_owned() } else { format!("{}/{id}", self.name) }
    }

    pub(crate) fn no_field(&self, name: &str) -> String {
        let known: Vec<_> = self.fields.iter().map(|field| field.name.as_str()).collect();
        format!("there is no field `{name}`; the fields are {}", known.join(", "))
    }

    pub(crate) fn check_id(&self, id: &str) -> Result<(), String> {
        if id.is_empty()
            || id.len() > MAX_ID_BYTES
            || id.contains(|c: char| c == '/' || c.is_control())
        {
            return Err(format!(
                "an id has 1 to {MAX_ID_BYTES} bytes, and no / or control character"
            ));
        }
        if self.has_file_for_each()
            && id.split(|c| c == ':' && self.is_nested()).any(|name| safe_name(name) != name)
        {
            return Err(format!(
                "`{id}` cannot be a file name everywhere; try `{}`",
                safe_name(id)
            ));
        }
        Ok(())
    }
}

/// The nearest name that is both an id and a file name on every system.
pub fn safe_name(text: &str) -> String {
    let safe = |c: char| if c.is_control() || "/\\:*?\"<>|".contains(c) { '-' } else { c };
    let name: String =
        text[..text.floor_char_boundary(MAX_ID_BYTES - 20)].chars().map(safe).collect();
    let name = name.trim_start_matches(['.', ' ']).trim_end_matches(['.', ' ', '~']);
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let numbered =
        |prefix| stem.strip_prefix(prefix).is_some_and(|n| n.len() == 1 && n.parse::<u8>().is_ok());
    let device = ["", "con", "prn", "aux", "nul"].contains(&stem.as_str())
        || numbered("com")
        || numbered("lpt");
    if device { format!("_{name}") } else { name.to_owned() }
}
