//! Curves made from notes. Each is an ordinary curve, which a recipe keeps up to date.

mod envelope;
mod hand_edits;
mod model;

use std::collections::BTreeSet;

use limelight_api::{Operation, Problem, Severity, Snapshot};
use limelight_curve::{Curve, TimeUnit};
use limelight_document::animate::find_curve;
use limelight_document::sections::CurveFile;
use limelight_document::{Document, Edit, Id, Record, safe_name};
use limelight_sound::midi::Lane;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::files::{Midi, lane_asked_for};
use crate::model::fingerprint;
use envelope::{Pulse, outline, tidy};
use hand_edits::HandEdits;
pub use model::{Made, Recipe};

/// The curve starts empty, and [`follow`] gives it its keys.
impl Operation for Recipe {
    const NAME: &'static str = "curve-from-notes";

    fn edits(&self, Snapshot { document, .. }: Snapshot) -> Result<Vec<Edit>, String> {
        let (midi, score) = Midi::asked_for(document, &self.file)?;
        let lane = lane_asked_for(&score, &self.lane)?;
        if !lane.notes.iter().any(|note| self.takes(note.pitch)) {
            let (name, from, to) = (&lane.name, self.lowest_pitch, self.highest_pitch);
            return Err(format!("{name} has no note with a pitch from {from} to {to}"));
        }
        let curve = match self.curve.as_str() {
            "" => name_for(document, &lane.name),
            name if find_curve(document, name).is_none() => name.into(),
            name => return Err(format!("there is a curve `{name}` already; choose another name")),
        };
        let stale = document.records::<Self>().filter(|(_, recipe)| *recipe.curve == *curve);
        let mut edits: Vec<_> = stale.map(|(id, _)| Edit::unset(Recipe::path(id))).collect();
        let id = document
            .apply(&edits)
            .map_err(|error| error.to_string())?
            .free_id(Self::SECTION, &curve);
        let recipe = Self {
            curve: curve.to_string(),
            file: midi.path(),
            lane: lane.name.clone(),
            ..self.clone()
        };
        edits.extend([
            Edit::put(curve, CurveFile::default()),
            Edit::set(Recipe::path(&id), recipe),
            Edit::put(id, Made::default()),
        ]);
        Ok(edits)
    }
}

/// Throws away the hand edits to the keys of a curve that was made from notes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reset {
    /// Its name.
    pub curve: String,
}

impl Operation for Reset {
    const NAME: &'static str = "reset-note-curve";

    fn edits(&self, Snapshot { document, .. }: Snapshot) -> Result<Vec<Edit>, String> {
        let name = find_curve(document, &self.curve).map(|(name, _)| name);
        let found = in_use(document).find(|own| Some(&own.name) == name.as_ref());
        let own =
            found.ok_or_else(|| format!("there is no curve `{}` made from notes", self.curve))?;
        let (_, score) = Midi::asked_for(document, &own.recipe.file)?;
        match score.lane(&own.recipe.lane) {
            _ if own.curve.locked => Err(format!("{} is locked", own.name)),
            None => Err(format!("its lane {} is gone; choose another first", own.recipe.lane)),
            Some(_) => Ok(vec![
                Edit::put(own.name, CurveFile(own.curve.with_keys(1, Vec::new()))),
                Edit::put(own.id.clone(), Made::default()),
            ]),
        }
    }
}

/// A lane `Bass Drum (Kit)` gives `bass_drum`.
pub fn name_for(document: &Document, lane: &str) -> Id {
    let name = lane.split(" (").next().unwrap_or(lane).to_lowercase();
    let words: Vec<_> =
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    document.free_id(CurveFile::SECTION, &safe_name(&words.join("_")))
}

/// A recipe whose curve is there.
pub struct NoteCurve<'a> {
    pub id: &'a Id,
    pub recipe: &'a Recipe,
    /// The curve's id.
    pub name: Id,
    pub curve: &'a Curve,
}

pub fn in_use(document: &Document) -> impl Iterator<Item = NoteCurve<'_>> {
    document.records::<Recipe>().filter_map(|(id, recipe)| {
        find_curve(document, &recipe.curve).map(|(name, curve)| NoteCurve {
            id,
            recipe,
            name,
            curve,
        })
    })
}

