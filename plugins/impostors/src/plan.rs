//! What is to be built: each tile's buildings with their recipes, and the tiles of each zone.
//! The building itself is too slow for a stage, and is the [`Workshop`]'s.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use limelight_api::{Levels, Problem, Severity, World};
use limelight_derive::{
    Grid, Key, Keyed, Pass, Stage, Tile, TileMap, TileStage, differing, key_of,
};
use limelight_document::{Document, Edit, Id, Record};
use limelight_impostor::{Faces, Impostor, Recipe};
use limelight_world::Aabb;
use limelight_world::detail::{Lot, Lots, Origin, Part, Subject, Treatment};
use limelight_world::library::Shape;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::Workshop;
use crate::model::{ImpostorOverride, ImpostorSettings};
use crate::stream::Streamer;

/// Along each side of a zone.
const ZONE_TILES: i32 = 3;

#[derive(Serialize)]
pub struct Building {
    pub subject: Subject,
    pub recipe: Recipe,
    /// In place of its parts' own, unless it is Include.
    pub treatment: Treatment,
    pub sharpness: f32,
    /// Whether the picture has its impostor. A plain extrusion is cheaper as it is.
    pub is_streamed: bool,
}

impl Building {
    /// The same for all that share an impostor.
    pub fn prefab(&self) -> Key {
        key_of(&(Impostor::VERSION, self.subject.form, self.recipe, self.treatment))
    }

    /// The metres in its own unit, along its longest axis.
    pub fn scale(&self) -> f32 {
        scale_of(&self.subject)
    }

    fn parts(&self, wanted: Treatment) -> impl Iterator<Item = Part> {
        let whole = Some(self.treatment).filter(|&own| own != Treatment::Include);
        let parts = (self.subject.parts)().into_iter();
        parts.filter(move |part| whole.unwrap_or(part.treatment) == wanted)
    }

    /// What its impostor is made from.
    pub fn source(&self) -> Vec<Shape> {
        self.parts(Treatment::Include).map(|part| part.shape).collect()
    }

    pub fn faces(&self) -> Faces {
        Faces::new(self.source())
    }

    /// In the world.
    pub fn hibernating(&self) -> impl Iterator<Item = Part> {
        self.parts(Treatment::Hibernate).map(|part| part.placed(self.subject.world_from_own))
    }
}

fn scale_of(subject: &Subject) -> f32 {
    let matrix = subject.world_from_own.matrix3;
    (0..3).map(|axis| matrix.col(axis).length()).fold(1e-6, f32::max)
}

/// What a painter's batch is to the streaming.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Owner {
    pub tile: Tile,
    /// Of the buildings that it draws. It is Kit if any is.
    pub origin: Origin,
}

/// The buildings of one tile.
#[derive(Default, Serialize)]
pub struct Plot {
    pub buildings: Vec<Building>,
    batches: Vec<(Key, Origin)>,
    pub bounds: Aabb,
    pub is_streamed: bool,
    pub has_kit: bool,
}

#[derive(Serialize)]
pub struct ZonePlan {
    /// As a tile of a grid that is three times as coarse.
    pub place: Tile,
    pub plots: Vec<(Tile, Keyed<Plot>)>,
    pub atlas_side: u32,
    pub bounds: Aabb,
    pub is_streamed: bool,
}

impl ZonePlan {
    pub fn buildings(&self) -> impl Iterator<Item = &Building> {
        self.plots.iter().flat_map(|(_, plot)| &plot.buildings)
    }
}

pub fn zone_of(tile: Tile) -> Tile {
    Tile { x: tile.x.div_euclid(ZONE_TILES), z: tile.z.div_euclid(ZONE_TILES) }
}

#[derive(Default, Serialize)]
pub struct Plan {
    pub grid: Grid,
    pub plots: TileMap<Plot>,
    pub zones: BTreeMap<Tile, Keyed<ZonePlan>>,
    /// By [`limelight_world::Batch::key`].
    #[serde(skip)]
    pub owners: FxHashMap<Key, Owner>,
    /// It is made when first asked for, which most passes never do.
    #[serde(skip)]
    places: OnceLock<FxHashMap<Id, (Tile, usize)>>,
}

impl Plan {
    pub fn buildings(&self) -> impl Iterator<Item = &Building> {
        self.plots.values().flat_map(|plot| &plot.buildings)
    }

    pub fn find(&self, id: &str) -> Option<(Tile, &Building)> {
        let places = self.places.get_or_init(|| {
            let of_plot = |(&tile, plot): (&Tile, &Keyed<Plot>)| {
                let buildings = plot.buildings.iter().enumerate();
                buildings
                    .map(|(index, own)| (own.subject.id.clone(), (tile, index)))
                    .collect::<Vec<_>>()
            };
            self.plots.iter().flat_map(of_plot).collect()
        });
        let &(tile, index) = places.get(id)?;
        Some((tile, &self.plots[&tile].buildings[index]))
    }
}

/// The channel of the plan, and of what outlives it.
#[derive(Clone)]
pub struct Impostors {
    pub plan: Keyed<Plan>,
    pub workshop: Arc<Workshop>,
    pub streamer: Arc<Streamer>,
}

/// A building's override, with the settings in its gaps.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Choices {
    treatment: Treatment,
    budget: u32,
    relief: f64,
    panes: bool,
    sharpness: f64,
}

