//! Finds the nearest triangle at each pixel of an orthographic view.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

const NOTHING: u32 = u32::MAX;

/// Points are x and y in pixels, and z toward the viewer.
pub struct Raster {
    pub size: UVec2,
    nearest: Vec<(f32, u32)>,
}

impl Raster {
    pub fn new(size: UVec2) -> Self {
        Self { size, nearest: vec![(f32::MIN, NOTHING); size.element_product() as usize] }
    }

    /// Only between two corners, and no nearer than `limit`.
    #[inline]
    pub fn draw(&mut self, number: usize, corners: [Vec3; 3], within: [Vec2; 2], limit: f32) {
        self.draw_where(number, corners, within, |_, depth| depth <= limit);
    }

    /// `is_solid` is asked about each pixel, with its depth, at which the triangle would be nearest.
    pub fn draw_where(
        &mut self,
        number: usize,
        [a, b, c]: [Vec3; 3],
        within: [Vec2; 2],
        is_solid: impl Fn(UVec2, f32) -> bool,
    ) {
        let low = (a.min(b).min(c).xy().max(within[0]) - 0.5).ceil().as_uvec2();
        let end = (a.max(b).max(c).xy().min(within[1]) + 0.5).as_uvec2().min(self.size);
        if low.cmpge(end).any() {
            return;
        }
        let plane = (b - a).cross(c - a);
        let slope = -plane.xy() / plane.z;
        if !slope.is_finite() {
            return;
        }
        for row in low.y..end.y {
            let (y, mut left, mut right) = (row as f32 + 0.5, f32::MAX, f32::MIN);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                // Both triangles at an edge find the same crossing, so no pixel is lost between them.
                let (top, bottom) = if from.y < to.y { (from, to) } else { (to, from) };
                if top.y <= y && y < bottom.y {
                    let x = top.x + (bottom.x - top.x) * (y - top.y) / (bottom.y - top.y);
                    (left, right) = (left.min(x), right.max(x));
                }
            }
            let [first, last] = [left, right].map(|x| ((x + 0.5) as u32).clamp(low.x, end.x));
            let at_zero = a.z + slope.dot(vec2(0.5, y) - a.xy());
            for column in first..last {
                let depth = at_zero + slope.x * column as f32;
                let nearest = &mut self.nearest[(row * self.size.x + column) as usize];
                if depth > nearest.0 && is_solid(UVec2::new(column, row), depth) {
                    *nearest = (depth, number as u32);
                }
            }
        }
    }

    /// The number of the triangle there.
    #[inline]
    pub fn at(&self, pixel: UVec2) -> Option<usize> {
        let number = self.nearest[(pixel.y * self.size.x + pixel.x) as usize].1;
        (number != NOTHING).then_some(number as usize)
    }

    /// The least number there is where nothing was drawn, and outside the view.
    #[inline]
    pub fn depth(&self, pixel: UVec2) -> f32 {
        let is_inside = pixel.cmplt(self.size).all();
        if is_inside {
            self.nearest[(pixel.y * self.size.x + pixel.x) as usize].0
        } else {
            f32::MIN
        }
    }
}

/// The weights of a triangle's corners at the middle of a pixel.
#[inline]
pub fn shares(corners: [Vec3; 3], pixel: UVec2) -> Vec3 {
    let [a, b, c] = corners.map(|corner| corner.xy() - pixel.as_vec2() - 0.5);
    let shares = vec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)).abs();
    shares / shares.element_sum().max(f32::MIN_POSITIVE)
}
