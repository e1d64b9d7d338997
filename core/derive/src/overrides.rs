//! The artist's corrections, laid over generated items.
//!
//! An override records where its item was, and takes the generated item that fits that place best.
//! The item then goes by the override's id, so that it keeps its name as rules change. An override
//! that finds no item is an orphan.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use glam::{DVec2, DVec3, Vec3Swizzles};
use imbl::OrdMap;
use serde::Serialize;

use crate::{Grid, Keyed, Pass, Stage, Tile, TileMap, TileStage, differing};

type Id = Arc<str>;

/// An item that is farther from an orphan than this, in plan, is not offered in place of its own.
const FARTHEST_OFFER_M: f64 = 500.0;

/// A generated item that stands somewhere and can be corrected.
pub trait Placed: Clone + Serialize + Send + Sync + 'static {
    type Override: Serialize;
    /// Names its stages: indexing, matching, overriding and checking.
    const STAGES: [&'static str; 4];
    /// An override's item is in a tile within this distance of its anchor.
    const REACH_M: f64;

    fn id(&self) -> &Id;
    fn rename(&mut self, id: Id);
    fn position(&self) -> DVec3;
    /// The point that decides which tile holds it.
    fn home(&self) -> DVec2 {
        self.position().xz()
    }
    /// Where the item was when it was corrected. An item added by hand has none.
    fn anchor(correction: &Self::Override) -> Option<DVec3>;
    /// Whether an override made at this distance may be about this item.
    fn may_match(&self, id: &str, correction: &Self::Override, distance_m: f64) -> bool;
    /// The corrected item, and whether it is removed. With no generated item, it is whatever the
    /// override alone describes.
    fn corrected(
        id: &Id,
        generated: Option<&Self>,
        correction: &Self::Override,
    ) -> Option<(Self, bool)>;
}

#[derive(Clone, Debug, Serialize)]
pub struct Orphan {
    pub id: Id,
    pub anchor: DVec3,
    /// The nearest item with no override, if one is within 500 m.
    pub nearest: Option<(Id, DVec3)>,
}

/// What overrides do to one tile.
#[derive(Clone, Serialize)]
pub struct Patch<T> {
    taken: Vec<Id>,
    /// Generated items whose id an override holds for another item.
    renamed: Vec<(Id, Id)>,
    /// The items that overrides describe and do not remove.
    pub added: Vec<T>,
}

#[derive(Serialize)]
pub struct Matches<T> {
    pub patches: OrdMap<Tile, Keyed<Patch<T>>>,
    /// The generated item under each override that found one.
    pub originals: BTreeMap<Id, T>,
    pub removed: Vec<T>,
    pub orphans: Vec<Orphan>,
}

impl<T> Default for Matches<T> {
    fn default() -> Self {
        Self {
            patches: OrdMap::new(),
            originals: BTreeMap::new(),
            removed: Vec::new(),
            orphans: Vec::new(),
        }
    }
}

impl<T: Placed> Matches<T> {
    /// The items that overrides describe, removed ones included.
    pub fn corrected(&self) -> impl Iterator<Item = &T> {
        self.patches.values().flat_map(|patch| &patch.added).chain(&self.removed)
    }
}

/// The final items, each tile's in id order.
pub struct Corrected<T> {
    pub tiles: TileMap<Vec<T>>,
    pub matches: Keyed<Matches<T>>,
    homes: Vec<Keyed<Homes<T>>>,
}

/// The tile of each generated id. It is made when first asked for, which most passes never do.
#[derive(Serialize)]
struct Homes<T> {
    generated: TileMap<Vec<T>>,
    #[serde(skip)]
    tiles: OnceLock<HashMap<Id, Tile>>,
}

impl<T> Default for Homes<T> {
    fn default() -> Self {
        Self { generated: TileMap::default(), tiles: OnceLock::new() }
    }
}

impl<T: Placed> Homes<T> {
    fn get(&self, id: &str) -> Option<&Tile> {
        let pairs = || {
            self.generated
                .iter()
                .flat_map(|(&tile, items)| items.iter().map(move |item| (item.id().clone(), tile)))
        };
        self.tiles.get_or_init(|| pairs().collect()).get(id)
    }
}

