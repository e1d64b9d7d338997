//! Joins mapped ways end to end into whole streets, so that spacing runs on across their seams.

use std::collections::BTreeMap;

use glam::DVec2;
use limelight_geometry::Polyline;
use limelight_world::Id;
use limelight_world::city::{Level, Road, RoadClass};

use crate::classify;

/// Cosines of the sharpest turn that is still one street: where others meet it, and where not.
const STRAIGHT_ON: f64 = 0.8;
const CORNER: f64 = -0.2;

pub struct Way {
    pub id: Id,
    pub name: String,
    pub class: RoadClass,
    pub level: Level,
    pub layer: i32,
    pub one_way: bool,
    pub line: Polyline,
    pub half_width_m: f64,
    pub width_is_stated: bool,
}

/// A way's start (even) or end (odd).
type End = usize;

/// Each street with its layer. It takes its id and its direction from its first way in id order.
pub fn join(mut ways: Vec<Way>) -> Vec<(Road, i32)> {
    ways.sort_by(|a, b| a.id.cmp(&b.id));
    let partners = pair_ends(&ways);
    let mut used = vec![false; ways.len()];
    let mut streets = Vec::new();
    for (first, way) in ways.iter().enumerate() {
        if std::mem::replace(&mut used[first], true) {
            continue;
        }
        // The ends by which each further way is entered.
        let mut walk = |mut leaving: End| {
            let mut entered = Vec::new();
            while let Some(next) =
                partners[leaving].filter(|next| !std::mem::replace(&mut used[next / 2], true))
            {
                entered.push(next);
                leaving = next ^ 1;
            }
            entered
        };
        let (ahead, behind) = (walk(2 * first + 1), walk(2 * first));
        let (mut points, mut half_widths_m) = (Vec::new(), Vec::new());
        for entered in behind.iter().rev().map(|end| end ^ 1).chain([2 * first]).chain(ahead) {
            let way = &ways[entered / 2];
            let mut own = way.line.points().to_vec();
            if entered % 2 == 1 {
                own.reverse();
            }
            half_widths_m.resize(half_widths_m.len() + own.len() - 1, way.half_width_m);
            points.extend(own);
        }
        let Some(line) = Polyline::new(points) else { continue };
        let Way { class, level, one_way, layer, .. } = *way;
        let sidewalk_m = classify::sidewalk_m(class);
        streets.push((
            Road {
                id: way.id.clone(),
                name: way.name.clone(),
                class,
                level,
                one_way,
                line,
                half_widths_m,
                sidewalk_m,
            },
            layer,
        ));
    }
    streets
}

fn pair_ends(ways: &[Way]) -> Vec<Option<End>> {
    // Where an end is, and the direction from there into its way.
    let place = |end: End| -> (DVec2, DVec2) {
        let line = &ways[end / 2].line;
        let segment = line.segment(if end.is_multiple_of(2) { 0 } else { line.points().len() - 2 });
        if end.is_multiple_of(2) {
            (segment.0, segment.direction())
        } else {
            (segment.1, -segment.direction())
        }
    };
    let mut meetings = BTreeMap::<_, Vec<End>>::new();
    for end in 0..2 * ways.len() {
        let way = &ways[end / 2];
        let point = (place(end).0 + 0.0).to_array().map(f64::to_bits);
        meetings
            .entry((point, way.class, way.level, way.layer, way.one_way))
            .or_default()
            .push(end);
    }
    let mut partners = vec![None; 2 * ways.len()];
    for ends in meetings.values() {
        let mut pairs: Vec<(f64, End, End)> = Vec::new();
        for (rank, &a) in ends.iter().enumerate() {
            for &b in &ends[rank + 1..] {
                let straightness = -place(a).1.dot(place(b).1);
                let same_name = ways[a / 2].name == ways[b / 2].name;
                if straightness > if same_name && ends.len() == 2 { CORNER } else { STRAIGHT_ON }
                    && (same_name || ends.len() == 2)
                {
                    pairs.push((straightness, a, b));
                }
            }
        }
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, a, b) in pairs {
            if partners[a].is_none() && partners[b].is_none() {
                (partners[a], partners[b]) = (Some(b), Some(a));
            }
        }
    }
    partners
}
