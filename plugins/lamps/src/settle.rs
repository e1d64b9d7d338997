//! Drops proposals that are too close, in a fixed number of local rounds (after Luby, 1986).
//!
//! In each round, a lamp that outranks all its undecided rivals is kept and they are dropped. So a
//! lamp's fate depends only on what is near it, and every tile reaches the same verdict on it.

use glam::Vec3Swizzles;
use limelight_derive::{Grid, Keyed, Tile};
use limelight_geometry::Bounds;

use crate::place::Proposal;
use crate::{Lamp, Source};

/// Chains of rivals that need more rounds than this are rare, and lose their undecided lamps.
const ROUNDS: usize = 3;

/// How far away a proposal can affect another: one step in the first round, two in each after.
pub fn reach_m(largest_min_distance_m: f64) -> f64 {
    (2 * ROUNDS - 1) as f64 * largest_min_distance_m
}

/// A tile, and the proposals within reach of it.
pub type Input = (Grid, Tile, Vec<Keyed<Vec<Proposal>>>);

/// The lamps that stand in a tile.
pub fn settle((grid, tile, nearby): &Input) -> Vec<Lamp> {
    let mut all: Vec<&Proposal> = nearby.iter().flat_map(|proposals| proposals.iter()).collect();
    let largest_m = all.iter().map(|proposal| proposal.min_distance_m).fold(0.0, f64::max);
    let reach = Bounds::from(grid.corners(*tile)).grown(reach_m(largest_m));
    all.retain(|proposal| reach.contains(proposal.lamp.position.xz()));
    all.sort_by(|a, b| a.lamp.position.x.total_cmp(&b.lamp.position.x));

    // Each pair of rivals, the one that outranks first.
    let mut rivals = Vec::new();
    for (i, a) in all.iter().enumerate() {
        let beside = all
            .iter()
            .enumerate()
            .skip(i + 1)
            .take_while(|(_, b)| b.lamp.position.x - a.lamp.position.x < largest_m);
        for (j, b) in beside {
            if a.lamp.position.xz().distance(b.lamp.position.xz())
                < a.min_distance_m.max(b.min_distance_m)
            {
                let order =
                    |proposal: &Proposal| (proposal.lamp.source != Source::Import, proposal.rank);
                rivals.push(if order(a) <= order(b) { (i, j) } else { (j, i) });
            }
        }
    }
    let mut kept: Vec<Option<bool>> = vec![None; all.len()];
    for _ in 0..ROUNDS {
        let mut wins: Vec<bool> = kept.iter().map(Option::is_none).collect();
        rivals.retain(|&(better, worse)| kept[better].is_none() && kept[worse].is_none());
        rivals.iter().for_each(|&(_, worse)| wins[worse] = false);
        rivals
            .iter()
            .filter(|&&(better, _)| wins[better])
            .for_each(|&(_, worse)| kept[worse] = Some(false));
        kept.iter_mut()
            .zip(wins)
            .filter(|(_, wins)| *wins)
            .for_each(|(kept, _)| *kept = Some(true));
    }
    let stands = |(proposal, kept): &(&Proposal, Option<bool>)| {
        *kept == Some(true) && grid.tile_at(proposal.lamp.position.xz()) == *tile
    };
    all.into_iter().zip(kept).filter(stands).map(|(proposal, _)| proposal.lamp.clone()).collect()
}
