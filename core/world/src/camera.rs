use glam::camera::rh::{proj::directx, view};
use glam::{Affine3A, Mat4, Vec2, Vec3};

use crate::{Aabb, Mesh};

/// The height of a full-frame sensor, which relates field of view to focal length.
const SENSOR_HEIGHT_M: f32 = 0.024;
const NEAR_M: f32 = 0.05;
/// A plan view sees from this far above both its target and zero, to the second below both.
const PLAN_CEILING_M: f32 = 1000.0;
const PLAN_FLOOR_M: f32 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub eye: Vec3,
    pub target: Vec3,
    /// From the bottom of the picture to its top.
    pub fov_deg: f32,
    /// Counter-clockwise about the line of sight, as seen from behind the camera.
    pub roll_deg: f32,
    /// Straight down with north up and no perspective, showing what the target's distance would.
    pub plan: bool,
    /// Focus distance in metres and f-stop. Without them everything is sharp.
    pub lens: Option<(f32, f32)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Ray {
    /// How far along a line, whose direction is a unit vector, it passes nearest the ray.
    pub fn nearest_on_line(self, point: Vec3, direction: Vec3) -> Option<f32> {
        let facing = direction.cross(self.direction).cross(direction).try_normalize()?;
        Some((self.hit_plane(point, facing)? - point).dot(direction))
    }

    /// In another space, where distances along it still count as they did.
    pub fn placed(self, matrix: Affine3A) -> Self {
        Self {
            origin: matrix.transform_point3(self.origin),
            direction: matrix.transform_vector3(self.direction),
        }
    }

    /// How far along it enters a box, which is negative if it starts inside.
    pub fn hit_box(self, bounds: Aabb) -> Option<f32> {
        let [a, b] = [bounds.min, bounds.max].map(|side| (side - self.origin) / self.direction);
        let (enter, leave) = (a.min(b).max_element(), a.max(b).min_element());
        (!bounds.is_empty() && enter.max(0.0) <= leave).then_some(enter)
    }

    /// How far along it first meets a triangle, from either side (Möller and Trumbore, 1997).
    pub fn hit_mesh(self, mesh: &Mesh) -> Option<f32> {
        let hits = mesh.triangles().filter_map(|[a, b, c]| {
            let (across, from_a) = (self.direction.cross(c - a), self.origin - a);
            let (scale, lever) = ((b - a).dot(across).recip(), from_a.cross(b - a));
            let [u, v, distance] =
                [from_a.dot(across), self.direction.dot(lever), (c - a).dot(lever)]
                    .map(|n| n * scale);
            (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0).then_some(distance)
        });
        hits.min_by(f32::total_cmp)
    }

    /// Where it meets a plane, if that is ahead.
    pub fn hit_plane(self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance.is_finite() && distance > 0.0).then(|| self.origin + self.direction * distance)
    }
}

impl Camera {
    pub fn looking(eye: Vec3, target: Vec3) -> Self {
        Self { eye, target, fov_deg: 45.0, roll_deg: 0.0, plan: false, lens: None }
    }

    /// From a frame that looks along its -Z, with the target that far ahead.
    pub fn aimed(self, world_from_view: Affine3A, distance_m: f32) -> Self {
        let along = |axis: Vec3| world_from_view.transform_vector3(axis).normalize_or(axis);
        let eye = Vec3::from(world_from_view.translation);
        let level =
            Self { eye, target: eye + along(Vec3::NEG_Z) * distance_m, roll_deg: 0.0, ..self };
        let ([right, up, _], wanted) = (level.axes(), along(Vec3::Y));
        Self { roll_deg: (-wanted.dot(right)).atan2(wanted.dot(up)).to_degrees(), ..level }
    }

    pub fn world_from_view(&self) -> Affine3A {
        let [right, up, forward] = self.axes();
        Affine3A::from_mat3_translation(glam::Mat3::from_cols(right, up, -forward), self.eye)
    }

    pub fn focal_length_m(&self) -> f32 {
        SENSOR_HEIGHT_M / 2.0 / self.slope()
    }

    pub fn fov_deg_of(focal_length_m: f32) -> f32 {
        2.0 * (SENSOR_HEIGHT_M / 2.0 / focal_length_m).atan().to_degrees()
    }

