use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::Bounds;

/// Finds things by their bounds.
pub struct Index<T>(RTree<GeomWithData<Rectangle<[f64; 2]>, T>>);

impl<T> Index<T> {
    pub fn new(items: impl IntoIterator<Item = (Bounds, T)>) -> Self {
        let entry = |(bounds, item): (Bounds, T)| {
            GeomWithData::new(Rectangle::from_corners(bounds.min.into(), bounds.max.into()), item)
        };
        Self(RTree::bulk_load(items.into_iter().map(entry).collect()))
    }

    /// In no particular order.
    pub fn touching(&self, bounds: Bounds) -> impl Iterator<Item = &T> {
        let envelope = AABB::from_corners(bounds.min.into(), bounds.max.into());
        self.0.locate_in_envelope_intersecting(envelope).map(|entry| &entry.data)
    }
}
