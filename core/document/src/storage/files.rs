//! The mapping between a document and its files. It touches no disk.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::json::{self, Contents};
use super::{Changes, Fault, FileError};
use crate::document::Records;
use crate::{Document, Id, Layout, Schema, SectionType, safe_name};

#[derive(Clone, Debug)]
struct File {
    section: &'static str,
    bytes: Arc<[u8]>,
    contents: Contents,
}

/// The last good contents of each file of a project, by its path there.
#[derive(Clone, Debug)]
pub struct Files {
    schema: Arc<Schema>,
    good: BTreeMap<String, File>,
    broken: BTreeMap<String, FileError>,
}

impl Files {
    pub fn new(schema: Arc<Schema>) -> Self {
        Self { schema, good: BTreeMap::new(), broken: BTreeMap::new() }
    }

    /// The section that a file belongs to, and its name without the suffix.
    pub fn owner<'a>(&self, path: &'a str) -> Option<(&SectionType, &'a str)> {
        let (folder, name) = path.split_once('/').unwrap_or(("", path));
        // Editors keep their own copies beside a file.
        if name.starts_with('.') || name.contains("/.") || name.ends_with('~') {
            return None;
        }
        let stem = |suffix: &str| {
            let (stem, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
            end.eq_ignore_ascii_case(suffix).then_some(stem)
        };
        self.schema.sections().find_map(|section| {
            let stem = match section.layout {
                Layout::Single | Layout::Table => name
                    .strip_suffix(".json")
                    .filter(|&stem| folder.is_empty() && stem == section.name),
                Layout::Parts(parts) => stem(".json").filter(|_| folder == parts.folder),
                Layout::Each => stem(".json").filter(|_| folder == section.name),
                Layout::Files(codec) => stem(codec.suffix).filter(|_| folder == codec.folder),
            };
            Some((section, stem.filter(|stem| section.is_nested() || !stem.contains('/'))?))
        })
    }

    /// The folders below the project that hold sections, each with whether its subfolders count.
    pub(super) fn folders(&self) -> impl Iterator<Item = (&'static str, bool)> + '_ {
        self.schema.sections().filter_map(|section| match section.layout {
            Layout::Single | Layout::Table => None,
            Layout::Parts(parts) => Some((parts.folder, true)),
            Layout::Each => Some((section.name, true)),
            Layout::Files(codec) => Some((codec.folder, codec.nested)),
        })
    }

    /// Files that do not read. Each keeps its last good value, and is never overwritten.
    pub fn broken(&self) -> impl Iterator<Item = &FileError> {
        self.broken.values()
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &String> {
        self.good.keys().chain(self.broken.keys())
    }

    /// The last good bytes of every file.
    pub(super) fn all(&self) -> Changes {
        self.good.iter().map(|(path, file)| (path.clone(), Some(file.bytes.clone()))).collect()
    }

    pub(super) fn mark_broken(&mut self, path: &str, fault: Fault) {
        self.broken.insert(path.to_owned(), fault.in_file(path));
    }

    /// Takes in new and removed files.
    pub fn update(&mut self, changes: &Changes) {
        for (path, bytes) in changes {
            self.broken.remove(path);
            let Some(bytes) = bytes else {
                self.good.remove(path);
                continue;
            };
            let Some((section, stem)) = self.owner(path) else { continue };
            if self.good.get(path).is_some_and(|file| file.bytes == *bytes) {
                continue;
            }
            let contents = match section.layout {
                // A colon in its id stands for a slash, so the id would be a path out of the folder.
                _ if stem.split([':', '/']).any(|name| name == "..") => {
                    Err(Fault::new("a file's name cannot have `..` beside a colon; rename it"))
                }
                Layout::Files(codec) => (codec.decode)(bytes).map(|entry| Contents {
                    records: Records::unit(Id::from(stem.replace('/', ":")), entry),
                    ..Contents::default()
                }),
                _ => json::decode(section, &stem.replace('/', ":"), bytes),
            };
            match contents {
                Ok(contents) => {
                    let file = File { section: section.name, bytes: bytes.clone(), contents };
                    self.good.insert(path.clone(), file);
                }
                Err(fault) => self.mark_broken(path, fault),
            }
        }
    }

    /// The document that the files hold.
    pub fn document(&mut self) -> Document {
        let mut document = Document::new(self.schema.clone());
        let mut homes = BTreeMap::new();
        let mut repeats = Vec::new();
        for (path, file) in &self.good {
            for (id, entry) in &file.contents.records {
                match homes.insert((file.section, id), path) {
                    None => document.put(file.section, id.clone(), Some(entry.clone())),
                    Some(other) => repeats
                        .push((path.clone(), format!("`{id}` is also in {other}; remove one"))),
                }
            }
            if let Some(format) = file.contents.newer {
                let reason = format!(
                    "{path} has format {format}, from a newer Limelight; it is read-only until you upgrade"
                );
                document.sections[file.section].read_only = Some(reason.into());
            }
        }
        for (path, cause) in repeats {
            self.mark_broken(&path, Fault::new(cause));
        }
        document
    }

    /// What must be written for the files to hold `document`, where `saved` is what they hold now.
    pub fn changes(&self, saved: &Document, document: &Document) -> Changes {
        let mut changes = Changes::new();
        let is_new = self.paths().next().is_none();
        for section in self.schema.sections() {
            let records = &document.sections[section.name].records;
            let unchanged = *records == saved.sections[section.name].records;
            // A new project spells out its settings, so that later defaults cannot change it.
            if unchanged && !(is_new && section.is_single())
                || saved.read_only(section.name).is_some()
            {
                continue;
            }
            let mut wanted = self.sort_into_files(section, saved, document);
            for (path, _) in self.good.iter().filter(|(_, file)| file.section == section.name) {
                wanted.entry(path.clone()).or_default();
            }
            for (path, records) in wanted {
                let file = self.good.get(&path);
                if file.is_none_or(|file| file.contents.records != records) {
                    changes.insert(path, encode(section, &records, file));
                }
            }
        }
        changes
    }

    fn sort_into_files(
        &self,
        section: &SectionType,
        saved: &Document,
        document: &Document,
    ) -> BTreeMap<String, Records> {
        let files = self.good.iter().filter(|(_, file)| file.section == section.name);
        let homes: BTreeMap<&Id, &String> = files
            .flat_map(|(path, file)| file.contents.records.keys().map(move |id| (id, path)))
            .collect();
        let mut sorted = BTreeMap::<String, Records>::new();
        for (id, entry) in document.entries(section.name) {
            let path = match (section.layout, homes.get(id)) {
                (Layout::Single | Layout::Table, _) => format!("{}.json", section.name),
                (Layout::Files(_) | Layout::Each, Some(&home)) => home.clone(),
                (Layout::Files(codec), None) => {
                    format!("{}/{}{}", codec.folder, id.replace(':', "/"), codec.suffix)
                }
                (Layout::Each, None) => format!("{}/{}.json", section.name, id.replace(':', "/")),
                (Layout::Parts(parts), home) => {
                    let part = (parts.part_of)(document, id).filter(|part| !part.is_empty());
                    match home.filter(|_| {
                        (parts.part_of)(saved, id).unwrap_or_default()
                            == part.as_deref().unwrap_or_default()
                    }) {
                        Some(&home) => home.clone(),
                        None => format!(
                            "{}/{}.json",
                            parts.folder,
                            safe_name(part.as_deref().unwrap_or("other"))
                        ),
                    }
                }
            };
            sorted.entry(path).or_default().insert(id.clone(), entry.clone());
        }
        sorted
    }
}

fn encode(section: &SectionType, records: &Records, file: Option<&File>) -> Option<Arc<[u8]>> {
    let unknown = file.map(|file| file.contents.unknown.clone()).unwrap_or_default();
    match section.layout {
        Layout::Files(codec) => {
            let previous = file.map_or(&[][..], |file| &file.bytes);
            records.values().next().map(|entry| (codec.encode)(entry, previous))
        }
        _ if records.is_empty() && unknown.is_empty() => None,
        _ => Some(json::encode(section, records, &unknown).into()),
    }
}