    /// Moved, without turning, until a box just fills the picture.
    pub fn framing(self, bounds: Aabb, aspect: f32) -> Self {
        if bounds.is_empty() {
            return self;
        }
        let ([right, up, forward], target) = (self.axes(), bounds.center());
        let needed = |corner: Vec3| {
            let offset = corner - target;
            let nearer = if self.plan { 0.0 } else { -offset.dot(forward) };
            (offset.dot(right).abs() / aspect).max(offset.dot(up).abs()) / self.slope() + nearer
        };
        let distance = bounds.corners().map(needed).into_iter().fold(0.2, f32::max) * 1.05;
        Self {
            eye: target + (self.eye - self.target).normalize_or(Vec3::Z) * distance,
            target,
            ..self
        }
    }

    /// Right, up and forward.
    pub fn axes(&self) -> [Vec3; 3] {
        let forward = if self.plan {
            Vec3::NEG_Y
        } else {
            (self.target - self.eye).normalize_or(Vec3::NEG_Z)
        };
        let level = forward.cross(Vec3::Y).normalize_or(Vec3::X);
        let (sin, cos) = if self.plan { (0.0, 1.0) } else { self.roll_deg.to_radians().sin_cos() };
        let right = level * cos + level.cross(forward) * sin;
        [right, right.cross(forward), forward]
    }

    /// Where the rays start.
    pub fn origin(&self) -> Vec3 {
        if self.plan {
            self.target.with_y(self.target.y.max(0.0) + PLAN_CEILING_M)
        } else {
            self.eye
        }
    }

    /// Half the height of the picture, in metres, at a point.
    pub fn half_height_at(&self, point: Vec3) -> f32 {
        let depth = if self.plan {
            self.eye.distance(self.target)
        } else {
            (point - self.eye).dot(self.axes()[2])
        };
        depth.max(NEAR_M) * self.slope()
    }

    /// The same at the nearest of some bounds, if the camera were turned to them. It grows with the
    /// distance on every side, of a plan view too, so levels of detail go by it.
    pub fn half_height_near(&self, bounds: Aabb) -> f32 {
        let distance = if self.plan {
            let aside = bounds.distance(self.target.with_y(bounds.min.y));
            self.eye.distance(self.target).max(aside)
        } else {
            bounds.distance(self.eye)
        };
        distance.max(NEAR_M) * self.slope()
    }

    fn slope(&self) -> f32 {
        (self.fov_deg.to_radians() / 2.0).tan()
    }

    /// Takes positions relative to [`Self::origin`], which keeps them precise far from zero. Depth
    /// runs from 1 at the lens to 0 at infinity, so that floats resolve it evenly at any distance.
    pub fn clip_from_relative(&self, aspect: f32) -> Mat4 {
        let [_, up, forward] = self.axes();
        let clip_from_view = if self.plan {
            let half = self.half_height_at(self.target);
            directx::orthographic(
                -half * aspect,
                half * aspect,
                -half,
                half,
                PLAN_CEILING_M + self.target.y.abs() + PLAN_FLOOR_M,
                0.0,
            )
        } else {
            directx::perspective_infinite_reverse(self.fov_deg.to_radians(), aspect, NEAR_M)
        };
        clip_from_view * view::look_to_mat4(Vec3::ZERO, forward, up)
    }

    /// The ray through a point of the picture, whose x and y run from -1 to 1, right and up.
    pub fn ray(&self, point: Vec2, aspect: f32) -> Ray {
        let [right, up, forward] = self.axes();
        let offset = right * point.x * aspect + up * point.y;
        if self.plan {
            Ray {
                origin: self.origin() + offset * self.half_height_at(self.target),
                direction: forward,
            }
        } else {
            Ray { origin: self.eye, direction: (forward + offset * self.slope()).normalize() }
        }
    }

    /// The thin-lens blur radius of a point at infinity, as a share of the picture's height.
    /// At distance `d` it is this times `|1 - focus / d|`.
    pub fn blur_at_infinity(&self) -> f32 {
        self.lens.map_or(0.0, |(focus_m, f_stop)| {
            let focal_m = self.focal_length_m();
            focal_m * focal_m / (f_stop * (focus_m - focal_m).max(1e-3)) / SENSOR_HEIGHT_M / 2.0
        })
    }
}

#[test]
fn a_ray_projects_back_to_its_own_pixel() {
    for plan in [false, true] {
        let camera = Camera {
            plan,
            ..Camera::looking(Vec3::new(3000.0, 80.0, 40.0), Vec3::new(2900.0, 0.0, 0.0))
        };
        let pixel = Vec2::new(0.4, -0.7);
        let ground = camera.ray(pixel, 1.5).hit_plane(Vec3::ZERO, Vec3::Y).unwrap();
        let projected = camera.clip_from_relative(1.5).project_point3(ground - camera.origin());
        assert!(projected.truncate().abs_diff_eq(pixel, 1e-4) && (0.0..1.0).contains(&projected.z));
    }
}
