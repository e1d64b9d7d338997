//! The widest spacing at which a rule lights a long, straight street to its target.

use std::collections::BTreeMap;

use glam::{Vec3, dvec3, vec3};
use limelight_api::{Operation, Snapshot};
use limelight_derive::Keyed;
use limelight_derive::overrides::Corrected;
use limelight_document::{Edit, Record};
use limelight_trace::LONGEST_REACH_M;
use limelight_world::city::{City, KERB_HEIGHT_M, RoadClass};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::measure::Lighting;
use crate::measure::fittings::{Fitting, Fittings};
use crate::measure::settings::{Target, surface_id};
use crate::model::{Arrangement, LampRule};
use crate::styles::Styles;
use crate::{Lamp, Source};

const STEP_M: f64 = 0.5;
const WIDEST_M: f64 = 200.0;

/// Sets a lamp rule's spacing to the widest that meets the average and the minimum of every class of
/// road that it lines, each at its median width, sidewalks included.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SolveSpacing {
    /// Its id.
    pub rule: String,
    /// From kerb to kerb, in metres, in place of the city's own roads. It is tried for all the rule's classes, or with none as residential.
    pub width: Option<f64>,
    /// On each side of a road of that width.
    #[serde(default)]
    pub sidewalk: f64,
}

/// A street's cross-section.
#[derive(Clone, Copy)]
struct Profile {
    class: RoadClass,
    half_width_m: f64,
    sidewalk_m: f64,
}

impl Operation for SolveSpacing {
    const NAME: &'static str = "solve-spacing";

    fn edits(&self, snapshot: Snapshot) -> Result<Vec<Edit>, String> {
        let (document, id) = (snapshot.document, self.rule.trim_start_matches("lamp_rules/"));
        let rule = document
            .record::<LampRule>(id)
            .ok_or_else(|| format!("there is no lamp rule `{id}`"))?;
        if let Some(problem) = snapshot.world.first_error() {
            return Err(problem.message.clone());
        }
        let styles = snapshot.channel::<Keyed<Styles>>().ok_or("the lamps are not placed yet")?;
        let fitting = Fittings::new(document, styles)
            .by_rule
            .get(&Some(id.into()))
            .cloned()
            .unwrap_or_default();
        let maintenance = document.settings::<Lighting>().maintenance_factor;
        let mut widest_m: Option<f64> = None;
        for profile in self.profiles(snapshot, id, rule)? {
            let target = Target::new(document, Some(profile.class));
            let first = (closest_m(id, rule, profile)?.max(2.0) / STEP_M).ceil() as u32;
            let steps: Vec<f64> =
                (first..=(WIDEST_M / STEP_M) as u32).map(|step| f64::from(step) * STEP_M).collect();
            let lux =
                |spacing_m| light(rule, &fitting, profile, spacing_m).map(|lux| lux * maintenance);
            let meets = |&spacing_m: &f64| {
                let [average, minimum] = lux(spacing_m);
                average >= target.average && minimum >= target.minimum
            };
            let Some(&own_m) = steps[..steps.partition_point(meets)].last() else {
                let [average, minimum] = lux(steps[0]);
                return Err(format!(
                    "even {} m apart, the lamps of {id} give a {} road {:.1} m wide an average of {average:.1} lx and a minimum of {minimum:.2} lx, and it needs {} and {}; use more lumens, a taller pole or a wider luminaire",
                    steps[0],
                    surface_id(Some(profile.class)),
                    2.0 * profile.half_width_m,
                    target.average,
                    target.minimum
                ));
            };
            if target.average + target.minimum > 0.0 {
                widest_m = Some(widest_m.map_or(own_m, |widest_m| widest_m.min(own_m)));
            }
        }
        let widest_m = widest_m.ok_or_else(|| format!("{id} lines no road that has a target, and a plaza has no typical width to solve for"))?;
        Ok(vec![Edit::set(format!("{}/{id}/spacing", LampRule::SECTION), widest_m)])
    }
}

