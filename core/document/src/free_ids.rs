use std::collections::{HashMap, HashSet};

use crate::{Document, Id};

/// Gives ids for many new records in turn, without going through the whole section for every one.
pub struct FreeIds {
    /// In lower case.
    taken: HashSet<String>,
    /// The last number that each stem was tried with.
    numbers: HashMap<String, usize>,
}

impl FreeIds {
    pub fn of(document: &Document, section: &str) -> Self {
        let taken = document.entries(section).map(|(id, _)| id.to_lowercase()).collect();
        Self { taken, numbers: HashMap::new() }
    }

    pub fn take(&mut self, stem: &str) -> Id {
        let (mut id, number) = (stem.to_owned(), self.numbers.entry(stem.to_owned()).or_insert(1));
        while !self.taken.insert(id.to_lowercase()) {
            *number += 1;
            id = format!("{stem}-{number}");
        }
        id.into()
    }
}

#[test]
fn ids_are_numbered_past_those_taken_in_any_letter_case() {
    use crate::Edit;
    let edits = ["Cue", "cue-3"].map(|id| Edit::put(id, crate::sections::Marker::default()));
    let mut ids = FreeIds::of(&Document::new(Default::default()).apply(&edits).unwrap(), "markers");
    assert_eq!(
        ["cue", "cue", "end"].map(|stem| ids.take(stem).to_string()),
        ["cue-2", "cue-4", "end"]
    );
}
