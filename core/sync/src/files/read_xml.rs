//! Reads the XML of every Rocket editor. They differ in their roots, so only the leaves count.

use std::collections::HashSet;

use limelight_curve::{Interpolation, MAX_KEYS, decode_text};
use limelight_document::storage::Fault;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{SyncFile, SyncTrack};
use crate::track::{Blend, TrackKey, check_name, check_track_count, checked_row, tidied};

/// Old RocketEditor files have no root, and begin with any of their elements.
const FIRST_ELEMENTS: [&str; 6] =
    ["sync", "tracks", "rootelement", "group", "bookmark", "loopmark"];
const CUT_OFF: &str = "the file is cut off before its XML ends";

pub fn is_rocket_xml(bytes: &[u8]) -> bool {
    /// Room for a declaration and a licence, without decoding the whole of a large model.
    const OPENING_BYTES: usize = 1 << 16;
    let text = decode_text(&bytes[..bytes.len().min(OPENING_BYTES)]);
    let mut reader = Reader::from_str(&text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                return FIRST_ELEMENTS.contains(&name_of(&tag).as_str());
            }
            Ok(Event::Text(words)) if !words.trim().is_empty() => return false,
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

/// Also returns how many keys gave way to a later one on the same row.
pub fn read(bytes: &[u8]) -> Result<(SyncFile, usize), Fault> {
    let text = decode_text(bytes);
    if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        let cause = "this is a merge conflict marker; keep one side and remove the markers".into();
        return Err(Fault { line: Some(index + 1), cause });
    }
    let mut reader = Reader::from_str(&text);
    reader.config_mut().expand_empty_elements = true;
    let mut reading = Reading::default();
    loop {
        let step = match reader.read_event() {
            Ok(Event::Start(tag)) => reading.start(&tag),
            Ok(Event::End(_)) => {
                reading.open.pop();
                Ok(())
            }
            Ok(Event::Eof) if reading.open.is_empty() => break,
            Ok(Event::Eof) => Err(CUT_OFF.to_owned()),
            Err(_) if !text.trim_end().ends_with('>') => Err(CUT_OFF.to_owned()),
            Err(error) => Err(error.to_string()),
            Ok(_) => Ok(()),
        };
        if let Err(cause) = step {
            let read = &text.as_bytes()[..text.len().min(reader.buffer_position() as usize)];
            let line = read.iter().filter(|&&byte| byte == b'\n').count() + 1;
            return Err(Fault { line: Some(line), cause });
        }
    }
    if !reading.is_rocket && reading.file.tracks.is_empty() {
        return Err(Fault::new("this is not a Rocket file: it has no <sync> and no <tracks>"));
    }
    let mut doubled = 0;
    for track in &mut reading.file.tracks {
        let count = track.keys.len();
        track.keys = tidied(std::mem::take(&mut track.keys));
        doubled += count - track.keys.len();
    }
    Ok((reading.file, doubled))
}

#[derive(Default)]
struct Reading {
    file: SyncFile,
    /// The names of the elements that have not ended.
    open: Vec<String>,
    track_names: HashSet<String>,
    is_rocket: bool,
}

