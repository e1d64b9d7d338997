//! The curves in the order, groups and colours that the editor shows them in.

use std::collections::{BTreeMap, BTreeSet};

use limelight_api::Selection;
use limelight_curve::{Curve, MAX_CHANNELS};
use limelight_document::sections::CurveFile;
use limelight_document::{Document, Edit, Id, Kind, Record, animate};

pub struct Listed<'a> {
    pub id: &'a Id,
    pub curve: &'a Curve,
    /// As its bindings play it.
    pub played: Curve,
    pub name: &'a str,
    /// Empty for none.
    pub group: &'a str,
    /// The paths of the fields that it drives.
    pub drives: Vec<&'a str>,
    pub is_color: bool,
}

impl Listed<'_> {
    pub fn path(&self) -> String {
        CurveFile::path(self.id)
    }

    /// Its name, without what its group's heading already says.
    pub fn label(&self) -> &str {
        let rest =
            self.name.strip_prefix(self.group).and_then(|rest| rest.strip_prefix([':', '.']));
        rest.filter(|rest| !self.group.is_empty() && !rest.is_empty()).unwrap_or(self.name)
    }

    /// An empty curve takes as many values as the field that it drives.
    pub fn channels_wanted(&self, document: &Document) -> usize {
        let driven = self.drives.first().filter(|_| self.curve.keys().is_empty());
        driven
            .and_then(|path| Some(document.get(path).ok()?.as_array()?.len()))
            .filter(|count| (1..=MAX_CHANNELS).contains(count))
            .unwrap_or(self.curve.channels())
    }

    /// `search` is in lower case.
    pub fn matches(&self, search: &str) -> bool {
        let has = |word: &str| {
            [self.name, self.group]
                .iter()
                .chain(&self.drives)
                .any(|text| text.to_lowercase().contains(word))
        };
        search.split_whitespace().all(has)
    }
}

/// A curve with no group of its own goes under the part of its name before a colon, as in Rocket,
/// or else under the thing that it drives, if that has others. A group stands where its first curve would.
pub fn list<'a>(document: &'a Document) -> Vec<Listed<'a>> {
    let mut bindings = animate::bindings_by_curve(document);
    let mut all: Vec<Listed> = (document.records().map(|(id, CurveFile(curve))| {
        let bindings = bindings.remove(id).unwrap_or_default();
        let (name, drives): (&str, Vec<&str>) = (
            curve.name.as_deref().unwrap_or(id),
            bindings.iter().map(|(_, own)| &*own.path).collect(),
        );
        let address = drives.first().and_then(|path| document.schema().locate(path).ok());
        let thing = drives.first().zip(address.as_ref()).and_then(|(path, address)| {
            path.split('/').nth(usize::from(!address.section.is_single()))
        });
        let prefix = name.split_once(':').map(|(prefix, _)| prefix);
        Listed {
            played: animate::as_played(document, curve, &bindings),
            group: curve.group.as_deref().or(prefix).or(thing).unwrap_or_default(),
            is_color: curve.channels() == 3
                && address.and_then(|own| own.field).is_some_and(|field| field.kind == Kind::Color),
            id,
            curve,
            name,
            drives,
        }
    }))
    .collect();
    let mut sizes = BTreeMap::<&str, usize>::new();
    all.iter().for_each(|own| *sizes.entry(own.group).or_default() += 1);
    for own in all.iter_mut().filter(|own| own.curve.group.is_none() && !own.name.contains(':')) {
        own.group = if sizes[own.group] > 1 { own.group } else { "" };
    }
    let order = |listed: &Listed| listed.curve.order.unwrap_or(f64::MAX);
    // `camera`, `camera-2` and `camera-10` come in that order.
    let natural = |own: &Listed<'a>| {
        let title = if own.group.is_empty() { own.name } else { own.group };
        let stem = title.trim_end_matches(|letter: char| letter.is_ascii_digit());
        (stem.trim_end_matches(['-', ' ']), title[stem.len()..].parse::<u64>().ok())
    };
    all.sort_by(|a, b| order(a).total_cmp(&order(b)).then_with(|| natural(a).cmp(&natural(b))));
    let mut firsts = BTreeMap::new();
    let mut placed: Vec<_> = (all.into_iter().enumerate())
        .map(|(place, own)| {
            (
                if own.group.is_empty() {
                    place
                } else {
                    *firsts.entry(own.group).or_insert(place)
                },
                own,
            )
        })
        .collect();
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, listed)| listed).collect()
}

