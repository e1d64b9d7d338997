//! Roads drawn by hand, and changes to mapped ones.

use limelight_document::Id;
use limelight_geometry::{Index, Polygon};
use limelight_world::city::{Level, Road, RoadClass};

use crate::model::RoadOverride;
use crate::streets::{self, Way};
use crate::{classify, kerbs};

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
