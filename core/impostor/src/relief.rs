//! Presses shallow relief into the wall or roof that it is on, so that it joins that face's outline.

use glam::Vec3;
use limelight_geometry::Bounds;

use crate::planes::{self, Plane};
use crate::soup::{Soup, Triangle, Welder, normal_of};

/// A wall or a roof has at least this share of the surface, and is this many depths across.
const LEAST_SHARE: f32 = 0.004;
const LEAST_WIDTH: f64 = 3.0;
/// Of the box round it. The sides of two piers on opposite walls share a plane, but are no wall.
const LEAST_FILL: f64 = 0.1;
const MOST_WALLS: usize = 96;
/// The cosine of 30°. A point is pressed into only one of two walls that are more nearly parallel.
const PARALLEL: f32 = 0.866;
/// The cosine of 2°. A face that turns less keeps its normal.
const UNTURNED: f32 = 0.9994;

struct Wall {
    plane: Plane,
    bounds: Bounds,
}

impl Wall {
    fn height(&self, point: Vec3) -> f32 {
        self.plane.normal.dot(point) - self.plane.offset
    }

    fn reaches(&self, point: Vec3, depth_m: f32) -> bool {
        self.height(point).abs() <= depth_m
            && self.bounds.grown(depth_m.into()).contains(self.plane.flat(point))
    }
}

/// The largest first, without those that are themselves relief on a larger one.
fn walls(soup: &Soup, depth_m: f32) -> Vec<Wall> {
    let mut planes = planes::of(soup);
    let least = planes.iter().map(|own| own.area).sum::<f32>() * LEAST_SHARE;
    planes.retain(|own| own.area >= least);
    planes.sort_by(|a, b| b.area.total_cmp(&a.area));
    let mut walls: Vec<Wall> = Vec::new();
    for plane in planes {
        let corners = plane.triangles.iter().flat_map(|own| soup.corners(own));
        let bounds = Bounds::of(corners.map(|corner| plane.flat(corner)));
        let center = plane.lifted(bounds.center());
        let is_relief = walls.iter().any(|wall| {
            wall.plane.normal.dot(plane.normal).abs() > PARALLEL && wall.reaches(center, depth_m)
        });
        let is_filled = f64::from(plane.area) >= LEAST_FILL * bounds.size().element_product();
        if is_filled && !is_relief && bounds.size().min_element() > LEAST_WIDTH * f64::from(depth_m)
        {
            walls.push(Wall { plane, bounds });
        }
    }
    walls.truncate(MOST_WALLS);
    walls
}

/// Each move keeps the point in the walls that it is already in, so corners stay sharp.
fn pressed_point(mut point: Vec3, walls: &[Wall], depth_m: f32) -> Vec3 {
    let mut fixed = [Vec3::ZERO; 3];
    let mut count = 0;
    for wall in walls {
        if count < 3 && wall.reaches(point, depth_m) {
            let normal = wall.plane.normal;
            let free = fixed.iter().fold(normal, |free, own| free - *own * own.dot(normal));
            if free.length_squared() > 1.0 - PARALLEL * PARALLEL {
                point -= free * (wall.height(point) / free.length_squared());
                fixed[count] = free.normalize();
                count += 1;
            }
        }
    }
    point
}

pub fn pressed(soup: &Soup, depth_m: f32) -> Soup {
    let (walls, mut welder) = (walls(soup, depth_m), Welder::new(soup.weld_m));
    let numbers: Vec<u32> =
        soup.points.iter().map(|&own| welder.number(pressed_point(own, &walls, depth_m))).collect();
    let moved = |triangle: &Triangle| {
        let corners = triangle.corners.map(|index| numbers[index as usize]);
        let [a, b, c] = corners.map(|index| welder.points[index as usize]);
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        let normal =
            Some(normal_of([a, b, c])).filter(|own| own.length() > soup.weld_m * longest / 4.0);
        let normal = normal?.normalize();
        let normal = if normal.dot(triangle.normal) > UNTURNED { triangle.normal } else { normal };
        Some(Triangle { corners, normal, ..*triangle })
    };
    let triangles = soup.triangles.iter().filter_map(moved).collect();
    Soup { points: welder.points, triangles, weld_m: soup.weld_m }
}
