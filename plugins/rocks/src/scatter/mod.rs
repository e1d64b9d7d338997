//! From the scatters and the artist's changes to the rocks that stand on the ground.

mod spots;

use std::collections::BTreeSet;

use glam::{DVec2, Quat, Vec3};
use limelight_api::pose::angles_near;
use limelight_api::{Extent, Problem, Severity, Workspace, World, assets, placed};
use limelight_derive::{Grid, Keyed, Pass, Stage, Tile, TileMap, TileStage, by_tile, overrides};
use limelight_document::{Document, Id, Record};
use limelight_geometry::{Bounds, Index, Polygon, Random, lift, millimetres, rounded};
use limelight_world::course::{Course, Outline, Surface};
use limelight_world::terrain::Terrain;
use serde::Serialize;

use crate::model::{Rock, RockOverride, Scatter, Stance};
use crate::placed::{PlacedRock, design};
pub use spots::Ground;

/// A rock that has yet to meet the ground.
#[derive(Clone, Serialize)]
struct Candidate {
    id: Id,
    scatter: Id,
    point: DVec2,
    stance: Stance,
    turn: Quat,
    radius_m: f64,
    clearance_m: f64,
    /// Its scatter is of a pond or a wall.
    may_be_wet: bool,
}

#[derive(Serialize)]
struct Rule {
    grid: Grid,
    id: Id,
    scatter: Scatter,
    ground: Ground,
    /// Its design's id, size and number of variations.
    design: (Id, f64, u32),
}

#[derive(Default, Serialize)]
struct Sown {
    tiles: TileMap<Vec<Candidate>>,
    fault: Option<String>,
}

const SOW: Stage<Rule, Sown> = Stage {
    name: "Scattering rocks",
    version: 1,
    compute: |rule| match spots::spots(&rule.scatter, &rule.ground) {
        Ok(spots) => {
            let all: Vec<_> = spots.into_iter().map(|own| rule.candidate(own)).collect();
            let all = apart(&all, rule.scatter.overlap);
            let all = all.map(|own| (rule.grid.tile_at(own.point), own.clone()));
            Sown { tiles: by_tile(all), fault: None }
        }
        Err(cause) => Sown { fault: Some(cause), ..Sown::default() },
    },
};

/// Those that reach into no larger one, whether or not that stays, so that an edit changes only what is near it.
fn apart(all: &[Candidate], overlap: f64) -> impl Iterator<Item = &Candidate> {
    let core_m = move |own: &Candidate| own.radius_m * (1.0 - overlap);
    let index = Index::new(all.iter().map(|own| (Bounds::around(own.point, core_m(own)), own)));
    all.iter().filter(move |own| {
        !index.touching(Bounds::around(own.point, core_m(own))).any(|other| {
            (other.radius_m, &other.id) > (own.radius_m, &own.id)
                && other.point.distance(own.point) < core_m(own) + core_m(other)
        })
    })
}

impl Rule {
    fn candidate(&self, (name, point): spots::Spot) -> Candidate {
        let (own, (rock, size_m, variations)) = (&self.scatter, &self.design);
        let mut random = Random::named(&format!("stance {} {name}", own.seed));
        let scale = rounded(
            own.smallest * (own.largest / own.smallest).powf(random.between(0.0, 1.0).powf(1.5)),
            3,
        );
        let lean =
            random.vector().with_y(0.0).clamp_length_max(1.0) * own.tilt_deg.to_radians() as f32;
        let turn = Quat::from_scaled_axis(lean)
            * Quat::from_rotation_y(random.between(0.0, std::f64::consts::TAU) as f32);
        let variation = (random.bits() % u64::from(*variations)) as u32;
        let is_of_wall = self.ground.outlines.is_empty() && !own.outline.is_empty();
        Candidate {
            id: format!("{}-{name}", &self.id[..self.id.floor_char_boundary(150)]).into(),
            scatter: self.id.clone(),
            point,
            stance: Stance {
                rock: rock.to_string(),
                variation,
                rotation_deg: [0.0; 3],
                scale: [scale; 3],
            },
            turn,
            radius_m: size_m * scale / 2.0,
            clearance_m: own.clearance,
            may_be_wet: is_of_wall
                || self.ground.outlines.iter().any(|own| own.surface == Surface::Water),
        }
    }
}

#[derive(Clone, Serialize)]
struct Land<T> {
    sown: Vec<T>,
    /// Those that keep rocks off.
    outlines: Vec<Keyed<Outline>>,
    terrain: Keyed<Terrain>,
}

type OfTile = Land<Keyed<Vec<Candidate>>>;

