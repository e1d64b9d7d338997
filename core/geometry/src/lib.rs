//! Geometry in the ground plane. A point is (x, z): x is east and z is south.
//!
//! It knows nothing of what the shapes stand for.

pub mod boolean;
mod bounds;
mod index;
mod polygon;
mod polyline;
mod random;
mod raster;
mod rectangle;
mod segment;

pub use bounds::Bounds;
pub use index::Index;
pub use polygon::Polygon;
pub use polyline::Polyline;
pub use random::{Random, even_direction};
pub use raster::Raster;
pub use rectangle::Rectangle;
pub use segment::Segment;

use glam::{DVec2, DVec3, dvec2, dvec3};

/// Degrees counter-clockwise from east as seen from above, from 0 up to 360. North is 90.
pub fn plan_angle_deg(direction: DVec2) -> f64 {
    wrap_deg((-direction.y).atan2(direction.x).to_degrees())
}

/// The unit vector at a plan angle.
pub fn plan_direction(angle_deg: f64) -> DVec2 {
    let (sin, cos) = angle_deg.to_radians().sin_cos();
    dvec2(cos, -sin)
}

/// The same angle, from 0 up to but not including 360.
pub fn wrap_deg(angle_deg: f64) -> f64 {
    angle_deg.rem_euclid(360.0) % 360.0 + 0.0
}

/// The shortest turn from one angle to another, from -180 to 180.
pub fn turn_deg(from_deg: f64, to_deg: f64) -> f64 {
    wrap_deg(to_deg - from_deg + 180.0) - 180.0
}

/// A ground point raised to a height.
pub fn lift(point: DVec2, height: f64) -> DVec3 {
    dvec3(point.x, height, point.y)
}

/// Rounds to some decimal places, so that files hold short numbers.
pub fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (value * scale).round() / scale + 0.0
}

/// A position to the millimetre.
pub fn millimetres(point: DVec3) -> DVec3 {
    point.map(|value| rounded(value, 3))
}

#[cfg(test)]
mod tests;