impl Choices {
    pub fn new(settings: &ImpostorSettings, own: Option<&ImpostorOverride>) -> Self {
        let own = own.cloned().unwrap_or_default();
        Self {
            treatment: own.treatment.unwrap_or_default(),
            budget: own.budget.unwrap_or(settings.budget),
            relief: own.relief.unwrap_or(settings.relief),
            panes: own.panes.unwrap_or(settings.panes),
            sharpness: own.sharpness.unwrap_or(1.0),
        }
    }
}

/// With the usual choices, and those of single buildings.
type Source = (Vec<Lots>, Choices, Keyed<BTreeMap<Id, Choices>>);

type Chosen = (Keyed<Lot>, Vec<Choices>);

const PLOTS: TileStage<Source, Vec<Chosen>, Plot> = TileStage {
    name: "Planning impostors",
    version: 1,
    tiles: |(all, ..)| {
        let filled =
            all.iter().flat_map(|own| own.0.iter()).filter(|own| !own.1.subjects.is_empty());
        filled.map(|own| *own.0).collect::<BTreeSet<_>>().into_iter().collect()
    },
    gather: |(all, usual, special), tile| {
        let with_choices = |lot: &Keyed<Lot>| {
            let choices = lot.subjects.iter().map(|own| *special.get(&own.id).unwrap_or(usual));
            (lot.clone(), choices.collect())
        };
        all.iter().filter_map(|own| own.0.get(&tile)).map(with_choices).collect()
    },
    compute: |lots| plot(lots),
    touched: |old, new| {
        let changed = old.0.iter().zip(&new.0).flat_map(|(old, new)| differing(&old.0, &new.0));
        ((old.0.len(), old.1, &old.2) == (new.0.len(), new.1, &new.2)).then(|| changed.collect())
    },
};

fn plot(lots: &[Chosen]) -> Plot {
    let mut plot = Plot::default();
    for (lot, choices) in lots {
        let has = |origin: &Origin| lot.subjects.iter().any(|own| own.origin == *origin);
        let origin =
            [Origin::Kit, Origin::Model].into_iter().find(has).unwrap_or(Origin::Extrusion);
        plot.batches.extend(lot.batches.iter().map(|&key| (key, origin)));
        plot.is_streamed |= origin != Origin::Extrusion;
        plot.has_kit |= origin == Origin::Kit;
        for (subject, own) in lot.subjects.iter().zip(choices) {
            let recipe = Recipe {
                budget: own.budget as usize,
                relief_m: own.relief as f32,
                keeps_panes: own.panes,
                is_grounded: subject.is_grounded,
                // Rounded, so that instances of nearly one size share an impostor.
                scale: 4_f32.powf(scale_of(subject).log(4.0).round()),
            };
            plot.bounds = plot.bounds.union(subject.bounds);
            plot.buildings.push(Building {
                subject: subject.clone(),
                recipe,
                treatment: own.treatment,
                sharpness: own.sharpness as f32,
                is_streamed: origin != Origin::Extrusion,
            });
        }
    }
    plot
}

const ZONES: Stage<(Grid, TileMap<Plot>, u32), Plan> = Stage {
    name: "Planning zones",
    version: 1,
    compute: |&(grid, ref plots, atlas_side)| {
        let (mut zones, mut owners) = (BTreeMap::<Tile, Vec<_>>::new(), FxHashMap::default());
        for (&tile, plot) in plots.iter() {
            zones.entry(zone_of(tile)).or_default().push((tile, plot.clone()));
            owners.extend(plot.batches.iter().map(|&(key, origin)| (key, Owner { tile, origin })));
        }
        let zone = |(place, plots): (Tile, Vec<(Tile, Keyed<Plot>)>)| {
            let bounds = plots.iter().map(|own| own.1.bounds).fold(Aabb::default(), Aabb::union);
            let is_streamed = plots.iter().any(|own| own.1.is_streamed);
            (place, Keyed::new(ZonePlan { place, plots, atlas_side, bounds, is_streamed }))
        };
        let zones = zones.into_iter().map(zone).collect();
        Plan { grid, plots: plots.clone(), zones, owners, places: OnceLock::new() }
    },
};

pub(crate) fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    const NAME: &str = "impostors";
    let settings = document.settings::<ImpostorSettings>();
    let overrides = || document.records::<ImpostorOverride>();
    let special = overrides().map(|(id, own)| (id.clone(), Choices::new(&settings, Some(own))));
    let lots = world.channels.all().cloned().collect();
    let source = (lots, Choices::new(&settings, None), Keyed::new(special.collect()));
    let plots = pass.run_tiles(&PLOTS, &source);
    let plan = pass.run(&ZONES, &(pass.grid, plots, settings.atlas_size));
    for (id, _) in overrides().filter(|(id, _)| plan.find(id).is_none()) {
        let path = format!("{}/{id}", ImpostorOverride::SECTION);
        let message = format!(
            "Orphan: there is no still building {id} any more. Your change to its impostor does nothing for now."
        );
        let problem =
            Problem::new(Severity::Warning, message).fix("Discard", vec![Edit::unset(&path)]);
        world.problems.push(problem.about(path));
    }
    let (workshop, streamer) = pass.or_last_good(NAME, None).unwrap_or_else(|| {
        (Arc::new(Workshop::new(pass.disk().cloned())), Arc::<Streamer>::default())
    });
    pass.or_last_good(NAME, Some((workshop.clone(), streamer.clone())));
    let impostors = Impostors { plan, workshop, streamer };
    world.channels.publish::<Arc<dyn Levels>>(Arc::new(impostors.clone()));
    world.channels.publish(impostors);
}
