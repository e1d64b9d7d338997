//! Proposes a lamp for each slot of each street.
//!
//! Slots are measured from the start of the whole street, and belong to the tile that holds their
//! intended foot, so no tile border doubles or drops one. A blocked slot slides along the street.

use glam::{DVec2, Vec3Swizzles};
use limelight_document::Id;
use limelight_geometry::{Polyline, Random, Segment, lift, millimetres, plan_angle_deg, rounded};
use limelight_world::city::{Cover, MAX_HALF_WIDTH_M, RoadClass, Site};
use serde::Serialize;

use crate::model::Arrangement;
use crate::obstacles::Obstacles;
use crate::{Lamp, Mount, Source};

const SLIDE_STEP_M: f64 = 1.5;
const LONGEST_SLIDE_M: f64 = 15.0;
/// A street shorter than this gets no lamp of its own.
const SHORTEST_STREET_M: f64 = 8.0;
/// A pole needs this much room behind it; with less, the lamp goes on the wall.
const ROOM_BEHIND_M: f64 = 0.6;
const POLE_RADIUS_M: f64 = 0.25;
/// From a wall to the foot of a lamp on it.
const BRACKET_M: f64 = 0.15;
const LOWEST_WALL_M: f64 = 2.5;
const HIGHEST_BRACKET_M: f64 = 6.0;

/// How far a foot can end up from its slot's tile: sliding, and then crossing the widest road.
pub fn drift_m<'a>(rules: impl Iterator<Item = &'a Placement>) -> f64 {
    // Whole metres, so that dragging one rule's setback seldom changes what other tiles gather.
    let setback_m = rules.map(|rule| rule.setback_m.ceil()).fold(0.0, f64::max);
    LONGEST_SLIDE_M + 2.0 * (MAX_HALF_WIDTH_M + setback_m + ROOM_BEHIND_M)
}

/// The fields of a rule that decide where its lamps stand.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Placement {
    pub id: Id,
    pub order: i32,
    pub classes: Vec<RoadClass>,
    pub plazas: bool,
    /// It is limited to some tiles, so its lamps must not slide out of them.
    pub confined: bool,
    pub arrangement: Arrangement,
    pub spacing_m: f64,
    pub setback_m: f64,
    pub min_distance_m: f64,
    pub clearance_m: f64,
    pub height_m: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Proposal {
    pub lamp: Lamp,
    pub min_distance_m: f64,
    /// Lower wins: the rule's order, and then a hash of the lamp's id.
    pub rank: (i32, u64),
}

/// One side of a road, or the inside of a plaza's edge.
#[derive(Clone, Copy)]
struct Verge<'a> {
    id: &'a Id,
    line: &'a Polyline,
    /// Empty for a plaza.
    half_widths_m: &'a [f64],
    /// 1 to the right of the line's direction, -1 to the left.
    side: f64,
}

impl Verge<'_> {
    /// The point on the line, the unit vector out to this side, and the intended foot.
    fn at(&self, along_m: f64, setback_m: f64) -> [DVec2; 3] {
        let (point, index) = self.line.at(along_m);
        let outward = self.line.segment(index).direction().perp() * self.side;
        [
            point,
            outward,
            point + outward * (self.half_widths_m.get(index).unwrap_or(&POLE_RADIUS_M) + setback_m),
        ]
    }

    fn is_plaza(&self) -> bool {
        self.half_widths_m.is_empty()
    }
}

/// The rules are in order. With a height, mapped lamps are kept.
pub type Input = (Site, Vec<Placement>, Option<f64>);

pub fn propose((site, rules, mapped_height_m): &Input) -> Vec<Proposal> {
    let mut placer = Placer { site, obstacles: Obstacles::new(site), proposals: Vec::new() };
    for road in site.roads() {
        if let Some(rule) = rules.iter().find(|rule| rule.classes.contains(&road.class)) {
            for side in [1.0, -1.0] {
                placer.line(
                    rule,
                    Verge {
                        id: &road.id,
                        line: &road.line,
                        half_widths_m: &road.half_widths_m,
                        side,
                    },
                );
            }
        }
    }
    if let Some(rule) = rules.iter().find(|rule| rule.plazas) {
        for plaza in site.areas(Cover::Plaza) {
            for (index, ring) in plaza.polygon.rings().iter().enumerate() {
                let id = &format!("{}.edge{index}", plaza.id).into();
                let Some(line) = &Polyline::new([&ring[..], &ring[..1]].concat()) else { continue };
                placer.line(rule, Verge { id, line, half_widths_m: &[], side: 1.0 });
            }
        }
    }
    mapped_height_m.inspect(|&height_m| placer.keep_mapped(height_m));
    placer.proposals
}

struct Placer<'a> {
    site: &'a Site,
    obstacles: Obstacles<'a>,
    proposals: Vec<Proposal>,
}