/// The curves that are selected, or that drive something that is.
pub fn concerned(all: &[Listed], selection: &Selection) -> BTreeSet<Id> {
    let drives_selected =
        |path: &&str| path.match_indices('/').any(|(end, _)| selection.contains(&path[..end]));
    let is_concerned =
        |own: &&Listed| selection.contains(&own.path()) || own.drives.iter().any(drives_selected);
    all.iter().filter(is_concerned).map(|own| own.id.clone()).collect()
}

/// The edits that put some curves before the one at an index, in a group or in the groups that they have.
/// Other files are rewritten only if their numbers leave no room.
pub fn reorder(
    document: &Document,
    moved: &BTreeSet<Id>,
    before: usize,
    group: Option<&str>,
) -> Vec<Edit> {
    let all = list(document);
    let stays = |own: &&Listed| !moved.contains(own.id);
    let [head, tail] =
        [&all[..before], &all[before..]].map(|part| part.iter().filter(stays).collect::<Vec<_>>());
    let moving: Vec<&Listed> = all.iter().filter(|own| moved.contains(own.id)).collect();
    let put = |(own, order): (&&Listed, f64)| {
        let mut curve = own.curve.clone();
        curve.order = Some(order);
        if let Some(group) = group.filter(|group| moved.contains(own.id) && *group != own.group) {
            curve.group = Some(group.to_owned()).filter(|group| !group.is_empty());
        }
        Edit::put(own.id.clone(), CurveFile(curve))
    };
    let wanted = [&head[..], &moving, &tail].concat();
    let low = head.last().map_or(0.0, |own| own.curve.order.unwrap_or(f64::MAX));
    let high = tail.first().and_then(|own| own.curve.order).unwrap_or(low + 100.0);
    let step = ((high - low) / (moving.len() + 1) as f64).min(10.0).floor();
    let few: Vec<Edit> =
        moving.iter().zip((1..).map(|n| low + step * f64::from(n))).map(put).collect();
    let is_enough = document.apply(&few).is_ok_and(|after| {
        list(&after).iter().map(|own| own.id).eq(wanted.iter().map(|own| own.id))
    });
    if step >= 1.0 && is_enough {
        return few;
    }
    wanted.iter().zip((1..).map(|n| 10.0 * f64::from(n))).map(put).collect()
}

#[test]
fn curves_gather_in_groups_and_a_move_rewrites_few_files() {
    let curves = [("a", ""), ("b", "name fx:b"), ("c", ""), ("d", "group fx")];
    let edits = curves.map(|(id, text)| Edit::put(id, CurveFile(crate::edit::keys::curve(text))));
    let document = Document::new(Default::default()).apply(&edits).unwrap();
    let labels = |document: &Document| {
        list(document)
            .iter()
            .map(|own| format!("{}/{}", own.group, own.label()))
            .collect::<Vec<_>>()
    };
    assert_eq!(labels(&document), ["/a", "/c", "fx/b", "fx/d"]);
    let numbered = document.apply(&reorder(&document, &["a".into()].into(), 4, None)).unwrap();
    let edits = reorder(&numbered, &["a".into()].into(), 2, Some("fx"));
    assert_eq!(edits.len(), 1);
    assert_eq!(labels(&numbered.apply(&edits).unwrap()), ["/c", "fx/b", "fx/a", "fx/d"]);
}

#[test]
fn a_curve_that_is_bound_to_a_long_list_keeps_its_own_channels() {
    let binding = limelight_document::sections::Binding {
        path: "timeline/tempo_map".into(),
        curve: "a".into(),
    };
    let edits = [
        Edit::set("timeline/tempo_map", [1, 2, 3, 4, 5].map(|beat| [f64::from(beat); 2])),
        Edit::put("a", CurveFile::default()),
        Edit::put("a", binding),
    ];
    let document = Document::new(Default::default()).apply(&edits).unwrap();
    assert_eq!(list(&document)[0].channels_wanted(&document), 1);
}
