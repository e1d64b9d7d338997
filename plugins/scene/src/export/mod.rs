//! The flat table of placed models, and the whole scene as glTF.

mod animation;
mod builder;
pub mod gltf;
pub mod table;
