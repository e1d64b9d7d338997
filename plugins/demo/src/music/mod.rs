//! The tune: a slow waltz in D minor, as MIDI and as the sound made from the same notes.

mod midi;
mod synth;

use crate::File;

pub const FILES: [File; 2] = [("waltz.wav", synth::wav), ("waltz.mid", midi::file)];
pub const BPM: f64 = 72.0;
pub const BEATS_PER_BAR: u32 = 3;
pub const LENGTH_S: f64 = 60.0;

#[derive(Clone, Copy, PartialEq)]
enum Voice {
    MusicBox,
    Harp,
    Strings,
    Bell,
}

const VOICES: [Voice; 4] = [Voice::MusicBox, Voice::Harp, Voice::Strings, Voice::Bell];

#[derive(Clone, Copy)]
struct Note {
    voice: Voice,
    /// These two are in beats.
    start: f32,
    length: f32,
    pitch: u8,
    velocity: u8,
}

/// A bass note, and the third and fifth above it in semitones.
type Chord = (u8, [u8; 2]);
const MINOR: [u8; 2] = [3, 7];
const MAJOR: [u8; 2] = [4, 7];
const D: Chord = (38, MINOR);
const F: Chord = (41, MAJOR);
const G: Chord = (43, MINOR);
const A: Chord = (45, MAJOR);
const B_FLAT: Chord = (46, MAJOR);
const C: Chord = (48, MAJOR);

/// Each bar's chord, and its melody in half beats. Zero holds the note before.
const BARS: [(Chord, [u8; 6]); 23] = [
    (D, [0, 0, 0, 69, 74, 76]),
    (D, [77, 0, 0, 76, 74, 0]),
    (A, [76, 0, 73, 0, 69, 0]),
    (D, [74, 0, 0, 77, 81, 0]),
    (B_FLAT, [82, 0, 0, 81, 77, 0]),
    (C, [79, 0, 76, 0, 72, 0]),
    (F, [77, 0, 0, 79, 81, 0]),
    (G, [82, 0, 79, 0, 74, 0]),
    (A, [76, 0, 0, 0, 0, 0]),
    (B_FLAT, [74, 0, 77, 0, 82, 0]),
    (F, [81, 0, 0, 79, 77, 0]),
    (G, [79, 0, 82, 0, 86, 0]),
    (A, [85, 0, 0, 81, 83, 85]),
    (D, [86, 0, 0, 81, 77, 81]),
    (B_FLAT, [89, 0, 0, 86, 82, 86]),
    (C, [88, 0, 84, 0, 79, 0]),
    (F, [81, 0, 84, 0, 89, 0]),
    (G, [91, 0, 0, 89, 86, 0]),
    (A, [88, 0, 85, 0, 81, 0]),
    (B_FLAT, [86, 0, 0, 82, 77, 0]),
    (A, [79, 0, 76, 0, 73, 0]),
    (D, [74, 0, 0, 77, 76, 73]),
    ((38, MAJOR), [74, 0, 78, 81, 86, 0]),
];
/// The bars at which the strings come in, and at which the piece is fullest.
const SWELL: usize = 6;
const FULL: usize = 13;

fn notes() -> Vec<Note> {
    let mut notes = Vec::new();
    for (bar, ((bass, [third, fifth]), melody)) in BARS.into_iter().enumerate() {
        let mut play = |voice, beat: f32, length, pitch, velocity| {
            notes.push(Note {
                voice,
                start: (bar as u32 * BEATS_PER_BAR) as f32 + beat,
                length,
                pitch,
                velocity,
            });
        };
        for (step, pitch) in melody.into_iter().enumerate().filter(|own| own.1 > 0) {
            let held = melody[step + 1..].iter().take_while(|&&own| own == 0).count();
            play(
                Voice::MusicBox,
                step as f32 / 2.0,
                (1 + held) as f32 / 2.0,
                pitch,
                if step == 0 { 104 } else { 84 },
            );
        }
        let figure = [0, 12 + fifth, 24, 24 + third, 24, 12 + fifth];
        for (step, rise) in figure.into_iter().enumerate().step_by(if bar < SWELL { 2 } else { 1 })
        {
            play(
                Voice::Harp,
                step as f32 / 2.0,
                0.5,
                bass + rise,
                if step == 0 { 100 } else { 62 },
            );
        }
        for rise in [0, 12 + third, 12 + fifth, 24].into_iter().filter(|_| bar >= SWELL) {
            play(Voice::Strings, 0.0, 3.0, bass + rise, if bar < FULL { 56 } else { 96 });
        }
        if bar >= FULL || bar % 3 == 0 {
            play(Voice::Bell, 0.0, 3.0, bass + 12, if bar < FULL { 60 } else { 110 });
        }
    }
    notes
}
