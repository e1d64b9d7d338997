use glam::{DVec2, dvec2};
use serde::Serialize;

/// An axis-aligned box. The default holds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY }
    }
}

impl From<[DVec2; 2]> for Bounds {
    fn from(corners: [DVec2; 2]) -> Self {
        Self::of(corners)
    }
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = DVec2>) -> Self {
        points
            .into_iter()
            .fold(Self::default(), |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    pub fn around(center: DVec2, radius: f64) -> Self {
        Self { min: center - radius, max: center + radius }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub fn center(self) -> DVec2 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    /// The far edges are left out, so that boxes side by side share no point.
    pub fn contains(self, point: DVec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    /// The area that they share, over the area that they cover.
    pub fn overlap(self, other: Self) -> f64 {
        let shared =
            (self.max.min(other.max) - self.min.max(other.min)).max(DVec2::ZERO).element_product();
        shared / (self.size().element_product() + other.size().element_product() - shared)
    }

    pub fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn corners(self) -> [DVec2; 4] {
        [self.min, dvec2(self.max.x, self.min.y), self.max, dvec2(self.min.x, self.max.y)]
    }
}