impl SolveSpacing {
    fn profiles(
        &self,
        snapshot: Snapshot,
        id: &str,
        rule: &LampRule,
    ) -> Result<Vec<Profile>, String> {
        if let Some(width_m) = self.width {
            if !(1.0..=40.0).contains(&width_m) || !(0.0..=10.0).contains(&self.sidewalk) {
                return Err("a road is 1 to 40 m wide, with sidewalks of up to 10 m".into());
            }
            let profile =
                |&class| Profile { class, half_width_m: width_m / 2.0, sidewalk_m: self.sidewalk };
            let classes =
                if rule.classes.is_empty() { &[RoadClass::Residential] } else { &rule.classes[..] };
            return Ok(classes.iter().map(profile).collect());
        } else if self.sidewalk != 0.0 {
            return Err("a sidewalk needs a width".into());
        }
        let city = snapshot.channel::<Keyed<City>>();
        let lamps = snapshot.channel::<Corrected<Lamp>>().into_iter().flat_map(Corrected::iter);
        let mut by_class = BTreeMap::<RoadClass, Vec<Profile>>::new();
        for lamp in
            lamps.filter(|lamp| lamp.source == Source::Rule && lamp.rule.as_deref() == Some(id))
        {
            let Some(road) = city.and_then(|city| city.whole.road(&lamp.lines)) else { continue };
            let distance = |index: &usize| {
                road.line
                    .segment(*index)
                    .distance(glam::dvec2(lamp.position.x, lamp.position.z))
                    .to_bits()
            };
            let half_width_m =
                road.half_widths_m[(0..road.half_widths_m.len()).min_by_key(distance).unwrap_or(0)];
            by_class.entry(road.class).or_default().push(Profile {
                class: road.class,
                half_width_m,
                sidewalk_m: road.sidewalk_m,
            });
        }
        let median = |mut all: Vec<Profile>| {
            all.sort_by_key(|own| (own.half_width_m + own.sidewalk_m).to_bits());
            all[all.len() / 2]
        };
        Ok(by_class.into_values().map(median).collect())
    }
}

/// The spacing under which the rule's own minimum distance would drop some of its lamps.
fn closest_m(id: &str, rule: &LampRule, profile: Profile) -> Result<f64, String> {
    let (across_m, least_m) = (2.0 * (profile.half_width_m + rule.setback), rule.min_distance);
    match rule.arrangement {
        Arrangement::Opposite if across_m < least_m => Err(format!(
            "the facing lamps of {id} are {across_m:.1} m apart, so its minimum distance of {least_m} m drops half of them; lower that, or stagger them"
        )),
        Arrangement::Staggered => {
            Ok((least_m.powi(2) - across_m.powi(2)).max(0.0).sqrt().max(least_m / 2.0))
        }
        _ => Ok(least_m),
    }
}

/// The average and the least lux of new lamps, on a street along x.
fn light(rule: &LampRule, fitting: &Fitting, profile: Profile, spacing_m: f64) -> [f64; 2] {
    let outer_m = profile.half_width_m + profile.sidewalk_m;
    let ground_m = |z: f64| match profile.class {
        RoadClass::Path => 0.0,
        class if z.abs() > outer_m || class.has_carriageway() && z.abs() < profile.half_width_m => {
            0.0
        }
        _ => KERB_HEIGHT_M,
    };
    let slots = (f64::from(LONGEST_REACH_M) / spacing_m).ceil() as i32;
    let mut emitters = Vec::new();
    for (slot, side) in (-slots..=slots + 1).flat_map(|slot| [(slot, 1.0), (slot, -1.0)]) {
        if rule.arrangement.has_lamp(slot.unsigned_abs().into(), side) {
            let z = side * (profile.half_width_m + rule.setback);
            let foot = dvec3(f64::from(slot) * spacing_m, ground_m(z), z);
            let lamp = Lamp::loose("".into(), Source::Rule, foot, rule.height);
            emitters.extend(fitting.emitters(&Lamp { facing_deg: 180.0 - 90.0 * side, ..lamp }));
        }
    }
    // The middles of cells of at most a metre, as the analysis has them.
    let middles = |length_m: f64| {
        (0..length_m.ceil() as u32)
            .map(move |cell| (f64::from(cell) + 0.5) * length_m / length_m.ceil())
    };
    let points = middles(spacing_m).flat_map(|x| {
        middles(2.0 * outer_m)
            .map(move |z| vec3(x as f32, ground_m(z - outer_m) as f32, (z - outer_m) as f32))
    });
    let at = |point: Vec3| {
        f64::from(emitters.iter().filter_map(|own| own.ground_lux(point)).sum::<f32>())
    };
    let lux: Vec<f64> = points.map(at).collect();
    [lux.iter().sum::<f64>() / lux.len() as f64, lux.iter().copied().fold(f64::INFINITY, f64::min)]
}
