//! The ponds and bunkers of a course, each with all that decides its shape.

use limelight_api::{Problem, Severity};
use limelight_derive::{Keyed, unshared};
use limelight_document::{Document, Id, Record};
use limelight_geometry::{Bounds, Raster, lift};
use limelight_world::course::{Course, Outline, Surface};
use limelight_world::terrain::Terrain;
use serde::Serialize;

use super::matching::{self, Matched};
use super::model::{BunkerOverride, WaterOverride};
use super::pond::{self, Pond};
use super::profile::Profile;
use super::walls;
use crate::model::TerrainSettings;

const POND_M: [f64; 2] = [2.0, 8.0];
const WALL_REACH_M: f64 = 12.0;
const BUNKER_FACE_M: f64 = 2.0;

#[derive(Clone, PartialEq, Serialize)]
pub struct Bunker {
    pub id: Id,
    pub outline: Keyed<Outline>,
    pub profile: Profile,
}

/// Published as `Keyed<Hollows>`.
#[derive(Clone, Default, Serialize)]
pub struct Hollows {
    pub ponds: Vec<Keyed<Pond>>,
    pub bunkers: Vec<Keyed<Bunker>>,
}

impl Hollows {
    pub fn new(
        document: &Document,
        course: &Course,
        natural: &Terrain,
        problems: &mut Vec<Problem>,
    ) -> Self {
        let of = |surface| course.outlines.iter().filter(move |own| own.surface == surface);
        let ponds = matching::matched(
            document,
            of(Surface::Water),
            |own: &WaterOverride| own.was,
            problems,
        );
        let mut ponds: Vec<Pond> =
            ponds.into_iter().map(|own| read_pond(document, own, natural, problems)).collect();
        for wall in &course.walls {
            let faced = ponds
                .iter_mut()
                .filter_map(|pond| Some((walls::face(wall, &pond.outline.polygons)?, pond)));
            match faced.min_by(|a, b| a.0.0.total_cmp(&b.0.0)) {
                Some(((_, facing), pond)) => pond.walls.push(facing),
                None => {
                    let (place, id) = (wall.line.at(wall.line.length() / 2.0).0, &wall.id);
                    let message = format!(
                        "The wall {id} is over {} m from any shore, so it does nothing.",
                        walls::SHORE_REACH_M
                    );
                    problems.push(
                        Problem::new(Severity::Note, message)
                            .at(lift(place, natural.height(place))),
                    );
                }
            }
        }
        let usual_m = document.settings::<TerrainSettings>().bunker_depth;
        let bunkers = matching::matched(
            document,
            of(Surface::Bunker),
            |own: &BunkerOverride| own.was,
            problems,
        );
        let bunkers = bunkers.into_iter().map(|Matched { id, outline, own }| {
            let size_m = [own.depth.unwrap_or(usual_m), own.face_width.unwrap_or(BUNKER_FACE_M)];
            let (name, path) = (own.profile.unwrap_or_default(), BunkerOverride::path(&id));
            Keyed::new(Bunker {
                id,
                outline,
                profile: Profile::new(document, size_m, &name, &path, problems),
            })
        });
        let bunkers = bunkers.collect();
        Self { ponds: ponds.into_iter().map(Keyed::new).collect(), bunkers }
    }

    /// Where bunkers overlap, the deeper counts.
    pub fn dig_bunkers(&self, raster: Raster, heights: &mut [f64]) {
        let surveyed = heights.to_vec();
        for Bunker { outline, profile, .. } in self.bunkers.iter().map(|own| &**own) {
            let inside = raster.depths(&outline.polygons, profile.width_m);
            for (index, distance_m) in inside.into_iter().enumerate().filter(|own| own.1 > 0.0) {
                heights[index] = heights[index].min(surveyed[index] - profile.depth_at(distance_m));
            }
        }
    }

    /// Those that change any ground in some bounds.
    pub fn within(&self, bounds: Bounds) -> Self {
        let is_dug = |own: &&Keyed<Bunker>| {
            own.profile.depth_m > 0.0 && own.outline.bounds().touches(bounds)
        };
        Self {
            ponds: self.ponds.iter().filter(|own| own.reach().touches(bounds)).cloned().collect(),
            bunkers: self.bunkers.iter().filter(is_dug).cloned().collect(),
        }
    }

    /// The ground that each hollow changes which only one of the two has.
    pub fn changes(&self, other: &Self) -> Vec<Bounds> {
        let mut changes = Vec::new();
        for (own, other) in [(self, other), (other, self)] {
            changes.extend(own.ponds.iter().filter(|pond| !other.ponds.contains(pond)).map(
                |pond| {
                    pond.changes_from(
                        other.ponds.iter().find(|own| own.id == pond.id).map(|own| &**own),
                    )
                },
            ));
        }
        let bunkers = unshared([self, other].map(|own| own.bunkers.iter()));
        changes.extend(bunkers.map(|own| own.outline.bounds()));
        changes.retain(|own| !own.is_empty());
        changes
    }
}

fn read_pond(
    document: &Document,
    Matched { id, outline, own }: Matched<WaterOverride>,
    natural: &Terrain,
    problems: &mut Vec<Problem>,
) -> Pond {
    let (shore, path) = (pond::shore_heights(&outline, natural), WaterOverride::path(&id));
    let level_m = own.level.unwrap_or_else(|| pond::usual_level_m(&shore));
    let size_m = [own.max_depth.unwrap_or(POND_M[0]), own.shore_width.unwrap_or(POND_M[1])];
    Pond {
        id,
        outline,
        level_m,
        profile: Profile::new(document, size_m, &own.profile.unwrap_or_default(), &path, problems),
        bank_m: own.bank.unwrap_or_else(|| pond::usual_bank_m(&shore, level_m)),
        walls: Vec::new(),
        wall_depth_m: own.wall_depth.unwrap_or(size_m[0]),
        wall_reach_m: own.wall_reach.unwrap_or(WALL_REACH_M),
        smoothing_m: own.smoothing.unwrap_or(0.0),
    }
}
