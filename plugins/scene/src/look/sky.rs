//! The four skies, and the artist's changes to them.

use std::sync::LazyLock;

use glam::Vec3;
use limelight_api::{Collection, Generated, Item, icons, object};
use limelight_document::{Document, Id, Record};
use limelight_world::{Preset, Sky};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::objects::{single, tidy};

static IDS: LazyLock<[Id; 4]> = LazyLock::new(|| Preset::ALL.map(|own| own.name().into()));

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SkyKind {
    Gradient,
    Uniform,
}

/// Changes to one of the four skies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SkyOverride {
    /// A uniform sky is for tests: the same over the whole sphere, with no sun and no ground.
    pub kind: Option<SkyKind>,
    /// Of a uniform sky, in red, green and blue.
    #[schemars(inner(range(min = 0, max = 1e6)), extend("live" = true, "when" = "kind=uniform"))]
    pub radiance: Option<[f64; 3]>,
    /// Above the horizon.
    #[schemars(title = "Sun height", range(min = 0, max = 90), extend("unit" = "°", "live" = true, "when" = "kind=gradient"))]
    pub sun_elevation_deg: Option<f64>,
    /// On a surface that faces the sun.
    #[schemars(title = "Sunlight", range(min = 0, max = 200_000), extend("unit" = "lx", "live" = true, "when" = "kind=gradient"))]
    pub sun_lux: Option<f64>,
    /// Multiplies the sunlight.
    #[schemars(title = "Sun colour", inner(range(min = 0, max = 1)), extend("color" = true, "live" = true, "when" = "kind=gradient"))]
    pub sun_color: Option<[f64; 3]>,
    /// The luminance of the brightest of the sky's colours.
    #[schemars(title = "Skylight", range(min = 0, max = 100_000), extend("unit" = "cd/m²", "soft_max" = 30, "live" = true, "when" = "kind=gradient"))]
    pub luminance: Option<f64>,
    /// The colour straight up.
    #[schemars(inner(range(min = 0, max = 1)), extend("color" = true, "live" = true, "when" = "kind=gradient"))]
    pub zenith: Option<[f64; 3]>,
    /// The colour all round.
    #[schemars(inner(range(min = 0, max = 1)), extend("color" = true, "live" = true, "when" = "kind=gradient"))]
    pub horizon: Option<[f64; 3]>,
}

impl Record for SkyOverride {
    const SECTION: &'static str = "sky";
    const IS_SPARSE: bool = true;
}

pub const COLLECTION: Collection = Collection {
    section: SkyOverride::SECTION,
    title: "Skies",
    icon: icons::ICON_CLOUD,
    generated: Some(Generated {
        draws: |_| false,
        ids: |_| Box::new(IDS.iter()),
        item: |_, id| item(id),
        anchor: |_, id, _| item(id).is_some(),
    }),
};

/// The sun's illuminance and colour, and the sky's greatest luminance.
fn strengths(sky: &Sky) -> (f32, Vec3, f32) {
    let lux = sky.sun_lux.max_element();
    (
        lux,
        if lux > 0.0 { sky.sun_lux / lux } else { Vec3::ONE },
        sky.zenith.max(sky.horizon).max_element(),
    )
}

pub fn item(id: &str) -> Option<Item> {
    let sky = &Preset::ALL.into_iter().find(|own| own.name() == id)?.sky();
    let (lux, color, luminance) = strengths(sky);
    let values = json!({
        "kind": SkyKind::Gradient, "radiance": [1.0, 1.0, 1.0],
        "sun_elevation_deg": sky.sun_elevation_deg, "sun_lux": lux, "sun_color": tidy(color),
        "luminance": limelight_geometry::rounded(luminance.into(), 4), "zenith": tidy(sky.zenith / luminance), "horizon": tidy(sky.horizon / luminance),
    });
    Some(Item {
        values: object(values),
        note: "Choose it under Environment.".into(),
        bounds: Default::default(),
    })
}

/// The sky, and whether it is uniform.
pub fn sky(document: &Document, preset: Preset) -> (Sky, bool) {
    let (name, base) = (preset.name(), preset.sky());
    let Some(own) = document.record::<SkyOverride>(name) else { return (base, false) };
    if own.kind == Some(SkyKind::Uniform) {
        return (
            Sky { night: base.night, ..Sky::uniform(own.radiance.map_or(Vec3::ONE, single)) },
            true,
        );
    }
    let (lux, color, brightest) = strengths(&base);
    let luminance = own.luminance.map_or(brightest, |own| own as f32);
    let sky = Sky {
        sun_elevation_deg: own.sun_elevation_deg.map_or(base.sun_elevation_deg, |own| own as f32),
        sun_lux: own.sun_color.map_or(color, single) * own.sun_lux.map_or(lux, |own| own as f32),
        zenith: own.zenith.map_or(base.zenith / brightest, single) * luminance,
        horizon: own.horizon.map_or(base.horizon / brightest, single) * luminance,
        ..base
    };
    (sky, false)
}
