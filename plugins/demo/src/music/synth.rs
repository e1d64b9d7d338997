//! Each note is a few decaying sines, and the room a few echoes that feed back (Schroeder, 1962).

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use super::{BPM, LENGTH_S, Note, Voice, notes};

const RATE: u32 = 32_000;
const PEAK: f32 = 0.85;

struct Timbre {
    /// Each one's multiple of the pitch, its level, and the seconds in which it falls to a third.
    partials: &'static [(f32, f32, f32)],
    attack_s: f32,
    /// How long it sounds after the note's end.
    release_s: f32,
    level: f32,
}

fn timbre(voice: Voice) -> Timbre {
    let (partials, attack_s, release_s, level): (&[_], _, _, _) = match voice {
        Voice::MusicBox => (
            &[(1.0, 1.0, 0.9), (2.0, 0.12, 0.5), (4.02, 0.16, 0.2), (6.3, 0.07, 0.07)],
            0.002,
            2.2,
            0.5,
        ),
        Voice::Harp => (
            &[(1.0, 1.0, 1.1), (2.0, 0.5, 0.6), (3.0, 0.22, 0.35), (4.0, 0.1, 0.2)],
            0.005,
            2.2,
            0.4,
        ),
        Voice::Strings => (
            &[
                (0.998, 0.6, 9.0),
                (1.003, 0.6, 9.0),
                (1.997, 0.35, 9.0),
                (2.004, 0.3, 9.0),
                (3.002, 0.2, 7.0),
                (3.99, 0.1, 5.0),
            ],
            0.8,
            1.0,
            0.13,
        ),
        Voice::Bell => (
            &[
                (0.5, 0.6, 2.5),
                (1.0, 1.0, 1.8),
                (1.5, 0.25, 1.2),
                (2.0, 0.5, 1.0),
                (3.01, 0.25, 0.6),
                (4.1, 0.12, 0.3),
            ],
            0.004,
            2.4,
            0.24,
        ),
    };
    Timbre { partials, attack_s, release_s, level }
}

fn play(note: Note, frames: &mut [Vec2]) {
    let (Timbre { partials, attack_s, release_s, level }, rate, beat_s) =
        (timbre(note.voice), RATE as f32, (60.0 / BPM) as f32);
    let (hertz, length_s) =
        (440.0 * ((f32::from(note.pitch) - 69.0) / 12.0).exp2(), note.length * beat_s + release_s);
    let first = (note.start * beat_s * rate) as usize;
    for (number, &(multiple, share, decay_s)) in partials.iter().enumerate() {
        let aside =
            (f32::from(note.pitch % 12) - 5.5) / 22.0 + if number % 2 == 0 { 0.1 } else { -0.1 };
        let gains = vec2(1.0 - aside, 1.0 + aside)
            * share
            * level
            * (f32::from(note.velocity) / 127.0).powf(1.5);
        let (turn, mut wave) = (
            Vec2::from_angle(TAU * hertz * multiple / rate) * (-1.0 / (decay_s * rate)).exp(),
            Vec2::X,
        );
        for (index, frame) in frames[first..]
            .iter_mut()
            .take((length_s.min(9.0 * decay_s) * rate) as usize)
            .enumerate()
        {
            let time_s = index as f32 / rate;
            *frame +=
                gains * wave.y * (time_s / attack_s).min((length_s - time_s) / release_s).min(1.0);
            wave = wave.rotate(turn);
        }
    }
}

fn reverberate(frames: &mut [Vec2]) {
    let mut wet = vec![Vec2::ZERO; frames.len()];
    for (number, delay) in [1187, 1433, 1693, 1979, 2243, 2591].into_iter().enumerate() {
        let (mut line, mut dulled) = (vec![Vec2::ZERO; delay], Vec2::ZERO);
        let sides = if number % 2 == 0 { vec2(1.0, 0.3) } else { vec2(0.3, 1.0) };
        for (index, (dry, wet)) in frames.iter().zip(&mut wet).enumerate() {
            dulled = dulled.lerp(line[index % delay], 0.6);
            *wet += dulled * sides;
            line[index % delay] = *dry + dulled * 0.83;
        }
    }
    for delay in [347, 113] {
        let mut line = vec![Vec2::ZERO; delay];
        for (index, frame) in wet.iter_mut().enumerate() {
            let (held, fed) = (line[index % delay], *frame + line[index % delay] * 0.6);
            (line[index % delay], *frame) = (fed, held - fed * 0.6);
        }
    }
    frames.iter_mut().zip(wet).for_each(|(frame, wet)| *frame += wet * 0.11);
}

pub fn wav() -> Vec<u8> {
    let mut frames = vec![Vec2::ZERO; (LENGTH_S * f64::from(RATE)) as usize];
    notes().into_iter().for_each(|note| play(note, &mut frames));
    reverberate(&mut frames);
    for (index, frame) in frames.iter_mut().rev().take(RATE as usize).enumerate() {
        *frame *= index as f32 / RATE as f32;
    }
    let gain =
        PEAK * 32767.0 / frames.iter().map(|own| own.abs().max_element()).fold(0.0, f32::max);
    let samples = frames
        .iter()
        .flat_map(|own| (*own * gain).to_array())
        .flat_map(|own| (own as i16).to_le_bytes());
    let size = 4 * frames.len() as u32;
    // PCM in two channels, and then four bytes a frame at 16 bits.
    let format = [16, 1 | 2 << 16, RATE, 4 * RATE, 4 | 16 << 16].map(u32::to_le_bytes).concat();
    let header = [
        &b"RIFF"[..],
        &(36 + size).to_le_bytes(),
        b"WAVEfmt ",
        &format,
        b"data",
        &size.to_le_bytes(),
    ];
    header.concat().into_iter().chain(samples).collect()
}
