//! The curve editor's edits, for scripts.

use limelight_api::{Operation, Snapshot};
use limelight_curve::{Curve, TimeUnit};
use limelight_document::sections::{CurveFile, Timeline};
use limelight_document::{Edit, animate};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::keys::{self, Affine, Picked, Transform};
use super::kinds::{self, Kind};

/// Changes the keys of a curve that lie within some seconds, or else all of them.
fn edit_keys(
    snapshot: Snapshot,
    name: &str,
    seconds: Option<[f64; 2]>,
    change: impl FnOnce(&Curve, &Picked, &Timeline) -> Curve,
) -> Result<Vec<Edit>, String> {
    let (id, curve) = animate::find_curve(snapshot.document, name)
        .ok_or_else(|| format!("there is no curve `{name}`; `get curves` lists them"))?;
    let timeline = snapshot.document.settings::<Timeline>();
    let mut picked = keys::all(curve);
    if let Some([from, to]) = seconds {
        let indices = keys::between(curve, &timeline, from..=to);
        picked.retain(|index, _| indices.contains(index));
        if picked.is_empty() {
            return Err(format!("`{name}` has no key from {from} to {to} s"));
        }
    }
    let bindings = animate::bindings_by_curve(snapshot.document).remove(&id).unwrap_or_default();
    let mut changed =
        change(&animate::as_played(snapshot.document, curve, &bindings), &picked, &timeline);
    changed.short_way = curve.short_way;
    changed.keys().iter().try_for_each(keys::check_finite)?;
    Ok(vec![Edit::put(id, CurveFile(changed))])
}

/// Sets a key on a live field, as its key button does.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetKey {
    /// The field, such as cameras/main/focus_distance.
    path: String,
    /// In seconds.
    time: f64,
    /// A number, a list of three, or true or false.
    value: Value,
}

impl Operation for SetKey {
    const NAME: &'static str = "key";

    fn edits(&self, snapshot: Snapshot) -> Result<Vec<Edit>, String> {
        let at_rest = Edit::set(&self.path, &self.value);
        let set =
            snapshot.apply(std::slice::from_ref(&at_rest)).map_err(|error| error.to_string())?;
        animate::check_live(snapshot.document, &self.path).map_err(|error| error.to_string())?;
        let count = self.value.as_array().map_or(1, Vec::len);
        let bound =
            animate::curve_of(&set, &self.path).filter(|(_, curve)| !curve.keys().is_empty());
        if let Some((id, curve)) = bound.filter(|(_, curve)| curve.channels() != count) {
            return Err(format!(
                "it follows `{id}`, whose keys have {} value(s)",
                curve.channels()
            ));
        }
        // A generated thing needs an override before a curve has anything to drive.
        let has_none = snapshot.document.get(&self.path).unwrap_or_default().is_null();
        let keys = animate::key(&set, &self.path, &self.value, self.time);
        Ok(has_none.then_some(at_rest).into_iter().chain(keys).collect())
    }
}

/// Changes a curve's interpolation or its unit of time, keeping its shape as far as the new kind can.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Convert {
    /// The curve's name.
    curve: String,
    /// step, linear, smooth, ramp, auto, bezier or bspline.
    to: Option<Kind>,
    /// true to count its times in rows, and false for seconds.
    rows: Option<bool>,
    /// Only the keys from one time to another, in seconds, as [2, 8].
    between: Option<[f64; 2]>,
}

impl Operation for Convert {
    const NAME: &'static str = "convert";

    fn edits(&self, snapshot: Snapshot) -> Result<Vec<Edit>, String> {
        if self.to.is_none() && self.rows.is_none() {
            return Err("give `to`, `rows` or both".into());
        }
        edit_keys(snapshot, &self.curve, self.between, |curve, picked, timeline| {
            let curve = self.to.map_or_else(|| curve.clone(), |kind| kind.given_to(curve, picked));
            let unit = self.rows.map(|rows| if rows { TimeUnit::Rows } else { TimeUnit::Seconds });
            kinds::in_unit(&curve, unit.unwrap_or(curve.unit), timeline)
        })
    }
}

/// Removes the keys that a curve does not need.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Simplify {
    /// The curve's name.
    curve: String,
    /// How far any of its values may move.
    tolerance: f64,
    /// Only the keys from one time to another, in seconds, as [2, 8].
    between: Option<[f64; 2]>,
}

impl Operation for Simplify {
    const NAME: &'static str = "simplify";

    fn edits(&self, snapshot: Snapshot) -> Result<Vec<Edit>, String> {
        if self.tolerance < 0.0 {
            return Err("the tolerance cannot be negative".into());
        }
        edit_keys(snapshot, &self.curve, self.between, |curve, picked, _| {
            curve.simplified(self.tolerance, |index| picked.contains_key(&index))
        })
    }
}

/// Scales a curve's keys about a pivot, and then shifts them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stretch {
    /// The curve's name.
    curve: String,
    /// Factors for time and for values, as [2, 1].
    scale: Option<[f64; 2]>,
    /// The time, in seconds, and the value that scaling leaves in place.
    #[serde(default)]
    pivot: [f64; 2],
    /// What to add to times, in seconds, and to values.
    #[serde(default)]
    shift: [f64; 2],
    /// Only the keys from one time to another, in seconds, as [2, 8].
    between: Option<[f64; 2]>,
}

impl Operation for Stretch {
    const NAME: &'static str = "stretch";

    fn edits(&self, snapshot: Snapshot) -> Result<Vec<Edit>, String> {
        let scale = self.scale.unwrap_or([1.0; 2]);
        if scale[0] <= 0.0 {
            return Err("the factor for time must be above zero".into());
        }
        let [time, value] = [0, 1].map(|axis| Affine {
            pivot: self.pivot[axis],
            factor: scale[axis],
            ..Affine::shift(self.shift[axis])
        });
        edit_keys(snapshot, &self.curve, self.between, |curve, picked, timeline| {
            Transform::of(time, value).apply(curve, picked, timeline).0
        })
    }
}
