use glam::{Affine3A, Vec3Swizzles};
use limelight_derive::Grid;
use limelight_document::sections::Project;
use limelight_document::{Document, Layout, Parts, Record};
use limelight_world::effect::Look;
use limelight_world::library::Playback;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{hierarchy, single, transform};

/// A model or a prefab, placed in the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Instance {
    /// The path of a model or a prefab in the project. With none, this is a group.
    #[schemars(extend("refers" = "object"))]
    pub asset: String,
    /// Of its origin.
    #[schemars(extend("unit" = "m", "live" = true))]
    pub position: [f64; 3],
    /// About Z, then X, then Y.
    #[schemars(title = "Rotation", extend("unit" = "°", "soft_max" = 360, "live" = true))]
    pub rotation_deg: [f64; 3],
    /// Along its own axes. A negative one mirrors it.
    #[schemars(extend("soft_max" = 3, "live" = true))]
    pub scale: [f64; 3],
    /// The instance that it moves with, or after a slash, a node of that instance's model.
    #[schemars(extend("refers" = "parent"))]
    pub parent: String,
    /// A material to use in place of all its own.
    #[schemars(extend("refers" = "material"))]
    pub material: String,
    /// Multiplies the colour of its materials.
    #[schemars(inner(range(min = 0, max = 1)), extend("color" = true, "live" = true))]
    pub tint: [f64; 3],
    /// Which cell of a mask material's sheet it shows, from 0.
    #[schemars(range(min = 0, max = 65_535), extend("soft_max" = 64, "live" = true))]
    pub mask_cell: u32,
    /// A flipbook material starts this much later on it.
    #[schemars(extend("unit" = "s", "soft_max" = 10, "live" = true))]
    pub delay: f64,
    /// Its children have these too. With the tag `building`, it keeps lamps and probes out. With `skip` or `hibernate`, it is in no impostor.
    pub tags: Vec<String>,
    /// The animation to play. With none, it is every clip that does not clash with an earlier one.
    #[schemars(extend("hidden" = true, "refers" = "clip"))]
    pub clip: String,
    /// The time on the timeline at which its animation begins.
    #[schemars(extend("unit" = "s", "hidden" = true))]
    pub start: f64,
    /// How fast its animation plays. Zero holds the first pose.
    #[schemars(range(min = 0, max = 100), extend("soft_max" = 3, "hidden" = true))]
    pub speed: f64,
    /// Its animation begins again when it ends.
    #[schemars(extend("hidden" = true))]
    pub repeats: bool,
    /// It and its children are not drawn.
    #[schemars(extend("live" = true))]
    pub hidden: bool,
    /// It cannot be picked or moved in the viewport.
    pub locked: bool,
}

impl Default for Instance {
    fn default() -> Self {
        let (asset, parent, material, tags, clip) = Default::default();
        let (position, rotation_deg, scale) = ([0.0; 3], [0.0; 3], [1.0; 3]);
        Self {
            asset,
            position,
            rotation_deg,
            scale,
            parent,
            material,
            tint: [1.0; 3],
            mask_cell: 0,
            delay: 0.0,
            tags,
            clip,
            start: 0.0,
            speed: 1.0,
            repeats: true,
            hidden: false,
            locked: false,
        }
    }
}

impl Instance {
    /// The Inspector shows these only for an asset that has animation.
    pub const PLAYBACK_FIELDS: [&str; 4] = ["clip", "start", "speed", "repeats"];

    pub fn parent_from_own(&self) -> Affine3A {
        transform(self.position, self.rotation_deg, self.scale)
    }

    pub fn look(&self, id: &str) -> Look {
        Look::named(id, self.tint, self.mask_cell, self.delay)
    }

    pub fn plays_by_default(&self) -> bool {
        self.clip.is_empty() && (self.start, self.speed, self.repeats) == (0.0, 1.0, true)
    }

    pub fn playback(&self, time_s: f64) -> Playback<'_> {
        Playback {
            clip: &self.clip,
            time_s: ((time_s - self.start) * self.speed) as f32,
            repeats: self.repeats,
        }
    }
}

/// The tile where it stands, or where its outermost parent does.
fn zone_of(document: &Document, id: &str) -> Option<String> {
    let (_, root) = hierarchy::lineage(document, id).last()?;
    let grid = Grid { tile_size_m: document.record::<Project>("")?.tile_size.into() };
    Some(grid.tile_at(single(root.position).xz().as_dvec2()).to_string())
}

impl Record for Instance {
    const SECTION: &'static str = "instances";
    const LAYOUT: Layout = Layout::Parts(Parts { folder: "zones", part_of: zone_of });
}
