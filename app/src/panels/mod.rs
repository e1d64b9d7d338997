//! The panels that belong to no plugin.

pub mod history;
pub mod inspector;
pub mod outliner;
pub mod problems;
pub mod records;
