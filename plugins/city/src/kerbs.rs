//! Narrows a road where its buildings show that the usual width cannot be right.

use limelight_geometry::{Bounds, Index, Polygon};

use crate::streets::Way;

const SAMPLE_STEP_M: f64 = 8.0;
/// The sidewalk that is left where there is room for one.
const SIDEWALK_M: f64 = 1.8;
/// Half of a single lane. Below it the sidewalk gives way, down to a ledge.
const LANE_M: f64 = 1.75;
const LEDGE_M: f64 = 0.45;
const NARROWEST_M: f64 = 0.6;

pub fn fit_to_buildings(way: &mut Way, walls: &Index<&Polygon>) {
    let reach_m = way.half_width_m + SIDEWALK_M;
    let count = (way.line.length() / SAMPLE_STEP_M).ceil().min(64.0);
    let room_at = |sample: usize| {
        let point = way.line.at((sample as f64 + 0.5) / count * way.line.length()).0;
        // A passage through a building says nothing about the street's width.
        walls.touching(Bounds::around(point, reach_m)).try_fold(reach_m, |room, wall| {
            (!wall.contains(point)).then(|| room.min(wall.nearest(point).distance(point)))
        })
    };
    let mut rooms: Vec<f64> = (0..count as usize).filter_map(room_at).collect();
    rooms.sort_by(f64::total_cmp);
    // The lower quartile is the building line; the very nearest wall may be one porch.
    let Some(&room_m) = rooms.get(rooms.len() / 4).filter(|&&room_m| room_m < reach_m) else {
        return;
    };
    let with_sidewalk =
        if way.width_is_stated { way.half_width_m } else { (room_m - SIDEWALK_M).max(LANE_M) };
    way.half_width_m = way.half_width_m.min(with_sidewalk.min(room_m - LEDGE_M).max(NARROWEST_M));
}
