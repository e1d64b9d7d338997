use midly::{Format, Header, MetaMessage, MidiMessage, Smf, Timing, TrackEvent, TrackEventKind};

use super::{BEATS_PER_BAR, BPM, VOICES, Voice, notes};

const TICKS_PER_BEAT: u16 = 96;

fn track(mut events: Vec<(u32, TrackEventKind<'static>)>) -> Vec<TrackEvent<'static>> {
    events.sort_by_key(|own| own.0);
    events.push((
        events.last().map_or(0, |own| own.0),
        TrackEventKind::Meta(MetaMessage::EndOfTrack),
    ));
    let mut before = 0;
    events
        .into_iter()
        .map(|(tick, kind)| TrackEvent {
            delta: (tick - std::mem::replace(&mut before, tick)).into(),
            kind,
        })
        .collect()
}

fn part(voice: Voice) -> Vec<TrackEvent<'static>> {
    // With its General MIDI program, from 0.
    let (name, program) =
        [("Music box", 10), ("Harp", 46), ("Strings", 48), ("Bell", 14)][voice as usize];
    let message = |message| TrackEventKind::Midi { channel: (voice as u8).into(), message };
    let tick = |beat: f32| (beat * f32::from(TICKS_PER_BEAT)) as u32;
    let mut events = vec![
        (0, TrackEventKind::Meta(MetaMessage::TrackName(name.as_bytes()))),
        (0, message(MidiMessage::ProgramChange { program: program.into() })),
    ];
    for note in notes().into_iter().filter(|own| own.voice == voice) {
        let key = note.pitch.into();
        events.push((
            tick(note.start),
            message(MidiMessage::NoteOn { key, vel: note.velocity.into() }),
        ));
        events.push((
            tick(note.start + note.length),
            message(MidiMessage::NoteOff { key, vel: 0.into() }),
        ));
    }
    track(events)
}

pub fn file() -> Vec<u8> {
    let tempo = [
        MetaMessage::Tempo(((6e7 / BPM) as u32).into()),
        MetaMessage::TimeSignature(BEATS_PER_BAR as u8, 2, 24, 8),
    ];
    let mut smf = Smf::new(Header::new(Format::Parallel, Timing::Metrical(TICKS_PER_BEAT.into())));
    smf.tracks.push(track(tempo.map(|own| (0, TrackEventKind::Meta(own))).into()));
    smf.tracks.extend(VOICES.map(part));
    let mut bytes = Vec::new();
    smf.write_std(&mut bytes).expect("memory can be written to");
    bytes
}
