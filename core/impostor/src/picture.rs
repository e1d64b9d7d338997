//! Orthographic pictures of faces under one light, and how two sets of faces differ in them.

use glam::{Mat3, UVec2, Vec2, Vec3, uvec2, vec3};
use limelight_trace::raster::{Raster, shares};
use limelight_world::Aabb;

use crate::Faces;
use crate::soup::normal_of;

/// What a surface shows as without its colour.
const CLAY: f32 = 0.55;
const JUDGE_SIDE: u32 = 96;

/// Which way a building is seen from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub turn_deg: f32,
    pub rise_deg: f32,
}

impl View {
    /// Eight from just above the street and eight from the air, none square to a wall.
    pub fn sixteen() -> impl Iterator<Item = Self> {
        (0..16_u8).map(|own| Self {
            turn_deg: 10.0 + 22.5 * f32::from(own),
            rise_deg: if own % 2 == 0 { 5.0 } else { 35.0 },
        })
    }
}

/// Fits a box into a picture.
struct Lens {
    turn: Mat3,
    center: Vec3,
    scale: f32,
    size: UVec2,
}

impl Lens {
    fn new(view: View, bounds: Aabb, size: UVec2) -> Self {
        let turn = Mat3::from_rotation_x(view.rise_deg.to_radians())
            * Mat3::from_rotation_y(-view.turn_deg.to_radians());
        // The same from every side, so that turning does not zoom.
        let ((sin, cos), across) =
            (view.rise_deg.to_radians().sin_cos(), bounds.size().with_y(0.0).length());
        let extent = Vec2::new(across, bounds.size().y * cos + across * sin.abs());
        let scale = (size.as_vec2() / extent.max(Vec2::splat(1e-9))).min_element();
        Self { turn, center: bounds.center(), scale, size }
    }

    fn placed(&self, corners: [Vec3; 3]) -> [Vec3; 3] {
        let middle = (self.size.as_vec2() / 2.0).extend(0.0);
        corners
            .map(|own| self.turn * (own - self.center) * vec3(1.0, -1.0, 1.0) * self.scale + middle)
    }

    /// What `shade` gives for the nearest front face at each pixel, in rows from the top.
    fn expose<T>(
        &self,
        triangles: impl Iterator<Item = [Vec3; 3]>,
        shade: impl Fn(usize, UVec2) -> T,
    ) -> Vec<Option<T>> {
        let mut raster = Raster::new(self.size);
        for (number, corners) in triangles.map(|own| self.placed(own)).enumerate() {
            if normal_of(corners).z < 0.0 {
                raster.draw(number, corners, [Vec2::ZERO, self.size.as_vec2()], f32::MAX);
            }
        }
        let pixels = (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| uvec2(x, y)));
        pixels.map(|pixel| raster.at(pixel).map(|number| shade(number, pixel))).collect()
    }

    /// From over the viewer's left shoulder.
    fn light(&self, corners: [Vec3; 3]) -> f32 {
        let normal = self.turn * normal_of(corners).normalize_or_zero();
        0.3 + 0.1 * normal.y + 0.85 * normal.dot(vec3(-0.56, 0.58, 0.59)).max(0.0)
    }
}

/// Linear colours, or none where there is no face. `is_bare` leaves out the faces' own colours.
pub fn draw(
    faces: &Faces,
    view: View,
    bounds: Aabb,
    size: UVec2,
    is_bare: bool,
) -> Vec<Option<Vec3>> {
    let lens = Lens::new(view, bounds, size);
    lens.expose(faces.all.iter().map(|face| face.corners), |number, pixel| {
        let face = &faces.all[number];
        let own = || faces.look(face, shares(lens.placed(face.corners), pixel)).albedo;
        lens.light(face.corners) * if is_bare { Vec3::splat(CLAY) } else { own() }
    })
}

/// Over [`View::sixteen`].
#[derive(Clone, Copy, Debug)]
pub struct Likeness {
    /// In the worst view: the pixels that both cover, over those that either does.
    pub silhouette: f32,
    /// The root mean square difference of linear colours from 0 to 1, over the pixels that either
    /// covers, against a white sky.
    pub image_error: f32,
}

impl Likeness {
    pub fn new(source: &Faces, other: &Faces, side: u32, is_bare: bool) -> Self {
        let (mut silhouette, mut squares, mut count) = (1.0_f32, 0.0, 0);
        for view in View::sixteen() {
            let [a, b] = [source, other]
                .map(|own| draw(own, view, source.bounds, UVec2::splat(side), is_bare));
            let (mut both, mut either) = (0, 0);
            for (a, b) in a.into_iter().zip(b).filter(|(a, b)| a.or(*b).is_some()) {
                (both, either) = (both + u32::from(a.and(b).is_some()), either + 1);
                squares +=
                    f64::from(a.unwrap_or(Vec3::ONE).distance_squared(b.unwrap_or(Vec3::ONE)))
                        / 3.0;
            }
            silhouette =
                silhouette.min(if either == 0 { 1.0 } else { both as f32 / either as f32 });
            count += either;
        }
        Self { silhouette, image_error: (squares / f64::from(count.max(1))).sqrt() as f32 }
    }
}

/// Tells which of several surfaces looks most like a source.
pub(crate) struct ShapeJudge(Vec<(Lens, Vec<Option<f32>>)>);

impl ShapeJudge {
    pub fn new(source: &[[Vec3; 3]], bounds: Aabb) -> Self {
        // Not the views that measure the result.
        let views = (0..7_u8)
            .map(f32::from)
            .map(|own| View { turn_deg: 51.4 * own, rise_deg: 8.0 + (23.0 * own) % 40.0 });
        let lenses = views.map(|view| Lens::new(view, bounds, UVec2::splat(JUDGE_SIDE)));
        let with_picture = |lens: Lens| {
            let picture = shaded(&lens, source);
            (lens, picture)
        };
        Self(lenses.map(with_picture).collect())
    }

    pub fn error(&self, triangles: &[[Vec3; 3]]) -> f32 {
        let pixels =
            self.0.iter().flat_map(|(lens, source)| source.iter().zip(shaded(lens, triangles)));
        pixels.map(|(a, b)| (a.unwrap_or(2.0) - b.unwrap_or(2.0)).powi(2)).sum()
    }
}

fn shaded(lens: &Lens, triangles: &[[Vec3; 3]]) -> Vec<Option<f32>> {
    lens.expose(triangles.iter().copied(), |number, _| lens.light(triangles[number]))
}
