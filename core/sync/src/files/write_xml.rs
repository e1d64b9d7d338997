//! Writes one file for every editor: the Qt editor's root, with RocketEditor's attributes.

use std::fmt::Display;

use super::{SyncFile, SyncTrack};

pub fn write(file: &SyncFile) -> String {
    // The Qt editor hides keys past its count of rows.
    let last_keys = file.tracks.iter().filter_map(|track| track.keys.last());
    let rows = last_keys
        .map(|key| key.row.saturating_add(1).min(crate::track::MAX_ROW))
        .chain(file.end_row)
        .max();
    let heading = [
        attribute("rows", rows),
        attribute("startRow", Some(file.start_row)),
        attribute("endRow", file.end_row),
        attribute("rowsPerBeat", file.rows_per_beat),
        attribute("beatsPerMin", file.bpm),
        attribute("musicFilename", file.music_file.as_ref()),
    ];
    let mut lines = vec![
        r#"<?xml version="1.0" encoding="utf-8"?>"#.to_owned(),
        format!("<sync{}>", heading[0]),
        format!("\t<tracks{}>", heading.concat()),
    ];
    lines.extend(file.tracks.iter().flat_map(track_lines));
    lines.extend(["\t</tracks>".into(), "\t<bookmarks>".into()]);
    for (row, name) in &file.bookmarks {
        lines.push(format!("\t\t<bookmark row=\"{row}\"{}/>", attribute("name", name.as_ref())));
    }
    lines.push("\t</bookmarks>".into());
    lines.extend(file.loop_marks.iter().map(|row| format!("\t<loopmark row=\"{row}\"/>")));
    for name in &file.folded_groups {
        lines.push(format!("\t<group{}/>", attribute("name", Some(name))));
    }
    lines.join("\n") + "\n</sync>\n"
}

fn track_lines(track: &SyncTrack) -> Vec<String> {
    let held = track.keys.first().filter(|_| track.muted);
    let color = track.color.map(|[red, green, blue]| format!("ff{blue:02x}{green:02x}{red:02x}"));
    let attributes = [
        attribute("name", Some(&track.name)),
        attribute("folded", track.folded.then_some(1)),
        attribute("muteKeyCount", held.map(|_| track.keys.len())),
        attribute("muteValue", held.map(|key| key.value)),
        attribute("color", color),
    ];
    let mut lines = vec![format!("\t\t<track{}>", attributes.concat())];
    lines.extend(track.keys.iter().map(|key| {
        let (row, value, blend) = (key.row, key.value, key.blend as u8);
        format!("\t\t\t<key row=\"{row}\" value=\"{value}\" interpolation=\"{blend}\"/>")
    }));
    lines.push("\t\t</track>".into());
    lines
}

/// With the space before it. Without a value it is empty.
fn attribute(name: &str, value: Option<impl Display>) -> String {
    let escaped = |letter: char| match letter {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '"' => "&quot;".into(),
        '\t' | '\n' | '\r' => format!("&#{};", u32::from(letter)),
        ..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.into(),
        _ => String::from(letter),
    };
    let text = value.map(|value| value.to_string().chars().map(escaped).collect::<String>());
    text.map(|text| format!(" {name}=\"{text}\"")).unwrap_or_default()
}