impl Reading {
    fn start(&mut self, tag: &BytesStart) -> Result<(), String> {
        let (element, file) = (Element::of(tag)?, &mut self.file);
        match element.name.as_str() {
            "sync" | "tracks" => {
                self.is_rocket = true;
                // RocketEditor always writes rows="10000", and the real length in endRow.
                file.end_row = element.whole("endRow")?.or(element.whole("rows")?).or(file.end_row);
                file.start_row = element.whole("startRow")?.unwrap_or(file.start_row);
                let per_beat = element.whole("rowsPerBeat")?.or(element.whole("highlightRowStep")?);
                file.rows_per_beat = per_beat.or(file.rows_per_beat);
                file.bpm = element.number("beatsPerMin")?.or(file.bpm);
                file.music_file =
                    element.text("musicFilename").map(String::from).or(file.music_file.take());
            }
            "track" => {
                let track = element.track()?;
                if !self.track_names.insert(track.name.clone()) {
                    return Err(format!(
                        "a second track is named `{}`; rename or remove one",
                        track.name
                    ));
                }
                file.tracks.push(track);
                check_track_count(file.tracks.len())?;
            }
            "key" => {
                let is_in_track = self.open.iter().rev().take(2).any(|name| name == "track");
                let track = file.tracks.last_mut().filter(|_| is_in_track);
                let keys = &mut track.ok_or("this <key> is in no <track>")?.keys;
                if keys.len() == MAX_KEYS {
                    return Err(format!("a track holds at most {MAX_KEYS} keys"));
                }
                keys.push(element.key()?);
            }
            "bookmark" => {
                drop(file.bookmarks.insert(element.row()?, element.text("name").map(String::from)))
            }
            "loopmark" => drop(file.loop_marks.insert(element.row()?)),
            "group" => file.folded_groups.extend(element.text("name").map(String::from)),
            _ => {}
        }
        self.open.push(element.name);
        Ok(())
    }
}

fn name_of(tag: &BytesStart) -> String {
    tag.name().0.rsplit(':').next().unwrap_or_default().to_ascii_lowercase()
}

struct Element {
    /// In lower case.
    name: String,
    attributes: Vec<(String, String)>,
}

impl Element {
    fn of(tag: &BytesStart) -> Result<Self, String> {
        let attributes = tag.attributes().map(|attribute| {
            let attribute = attribute?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
            Ok((attribute.key.0.to_owned(), value.into_owned()))
        });
        let attributes: quick_xml::Result<_> = attributes.collect();
        Ok(Self { name: name_of(tag), attributes: attributes.map_err(|error| error.to_string())? })
    }

    fn text(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.as_str())
    }

    fn lacks(&self, name: &str) -> String {
        format!("this <{}> has no `{name}`", self.name)
    }

    /// Editors write no separators of thousands, so a comma is their locale's decimal mark.
    fn number<N: std::str::FromStr>(&self, name: &str) -> Result<Option<N>, String> {
        let Some(text) = self.text(name) else { return Ok(None) };
        let number = text.trim().replace(',', ".").parse().map(Some);
        number.map_err(|_| format!("`{name}` is `{text:.40}`, which is not a number"))
    }

    fn whole(&self, name: &str) -> Result<Option<u32>, String> {
        let Some(number) = self.number::<f64>(name)? else { return Ok(None) };
        let text = self.text(name).unwrap_or_default();
        if number.fract() != 0.0 || text.contains(',') {
            return Err(format!("`{name}` is `{text:.40}`, which is not a plain whole number"));
        }
        checked_row(number as i64).map(Some)
    }

    fn row(&self) -> Result<u32, String> {
        self.whole("row")?.ok_or_else(|| self.lacks("row"))
    }

    fn track(&self) -> Result<SyncTrack, String> {
        let name = self.text("name").ok_or_else(|| self.lacks("name"))?;
        check_name(name)?;
        // RocketEditor's colours are alpha, blue, green and red.
        let color = self.text("color").and_then(|hex| u32::from_str_radix(hex.trim(), 16).ok());
        Ok(SyncTrack {
            name: name.to_owned(),
            keys: Vec::new(),
            color: color.map(u32::to_le_bytes).map(|[red, green, blue, _]| [red, green, blue]),
            folded: self.text("folded").is_some_and(|flag| flag.trim() == "1"),
            muted: self.whole("muteKeyCount")?.is_some_and(|count| count > 0),
        })
    }

    fn key(&self) -> Result<TrackKey, String> {
        let word =
            self.text("interpolation").and_then(|word| Interpolation::from_word(word.trim()));
        let blend = match word.as_ref().and_then(Blend::of) {
            Some(blend) => blend as u8,
            None => self.whole("interpolation")?.unwrap_or(0).try_into().unwrap_or(u8::MAX),
        };
        let value = self.number("value")?.ok_or_else(|| self.lacks("value"))?;
        TrackKey::checked(self.row()?.into(), value, blend)
    }
}