pub fn follow(document: &Document) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (id, made) in document.records::<Made>() {
        match document.record::<Recipe>(id) {
            None => edits.push(Edit::unset(Made::path(id))),
            // The recipe waits, since the curve's file may only have a typing mistake in it.
            Some(recipe) if !made.orphaned && find_curve(document, &recipe.curve).is_none() => {
                edits.push(Edit::put(id.clone(), Made { orphaned: true, ..made.clone() }));
            }
            Some(_) => {}
        }
    }
    let nothing = Made::default();
    for own in in_use(document) {
        let made = document.record::<Made>(own.id).unwrap_or(&nothing);
        if made.orphaned && !HandEdits::find(made, own.curve.keys()).is_related() {
            edits.extend([Recipe::path(own.id), Made::path(own.id)].map(Edit::unset));
        } else {
            edits.extend(own.remake(document, made).into_iter().flatten());
        }
    }
    edits
}

impl Recipe {
    fn takes(&self, pitch: u8) -> bool {
        (self.lowest_pitch..=self.highest_pitch).contains(&pitch)
    }

    fn pulses(&self, midi: &Midi, lane: &Lane) -> Vec<Pulse> {
        let notes = lane.notes.iter().filter(|note| self.takes(note.pitch));
        let pulses = notes.map(|note| {
            let peak_s =
                midi.seconds(note.start) + if self.early { 0.0 } else { tidy(self.attack) };
            Pulse {
                note: (note.start.beats * 960.0).round() as i64,
                peak_s,
                release_s: if self.hold { midi.seconds(note.end).max(peak_s) } else { peak_s },
                level: if self.velocity { f64::from(note.velocity) / 127.0 } else { 1.0 },
            }
        });
        pulses.collect()
    }
}

impl NoteCurve<'_> {
    /// None unless it is due and can be made.
    fn remake(&self, document: &Document, made: &Made) -> Option<[Edit; 2]> {
        let Self { recipe, curve, .. } = *self;
        let midi = Midi::at(document, &recipe.file).filter(|_| !curve.locked)?;
        let (timeline, rows) = (&midi.timeline, curve.unit == TimeUnit::Rows);
        let grid = rows.then_some((timeline.bpm, timeline.rows_per_beat, &timeline.tempo_map));
        let from = fingerprint(&(recipe, midi.fingerprint(), grid));
        if from == made.from && !made.orphaned {
            return None;
        }
        let mut pulses = recipe.pulses(&midi, midi.score().ok()?.lane(&recipe.lane)?);
        // A microsecond is enough to put a row off a whole number.
        let in_unit =
            |seconds| if rows { (timeline.row_at(seconds) * 1e4).round() / 1e4 } else { seconds };
        let mut made = made.clone();
        if made.rows != rows {
            let times = made.keys.iter_mut().map(|key| &mut key.2);
            for time in times.chain(made.covered.iter_mut().map(|note| &mut note.1)) {
                *time = if rows { timeline.row_at(*time) } else { timeline.seconds_at_row(*time) };
            }
        }
        let edits = HandEdits::find(&made, curve.keys());
        pulses.retain(|pulse| !edits.erased.contains(&pulse.note));
        let corners = outline(&pulses, recipe.attack, recipe.decay);
        let mut seen: BTreeSet<_> = corners.iter().map(|corner| corner.tag.0).collect();
        let covered = pulses.iter().filter(|pulse| seen.insert(pulse.note));
        let covered = covered.map(|pulse| (pulse.note, in_unit(tidy(pulse.peak_s)))).collect();
        let value = |level: f64| tidy(recipe.low + (recipe.high - recipe.low) * level);
        let fresh = corners.iter().map(|own| (own.tag, in_unit(own.time_s), value(own.level)));
        let (keys, made) = edits.redo(fresh.collect(), curve.channels());
        Some([
            Edit::put(self.name.clone(), CurveFile(curve.with_keys(curve.channels(), keys))),
            Edit::put(self.id.clone(), Made { from, rows, covered, ..made }),
        ])
    }

    /// Why it cannot follow its notes. A file that does not read is a problem of its own.
    pub fn trouble(&self, document: &Document) -> Option<String> {
        let Recipe { file, lane, .. } = self.recipe;
        let Some(midi) = Midi::at(document, file) else {
            return Some(format!("its MIDI file `{file}` is missing"));
        };
        midi.score().ok()?.lane(lane).is_none().then(|| format!("{file} has no lane \"{lane}\""))
    }
}

pub fn problems(document: &Document) -> impl Iterator<Item = Problem> {
    in_use(document).filter_map(|own| {
        let (name, trouble) = (&own.name, own.trouble(document)?);
        let message = format!("The curve {name} stays as it is, since {trouble}. Choose other notes for it, or detach it.");
        let problem = Problem::new(Severity::Warning, message).about(CurveFile::path(name));
        Some(problem.fix("Detach", vec![Edit::unset(Recipe::path(own.id))]))
    })
}
