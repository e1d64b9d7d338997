//! Which way the grass is mown at each place.

use glam::DVec2;
use limelight_derive::Keyed;
use limelight_geometry::{Bounds, Polygon, Polyline};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Half and half is two stripes, each wider than any fairway.
const HALF_WIDTH_M: f64 = 250.0;
const SPINE_STEP_M: f64 = 4.0;
/// A bend is rounded over this many steps to each side.
const BEND_STEPS: i32 = 14;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MowPattern {
    #[default]
    Stripes,
    CrossCut,
    HalfAndHalf,
}

/// What may change on each frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stripes {
    /// On a fairway.
    pub width_m: f64,
    pub contrast: f32,
}

/// The channel of the mown ground. Later swaths lie on top.
#[derive(Clone, Default, Serialize)]
pub struct Turf(pub Vec<Keyed<Swath>>);

/// Ground that is mown in one way.
#[derive(Clone, Debug, Serialize)]
pub struct Swath {
    pub polygons: Keyed<Vec<Polygon>>,
    pub pattern: MowPattern,
    /// Of the width of a fairway's stripe.
    pub width_share: f64,
    pub guide: Guide,
    /// From the guide's direction to the mower's, as a unit complex number.
    pub turn: DVec2,
}

/// What the mower steers by.
#[derive(Clone, Debug, Serialize)]
pub enum Guide {
    /// A line due east through a point.
    Through(DVec2),
    /// Points a step apart along a smooth line, and the pattern's origin along it and across it.
    Spine(Vec<DVec2>, DVec2),
}

/// The mower at one place.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// A unit vector.
    pub direction: DVec2,
    /// In metres from the pattern's origin: along the direction, and along its `perp`.
    pub place: DVec2,
}

impl Guide {
    /// A line with its bends rounded. The pattern starts from the middle of the polygons.
    pub fn following(line: &Polyline, polygons: &[Polygon]) -> Self {
        let point = |step: i32| {
            let near = (step - BEND_STEPS..=step + BEND_STEPS)
                .map(|own| line.at(f64::from(own) * SPINE_STEP_M).0);
            near.sum::<DVec2>() / f64::from(2 * BEND_STEPS + 1)
        };
        let steps = (line.length() / SPINE_STEP_M).clamp(1.0, 2000.0) as i32;
        let points: Vec<_> = (-BEND_STEPS..=steps + BEND_STEPS).map(point).collect();
        let plain = Self::Spine(points.clone(), DVec2::ZERO);
        let places =
            polygons.iter().flat_map(Polygon::edges).map(|own| plain.at(own.at(0.5)).place);
        Self::Spine(points, Bounds::of(places).center())
    }

    fn at(&self, point: DVec2) -> Pass {
        let (points, origin) = match self {
            Self::Through(origin) => return Pass { direction: DVec2::X, place: point - *origin },
            Self::Spine(points, origin) => (points, *origin),
        };
        let away = |&index: &usize| points[index].distance_squared(point);
        let nearest = (0..points.len()).step_by(4).min_by(|a, b| away(a).total_cmp(&away(b)));
        let mut steps = nearest.unwrap_or(0) as f64;
        let mut pass = Pass { direction: DVec2::X, place: DVec2::ZERO };
        // The tangent is blended between points, so that the foot of the normal never jumps.
        for _ in 0..4 {
            let index = (steps as usize).clamp(1, points.len() - 3);
            let (share, [a, b, c, d]) =
                (steps - index as f64, [0, 1, 2, 3].map(|own| points[index + own - 1]));
            let direction = (c - a).lerp(d - b, share.clamp(0.0, 1.0)).normalize_or(DVec2::X);
            let offset = point - b.lerp(c, share);
            steps += offset.dot(direction) / SPINE_STEP_M;
            let place = DVec2::new(steps * SPINE_STEP_M, offset.dot(direction.perp()));
            pass = Pass { direction, place };
        }
        Pass { place: pass.place - origin, ..pass }
    }
}

impl Swath {
    pub fn bounds(&self) -> Bounds {
        self.polygons.iter().map(Polygon::bounds).fold(Bounds::default(), Bounds::union)
    }

    pub fn at(&self, point: DVec2) -> Pass {
        let Pass { direction, place } = self.guide.at(point);
        let place = DVec2::new(place.dot(self.turn), place.dot(self.turn.perp()));
        Pass { direction: direction.rotate(self.turn), place }
    }

    /// The width of a pass out and one back.
    pub fn period_m(&self, stripe_width_m: f64) -> f64 {
        match self.pattern {
            MowPattern::HalfAndHalf => 2.0 * HALF_WIDTH_M,
            _ => 2.0 * stripe_width_m * self.width_share,
        }
    }

    /// How far the blades are laid along the mow direction and along its `perp`: -1, 0 or 1 each.
    pub fn lay(&self, pass: Pass, stripe_width_m: f64) -> DVec2 {
        let signs = (pass.place / self.period_m(stripe_width_m))
            .map(|phase| if phase.rem_euclid(1.0) < 0.5 { 1.0 } else { -1.0 });
        DVec2::new(signs.y, if self.pattern == MowPattern::CrossCut { signs.x } else { 0.0 })
    }

    /// The stripes as they are seen from above: from -1 for dark to 1 for light.
    pub fn shade(&self, pass: Pass, stripe_width_m: f64) -> f64 {
        let lay = self.lay(pass, stripe_width_m);
        lay.element_sum() / lay.length_squared()
    }
}

impl Turf {
    pub fn within(&self, bounds: Bounds) -> Self {
        Self(self.0.iter().filter(|own| own.bounds().touches(bounds)).cloned().collect())
    }

    /// The way that the blades lean at a point, as (x, z). It is zero where nothing is mown.
    pub fn lean(&self, point: DVec2, stripe_width_m: f64) -> DVec2 {
        let top = self.0.iter().rfind(|own| own.polygons.iter().any(|own| own.contains(point)));
        top.map_or(DVec2::ZERO, |swath| {
            let pass = swath.at(point);
            pass.direction.rotate(swath.lay(pass, stripe_width_m)).normalize()
        })
    }
}