impl<T: Placed> Corrected<T> {
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.tiles.values().flat_map(|items| items.iter())
    }

    /// Finds removed items too.
    pub fn find(&self, id: &str) -> Option<&T> {
        let homes = self.homes.iter().filter_map(|homes| homes.get(id.trim_end_matches('+')));
        let at_home = homes.filter_map(|tile| self.tiles.get(tile)).flat_map(|items| items.iter());
        at_home.chain(self.matches.corrected()).find(|item| **item.id() == *id)
    }

    /// With items that a later stage made from these. Their ids must be unused.
    pub fn joined(&self, pass: &mut Pass, name: &'static str, later: TileMap<Vec<T>>) -> Self {
        let stage = TileStage::<[TileMap<Vec<T>>; 2], _, Vec<T>> {
            name,
            version: 1,
            tiles: |[own, later]| {
                own.keys()
                    .chain(later.keys().filter(|&tile| !own.contains_key(tile)))
                    .copied()
                    .collect()
            },
            gather: |maps, tile| maps.each_ref().map(|map| map.get(&tile).cloned()),
            compute: |lists| {
                let mut items: Vec<T> =
                    lists.iter().flatten().flat_map(|own| own.iter()).cloned().collect();
                items.sort_by(|a, b| a.id().cmp(b.id()));
                items
            },
            touched: |old, new| Some(&differing(&old[0], &new[0]) | &differing(&old[1], &new[1])),
        };
        Self {
            homes: self.homes.iter().cloned().chain([index(pass, &later)]).collect(),
            tiles: pass.run_tiles(&stage, &[self.tiles.clone(), later]),
            matches: self.matches.clone(),
        }
    }
}

fn index<T: Placed>(pass: &mut Pass, items: &TileMap<Vec<T>>) -> Keyed<Homes<T>> {
    let compute = |items: &TileMap<Vec<T>>| Homes { generated: items.clone(), ..Homes::default() };
    pass.run(&Stage { name: T::STAGES[0], version: 1, compute }, items)
}

/// The overrides are in id order.
pub fn apply<T: Placed>(
    pass: &mut Pass,
    generated: TileMap<Vec<T>>,
    overrides: Vec<(Id, T::Override)>,
) -> Corrected<T> {
    let [_, matching, patching, _] = T::STAGES;
    let homes = vec![index(pass, &generated)];
    let input = (pass.grid, generated.clone(), overrides);
    let matches = pass.run(&Stage { name: matching, version: 1, compute: find_matches }, &input);
    let stage = TileStage::<(TileMap<Vec<T>>, Keyed<Matches<T>>), _, _> {
        name: patching,
        version: 1,
        tiles: |(generated, matches)| {
            let only_patched = matches.patches.keys().filter(|&tile| !generated.contains_key(tile));
            generated.keys().chain(only_patched).copied().collect()
        },
        gather: |(generated, matches), tile| {
            (generated.get(&tile).cloned(), matches.patches.get(&tile).cloned())
        },
        compute: patch_tile,
        touched: |old, new| {
            Some(&differing(&old.0, &new.0) | &differing(&old.1.patches, &new.1.patches))
        },
    };
    Corrected { tiles: pass.run_tiles(&stage, &(generated, matches.clone())), matches, homes }
}

/// Pairs overrides with items, cheapest first, each at most once. Gives each override's item.
pub fn assign<I: Ord + Copy>(mut candidates: Vec<(f64, usize, I)>) -> BTreeMap<usize, I> {
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
    let (mut chosen, mut taken) = (BTreeMap::new(), BTreeSet::new());
    for (_, correction, item) in candidates {
        if !chosen.contains_key(&correction) && taken.insert(item) {
            chosen.insert(correction, item);
        }
    }
    chosen
}

/// What to call a generated item whose own id an override holds for another.
pub fn displaced_id<O>(id: &str, overrides: &[(Id, O)]) -> Id {
    let mut name = format!("{id}+");
    while overrides.iter().any(|(taken, _)| **taken == name) {
        name.push('+');
    }
    name.into()
}

type MatchInput<T> = (Grid, TileMap<Vec<T>>, Vec<(Id, <T as Placed>::Override)>);

