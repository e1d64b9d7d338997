use glam::{Vec3, Vec4};

/// A triangle keeps within this through four cuts to a cell and six more.
const MOST_CORNERS: usize = 14;

/// A convex polygon in space.
#[derive(Clone, Copy)]
pub struct Ring {
    corners: [Vec3; MOST_CORNERS],
    count: usize,
}

/// Positive on the side that the plane's normal points to.
pub fn height(plane: Vec4, point: Vec3) -> f32 {
    plane.truncate().dot(point) + plane.w
}

impl Ring {
    const EMPTY: Self = Self { corners: [Vec3::ZERO; MOST_CORNERS], count: 0 };

    pub fn new(triangle: [Vec3; 3]) -> Self {
        let mut ring = Self::EMPTY;
        triangle.into_iter().for_each(|corner| ring.push(corner));
        ring
    }

    pub fn corners(&self) -> &[Vec3] {
        &self.corners[..self.count]
    }

    fn push(&mut self, corner: Vec3) {
        if self.count < MOST_CORNERS {
            self.corners[self.count] = corner;
            self.count += 1;
        }
    }

    /// The part on a plane's positive side (Sutherland and Hodgman, 1974).
    pub fn above(&self, plane: Vec4) -> Self {
        let mut kept = Self::EMPTY;
        let Some(mut last) = self.corners().last().map(|&own| (own, height(plane, own))) else {
            return kept;
        };
        for &corner in self.corners() {
            let own = height(plane, corner);
            if own * last.1 < 0.0 {
                kept.push(last.0.lerp(corner, last.1 / (last.1 - own)));
            }
            if own >= 0.0 {
                kept.push(corner);
            }
            last = (corner, own);
        }
        kept
    }

    /// The part whose height over a plane is between two values.
    pub fn between(&self, plane: Vec4, low: f32, high: f32) -> Self {
        self.above(plane - Vec4::W * low).above(Vec4::W * high - plane)
    }

    /// Its area and its centroid, unless it has no area.
    pub fn measure(&self) -> Option<(f32, Vec3)> {
        let (&first, rest) = self.corners().split_first()?;
        let (mut area, mut moment) = (0.0, Vec3::ZERO);
        for pair in rest.windows(2) {
            let (a, b) = (pair[0] - first, pair[1] - first);
            let own = a.cross(b).length() / 2.0;
            (area, moment) = (area + own, moment + (a + b) * own / 3.0);
        }
        (area > 1e-12).then(|| (area, first + moment / area))
    }
}
