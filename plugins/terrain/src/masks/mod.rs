//! How much of each surface there is at each place.

mod items;
pub mod model;
pub mod ramps;

use glam::DAffine2;
use limelight_api::{Registry, World};
use limelight_derive::{Keyed, Pass};
use limelight_document::Document;
use limelight_geometry::{Bounds, Polygon, Raster};
use limelight_world::course::{Course, Outline, Surface};
use serde::Serialize;

use model::Mask;

pub fn register(registry: &mut Registry) {
    registry.section::<model::MaskOverride>();
    registry.collections.push(items::COLLECTION);
    registry.steps.push(derive);
}

fn derive(document: &Document, _: &mut Pass, world: &mut World) {
    let course = world.channels.get::<Keyed<Course>>().cloned().unwrap_or_default();
    world.channels.publish(Keyed::new(Masks::new(document, &course)));
}

/// Published as `Keyed<Masks>`. The layer on top comes first.
#[derive(Clone, Default, Serialize)]
pub struct Masks(Vec<Layer>);

#[derive(Clone, Serialize)]
struct Layer {
    surface: Surface,
    feather_m: f64,
    /// Each with how far beyond its edge the surface reaches.
    shapes: Vec<(Keyed<Outline>, f64)>,
}

impl Masks {
    fn new(document: &Document, course: &Course) -> Self {
        let mut masks = Surface::ALL.map(|surface| (surface, Mask::new(document, surface)));
        masks.sort_by_key(|(surface, mask)| std::cmp::Reverse((mask.priority, *surface)));
        let layer = |(surface, mask): (Surface, Mask)| {
            let shapes = course.outlines.iter().filter_map(|outline| {
                let is_banded = outline.surface == mask.around && mask.band > 0.0;
                let band_m = if is_banded { mask.band } else { 0.0 };
                (is_banded || outline.surface == surface).then(|| (outline.clone(), band_m))
            });
            Layer { surface, feather_m: mask.feather, shapes: shapes.collect() }
        };
        Self(masks.into_iter().map(layer).filter(|layer| !layer.shapes.is_empty()).collect())
    }

    /// Those that there are any of, from the top.
    pub fn surfaces(&self) -> impl Iterator<Item = Surface> {
        self.0.iter().map(|layer| layer.surface)
    }

    /// Only what can show in some bounds, which should be grown by a pixel.
    pub fn within(&self, bounds: Bounds) -> Self {
        let layers = self.0.iter().map(|layer| {
            let shows = |(outline, band_m): &&(Keyed<Outline>, f64)| {
                outline.bounds().grown(band_m + layer.feather_m).touches(bounds)
            };
            Layer { shapes: layer.shapes.iter().filter(shows).cloned().collect(), ..*layer }
        });
        Self(layers.filter(|layer| !layer.shapes.is_empty()).collect())
    }

    /// The share of each cell that each surface has, from the top. They sum to at most one, and the rest
    /// is bare. The raster is in a frame that may be moved and turned. It is meant for up to 128 cells a side.
    pub fn paint(&self, raster: Raster, frame_from_world: DAffine2) -> Vec<(Surface, Vec<f32>)> {
        let mut left = vec![1.0_f32; raster.size * raster.size];
        let paint = |layer: &Layer| {
            let mut shares = layer.coverage(raster, frame_from_world);
            for (share, left) in shares.iter_mut().zip(&mut left) {
                *share = share.min(1.0) * *left;
                *left -= *share;
            }
            (layer.surface, shares)
        };
        self.0.iter().map(paint).collect()
    }
}

impl Layer {
    /// Shapes are added, so that no seam shows where two meet.
    fn coverage(&self, raster: Raster, frame_from_world: DAffine2) -> Vec<f32> {
        let edge_m = self.feather_m.max(raster.cell().x);
        let mut shares = vec![0.0; raster.size * raster.size];
        for (outline, band_m) in &self.shapes {
            let moved: Vec<Polygon>;
            let polygons = if frame_from_world == DAffine2::IDENTITY {
                &outline.polygons
            } else {
                moved = outline
                    .polygons
                    .iter()
                    .map(|own| own.mapped(|point| frame_from_world.transform_point2(point)))
                    .collect();
                &moved
            };
            let depths = raster.depths(polygons, band_m + edge_m / 2.0);
            for (share, depth_m) in shares.iter_mut().zip(depths) {
                *share += (0.5 + (depth_m + band_m) / edge_m).clamp(0.0, 1.0) as f32;
            }
        }
        shares
    }
}
