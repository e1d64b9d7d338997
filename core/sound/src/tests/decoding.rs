use std::f64::consts::TAU;

use crate::{Song, SongError};

const WAV: &[u8] = include_bytes!("../../fixtures/piped.wav");
const FLAC: &[u8] = include_bytes!("../../fixtures/tone.flac");
const OGG: &[u8] = include_bytes!("../../fixtures/tone.ogg");
const MP3: &[u8] = include_bytes!("../../fixtures/tone.mp3");

/// Silence in 16-bit mono.
fn wav(rate: u32, stated_bytes: u32, bytes: usize) -> Vec<u8> {
    let numbers = [16, 0x1_0001, rate, rate * 2, 0x10_0002].map(u32::to_le_bytes).concat();
    let [whole, data] = [stated_bytes + 36, stated_bytes].map(u32::to_le_bytes);
    [b"RIFF", &whole[..], b"WAVEfmt ", &numbers, b"data", &data, &vec![0; bytes]].concat()
}

#[test]
fn every_format_gives_the_tone_at_its_time_to_the_frame() {
    // One frame early or late would be 0.07 out.
    for (bytes, tolerance) in [(WAV, 1e-4), (FLAC, 1e-4), (OGG, 0.03), (MP3, 0.03)] {
        assert!(Song::is_one(bytes));
        let song = Song::decode(bytes).unwrap();
        assert_eq!((song.length_s(), song.remarks.len()), (0.5, 0));
        for index in song.rate * 22 / 100..song.rate * 28 / 100 {
            for (sample, hertz) in song.frames[index as usize].into_iter().zip([1000.0, 500.0]) {
                let wanted = 0.5 * (TAU * hertz * f64::from(index) / f64::from(song.rate)).sin();
                assert!((f64::from(sample) / 32768.0 - wanted).abs() < tolerance, "{index}");
            }
        }
        let loudest =
            [0.1..0.185, 0.2..0.205, 0.295..0.3, 0.315..0.4].map(|span| song.peaks.within(span)[1]);
        assert_eq!(loudest.map(|peak| (peak * 4.0).round()), [0.0, 2.0, 2.0, 0.0]);
    }
}

#[test]
fn an_mp3_that_states_no_length_is_whole_and_says_that_it_may_be_late() {
    let song = Song::decode(include_bytes!("../../fixtures/bare.mp3")).unwrap();
    assert!(song.length_s() > 0.5 && song.remarks[0].contains("delay"));
}

#[test]
fn bad_songs_are_refused_with_their_cause() {
    let refusal = |bytes: &[u8]| Song::decode(bytes).unwrap_err();
    assert_eq!(refusal(include_bytes!("../../fixtures/tone.opus")), SongError::Codec("Opus"));
    assert_eq!(refusal(b"not a song at all"), SongError::Unknown);
    assert_eq!(refusal(&wav(8000, 0, 0)), SongError::Empty);
    assert_eq!(refusal(&wav(10, 20, 20)), SongError::Rate(10));
    assert_eq!(refusal(&wav(8000, 16_000 * 46 * 60, 100)), SongError::TooLong { rate: 8000 });
    let of_12802_channels = b"RIFF\xff\xff\xff\xffWAVEfmt \x28\0\0\0\xfe\xff\x02\x32\x40\x1f\0\0\x80\xbb\0\0\x06\0\x18\0\x16\0\x18\0\x03\0\0\0\x01\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
    assert!(Song::decode(of_12802_channels).is_err());
    for whole in [&wav(8000, 16_000, 16_000)[..], FLAC, OGG, MP3] {
        let cut = refusal(&whole[..whole.len() * 3 / 4]);
        assert!(matches!(cut, SongError::Truncated(_)), "{cut}");
    }
}
