use std::cmp::Reverse;
use std::collections::BinaryHeap;

use limelight_derive::Tile;

use super::TILE_COST;
use crate::plan::Plan;

/// One of some parts of a bake. They count from 1, and 0 is another name for the last, so that a
/// scheduler may count from either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub number: u32,
    pub count: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };
    pub const MOST: u32 = 100_000;

    pub fn tiles(self, plan: &Plan, tiles: &[Tile]) -> Vec<Tile> {
        let dealt = Self::deal(plan, tiles, self.count).into_iter();
        dealt.filter(|own| own.1 == self.number).map(|own| own.0).collect()
    }

    /// Each tile with the number of its shard. Each in turn, dearest first, goes to the shard that has least (Graham,
    /// 1969). What is already baked plays no part, so a shard that is retried gets the same tiles.
    pub fn deal(plan: &Plan, tiles: &[Tile], count: u32) -> Vec<(Tile, u32)> {
        let cost = |tile: Tile| {
            plan.kept(tile)
                .map(|slot| u64::from(slot.cost))
                .reduce(|a, b| a + b)
                .map_or(0, |own| own + TILE_COST)
        };
        let mut costs: Vec<_> = tiles.iter().map(|&tile| (Reverse(cost(tile)), tile)).collect();
        costs.sort_unstable();
        let mut loads: BinaryHeap<_> = (1..=count).map(|number| Reverse((0, number))).collect();
        let mut own = Vec::new();
        for (Reverse(cost), tile) in costs {
            let Some(mut least) = loads.peek_mut() else { break };
            least.0.0 += cost;
            own.push((tile, least.0.1));
        }
        own
    }
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text
            .split_once('/')
            .and_then(|(number, count)| number.trim().parse().ok().zip(count.trim().parse().ok()));
        match parts {
            Some((number, count)) if number <= count && (1..=Self::MOST).contains(&count) => {
                Ok(Self { number: if number == 0 { count } else { number }, count })
            }
            _ => Err(format!(
                "expected I/N, such as 3/8, with I at most N and N from 1 to {}",
                Self::MOST
            )),
        }
    }
}
