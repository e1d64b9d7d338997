//! Files of drawn shapes, which have names, groups and colours where a map has tags.

pub mod fbx;
mod flatten;
pub mod kml;
pub mod maya;
mod mel;
mod nurbs;
pub mod svg;
mod svg_paths;
pub mod text;
pub mod xml;

use glam::{DVec2, DVec3, dvec2};
use limelight_world::map::Tags;

use crate::MapFile;
use crate::map_file::{RawFeature, Shape};

/// Of a scene's groups, since each curve looks through all that are above it.
const DEEPEST: usize = 256;

impl MapFile {
    fn local_drawing(format: &'static str) -> Self {
        Self { format, is_drawing: true, is_local: true, ..Self::default() }
    }

    /// The groups are from the outermost. A curve that ends where it began is closed.
    fn add_curve(&mut self, name: &str, groups: &[&str], mut points: Vec<DVec2>) {
        flatten::join_ends(&mut points);
        self.features.push(RawFeature {
            id: Some(name.to_owned()).filter(|name| !name.is_empty()),
            tags: labels(name, groups),
            shape: Shape::Lines(vec![points]),
        });
    }
}

fn labels(name: &str, groups: &[&str]) -> Tags {
    let mut tags = Tags::default();
    tags.insert("name", name);
    tags.insert("group", &groups.join("/"));
    tags
}

/// East and north, of a point in a scene whose Y is up.
fn from_above(point: DVec3) -> DVec2 {
    dvec2(point.x, -point.z)
}

#[cfg(test)]
mod tests;
