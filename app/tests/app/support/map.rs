use glam::DVec2;
use limelight_api::import;
use limelight_document::Edit;
use limelight_formats::GeoJsonWriter;
use limelight_geometry::Bounds;
use serde_json::{Value, json};

/// A map in world (x, z) metres.
#[derive(Default)]
pub struct Map(GeoJsonWriter);

impl Map {
    pub fn line(mut self, tags: Value, points: &[(f64, f64)]) -> Self {
        self.0.line(tags, &points.iter().map(|&point| point.into()).collect::<Vec<_>>());
        self
    }

    /// A road 8 m wide.
    pub fn road(self, class: &str, points: &[(f64, f64)]) -> Self {
        self.line(json!({ "highway": class, "width": 8 }), points)
    }

    pub fn area(mut self, tags: Value, rings: &[Vec<DVec2>]) -> Self {
        self.0.area(tags, rings);
        self
    }

    pub fn block(self, tags: Value, from: (f64, f64), to: (f64, f64)) -> Self {
        self.area(tags, &[Bounds::of([from.into(), to.into()]).corners().to_vec()])
    }

    pub fn building(self, from: (f64, f64), to: (f64, f64)) -> Self {
        self.block(json!({ "building": "yes", "height": 20 }), from, to)
    }

    pub fn point(mut self, tags: Value, point: (f64, f64)) -> Self {
        self.0.point(tags, point.into());
        self
    }

    pub fn bytes(self) -> Vec<u8> {
        self.0.finish()
    }

    pub fn edits(self) -> Vec<Edit> {
        import::generated_source("map.geojson", self.bytes())
    }
}