fn find_matches<T: Placed>((grid, generated, overrides): &MatchInput<T>) -> Matches<T> {
    let item = |(tile, index): (Tile, usize)| &generated[&tile][index];
    let places = |tile: Tile| {
        (0..generated.get(&tile).map_or(0, |items| items.len())).map(move |index| (tile, index))
    };
    let within = |anchor: DVec3, reach_m: f64| {
        let tiles = grid.tiles_in(anchor.xz() - reach_m, anchor.xz() + reach_m);
        let measured = move |place| (item(place).position().xz().distance(anchor.xz()), place);
        tiles.flat_map(places).map(measured)
    };

    let mut candidates = Vec::new();
    for (number, (id, correction)) in overrides.iter().enumerate() {
        let Some(anchor) = T::anchor(correction) else { continue };
        for (distance_m, place) in within(anchor, T::REACH_M) {
            if item(place).may_match(id, correction, distance_m) {
                candidates.push((distance_m, number, place));
            }
        }
    }
    let chosen = assign(candidates);
    let taken: BTreeSet<_> = chosen.values().copied().collect();

    let mut matches = Matches::default();
    let mut patches = BTreeMap::<Tile, Patch<T>>::new();
    let blank = || Patch { taken: Vec::new(), renamed: Vec::new(), added: Vec::new() };
    for (number, (id, correction)) in overrides.iter().enumerate() {
        let original = chosen.get(&number).map(|&place| (place.0, item(place)));
        if let Some((tile, original)) = original {
            patches.entry(tile).or_insert_with(blank).taken.push(original.id().clone());
            matches.originals.insert(id.clone(), original.clone());
        } else if let Some(anchor) = T::anchor(correction) {
            // Most have one close by, which spares looking at all that is within the limit.
            let nearest = [0.1, 1.0].into_iter().find_map(|share| {
                let reach_m = share * FARTHEST_OFFER_M;
                let free = within(anchor, reach_m)
                    .filter(|(distance_m, place)| *distance_m <= reach_m && !taken.contains(place));
                free.min_by(|a, b| a.0.total_cmp(&b.0))
            });
            let nearest = nearest.map(|(_, place)| {
                let own = item(place).id();
                let is_held = overrides.iter().any(|(id, _)| id == own);
                let name = if is_held { displaced_id(own, overrides) } else { own.clone() };
                (name, item(place).position())
            });
            matches.orphans.push(Orphan { id: id.clone(), anchor, nearest });
        }
        match T::corrected(id, original.map(|(_, original)| original), correction) {
            Some((item, true)) => matches.removed.push(item),
            Some((item, false)) => {
                patches.entry(grid.tile_at(item.home())).or_insert_with(blank).added.push(item)
            }
            None => {}
        }
    }
    let held_elsewhere =
        |id: &&Id| matches.originals.get(*id).is_none_or(|original| original.id() != *id);
    let held: Vec<&Id> = overrides.iter().map(|(id, _)| id).filter(held_elsewhere).collect();
    for (&tile, items) in generated.iter().filter(|_| !held.is_empty()) {
        for id in items.iter().map(T::id).filter(|id| held.binary_search(id).is_ok()) {
            patches
                .entry(tile)
                .or_insert_with(blank)
                .renamed
                .push((id.clone(), displaced_id(id, overrides)));
        }
    }
    matches.patches = patches.into_iter().map(|(tile, patch)| (tile, Keyed::new(patch))).collect();
    matches
}

type PatchInput<T> = (Option<Keyed<Vec<T>>>, Option<Keyed<Patch<T>>>);

fn patch_tile<T: Placed>((generated, patch): &PatchInput<T>) -> Vec<T> {
    let mut items = generated.as_deref().cloned().unwrap_or_default();
    if let Some(patch) = patch {
        items.retain(|item| !patch.taken.contains(item.id()));
        for (id, new_id) in &patch.renamed {
            items
                .iter_mut()
                .filter(|item| item.id() == id)
                .for_each(|item| item.rename(new_id.clone()));
        }
        items.extend(patch.added.iter().cloned());
    }
    items.sort_by(|a, b| a.id().cmp(b.id()));
    items
}

#[test]
fn an_orphan_is_offered_the_nearest_item_within_500_metres() {
    #[derive(Clone, Serialize)]
    struct Post(Id, f64);

    impl Placed for Post {
        type Override = f64;
        const STAGES: [&'static str; 4] = [""; 4];
        const REACH_M: f64 = 1.0;

        fn id(&self) -> &Id {
            &self.0
        }
        fn rename(&mut self, id: Id) {
            self.0 = id;
        }
        fn position(&self) -> DVec3 {
            DVec3::X * self.1
        }
        fn anchor(east_m: &f64) -> Option<DVec3> {
            Some(DVec3::X * *east_m)
        }
        fn may_match(&self, _: &str, _: &f64, _: f64) -> bool {
            false
        }
        fn corrected(_: &Id, _: Option<&Self>, _: &f64) -> Option<(Self, bool)> {
            None
        }
    }

    let (grid, posts) = (Grid::default(), [Post("west".into(), -10.0), Post("east".into(), 260.0)]);
    let posts = crate::by_tile(posts.map(|post| (grid.tile_at(post.home()), post)));
    for (east_m, expected) in [(127.0, Some("east")), (-509.0, Some("west")), (-511.0, None)] {
        let matches = find_matches::<Post>(&(grid, posts.clone(), vec![("lost".into(), east_m)]));
        assert_eq!(matches.orphans[0].nearest.as_ref().map(|own| &*own.0), expected);
    }
}
