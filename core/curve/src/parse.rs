//! Reads the `.curve` format.

use crate::header::Header;
use crate::{Curve, Handles, Interpolation, Key, MAX_CHANNELS, columns, decode_text, text_lines};

pub const MAX_KEYS: usize = 1_000_000;
/// They start as comments do, and would silently drop a key.
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
const KINDS: &str = "step, linear, smooth, ramp, auto or bezier";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct ParseError {
    /// Counted from 1.
    pub line: usize,
    pub cause: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Line {
    Blank,
    Title { names_time: bool },
    Header(Header),
    Key { key: Key, channels: usize, own_kind: bool },
}

/// A curve, and what each line of its file said.
pub(crate) struct Parsed {
    pub curve: Curve,
    pub lines: Vec<Line>,
    pub default_kind: Interpolation,
}

impl Curve {
    /// Reads the bytes of a `.curve` file.
    pub fn parse(bytes: &[u8]) -> Result<Self, ParseError> {
        let mut curve = parse(&decode_text(bytes))?.curve;
        curve.source.0 = bytes.into();
        Ok(curve)
    }
}

pub(crate) fn parse(source: &str) -> Result<Parsed, ParseError> {
    let mut curve = Curve::default();
    let mut default_kind = Interpolation::default();
    let mut lines = Vec::new();
    let mut commas = Commas::default();
    let mut channel_count = None;
    for (index, content) in text_lines(source).enumerate() {
        let fail = |cause: String| ParseError { line: index + 1, cause };
        if index >= 2 * MAX_KEYS {
            return Err(fail(format!("a curve holds at most {MAX_KEYS} keys")));
        }
        let (content, comment) = columns::split_comment(content);
        if let Some(error) = SPREADSHEET_ERRORS.iter().find(|error| comment.starts_with(*error)) {
            return Err(fail(format!("`{error}` is a spreadsheet's error, not a number")));
        }
        let content = content.trim();
        let columns = columns::split(content);
        let line = read_line(content, comment, &columns, channel_count.is_none()).map_err(fail)?;
        match &line {
            Line::Blank | Line::Title { .. } => {}
            Line::Header(header) => {
                header.apply(&mut curve);
                if let Header::DefaultKind(kind) = header {
                    default_kind = kind.clone();
                }
            }
            Line::Key { channels, .. } => {
                commas.note(index + 1, &columns);
                let expected = *channel_count.get_or_insert(*channels);
                if *channels != expected {
                    return Err(fail(format!(
                        "this key has {channels} value(s), but the first has {expected}; \
                         give every key the same number"
                    )));
                }
            }
        }
        lines.push(line);
    }
    commas.check()?;

    let mut keys = Vec::new();
    for line in &mut lines {
        if let Line::Key { key, own_kind, .. } = line {
            if !*own_kind {
                key.interpolation = default_kind.clone();
            }
            keys.push(key.clone());
        }
    }
    // Words with no keys under them are more likely the wrong file than an empty table.
    let stray = lines.iter().position(|line| *line == Line::Title { names_time: false });
    if let Some(index) = stray.filter(|_| keys.is_empty()) {
        let cause = "expected a time and a value, such as `2.5 7`; start a comment with #".into();
        return Err(ParseError { line: index + 1, cause });
    }
    if keys.len() > MAX_KEYS {
        let cause = format!("a curve holds at most {MAX_KEYS} keys");
        return Err(ParseError { line: lines.len(), cause });
    }
    Ok(Parsed { curve: curve.with_keys(channel_count.unwrap_or(1), keys), lines, default_kind })
}

fn read_line(
    content: &str,
    comment: &str,
    columns: &[String],
    before_keys: bool,
) -> Result<Line, String> {
    if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| content.starts_with(marker)) {
        return Err("this is a merge conflict marker; keep one side and remove the markers".into());
    }
    if content.contains('\0') || comment.contains('\0') {
        return Err("this is binary data, not a curve".into());
    }
    let Some(first) = columns.first().map(|column| column.to_lowercase()) else {
        return Ok(Line::Blank);
    };
    if !first.starts_with(char::is_alphabetic) {
        return read_key(columns);
    }
    match Header::read(content, comment, columns)? {
        Some(header) => Ok(Line::Header(header)),
        None if before_keys && columns.get(1).and_then(|c| columns::number(c)).is_none() => {
            Ok(Line::Title {
                names_time: ["time", "t", "row", "seconds"].contains(&first.as_str()),
            })
        }
        None => read_key(columns),
    }
}

fn read_key(columns: &[String]) -> Result<Line, String> {
    let numbers: Vec<f64> = columns.iter().map_while(|column| columns::number(column)).collect();
    let rest = &columns[numbers.len()..];
    if let Some(column) = rest.first()
        && (numbers.len() < 2 || !column.starts_with(char::is_alphabetic))
    {
        return Err(format!("`{}` is not a number; a key is a time and its values", brief(column)));
    }
    let channels = numbers.len() - 1;
    if !(1..=MAX_CHANNELS).contains(&channels) {
        return Err(format!("a key needs a time and one to four values, and this has {channels}"));
    }
    let kind = match rest {
        [] => None,
        [word, handles @ ..] if word.eq_ignore_ascii_case("bezier") => {
            let broken = handles.last().is_some_and(|last| last.eq_ignore_ascii_case("broken"));
            let numbers: Option<Vec<f64>> = handles[..handles.len() - usize::from(broken)]
                .iter()
                .map(|c| columns::number(c))
                .collect();
            let handles =
                numbers.and_then(|numbers| Handles::from_numbers(&numbers, channels, broken));
            Some(Interpolation::from(handles.ok_or(
                "`bezier` needs four numbers: the time and value offsets of its in and out handles; or a value for each channel in both",
            )?))
        }
        [word, extra @ ..] => {
            let kind = Interpolation::from_word(word).ok_or_else(|| {
                format!("`{}` is neither a number nor an interpolation ({KINDS})", brief(word))
            })?;
            if let Some(extra) = extra.first() {
                return Err(format!(
                    "unexpected `{}` after `{word}`; start a comment with #",
                    brief(extra)
                ));
            }
            Some(kind)
        }
    };
    let key = Key::new(numbers[0], &numbers[1..], kind.clone().unwrap_or_default());
    Ok(Line::Key { key, channels, own_kind: kind.is_some() })
}

pub(crate) fn brief(column: &str) -> String {
    column.chars().take(40).collect()
}

/// Decides from the whole file whether `1,250` can be trusted as a decimal.
#[derive(Default)]
struct Commas {
    first_doubt: Option<(usize, String)>,
    sure_decimal: bool,
    points: bool,
}

impl Commas {
    fn note(&mut self, line: usize, columns: &[String]) {
        for column in columns {
            self.points |= column.contains('.');
            if columns::could_be_thousands(column) {
                self.first_doubt.get_or_insert_with(|| (line, column.clone()));
            } else {
                self.sure_decimal |= column.contains(',');
            }
        }
    }

    fn check(self) -> Result<(), ParseError> {
        match self.first_doubt {
            Some((line, column)) if self.points || !self.sure_decimal => Err(ParseError {
                line,
                cause: format!(
                    "`{column}` is ambiguous; write {} or {}",
                    column.replace(',', "."),
                    column.replace(',', "")
                ),
            }),
            _ => Ok(()),
        }
    }
}
