//! Decoding a whole song into memory, so that any moment of it can be played at once.

use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use limelight_world::music::Peaks;
use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};

use crate::minutes_and_seconds;

const MAX_MINUTES: u64 = 45;
/// 512 MiB, which is the tighter limit only above 48 kHz.
const MAX_FRAMES: u64 = 1 << 27;
const RATES: std::ops::RangeInclusive<u32> = 1_000..=384_000;
/// Under a millisecond at the usual rates.
const FRAMES_A_PEAK: usize = 32;
/// How much shorter than it says a song may be, since encoders count their last blocks differently.
const SLACK_S: f64 = 0.1;
pub(crate) const FULL_SCALE: f32 = 32768.0;

#[derive(Debug)]
pub struct Song {
    /// Frames a second.
    pub rate: u32,
    pub(crate) frames: Vec<[i16; 2]>,
    pub peaks: Arc<Peaks>,
    /// What was assumed or skipped, a line each.
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SongError {
    #[error("this is not WAV, MP3, Ogg Vorbis or FLAC; export the song as one of those")]
    Unknown,
    #[error("its sound is {0}, which is not read; export it as PCM WAV, MP3, Ogg Vorbis or FLAC")]
    Codec(&'static str),
    #[error("it is cut short after {}; export or copy it again", minutes_and_seconds(*.0))]
    Truncated(f64),
    #[error("it is longer than the limit of {} at its rate of {rate} Hz", minutes_and_seconds(most_frames(*rate) as f64 / f64::from(*rate)))]
    TooLong { rate: u32 },
    #[error("its rate of {0} Hz is not from {low} to {high}; export it at 44100 or 48000", low = RATES.start(), high = RATES.end())]
    Rate(u32),
    #[error("it holds no sound")]
    Empty,
    #[error("it is damaged at {} ({cause}); export or copy it again", minutes_and_seconds(*at_s))]
    Damaged { at_s: f64, cause: String },
}

fn most_frames(rate: u32) -> u64 {
    MAX_FRAMES.min(MAX_MINUTES * 60 * u64::from(rate))
}

impl Song {
    /// Whether a file begins as a song does.
    pub fn is_one(bytes: &[u8]) -> bool {
        match bytes {
            [b'R', b'I', b'F', b'F', _, _, _, _, rest @ ..] => rest.starts_with(b"WAVE"),
            // The frame header of MPEG layer 3.
            [0xff, 0xe2 | 0xe3 | 0xf2 | 0xf3 | 0xfa | 0xfb, ..] => true,
            [b'I', b'D', b'3', 2..=4, ..] => true,
            _ => bytes.starts_with(b"OggS\0") || bytes.starts_with(b"fLaC"),
        }
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, SongError> {
        // The decoders trust some of a header's counts.
        let damaged = |_| Err(SongError::Damaged { at_s: 0.0, cause: "it does not decode".into() });
        std::panic::catch_unwind(|| Self::decode_trusting(bytes)).unwrap_or_else(damaged)
    }

    fn decode_trusting(bytes: &[u8]) -> Result<Self, SongError> {
        let (mut reader, mut decoder) = open(bytes)?;
        let track = reader.default_track(TrackType::Audio).ok_or(SongError::Empty)?.clone();
        let rate = decoder.codec_params().sample_rate.unwrap_or(0);
        if !RATES.contains(&rate) {
            return Err(SongError::Rate(rate));
        }
        let stated = track.num_frames.filter(|_| !is_streamed_wav(bytes));
        if stated.is_some_and(|frames| frames > most_frames(rate)) {
            return Err(SongError::TooLong { rate });
        }
        let (mut frames, mut samples, mut damaged) = (Vec::new(), Vec::<f32>::new(), Vec::new());
        let mut remarks = Vec::new();
        loop {
            let at_s = frames.len() as f64 / f64::from(rate);
            let packet = match reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != track.id => continue,
                Ok(Some(packet)) => packet,
                Ok(None) => break,
                Err(Error::ResetRequired) => {
                    remarks.push("skipped: the streams that are chained after its first".into());
                    break;
                }
                Err(Error::IoError(_)) if is_streamed_wav(bytes) => break,
                Err(error) => return Err(failure(error, at_s)),
            };
            match decoder.decode(&packet) {
                Ok(block) => {
                    block.copy_to_vec_interleaved(&mut samples);
                    frames.extend(samples.chunks_exact(block.num_planes().max(1)).map(stereo));
                }
                // Silence takes its place, so that what follows stays on the beat.
                Err(_) => {
                    damaged.push(at_s);
                    frames.resize(frames.len() + packet.dur.get().min(1 << 16) as usize, [0; 2]);
                }
            }
            if frames.len() as u64 > most_frames(rate) {
                return Err(SongError::TooLong { rate });
            }
        }
        if reader.format_info().short_name == "mp3" && track.delay.is_none() {
            remarks.push("note: it does not state its encoder's delay, so it may sound about 0.025 s late; Start corrects that".into());
        }
        remarks.extend(damaged.first().map(|&at_s| {
            let (count, first) = (damaged.len(), minutes_and_seconds(at_s));
            format!("warning: damaged blocks are silent ({count}, from {first} on)")
        }));
        let song = Self { remarks, ..Self::new(rate, frames) };
        match stated.unwrap_or(0) as f64 / f64::from(rate) {
            stated_s if stated_s > song.length_s() + SLACK_S => {
                Err(SongError::Truncated(song.length_s()))
            }
            _ if song.frames.is_empty() => Err(SongError::Empty),
            _ => Ok(song),
        }
    }

    pub(crate) fn new(rate: u32, mut frames: Vec<[i16; 2]>) -> Self {
        frames.shrink_to_fit();
        let peak = |frames: &[[i16; 2]]| {
            let widen = |[low, high]: [i16; 2], &own: &i16| [low.min(own), high.max(own)];
            frames.as_flattened().iter().fold([0; 2], widen).map(|own| f32::from(own) / FULL_SCALE)
        };
        let finest = frames.chunks(FRAMES_A_PEAK).map(peak).collect();
        let peaks = Peaks::new(finest, f64::from(rate) / FRAMES_A_PEAK as f64);
        Self { rate, frames, peaks: Arc::new(peaks), remarks: Vec::new() }
    }

    pub fn length_s(&self) -> f64 {
        self.frames.len() as f64 / f64::from(self.rate)
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.frames) + self.frames.len() / FRAMES_A_PEAK * 2 * size_of::<[f32; 2]>()
    }
}

type Opened<'a> = (Box<dyn FormatReader + 'a>, Box<dyn AudioDecoder>);

