//! The `limelight` program: the window and the command line, two thin fronts on the same edits,
//! stages and exporters. It knows each plugin only by its line below.

pub mod cli;
pub mod editor;
mod panels;
pub mod pictures;
mod player;
mod video;
mod view;
pub mod window;

use limelight_api::Registry;

/// A plugin may read the channels of those before it.
pub fn registry() -> Registry {
    Registry::new(&[
        limelight_scene::register,
        limelight_demo::register,
        limelight_effects::register,
        limelight_curves::register,
        limelight_rocket::register,
        limelight_music::register,
        limelight_city::register,
        limelight_lamps::register,
        limelight_probes::register,
        limelight_course::register,
        limelight_mow::register,
        limelight_surveys::register,
        limelight_terrain::register,
        limelight_rocks::register,
        limelight_branches::register,
        limelight_impostors::register,
        limelight_lightgrid::register,
        limelight_engines::register,
    ])
}
