use std::f32::consts::PI;

use glam::{Affine3A, Vec3};
use limelight_document::Record;
use limelight_world::Beam;
use limelight_world::library::Shape;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{prop, single};

/// A source of light.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Light {
    /// A point shines every way, a spot in a cone, and a directional light from far off, as the sun does.
    pub kind: LightKind,
    /// Where it is.
    #[schemars(extend("unit" = "m", "live" = true))]
    pub position: [f64; 3],
    /// The way that it shines.
    #[schemars(extend("soft_max" = 3, "live" = true, "when" = "kind=spot|directional"))]
    pub direction: [f64; 3],
    /// Its intensity. A household bulb is about 100 cd, which shows only at night.
    #[schemars(title = "Intensity", range(min = 0, max = 1e9), extend("unit" = "cd", "soft_max" = 1000, "live" = true, "when" = "kind=point|spot"))]
    pub candela: f64,
    /// On a surface that faces it. The full moon gives 0.2 lx, and the sun 100,000.
    #[schemars(title = "Illuminance", range(min = 0, max = 1e6), extend("unit" = "lx", "soft_max" = 100, "live" = true, "when" = "kind=directional"))]
    pub lux: f64,
    /// Multiplies the intensity.
    #[schemars(title = "Colour", inner(range(min = 0, max = 1)), extend("color" = true, "live" = true))]
    pub color: [f64; 3],
    /// From its axis to where it begins to fade.
    #[schemars(title = "Inner angle", range(min = 0, max = 90), extend("unit" = "°", "live" = true, "when" = "kind=spot"))]
    pub inner_deg: f64,
    /// From its axis to where it is dark.
    #[schemars(title = "Outer angle", range(min = 0.1, max = 90), extend("unit" = "°", "live" = true, "when" = "kind=spot"))]
    pub outer_deg: f64,
    /// The radius of a glowing ball drawn at the light. Zero draws none.
    #[schemars(range(min = 0, max = 100), extend("unit" = "m", "soft_max" = 1, "live" = true, "when" = "kind=point|spot"))]
    pub bulb: f64,
    /// It casts a shadow while it is among the lights that matter most to the view.
    #[schemars(extend("live" = true))]
    pub shadow: bool,
    /// The instance that it moves with, or after a slash, a node of that instance's model.
    #[schemars(extend("refers" = "parent"))]
    pub parent: String,
    /// It gives no light.
    #[schemars(extend("live" = true))]
    pub hidden: bool,
    /// It cannot be picked or moved in the viewport.
    pub locked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LightKind {
    Point,
    Spot,
    Directional,
}

impl Default for Light {
    fn default() -> Self {
        Self {
            kind: LightKind::Point,
            position: [0.0, 3.0, 0.0],
            direction: [0.0, -1.0, 0.0],
            candela: 100.0,
            lux: 10.0,
            color: [1.0; 3],
            inner_deg: 20.0,
            outer_deg: 30.0,
            bulb: 0.0,
            shadow: true,
            parent: String::new(),
            hidden: false,
            locked: false,
        }
    }
}

impl Light {
    /// In its parent's space.
    pub fn light(&self) -> limelight_world::Light {
        let (inner_deg, outer_deg) =
            (self.inner_deg.min(self.outer_deg) as f32, self.outer_deg as f32);
        let (beam, strength) = match self.kind {
            LightKind::Point => (Beam::Point, self.candela),
            LightKind::Spot => (Beam::Spot { inner_deg, outer_deg }, self.candela),
            LightKind::Directional => (Beam::Directional, self.lux),
        };
        let point = limelight_world::Light::point(
            single(self.position),
            single(self.color) * strength as f32,
        );
        limelight_world::Light {
            beam,
            direction: single(self.direction).normalize_or(Vec3::NEG_Y),
            casts_shadow: self.shadow,
            radius_m: point.radius_m.max(1.05 * self.bulb as f32),
            ..point
        }
    }

    /// A ball as bright as it must be to give that intensity.
    pub fn bulb(&self) -> Option<Shape> {
        let (light, radius_m) = (self.light(), self.bulb as f32);
        let place = Affine3A::from_translation(light.position)
            * Affine3A::from_scale(Vec3::splat(2.0 * radius_m));
        let mut shape = prop::Solid::Sphere.shape(place);
        shape.instance.glow = light.candela / (PI * radius_m * radius_m);
        shape.instance.stripes = limelight_world::Instance::BULB;
        (radius_m > 0.0 && self.kind != LightKind::Directional).then_some(shape)
    }
}

impl Record for Light {
    const SECTION: &'static str = "lights";
}

#[test]
fn a_bulb_casts_no_shadow_though_a_ball_of_its_shape_does() {
    let bulb = Light { bulb: 0.2, ..Light::default() }.bulb().unwrap();
    let batches = Shape::batches([bulb, prop::Solid::Sphere.shape(Affine3A::IDENTITY)]);
    let kinds = batches.iter().map(|own| (own.instances[0].is_bulb(), own.casts_shadow));
    assert_eq!(kinds.collect::<Vec<_>>(), [(false, true), (true, false)]);
}
