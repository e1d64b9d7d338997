//! How the whole picture looks: sky, fog, bloom, grading and post effects.

pub mod model;
pub mod paint;
pub mod panel;
pub mod shaders;
pub mod sky;
