//! The light grid on the world map.

use std::collections::BTreeMap;

use limelight_api::{TileCommand, TileLayer, counted, icons, theme};
use limelight_derive::{Keyed, Tile};

use super::{Scope, WantsBake};
use crate::status::Tally;

/// A draft of the session, with the presets that are ordered.
#[derive(Clone, Default)]
pub(super) struct Tallies(pub BTreeMap<Tile, Keyed<Tally>>, pub [bool; 4]);

pub const LAYER: TileLayer = TileLayer {
    title: "Baked",
    help: "Where the light grid is baked for every ticked sky, and where it is stale",
    classes: &[
        (theme::HOVER, "Not baked"),
        (theme::RAMP[1], "Partly baked"),
        (theme::GREEN, "Baked"),
        (theme::WARNING, "Stale"),
    ],
    of: |cx| {
        let Tallies(tiles, presets) = cx.session.draft();
        let class = |own: &Tally| {
            let stale = own.stale.iter().map(Vec::len).max().unwrap_or_default();
            let is_whole = (0..4).all(|preset| !presets[preset] || own.fresh[preset] == own.kept);
            match own.fresh {
                _ if stale > 0 => (3, format!("{} stale", counted(stale, "volume"))),
                [0, 0, 0, 0] => (0, String::new()),
                _ => (1 + usize::from(is_whole), String::new()),
            }
        };
        tiles.iter().map(|(&tile, own)| (tile, class(own))).collect()
    },
};

pub const BAKE: TileCommand = TileCommand {
    icon: icons::ICON_PLAY_ARROW,
    label: "Bake the selected tiles",
    help: "Their light grid, with its panel's settings",
    run: |cx| {
        let scope = Scope { tiles: cx.session.selection.tiles(), forces: false };
        cx.session.set_draft(WantsBake(Some(scope)));
    },
};