fn open(bytes: &[u8]) -> Result<Opened<'_>, SongError> {
    if bytes.starts_with(b"OggS") && bytes.windows(8).take(64).any(|word| word == b"OpusHead") {
        return Err(SongError::Codec("Opus"));
    }
    if bytes.starts_with(b"RF64") {
        return Err(SongError::Codec("RF64"));
    }
    // Given a source that seeks, Symphonia guesses the length of an MP3 that states none, and cuts it there.
    let source = Box::new(ReadOnlySource::new(Cursor::new(bytes)));
    let stream = MediaSourceStream::new(source, Default::default());
    let probe = symphonia::default::get_probe();
    let reader = probe.probe(&Hint::new(), stream, Default::default(), Default::default());
    let other_codec = SongError::Codec("compressed in a rare way");
    let reader = reader.map_err(|error| match error {
        _ if !Song::is_one(bytes) => SongError::Unknown,
        Error::Unsupported(_) if bytes.starts_with(b"RIFF") => other_codec.clone(),
        error => failure(error, 0.0),
    })?;
    let track = reader.default_track(TrackType::Audio);
    let decoder = track.and_then(|track| track.codec_params.as_ref()?.audio()).and_then(|codec| {
        let options = AudioDecoderOptions::default().gapless(true);
        symphonia::default::get_codecs().make_audio_decoder(codec, &options).ok()
    });
    Ok((reader, decoder.ok_or(other_codec)?))
}

fn failure(error: Error, at_s: f64) -> SongError {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            SongError::Truncated(at_s)
        }
        error => SongError::Damaged { at_s, cause: error.to_string() },
    }
}

/// A program that writes to a pipe cannot go back to fill in the length, and states a huge one.
fn is_streamed_wav(bytes: &[u8]) -> bool {
    matches!(bytes, [b'R', b'I', b'F', b'F', _, _, _, 0x7f..=0xff, ..])
}

/// Channels past the first two go to both sides, at half their level.
fn stereo(samples: &[f32]) -> [i16; 2] {
    let (sides, others) = samples.split_at(samples.len().min(2));
    let (shared, scale) = (others.iter().sum::<f32>() / 2.0, 1.0 + others.len() as f32 / 2.0);
    [sides[0], sides[sides.len() - 1]]
        .map(|own| ((own + shared) / scale * FULL_SCALE).round() as i16)
}
