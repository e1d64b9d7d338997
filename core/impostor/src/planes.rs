//! Groups the faces that share a plane.

use glam::{DVec2, Vec3};

use crate::soup::{Soup, Triangle, Welder};

/// Normals this near each other are one: about a tenth of a degree.
const SAME_NORMAL: f32 = 1.5e-3;
/// In welds. Faces farther apart than the first are in two planes, and no plane is thicker than the second.
const GAP: f32 = 2.0;
const THICKEST: f32 = 6.0;

pub struct Plane {
    pub normal: Vec3,
    pub offset: f32,
    /// With the normal, a right-handed frame. The first is level, unless the plane is.
    axes: [Vec3; 2],
    pub area: f32,
    pub triangles: Vec<Triangle>,
}

impl Plane {
    fn fitted(soup: &Soup, triangles: Vec<Triangle>) -> Self {
        let (mut normal, mut center, mut area) = (Vec3::ZERO, Vec3::ZERO, 0.0);
        for triangle in &triangles {
            let own = soup.area(triangle).max(soup.weld_m * soup.weld_m);
            normal += triangle.normal * own;
            center += soup.corners(triangle).iter().sum::<Vec3>() / 3.0 * own;
            area += own;
        }
        let normal = normal.normalize_or(triangles[0].normal);
        let along = if normal.y.abs() > 0.999 { Vec3::Z } else { Vec3::Y };
        let across = along.cross(normal).normalize();
        let offset = normal.dot(center / area);
        Self { normal, offset, axes: [across, normal.cross(across)], area, triangles }
    }

    /// A triangle that faces along the normal runs counter-clockwise here.
    pub fn flat(&self, point: Vec3) -> DVec2 {
        DVec2::from(self.axes.map(|axis| axis.dot(point).into()))
    }

    pub fn lifted(&self, point: DVec2) -> Vec3 {
        self.axes[0] * point.x as f32 + self.axes[1] * point.y as f32 + self.normal * self.offset
    }
}

pub fn of(soup: &Soup) -> Vec<Plane> {
    let mut normals = Welder::new(SAME_NORMAL);
    let place = |triangle: &Triangle| {
        let way = normals.number(triangle.normal);
        let offsets = soup.corners(triangle).map(|own| own.dot(normals.points[way as usize]));
        (way, offsets.iter().sum::<f32>() / 3.0, *triangle)
    };
    let mut placed: Vec<_> = soup.triangles.iter().map(place).collect();
    placed.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut planes = Vec::new();
    for mut run in placed.chunk_by(|a, b| a.0 == b.0 && b.1 - a.1 <= GAP * soup.weld_m) {
        while let Some(&(_, first, _)) = run.first() {
            let count = run.partition_point(|own| own.1 - first <= THICKEST * soup.weld_m);
            planes.push(Plane::fitted(soup, run[..count].iter().map(|own| own.2).collect()));
            run = &run[count..];
        }
    }
    planes
}
