//! What a plugin registers, and the theme and widgets that all panels share.
//!
//! A plugin is a function that adds to the [`Registry`]. This crate knows no plugin, and nothing of
//! the window around the panels.

pub mod assets;
mod bakes;
mod context;
pub mod export;
mod ground;
pub mod import;
mod ladder;
mod levels;
mod lifetime;
mod operation;
mod outline;
pub mod placed;
pub mod pose;
mod problem;
pub mod references;
mod reflector;
mod registry;
pub mod rename;
mod scenery;
mod selection;
mod snapshot;
pub mod theme;
mod tool;
pub mod widgets;
mod world;

pub use bakes::{Bakes, BakingStep, ForBake, Wake};
pub use context::{Action, Carried, Clock, Cx, FramesCurves, Placing, Session, sky_edits};
pub use egui_material_icons::{MaterialIcon as Icon, icons};
pub use ladder::Ladder;
pub use levels::{Levels, TileCommand, TileLayer};
pub use lifetime::Lifetimes;
pub use limelight_document::words::{counted, grouped, size};
pub use limelight_viewport::{GroundMap, Scene, ViewMode};
pub use operation::{Operation, OperationKind};
pub use outline::Outline;
pub use problem::{Problem, Severity};
pub use reflector::Reflector;
pub use registry::{
    Collection, Command, Details, Generated, Ids, Inspect, Item, Panel, PanelKind, Place, Registry,
    Sample, Workspace,
};
pub use scenery::{Emitters, Resting};
pub use selection::{KeySelection, Selection};
pub use snapshot::{Snapshot, object};
pub use tool::{Marker, Tool, View};
pub use world::{Depth, Drawing, Extent, ForExport, Nesting, World};
