//! Roads drawn by hand, and changes to mapped ones.

use glam::DVec2;
use limelight_document::{Id, Record};
use limelight_geometry::{Index, Polygon, Polyline};
use limelight_world::city::{Level, Road, RoadClass};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::streets::{self, Way};
use crate::{classify, kerbs};

/// Past these a road is a mistake, and would make thousands of tiles.
const LONGEST_M: f64 = 50_000.0;
const FARTHEST_M: f64 = 1e6;
const MOST_POINTS: usize = 10_000;

/// A road drawn by hand, or a change to a mapped one. What it leaves unset follows the map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct RoadOverride {
    /// What it is called.
    pub name: Option<String>,
    /// It decides the usual width, the sidewalks, and which lamp rule takes it.
    pub class: Option<RoadClass>,
    /// From kerb to kerb.
    #[schemars(range(min = 1, max = 40), extend("unit" = "m"))]
    pub width: Option<f64>,
    /// On each side.
    #[schemars(range(min = 0, max = 10), extend("unit" = "m"))]
    pub sidewalk: Option<f64>,
    /// A removed road is not drawn or lit.
    pub removed: bool,
    /// Its centre line, as [x, z] points. Roads meet where they cross or touch.
    #[schemars(extend("hidden" = true))]
    pub points: Option<Vec<[f64; 2]>>,
}

impl Record for RoadOverride {
    const SECTION: &'static str = "roads";

    fn check(&self) -> Result<(), String> {
        let Some(points) = &self.points else { return Ok(()) };
        let is_near = points.iter().flatten().all(|part| part.abs() <= FARTHEST_M);
        let is_short = self.line().is_none_or(|line| line.length() <= LONGEST_M);
        if (1..=MOST_POINTS).contains(&points.len()) && is_near && is_short {
            return Ok(());
        }
        Err(format!(
            "points: a road has 1 to {MOST_POINTS} points, within 1000 km of the origin, and is at most 50 km long"
        ))
    }
}

impl RoadOverride {
    /// None until it has two points.
    pub fn line(&self) -> Option<Polyline> {
        Polyline::new(self.points.as_ref()?.iter().map(|&point| DVec2::from(point)).collect())
    }
}

/// The mapped streets, which are in id order and each have a layer, with the artist's changes.
pub fn corrected(
    mut streets: Vec<(Road, i32)>,
    overrides: &[(Id, RoadOverride)],
    walls: &Index<&Polygon>,
) -> Vec<(Road, i32)> {
    for (id, own) in overrides {
        let place = streets.binary_search_by(|(road, _)| road.id.cmp(id));
        let mapped = place.ok().map(|index| streets.remove(index));
        let road = (!own.removed).then(|| road(id, own, mapped, walls)).flatten();
        let (Ok(index) | Err(index)) = place;
        streets.splice(index..index, road);
    }
    streets
}

fn road(
    id: &Id,
    own: &RoadOverride,
    mapped: Option<(Road, i32)>,
    walls: &Index<&Polygon>,
) -> Option<(Road, i32)> {
    let (mut road, layer) = match mapped {
        Some(mapped)
            if own.points.is_none() && own.class.is_none_or(|class| class == mapped.0.class) =>
        {
            mapped
        }
        mapped => {
            let (old, layer) = mapped.map_or((None, 0), |(road, layer)| (Some(road), layer));
            let class =
                own.class.or(old.as_ref().map(|old| old.class)).unwrap_or(RoadClass::Residential);
            let mapped_m = old
                .as_ref()
                .filter(|old| old.class == class)
                .and_then(|old| old.half_widths_m.first().copied());
            let mut way = Way {
                id: id.clone(),
                name: old.as_ref().map(|old| old.name.clone()).unwrap_or_default(),
                class,
                level: old.as_ref().map_or(Level::Ground, |old| old.level),
                layer,
                one_way: old.as_ref().is_some_and(|old| old.one_way),
                line: if own.points.is_some() { own.line()? } else { old?.line },
                half_width_m: mapped_m.unwrap_or(classify::usual_width_m(class) / 2.0),
                width_is_stated: false,
            };
            kerbs::fit_to_buildings(&mut way, walls);
            streets::join(vec![way]).pop()?
        }
    };
    road.name = own.name.clone().unwrap_or(road.name);
    road.sidewalk_m = own.sidewalk.unwrap_or(road.sidewalk_m);
    own.width.inspect(|width_m| road.half_widths_m.fill(width_m / 2.0));
    Some((road, layer))
}
