//! How other plugins reach buildings' levels of detail, and the world map.

use std::collections::BTreeMap;

use egui::Color32;
use limelight_derive::Tile;
use limelight_world::{Aabb, Batch};

use crate::{Cx, Icon};

/// Published as `Arc<dyn Levels>`, for work that does not depend on the camera.
pub trait Levels: Send + Sync {
    /// Whether [`Self::around`] gives what a painter's batch draws.
    fn replaces(&self, batch: &Batch) -> bool;

    /// Whether some buildings have more detail than their painters draw.
    fn has_kit(&self) -> bool;

    /// The buildings that touch some ground in full, and the impostors of those others whose bounds
    /// pass a test, each in its mean colour. It waits for them to be built.
    fn around(&self, ground: Aabb, matters: &(dyn Fn(Aabb) -> bool + Sync)) -> Vec<Batch>;
}

/// One way to colour the world map.
#[derive(Clone, Copy)]
pub struct TileLayer {
    pub title: &'static str,
    pub help: &'static str,
    /// A tile that is not given has the first.
    pub classes: &'static [(Color32, &'static str)],
    /// Each tile's class, and a few words more.
    pub of: fn(&Cx) -> BTreeMap<Tile, (usize, String)>,
}

/// A button of the world map, which acts on the selected tiles.
#[derive(Clone, Copy)]
pub struct TileCommand {
    pub icon: Icon,
    pub label: &'static str,
    pub help: &'static str,
    pub run: fn(&mut Cx),
}