impl Placer<'_> {
    fn keep_mapped(&mut self, usual_height_m: f64) {
        for mapped in self.site.lamps().filter(|mapped| self.site.holds(mapped.position)) {
            let position =
                millimetres(lift(mapped.position, self.obstacles.ground_m(mapped.position)));
            let mut lamp = Lamp::loose(
                mapped.id.clone(),
                Source::Import,
                position,
                mapped.height_m.unwrap_or(usual_height_m),
            );
            lamp.facing_deg =
                self.obstacles.toward_road(mapped.position).map_or(lamp.facing_deg, facing_deg);
            self.proposals.push(Proposal { lamp, min_distance_m: 0.0, rank: (i32::MIN, 0) });
        }
    }

    fn line(&mut self, rule: &Placement, verge: Verge) {
        let length_m = verge.line.length();
        let first_m = (rule.spacing_m / 2.0).min(length_m / 2.0);
        let reach = self.site.bounds().grown(MAX_HALF_WIDTH_M + rule.setback_m + 1.0);
        for (from, to) in
            verge.line.spans_in(reach).into_iter().filter(|_| length_m >= SHORTEST_STREET_M)
        {
            let [first, end] =
                [from, to].map(|along_m| ((along_m - first_m) / rule.spacing_m).ceil() as u64);
            for slot in first..end {
                let along_m = first_m + slot as f64 * rule.spacing_m;
                let wanted = match rule.arrangement {
                    _ if verge.is_plaza() => true,
                    Arrangement::Opposite => true,
                    Arrangement::OneSide => verge.side > 0.0,
                    Arrangement::Staggered => (verge.side > 0.0) == slot.is_multiple_of(2),
                };
                if wanted && self.site.holds(verge.at(along_m, rule.setback_m)[2]) {
                    self.fill(rule, verge, slot, along_m);
                }
            }
        }
    }

    /// Takes the nearest legal place on this side, or else, unless that has its own lamp, the other.
    fn fill(&mut self, rule: &Placement, verge: Verge, slot: u64, along_m: f64) {
        let steps = ((rule.spacing_m / 2.0).min(LONGEST_SLIDE_M) / SLIDE_STEP_M) as i32;
        let slides = (0..=steps)
            .flat_map(|step| [step, -step])
            .skip(1)
            .map(|step| f64::from(step) * SLIDE_STEP_M);
        let may_cross = rule.arrangement != Arrangement::Opposite && !verge.is_plaza();
        let sides = [Some(verge), may_cross.then_some(Verge { side: -verge.side, ..verge })]
            .into_iter()
            .flatten();
        let mut tries = sides.flat_map(|verge| slides.clone().map(move |slide_m| (verge, slide_m)));
        let Some((footing, slid_m)) = tries.find_map(|(verge, slide_m)| {
            Some((self.stand(rule, verge, along_m + slide_m)?, slide_m.abs()))
        }) else {
            return;
        };
        let side = if verge.side > 0.0 { 'R' } else { 'L' };
        let id: Id = format!("{}-{}-{side}{slot}", rule.id, verge.id).into();
        let rank = (rule.order, Random::named(&id).bits());
        let lamp = Lamp {
            id,
            rule: Some(rule.id.clone()),
            source: Source::Rule,
            lines: verge.id.clone(),
            side,
            position: lift(footing.foot, self.obstacles.ground_m(footing.foot)),
            facing_deg: facing_deg(footing.facing),
            height_m: footing.height_m,
            mount: footing.mount,
            slid_m,
            moved: false,
        };
        self.proposals.push(Proposal { lamp, min_distance_m: rule.min_distance_m, rank });
    }

    fn stand(&self, rule: &Placement, verge: Verge, along_m: f64) -> Option<Footing> {
        let [center, outward, pole] = verge.at(along_m, rule.setback_m);
        let (obstacles, height_m) = (&self.obstacles, rule.height_m);
        if !(0.0..=verge.line.length()).contains(&along_m) {
            return None;
        }
        let wall = (!verge.is_plaza())
            .then(|| obstacles.wall(Segment(center, pole + outward * ROOM_BEHIND_M), height_m))
            .flatten();
        let (mut footing, wall_margin_m, kerb_margin_m) = match wall {
            None => {
                let facing = if verge.is_plaza() { outward } else { -outward };
                (
                    Footing { foot: pole, facing, height_m, mount: Mount::Pole },
                    POLE_RADIUS_M,
                    rule.setback_m.min(POLE_RADIUS_M) - 0.01,
                )
            }
            Some((point, normal, building)) => {
                // A wall that is raised, low, or seen from inside or edge-on holds no lamp.
                if building.base_m > 0.0
                    || building.top_m < LOWEST_WALL_M
                    || normal.dot(outward) > -0.7
                {
                    return None;
                }
                let height_m =
                    rounded(height_m.min(HIGHEST_BRACKET_M).min(building.top_m - 0.3), 2);
                (
                    Footing {
                        foot: point + normal * BRACKET_M,
                        facing: normal,
                        height_m,
                        mount: Mount::Wall,
                    },
                    BRACKET_M - 0.02,
                    0.0,
                )
            }
        };
        footing.foot = millimetres(lift(footing.foot, 0.0)).xz();
        let foot = footing.foot;
        let blocked = rule.confined && !self.site.holds(foot)
            || obstacles.near_junction(foot, rule.clearance_m)
            || obstacles.in_carriageway(foot, kerb_margin_m)
            || obstacles.in_building(foot, height_m, wall_margin_m)
            || obstacles.in_water(foot);
        (!blocked).then_some(footing)
    }
}

struct Footing {
    foot: DVec2,
    facing: DVec2,
    height_m: f64,
    mount: Mount,
}

pub fn facing_deg(direction: DVec2) -> f64 {
    rounded(plan_angle_deg(direction), 2)
}