const STAND: TileStage<Land<TileMap<Vec<Candidate>>>, OfTile, Vec<PlacedRock>> = TileStage {
    name: "Standing rocks",
    version: 1,
    tiles: |land| {
        let tiles: BTreeSet<Tile> = land.sown.iter().flat_map(|own| own.keys().copied()).collect();
        tiles.into_iter().collect()
    },
    gather: |land, tile| {
        let sown: Vec<_> = land.sown.iter().filter_map(|own| own.get(&tile).cloned()).collect();
        let reaches = sown
            .iter()
            .flat_map(|own| own.iter())
            .map(|own| Bounds::around(own.point, own.radius_m + own.clearance_m));
        let area = reaches.fold(Bounds::default(), Bounds::union);
        let outlines =
            land.outlines.iter().filter(|own| own.bounds().touches(area)).cloned().collect();
        Land { sown, outlines, terrain: Keyed::new(land.terrain.within(area)) }
    },
    compute: |land| {
        land.sown.iter().flat_map(|own| own.iter()).filter_map(|own| land.stand(own)).collect()
    },
    touched: |_, _| None,
};

impl OfTile {
    fn stand(&self, own: &Candidate) -> Option<PlacedRock> {
        let is_in_the_way = |outline: &Keyed<Outline>| {
            let is_water = outline.surface == Surface::Water;
            let margin_m = if is_water { 0.0 } else { own.radius_m + own.clearance_m };
            let is_near = |area: &Polygon| {
                area.bounds().grown(margin_m).contains(own.point)
                    && area.is_within(own.point, margin_m)
            };
            !(is_water && own.may_be_wet) && outline.polygons.iter().any(is_near)
        };
        if self.outlines.iter().any(is_in_the_way) {
            return None;
        }
        let slope = Quat::from_rotation_arc(Vec3::Y, self.terrain.normal(own.point, own.radius_m));
        let rotation_deg =
            angles_near(slope * own.turn, Vec3::ZERO).to_array().map(|own| rounded(own.into(), 1));
        Some(PlacedRock {
            id: own.id.clone(),
            scatter: Some(own.scatter.clone()),
            position: millimetres(lift(own.point, self.terrain.height(own.point))),
            stance: Stance { rotation_deg, ..own.stance.clone() },
            locked: false,
        })
    }
}

pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    for (id, rock) in document.records::<Rock>() {
        for image in [&rock.image, &rock.top_image] {
            assets::require_picture(document, world, &Rock::path(id), image);
        }
        if !rock.hidden {
            world.channels.publish(Extent(rock.bounds(), Workspace::Course));
        }
    }
    let course = world.channels.get::<Keyed<Course>>().cloned().unwrap_or_default();
    let terrain = world.channels.get::<Keyed<Terrain>>().cloned().unwrap_or_default();
    let mut sown = Vec::new();
    for (id, scatter) in document.records::<Scatter>() {
        let path = Scatter::path(id);
        match sow(document, pass, &course, id, scatter) {
            Ok(tiles) => sown.push(tiles),
            Err(cause) => world.problems.push(
                Problem::new(Severity::Warning, format!("{path} places nothing: {cause}."))
                    .about(path),
            ),
        }
    }
    let keeps_off =
        |own: &&Keyed<Outline>| own.surface.is_played() || own.surface == Surface::Water;
    let outlines = course.outlines.iter().filter(keeps_off).cloned().collect();
    let generated = pass.run_tiles(&STAND, &Land { sown, outlines, terrain });
    let rocks = overrides::apply::<PlacedRock>(pass, generated, document.table::<RockOverride>());
    let changed = rocks.matches.patches.values().flat_map(|own| &own.added);
    for own in changed.filter(|own| design(document, &own.stance.rock).is_none()) {
        let message = format!("The rock {} is not drawn: {}.", own.id, no_design(&own.stance.rock));
        world
            .problems
            .push(Problem::new(Severity::Warning, message).about(RockOverride::path(&own.id)));
    }
    placed::publish(pass, world, document, rocks, RockOverride::SECTION, "rock");
}

fn no_design(name: &str) -> String {
    if name.is_empty() {
        "the project has no rock to copy".into()
    } else {
        format!("there is no `{}`", Rock::path(name))
    }
}

fn sow(
    document: &Document,
    pass: &mut Pass,
    course: &Course,
    id: &Id,
    scatter: &Scatter,
) -> Result<TileMap<Vec<Candidate>>, String> {
    let (name, rock) = design(document, &scatter.rock).ok_or_else(|| no_design(&scatter.rock))?;
    let ground = Ground::of(scatter, course).ok_or_else(|| {
        format!("the course has no outline, wall or surface `{}`", scatter.outline)
    })?;
    let design = (name.clone(), rock.size, rock.variations);
    let sown = pass.run(
        &SOW,
        &Rule { grid: pass.grid, id: id.clone(), scatter: scatter.clone(), ground, design },
    );
    sown.fault.clone().map_or(Ok(sown.tiles.clone()), Err)
}
