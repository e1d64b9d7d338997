//! The world map's own layers.

use std::collections::BTreeMap;

use glam::Vec3Swizzles;
use limelight_api::{Cx, TileLayer, counted, size, theme};
use limelight_derive::Tile;

use crate::plan::Impostors;
use crate::stream::{Level, Stock};

/// The bounds of the memory layer's classes, in bytes.
const MEMORY_STEPS: [usize; 4] = [1, 250_000, 1_000_000, 4_000_000];

pub const LAYERS: [TileLayer; 3] = [
    TileLayer {
        title: "Loaded",
        help: "What the viewport draws of each tile's buildings",
        classes: &[
            (theme::HOVER, "Plain, or no buildings"),
            (theme::ACCENT, "Full detail"),
            (theme::GREEN, "Near impostors"),
            (theme::RAMP[1], "Distant impostors"),
            (theme::YELLOW, "Loaded ahead"),
        ],
        of: loaded,
    },
    TileLayer {
        title: "Overridden",
        help: "Where you have corrected what the rules made",
        classes: &[(theme::HOVER, "As the rules have it"), (theme::ACCENT, "With your changes")],
        of: overridden,
    },
    TileLayer {
        title: "Memory",
        help: "What each tile's impostors and streamed detail take now, with its share of its zone's atlases",
        classes: &[
            (theme::HOVER, "Nothing"),
            (theme::RAMP[0], "Under 0.25 MB"),
            (theme::RAMP[1], "0.25 to 1 MB"),
            (theme::RAMP[2], "1 to 4 MB"),
            (theme::RAMP[3], "Over 4 MB"),
        ],
        of: memory,
    },
];

fn loaded(cx: &Cx) -> BTreeMap<Tile, (usize, String)> {
    let Some((own, stock)) = cx.snapshot.channel::<Impostors>().zip(Stock::shown(cx.snapshot))
    else {
        return BTreeMap::new();
    };
    let held = own.streamer.held();
    let plots = own.plan.plots.iter().filter(|own| own.1.is_streamed);
    let class = |(&tile, plot)| {
        let level = stock.blend(tile, plot)?.level();
        let is_ahead = level != Level::Full && held.full.contains_key(&tile);
        Some((tile, (if is_ahead { 4 } else { 1 + level as usize }, String::new())))
    };
    plots.filter_map(class).collect()
}

fn overridden(cx: &Cx) -> BTreeMap<Tile, (usize, String)> {
    let mut counts = BTreeMap::<Tile, usize>::new();
    for collection in cx.snapshot.registry.collections.iter().filter(|own| own.generated.is_some())
    {
        let paths = cx
            .document()
            .entries(collection.section)
            .map(|(id, _)| format!("{}/{id}", collection.section));
        for bounds in paths.filter_map(|path| cx.snapshot.bounds(&path)) {
            *counts
                .entry(cx.snapshot.world.grid.tile_at(bounds.center().xz().as_dvec2()))
                .or_default() += 1;
        }
    }
    counts.into_iter().map(|(tile, count)| (tile, (1, counted(count, "change")))).collect()
}

fn memory(cx: &Cx) -> BTreeMap<Tile, (usize, String)> {
    let Some(own) = cx.snapshot.channel::<Impostors>() else { return BTreeMap::new() };
    let (held, mut tiles) = (own.streamer.held(), BTreeMap::new());
    for zone in own.workshop.zones().values() {
        for (&tile, far) in &zone.tiles {
            let prefabs = &zone.impostors[far.first..][..far.plot.buildings.len()];
            // A prefab is shared out among all that use it.
            let shares = prefabs.iter().map(|own| own.bytes() / std::sync::Arc::strong_count(own));
            let bytes = shares.sum::<usize>()
                + far.bytes()
                + zone.lowest.bytes / zone.tiles.len()
                + held.tile_bytes(tile, zone.tiles.len());
            tiles.insert(
                tile,
                (MEMORY_STEPS.partition_point(|&own| own <= bytes), size(bytes as u64)),
            );
        }
    }
    tiles
}
