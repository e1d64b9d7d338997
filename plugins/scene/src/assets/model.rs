use std::collections::BTreeMap;

use limelight_document::sections::Units;
use limelight_document::{Id, Layout, Record};
use limelight_world::model::Model;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::objects::light::Light;

/// How a model file is used, wherever it is placed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct AssetSettings {
    /// The unit of the file's numbers, in place of the one that it states.
    #[schemars(extend("when" = "kind=model"))]
    pub units: Option<Units>,
    /// Multiplies its size.
    #[schemars(range(min = 0.0001, max = 10_000), extend("soft_max" = 20, "when" = "kind=model"))]
    pub scale: Option<f64>,
    /// With the tag `building`, it keeps lamps and probes out. With `skip` or `hibernate`, it is in no impostor.
    #[schemars(extend("when" = "kind=model"))]
    pub tags: Vec<String>,
    /// Bakes the shade that it gives itself into its vertices' colours, or into a map for each material.
    #[schemars(extend("when" = "kind=model"))]
    pub occlusion: Option<OcclusionTarget>,
    /// What is farther than this gives no shade.
    #[schemars(title = "Reach", range(min = 0.001, max = 1000), extend("unit" = "m", "soft_max" = 10, "when" = "occlusion=vertices|texture"))]
    pub occlusion_reach: Option<f64>,
    /// The side of each map.
    #[schemars(title = "Map size", range(min = 16, max = 2048), extend("unit" = "px", "when" = "occlusion=texture"))]
    pub occlusion_size: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OcclusionTarget {
    Off,
    Vertices,
    Texture,
}

impl AssetSettings {
    pub const REACH_M: f64 = 1.0;
    pub const MAP_SIDE: u32 = 512;

    /// What the model's own size is multiplied by.
    pub fn stretch(&self, model: &Model) -> f64 {
        self.units.map_or(1.0, |units| units.metres() / model.metres_per_unit)
            * self.scale.unwrap_or(1.0)
    }
}

impl Record for AssetSettings {
    const SECTION: &'static str = "assets";
}

/// Models, lights and other prefabs that are placed together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Prefab {
    /// Every item has these too. With the tag `building`, it keeps lamps and probes out. With `skip` or `hibernate`, it is in no impostor.
    pub tags: Vec<String>,
    /// Its models and prefabs, by name.
    #[serde(with = "limelight_document::nested")]
    #[schemars(with = "BTreeMap<Id, Item>", extend("hidden" = true, "refers" = "object|material"), transform = strict)]
    pub items: BTreeMap<Id, Item>,
    /// Its lights, by name.
    #[serde(with = "limelight_document::nested")]
    #[schemars(with = "BTreeMap<Id, Light>", extend("hidden" = true), transform = strict)]
    pub lights: BTreeMap<Id, Light>,
}

/// Says in the schema what reading a prefab checks.
fn strict(schema: &mut schemars::Schema) {
    let Some(record) = schema.get_mut("additionalProperties") else { return };
    record["additionalProperties"] = false.into();
    record["properties"].as_object_mut().map(|fields| fields.shift_remove("parent"));
    if record["properties"].get("asset").is_some() {
        record["required"] = ["asset"].into();
    }
}

impl Prefab {
    pub fn file_of(id: &str) -> String {
        format!("{}/{}.json", Self::SECTION, id.replace(':', "/"))
    }

    pub fn id_of(file: &str) -> Option<String> {
        Some(file.strip_prefix("prefabs/")?.strip_suffix(".json")?.replace('/', ":"))
    }
}

impl Record for Prefab {
    const SECTION: &'static str = "prefabs";
    const LAYOUT: Layout = Layout::Each;

    fn check(&self) -> Result<(), String> {
        if let Some((id, _)) = self.items.iter().find(|(_, item)| item.asset.is_empty()) {
            return Err(format!("{id}: an item needs an `asset`, the path of a model or a prefab"));
        }
        match self.lights.iter().find(|(_, light)| !light.parent.is_empty()) {
            Some((id, _)) => Err(format!("{id}: a prefab's light cannot have a parent")),
            None => Ok(()),
        }
    }
}

/// A model or a prefab in a prefab.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Item {
    /// The path of its file in the project.
    pub asset: String,
    /// Of its origin, in metres.
    pub position: [f64; 3],
    /// About Z, then X, then Y.
    pub rotation_deg: [f64; 3],
    /// Along its own axes.
    pub scale: [f64; 3],
    /// A material to use in place of all its own.
    pub material: String,
    /// Multiplies the colour of its materials.
    pub tint: [f64; 3],
    /// Which cell of a mask material's sheet it shows. That of the prefab's instance is added.
    pub mask_cell: u32,
    /// A flipbook material starts this many seconds later on it.
    pub delay: f64,
    /// All that it holds has these too.
    pub tags: Vec<String>,
}

impl Default for Item {
    fn default() -> Self {
        let (asset, material, tags, mask_cell, delay) = Default::default();
        Self {
            asset,
            position: [0.0; 3],
            rotation_deg: [0.0; 3],
            scale: [1.0; 3],
            material,
            tint: [1.0; 3],
            mask_cell,
            delay,
            tags,
        }
    }
}

impl Record for Item {
    const SECTION: &'static str = "items";
}
