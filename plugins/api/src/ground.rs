//! The ground under everything: the terrain where there is one, and else the plane at zero.

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};
use limelight_derive::Keyed;
use limelight_geometry::{Bounds, Polygon, Segment, lift, millimetres};
use limelight_world::terrain::{Ponds, Terrain};
use limelight_world::{Aabb, Camera, Ray};

use crate::{Snapshot, View};

/// A line on the ground is drawn in pieces about this long on screen, and in at most the second.
const PIECE_POINTS: f32 = 12.0;
const MOST_PIECES: f32 = 128.0;
const ON_SHORE_M: f64 = 0.05;

impl<'a> Snapshot<'a> {
    pub fn terrain(self) -> Option<&'a Keyed<Terrain>> {
        self.channel()
    }

    pub fn ground_m(self, point: DVec2) -> f64 {
        self.terrain().map_or(0.0, |terrain| terrain.height(point))
    }

    /// In the middle of a camera's picture, on whole metres, or under its target if that is far off.
    pub fn ground_in_view(self, camera: Camera) -> DVec3 {
        let seen = self.hit_ground(camera.ray(Vec2::ZERO, 1.0));
        let middle = seen.filter(|own| own.distance(camera.eye) < 2000.0).unwrap_or(camera.target);
        millimetres(self.on_ground(middle.xz().as_dvec2().round()).as_dvec3())
    }

    pub fn on_ground(self, point: DVec2) -> Vec3 {
        self.grounder()(point)
    }

    /// The same for many points, with the terrain found once.
    pub fn grounder(self) -> impl Fn(DVec2) -> Vec3 + 'a {
        let terrain = self.terrain();
        move |point| lift(point, terrain.map_or(0.0, |own| own.height(point))).as_vec3()
    }

    /// On the water where there is any, so that a line along a wall does not fall in and out of it.
    pub fn on_surface(self, point: DVec2) -> Vec3 {
        let (ground_m, cell_m) =
            (self.ground_m(point), self.terrain().map_or(0.0, |own| own.cell_m));
        let mut ponds = self.channel::<Ponds>().into_iter().flat_map(|own| &own.0);
        let is_wet = |own: &Polygon, level_m: f64| {
            // At a wall, the shore itself is somewhere up the drop.
            let margin_m = if ground_m < level_m { 2.0 * cell_m } else { ON_SHORE_M };
            own.bounds().grown(margin_m).contains(point) && own.is_within(point, margin_m)
        };
        let pond =
            ponds.find(|(own, level_m)| own.polygons.iter().any(|own| is_wet(own, *level_m)));
        lift(point, pond.map_or(ground_m, |own| own.1)).as_vec3()
    }

    /// For framing some ground.
    pub fn ground_box(self, bounds: Bounds) -> Aabb {
        Aabb::of(bounds.corners().map(|corner| self.on_ground(corner)))
    }

    pub fn hit_ground(self, ray: Ray) -> Option<Vec3> {
        match self.terrain() {
            Some(terrain) => terrain.hit(ray).map(|along| ray.origin + ray.direction * along),
            None => ray.hit_plane(Vec3::ZERO, Vec3::Y),
        }
    }
}

impl View {
    fn is_behind_hill(&self, snapshot: Snapshot, point: Vec3) -> bool {
        !self.camera.plan && snapshot.terrain().is_some_and(|own| own.hides(self.camera.eye, point))
    }

    /// Where a point of the ground is on screen, unless a hill hides it.
    pub fn on_open_ground(&self, snapshot: Snapshot, point: DVec2) -> Option<egui::Pos2> {
        let point = snapshot.on_ground(point);
        self.visible(point).filter(|_| !self.is_behind_hill(snapshot, point))
    }

    /// Lines that follow the ground, where no hill hides them.
    pub fn drape(
        &self,
        painter: &egui::Painter,
        snapshot: Snapshot,
        segments: impl IntoIterator<Item = Segment>,
        stroke: egui::Stroke,
    ) {
        for segment in segments {
            let mut last = snapshot.on_surface(segment.0);
            let pieces = snapshot.terrain().map_or(1.0, |terrain| {
                let on_screen = segment.length() as f32 * self.scale_at(last).abs() / PIECE_POINTS;
                on_screen
                    .min((segment.length() / terrain.cell_m) as f32)
                    .clamp(1.0, MOST_PIECES)
                    .ceil()
            });
            for piece in 1..=pieces as u32 {
                let next = snapshot.on_surface(segment.at(f64::from(piece) / f64::from(pieces)));
                let before = std::mem::replace(&mut last, next);
                if !self.is_behind_hill(snapshot, next) {
                    self.line(painter, [before, next], stroke);
                }
            }
        }
    }
}
