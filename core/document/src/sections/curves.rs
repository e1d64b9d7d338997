use limelight_curve::{Curve, Interpolation, Key, MAX_CHANNELS, MAX_KEYS, TimeUnit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::storage::Fault;
use crate::{EditError, Entry, Field, FileCodec, Kind, Layout, Record, Schema};

/// The length and tempo of the piece.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Timeline {
    /// Playback returns to the start after this long.
    #[schemars(range(min = 0.1, max = 36000), extend("unit" = "s", "soft_max" = 300))]
    pub duration: f64,
    /// Beats a minute, for curves that are timed in rows.
    #[schemars(title = "Tempo", range(min = 1, max = 1000), extend("unit" = "bpm", "soft_max" = 240))]
    pub bpm: f64,
    /// Rows of the tempo grid in one beat.
    #[schemars(range(min = 1, max = 256), extend("soft_max" = 32))]
    pub rows_per_beat: u32,
}

impl Timeline {
    pub fn rows_per_second(&self) -> f64 {
        self.bpm / 60.0 * f64::from(self.rows_per_beat)
    }
}

impl Default for Timeline {
    fn default() -> Self {
        Self { duration: 20.0, bpm: 120.0, rows_per_beat: 8 }
    }
}

impl Record for Timeline {
    const SECTION: &'static str = "timeline";
    const LAYOUT: Layout = Layout::Single;
}

/// A curve driving a live field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Binding {
    /// The field, such as cameras/main/focus_distance.
    pub path: String,
    /// The curve's name.
    pub curve: String,
}

impl Binding {
    /// The bound field, and how many values it takes from the curve, if it says.
    pub(crate) fn target<'a>(
        &self,
        schema: &'a Schema,
    ) -> Result<(&'a Field, Option<usize>), EditError> {
        let address = schema.locate(&self.path)?;
        let field = address
            .field
            .filter(|field| field.live && (field.kind != Kind::Named || address.name.is_some()))
            .ok_or_else(|| {
                EditError::new(
                    &self.path,
                    "only a live field, such as a position or a colour, can follow a curve",
                )
            })?;
        let channels = if address.component.is_some() { 1 } else { field.channels() };
        Ok((field, address.name.is_none().then_some(channels)))
    }
}

impl Record for Binding {
    const SECTION: &'static str = "bindings";
}

/// `curves/<id>.curve`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "CurveJson", into = "CurveJson")]
pub struct CurveFile(pub Curve);

impl Record for CurveFile {
    const SECTION: &'static str = "curves";
    const LAYOUT: Layout = Layout::Files(FileCodec {
        nested: false,
        folder: "curves",
        suffix: ".curve",
        decode: |bytes| match Curve::parse(bytes) {
            Ok(curve) => Ok(Entry::new(Self(curve))),
            Err(error) => Err(Fault { line: Some(error.line), cause: error.cause }),
        },
        encode: |entry, previous| {
            let text = entry.get::<Self>().map(|Self(curve)| {
                if previous.is_empty() { curve.to_text() } else { curve.rewrite(previous) }
            });
            text.unwrap_or_default().into_bytes().into()
        },
    });
}

/// Values over time.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct CurveJson {
    /// A name that a file name cannot hold.
    #[schemars(extend("hidden" = true))]
    name: Option<String>,
    /// The keys are the control points of a cubic B-spline, which passes near them, not through them.
    #[schemars(title = "B-spline")]
    bspline: bool,
    /// Times count rows of the tempo grid instead of seconds.
    #[schemars(title = "Time in rows")]
    rows: bool,
    /// Each has a time, a value and the interpolation to the next.
    #[schemars(extend("hidden" = true))]
    keys: Vec<KeyJson>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct KeyJson {
    time: f64,
    value: KeyValue,
    #[serde(default)]
    interpolation: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    handles: Option<[f64; 4]>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a key's value must be a number or a list of numbers")]
enum KeyValue {
    One(f64),
    Several(Vec<f64>),
}

impl From<CurveFile> for CurveJson {
    fn from(CurveFile(curve): CurveFile) -> Self {
        let key = |key: &Key| KeyJson {
            time: key.time,
            value: match curve.channels() {
                1 => KeyValue::One(key.values[0]),
                channels => KeyValue::Several(key.values[..channels].to_vec()),
            },
            interpolation: key.interpolation.word().into(),
            handles: key.interpolation.handles(),
        };
        let keys = curve.keys().iter().map(key).collect();
        Self { keys, bspline: curve.bspline, rows: curve.unit == TimeUnit::Rows, name: curve.name }
    }
}

impl TryFrom<CurveJson> for CurveFile {
    type Error = String;

    fn try_from(json: CurveJson) -> Result<Self, String> {
        let mut channels = None;
        let mut keys = Vec::new();
        for key in &json.keys {
            let values = match &key.value {
                KeyValue::One(value) => std::slice::from_ref(value),
                KeyValue::Several(values) => values,
            };
            if *channels.get_or_insert(values.len()) != values.len()
                || !(1..=MAX_CHANNELS).contains(&values.len())
            {
                return Err("every key needs the same number of values, from one to four".into());
            }
            let interpolation = match (key.interpolation.as_str(), key.handles) {
                ("", None) => Some(Interpolation::Linear),
                ("bezier", handles) => handles.map(Interpolation::bezier),
                (word, _) => Interpolation::from_word(word),
            };
            let expected =
                "interpolation is step, linear, smooth, ramp, auto, or bezier with four handles";
            keys.push(Key::new(key.time, values, interpolation.ok_or(expected)?));
        }
        if keys.len() > MAX_KEYS {
            return Err(format!("a curve holds at most {MAX_KEYS} keys"));
        }
        let mut curve = Curve::default();
        curve.name = json.name;
        if Curve::parse(curve.to_text().as_bytes()).as_ref() != Ok(&curve) {
            return Err(
                "a name is one line, with no # or // in it and no punctuation around it".into()
            );
        }
        curve.set_keys(channels.unwrap_or(1), keys);
        curve.bspline = json.bspline;
        curve.unit = if json.rows { TimeUnit::Rows } else { TimeUnit::Seconds };
        Ok(Self(curve))
    }
}
