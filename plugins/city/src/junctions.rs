//! Finds where streets meet, and how important the meeting is.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;
use limelight_geometry::{Bounds, Index, Segment};
use limelight_world::city::{Junction, Level, Road, RoadClass};

/// Lines drawn by hand meet if they come this near.
const TOUCH_M: f64 = 0.3;
/// Nodes of one street are one junction if they are this near, or the second where they lie on the
/// two halves of a dual carriageway. No junction is wider than the third.
const NEAR_M: f64 = 16.0;
const MEDIAN_M: f64 = 40.0;
const WIDEST_M: f64 = 60.0;
/// Arms whose angle has a smaller sine, about 25 degrees, run the same way.
const PARALLEL: f64 = 0.42;
/// Arms are compared in pairs, so there are at most this many within the widest junction.
const MOST_ARMS: usize = 2_000;
/// Of segments whose boxes touch.
const MOST_PAIRS: usize = 100_000_000;
const MOST_MEETINGS: usize = 5_000_000;

struct Node {
    position: DVec2,
    /// Each is a street's index and a direction away from the node.
    arms: Vec<(usize, DVec2)>,
}

fn crowded(point: DVec2) -> String {
    format!(
        "its roads meet too often around {:.0} m east and {:.0} m north; check its units, or remove what is repeated",
        point.x,
        0.0 - point.y
    )
}

pub fn find(streets: &[(Road, i32)]) -> Result<Vec<Junction>, String> {
    let nodes = nodes(streets)?;
    let index = Index::new(
        nodes.iter().enumerate().map(|(number, node)| (Bounds::around(node.position, 0.0), number)),
    );
    let mut taken = vec![false; nodes.len()];
    let mut junctions = Vec::new();
    for seed in 0..nodes.len() {
        if std::mem::replace(&mut taken[seed], true) {
            continue;
        }
        let mut near: Vec<usize> =
            index.touching(Bounds::around(nodes[seed].position, WIDEST_M)).copied().collect();
        near.retain(|&other| nodes[other].position.distance(nodes[seed].position) < WIDEST_M);
        if near.iter().map(|&other| nodes[other].arms.len()).sum::<usize>() > MOST_ARMS {
            return Err(crowded(nodes[seed].position));
        }
        near.sort_unstable();
        let (mut group, mut next) = (vec![&nodes[seed]], 0);
        while let Some(&node) = group.get(next) {
            for &other in &near {
                if !taken[other] && are_one(streets, node, &nodes[other]) {
                    taken[other] = true;
                    group.push(&nodes[other]);
                }
            }
            next += 1;
        }
        junctions.extend(rank(streets, &group));
    }
    Ok(junctions)
}

/// Points with three arms or more. Two ways that join end to end make none.
fn nodes(streets: &[(Road, i32)]) -> Result<Vec<Node>, String> {
    let counts = |road: &Road| road.level != Level::Tunnel && road.class != RoadClass::Path;
    let numbered = streets.iter().enumerate().filter(|(_, (road, _))| counts(road));
    let segments: Vec<(usize, Segment)> = numbered
        .flat_map(|(number, (road, _))| road.line.segments().map(move |s| (number, s)))
        .collect();
    let index =
        Index::new(segments.iter().map(|&(number, segment)| (segment.bounds(), (number, segment))));
    let ends_at = |street: usize, point: DVec2| {
        let points = streets[street].0.line.points();
        [points[0], points[points.len() - 1]].iter().any(|end| end.distance(point) < TOUCH_M)
    };

    let mut meetings = BTreeMap::<[i64; 2], (DVec2, BTreeSet<usize>)>::new();
    let [mut tried, mut met] = [0; 2];
    for &(a, own) in &segments {
        if tried > MOST_PAIRS || met > MOST_MEETINGS {
            return Err(crowded(own.0));
        }
        let near = index.touching(own.bounds().grown(TOUCH_M)).inspect(|_| tried += 1);
        for &(b, other) in near.filter(|&&(b, _)| b > a) {
            let touching = [(own.0, other), (own.1, other), (other.0, own), (other.1, own)]
                .into_iter()
                .find(|(end, line)| line.distance(*end) < TOUCH_M);
            let Some(point) = touching
                .map(|(end, _)| end)
                .or_else(|| own.crossing(other).map(|(t, _)| own.at(t)))
            else {
                continue;
            };
            // A bridge crosses without meeting, but does meet the roads at its ends.
            let height = |street: usize| (streets[street].0.level, streets[street].1);
            if height(a) == height(b) || ends_at(a, point) || ends_at(b, point) {
                let cell = point.round().to_array().map(|part| part as i64);
                meetings.entry(cell).or_insert((point, BTreeSet::new())).1.extend([a, b]);
                met += 1;
            }
        }
    }
    let node = |(position, members): (DVec2, BTreeSet<usize>)| {
        let through = index
            .touching(Bounds::around(position, TOUCH_M))
            .filter(|(street, s)| members.contains(street) && s.distance(position) < TOUCH_M);
        let ends = through.flat_map(|&(street, segment)| {
            [(street, segment.0 - position), (street, segment.1 - position)]
        });
        Node {
            position,
            arms: ends
                .filter(|(_, arm)| arm.length() >= TOUCH_M)
                .map(|(street, arm)| (street, arm.normalize()))
                .collect(),
        }
    };
    Ok(meetings.into_values().map(node).filter(|node| node.arms.len() >= 3).collect())
}

fn are_one(streets: &[(Road, i32)], a: &Node, b: &Node) -> bool {
    let pairs = || a.arms.iter().flat_map(|&own| b.arms.iter().map(move |&other| (own, other)));
    let halves = |((own, own_way), (other, other_way)): ((usize, DVec2), (usize, DVec2))| {
        let (first, second) = (&streets[own].0, &streets[other].0);
        own != other
            && first.one_way
            && second.one_way
            && first.name == second.name
            && own_way.perp_dot(other_way).abs() < PARALLEL
    };
    let distance = a.position.distance(b.position);
    pairs().any(|(own, other)| own.0 == other.0)
        && (distance < NEAR_M || distance < MEDIAN_M && pairs().any(halves))
}

/// None where a street only forks into its own two halves.
fn rank(streets: &[(Road, i32)], group: &[&Node]) -> Option<Junction> {
    let arms: Vec<_> = group.iter().flat_map(|node| &node.arms).collect();
    let mut second_class = None;
    let mut crosses = false;
    for (rank, &&(a, a_way)) in arms.iter().enumerate() {
        for &&(b, b_way) in &arms[rank + 1..] {
            let (first, second) = (&streets[a].0, &streets[b].0);
            let (named, same_name) =
                (!first.name.is_empty() && !second.name.is_empty(), first.name == second.name);
            let at_an_angle = a_way.perp_dot(b_way).abs() > PARALLEL;
            // Two streets that fork at a shallow angle still meet; one that runs on under a new name does not.
            let forks = named && !same_name && a_way.dot(b_way) > 0.0;
            if a != b && (at_an_angle || forks) {
                crosses = true;
                let lesser = (!(named && same_name)).then_some(first.class.max(second.class));
                second_class = second_class.into_iter().chain(lesser).min();
            }
        }
    }
    let nodes: Vec<DVec2> = group.iter().map(|node| node.position).collect();
    let position = nodes.iter().sum::<DVec2>() / nodes.len() as f64;
    let id = format!("{}_{}", position.x.round() as i64, -position.y.round() as i64).into();
    crosses.then_some(Junction { id, position, nodes, second_class })
}
