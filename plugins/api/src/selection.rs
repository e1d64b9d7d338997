use std::collections::{BTreeMap, BTreeSet};

use limelight_derive::Tile;
use limelight_document::Id;

/// The paths of the selected things, which every panel shares.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    paths: BTreeSet<String>,
    /// The last one picked, whose values the Inspector shows.
    active: Option<String>,
}

impl Selection {
    pub fn contains(&self, path: &str) -> bool {
        self.paths.contains(path)
    }

    pub fn active(&self) -> Option<&str> {
        self.active.as_deref()
    }

    /// The active one comes first.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.active().into_iter().chain(
            self.paths.iter().map(String::as_str).filter(|&path| Some(path) != self.active()),
        )
    }

    /// The paths in one section.
    pub fn within(&self, section: &str) -> Vec<String> {
        self.iter()
            .filter(|path| path.split('/').next() == Some(section))
            .map(String::from)
            .collect()
    }

    pub fn tiles(&self) -> Vec<Tile> {
        self.iter().filter_map(|path| path.strip_prefix("tiles/")?.parse().ok()).collect()
    }

    pub fn set(&mut self, paths: impl IntoIterator<Item = String>) {
        *self = Self::default();
        self.extend(paths);
    }

    pub fn extend(&mut self, paths: impl IntoIterator<Item = String>) {
        for path in paths {
            self.active = Some(path.clone());
            self.paths.insert(path);
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.paths.retain(|path| keep(path));
        self.active = self
            .active
            .take()
            .filter(|path| self.paths.contains(path))
            .or_else(|| self.paths.last().cloned());
    }

    /// With Shift or Ctrl a click adds or removes; otherwise it replaces.
    pub fn click(&mut self, path: Option<String>, modifiers: egui::Modifiers) {
        match path {
            path if !modifiers.shift && !modifiers.command => self.set(path),
            Some(path) if self.paths.remove(&path) => self.active = self.paths.last().cloned(),
            path => self.extend(path),
        }
    }
}

/// The selected keys, which the curve editor and the viewport share: by curve, each key's index and
/// a bit for each of its channels that is selected. An edit from elsewhere may leave indices past the end.
pub type KeySelection = BTreeMap<Id, BTreeMap<usize, u8>>;
