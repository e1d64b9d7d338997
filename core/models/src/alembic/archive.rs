//! The objects and properties that Alembic lays over Ogawa's groups.

use super::ogawa::{Entry, damaged, number, take};
use crate::limits::Budget;
use crate::{Result, error};

/// In place of an index, where the metadata follows.
const OWN_METADATA: usize = 0xff;
/// Each sample starts with a hash, and each list of objects ends with two.
const HASH_BYTES: usize = 16;

pub struct Archive<'a> {
    pub top: Object<'a>,
    /// The program that wrote it.
    pub application: &'a str,
    /// What headers refer to by index.
    metadata: Vec<Metadata<'a>>,
}

/// `key=value;key=value`
#[derive(Clone, Copy, Default)]
pub struct Metadata<'a>(&'a str);

#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub name: &'a str,
    pub metadata: Metadata<'a>,
    pub entry: Entry<'a>,
}

#[derive(Clone, Copy)]
pub struct Property<'a> {
    pub name: &'a str,
    pub metadata: Metadata<'a>,
    pub is_compound: bool,
    pub is_animated: bool,
    /// How many numbers make one element.
    pub extent: usize,
    /// Alembic's code for the type of its numbers.
    number_type: usize,
    entry: Entry<'a>,
}

#[derive(Default)]
pub struct Properties<'a>(pub Vec<Property<'a>>);

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let root = Entry::root(bytes)?;
        let mut metadata = vec![Metadata::default()];
        let mut rest = root.child(5)?.bytes()?;
        while !rest.is_empty() && metadata.len() < OWN_METADATA {
            metadata.push(Metadata(text(&mut rest, 1)?));
        }
        let top = Object { name: "", metadata: Metadata::default(), entry: root.child(2)? };
        let own = Metadata(valid_start(root.child(3)?.bytes()?));
        Ok(Self { top, application: own.get("_ai_Application").unwrap_or_default(), metadata })
    }

    pub fn children(&self, object: Object<'a>, budget: &Budget) -> Result<Vec<Object<'a>>> {
        let headers = headers(object.entry, budget)?;
        let mut rest = &headers[..headers.len().saturating_sub(2 * HASH_BYTES)];
        let mut children = Vec::new();
        while !rest.is_empty() {
            let name = text(&mut rest, 4)?;
            let metadata = self.metadata(number(&mut rest, 1)?, &mut rest, 4)?;
            children.push(Object {
                name,
                metadata,
                entry: object.entry.child(children.len() + 1)?,
            });
        }
        Ok(children)
    }

    /// The object that an instance stands for, under the instance's name.
    pub fn resolved(&self, object: Object<'a>, budget: &Budget) -> Result<Object<'a>> {
        let Some(path) = object.metadata.get("instanceSource") else { return Ok(object) };
        let mut source = self.top;
        for name in path.split('/').filter(|name| !name.is_empty()) {
            let child = self.children(source, budget)?.into_iter().find(|child| child.name == name);
            source =
                child.ok_or_else(|| error(format!("the instanced object {path} is missing")))?;
        }
        Ok(Object { name: object.name, ..source })
    }

    pub fn properties(&self, object: Object<'a>, budget: &Budget) -> Result<Properties<'a>> {
        object
            .entry
            .children()?
            .next()
            .map_or(Ok(Properties::default()), |it| self.list(it, budget))
    }

    /// It is empty for what is missing or is not a compound.
    pub fn inside(
        &self,
        compound: Option<Property<'a>>,
        budget: &Budget,
    ) -> Result<Properties<'a>> {
        let compound = compound.filter(|property| property.is_compound);
        compound.map_or(Ok(Properties::default()), |compound| self.list(compound.entry, budget))
    }

    fn list(&self, group: Entry<'a>, budget: &Budget) -> Result<Properties<'a>> {
        let mut rest = headers(group, budget)?;
        let mut properties = Vec::new();
        while !rest.is_empty() {
            let flags = number(&mut rest, 4)?;
            let bits = |first: usize, count: usize| flags >> first & ((1 << count) - 1);
            let (is_compound, size) = (bits(0, 2) == 0, 1 << bits(2, 2));
            let (has_timing, has_changed_range, is_constant) =
                (bits(8, 1), bits(9, 1), bits(11, 1));
            let mut is_animated = false;
            if !is_compound {
                is_animated = number(&mut rest, size)? > 1 && is_constant == 0;
                take(&mut rest, size * (2 * has_changed_range + has_timing))?;
            }
            properties.push(Property {
                name: text(&mut rest, size)?,
                metadata: self.metadata(bits(20, 8), &mut rest, size)?,
                is_compound,
                is_animated,
                extent: bits(12, 8),
                number_type: bits(4, 4),
                entry: group.child(properties.len())?,
            });
        }
        Ok(Properties(properties))
    }

    fn metadata(&self, index: usize, rest: &mut &'a [u8], size: usize) -> Result<Metadata<'a>> {
        match index {
            OWN_METADATA => text(rest, size).map(Metadata),
            _ => self.metadata.get(index).copied().ok_or_else(damaged),
        }
    }
}

/// A group's last child describes the others.
fn headers<'a>(group: Entry<'a>, budget: &Budget) -> Result<&'a [u8]> {
    let headers = group.children()?.next_back().map_or(Ok(&[][..]), Entry::bytes)?;
    budget.spend(headers.len() / 8)?;
    Ok(headers)
}

/// After its length, which takes `size` bytes.
fn text<'a>(rest: &mut &'a [u8], size: usize) -> Result<&'a str> {
    let length = number(rest, size)?;
    take(rest, length).map(valid_start)
}

fn valid_start(bytes: &[u8]) -> &str {
    bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid())
}

impl<'a> Metadata<'a> {
    pub fn get(self, key: &str) -> Option<&'a str> {
        self.0.split(';').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))
    }
}

impl<'a> Properties<'a> {
    pub fn get(&self, name: &str) -> Option<Property<'a>> {
        self.0.iter().find(|property| property.name == name).copied()
    }

    /// The first sample of a property, or nothing if it is missing.
    pub fn numbers(&self, name: &str, budget: &Budget) -> Result<Vec<f64>> {
        self.get(name).map_or(Ok(Vec::new()), |property| property.numbers(budget))
    }
}

impl Property<'_> {
    /// Its first sample.
    pub fn numbers(self, budget: &Budget) -> Result<Vec<f64>> {
        fn all<const N: usize, T: Into<f64>>(bytes: &[u8], read: fn([u8; N]) -> T) -> Vec<f64> {
            bytes.as_chunks().0.iter().map(|&bytes| read(bytes).into()).collect()
        }
        let sample = self.entry.children()?.next().map_or(Ok(&[][..]), Entry::bytes)?;
        let bytes = sample.get(HASH_BYTES..).unwrap_or_default();
        budget.spend(bytes.len() / 4)?;
        Ok(match self.number_type {
            0 | 1 => all(bytes, u8::from_le_bytes),
            2 => all(bytes, i8::from_le_bytes),
            3 => all(bytes, u16::from_le_bytes),
            4 => all(bytes, i16::from_le_bytes),
            5 => all(bytes, u32::from_le_bytes),
            6 => all(bytes, i32::from_le_bytes),
            9 => all(bytes, half::f16::from_le_bytes),
            10 => all(bytes, f32::from_le_bytes),
            11 => all(bytes, f64::from_le_bytes),
            _ => {
                return Err(error(format!(
                    "the property \"{}\" has an unexpected type",
                    self.name
                )));
            }
        })
    }
}
