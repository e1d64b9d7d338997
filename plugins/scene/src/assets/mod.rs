//! The library: the model, texture, shader and LUT files in `sources/`, and the prefabs.

pub mod catalog;
pub mod flatten;
pub mod import;
pub mod inspect;
pub mod items;
pub mod kind;
pub mod load;
pub mod model;
mod occlusion;
pub mod panel;
pub mod prefab_edits;
mod textures;
mod thumbnails;
