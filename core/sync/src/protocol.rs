//! Rocket's messages: a command byte and a big-endian payload.

use crate::track::{MAX_ROW, TrackKey, check_name, check_name_length, check_track_count};

const DEMO_GREETING: &[u8] = b"hello, synctracker!";

/// Tracks are numbered in the order that the demo asked for them.
#[derive(Debug, PartialEq)]
pub enum FromDemo {
    Greeting,
    SetKey(usize, TrackKey),
    GetTrack(String),
    SetRow(u32),
    Pause(bool),
}

#[derive(Clone, Copy)]
pub enum ToDemo {
    Greeting,
    SetKey(usize, TrackKey),
    DeleteKey(usize, u32),
    SetRow(u32),
    Pause(bool),
    SaveTracks,
}

impl ToDemo {
    pub fn to_bytes(self) -> Vec<u8> {
        let number = |track: usize| (track as u32).to_be_bytes();
        match self {
            Self::Greeting => b"hello, demo!".to_vec(),
            Self::SetKey(track, TrackKey { row, value, blend }) => {
                [&[0][..], &number(track), &row.to_be_bytes(), &value.to_be_bytes(), &[blend as u8]]
                    .concat()
            }
            Self::DeleteKey(track, row) => [&[1][..], &number(track), &row.to_be_bytes()].concat(),
            Self::SetRow(row) => [&[3][..], &row.to_be_bytes()].concat(),
            Self::Pause(is_paused) => vec![4, is_paused.into()],
            Self::SaveTracks => vec![5],
        }
    }
}

/// Finds messages in bytes that arrive in any pieces, as they do over WebSocket too.
#[derive(Default)]
pub struct Parser {
    bytes: Vec<u8>,
    /// How many of them have been read.
    used: usize,
    is_greeted: bool,
    track_count: usize,
}

impl Parser {
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.drain(..std::mem::take(&mut self.used));
        self.bytes.extend_from_slice(bytes);
    }

    /// Whether the demo owes nothing: no greeting, and no rest of a message.
    pub fn is_at_rest(&self) -> bool {
        self.is_greeted && self.used == self.bytes.len()
    }

    pub fn is_greeted(&self) -> bool {
        self.is_greeted
    }

    /// None until a whole message is there. The error says what is wrong with it.
    pub fn next_message(&mut self) -> Result<Option<FromDemo>, String> {
        let Some((message, length)) = self.peek()? else { return Ok(None) };
        self.used += length;
        self.is_greeted = true;
        self.track_count += usize::from(matches!(message, FromDemo::GetTrack(_)));
        Ok(Some(message))
    }

    fn peek(&self) -> Result<Option<(FromDemo, usize)>, String> {
        let bytes = &self.bytes[self.used..];
        if !self.is_greeted {
            if bytes.iter().zip(DEMO_GREETING).any(|(own, wanted)| own != wanted) {
                return Err("it did not greet as a Rocket demo does".into());
            }
            return Ok((bytes.len() >= DEMO_GREETING.len())
                .then_some((FromDemo::Greeting, DEMO_GREETING.len())));
        }
        let word = |at: usize| {
            u32::from_be_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
        };
        Ok(Some(match bytes {
            [0, ..] if bytes.len() >= 14 => {
                let track = word(1) as usize;
                if track >= self.track_count {
                    return Err(format!(
                        "it set a key on track {track}, which it has not asked for"
                    ));
                }
                let key = TrackKey::checked(word(5).into(), f32::from_bits(word(9)), bytes[13])?;
                (FromDemo::SetKey(track, key), 14)
            }
            [2, _, _, _, _, rest @ ..] => {
                let length = word(1) as usize;
                check_name_length(length)?;
                check_track_count(self.track_count + 1)?;
                let Some(name) = rest.get(..length) else { return Ok(None) };
                let name = str::from_utf8(name).map_err(|_| "a track's name is not UTF-8")?;
                check_name(name)?;
                (FromDemo::GetTrack(name.to_owned()), 5 + length)
            }
            // A demo whose music has not reached row 0 sends negative rows.
            [3, _, _, _, _, ..] => {
                (FromDemo::SetRow(if word(1) > MAX_ROW { 0 } else { word(1) }), 5)
            }
            [4, flag, ..] => (FromDemo::Pause(*flag != 0), 2),
            [] | [0 | 2 | 3 | 4, ..] => return Ok(None),
            [command, ..] => {
                return Err(format!("it sent command {command}, which is not one that demos send"));
            }
        }))
    }
}
