//! Text files of numbers, a line at a time.

use std::borrow::Cow;
use std::io::{BufRead, BufReader};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use limelight_formats::{FormatError, table};

use crate::{MOST_HELD_BYTES, Result, open, unreadable};

/// Reads lines that end in LF, CRLF or CR.
pub struct Lines<R> {
    reader: R,
    line: Vec<u8>,
    /// Of the latest line, from 1.
    pub number: usize,
    /// The latest line ended in a CR, which an LF may follow.
    is_after_return: bool,
    has_line_feeds: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, line: Vec::new(), number: 0, is_after_return: false, has_line_feeds: false }
    }

    /// Without its end.
    pub fn next_line(&mut self) -> Result<Option<Cow<'_, str>>> {
        self.skip_line_feed()?;
        self.line.clear();
        self.number += 1;
        loop {
            let bytes = self.reader.fill_buf().map_err(unreadable)?;
            if bytes.is_empty() {
                return Ok((!self.line.is_empty()).then(|| String::from_utf8_lossy(&self.line)));
            }
            let length = bytes.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let length = length.unwrap_or(bytes.len());
            let end = bytes.get(length).copied();
            self.line.extend_from_slice(&bytes[..length]);
            self.reader.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                self.is_after_return = end == Some(b'\r');
                self.has_line_feeds |= !self.is_after_return;
                return Ok(Some(String::from_utf8_lossy(&self.line)));
            } else if self.line.len() > MOST_HELD_BYTES {
                let cause = format!("this line is over {} MiB long", MOST_HELD_BYTES >> 20);
                return Err(FormatError { line: Some(self.number), cause });
            }
        }
    }

    /// What follows the latest line. Where lines end in a bare CR, it may begin with the byte of an LF.
    pub fn into_rest(mut self) -> Result<R> {
        if self.has_line_feeds {
            self.skip_line_feed()?;
        }
        Ok(self.reader)
    }

    fn skip_line_feed(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_after_return)
            && self.reader.fill_buf().map_err(unreadable)?.first() == Some(&b'\n')
        {
            self.reader.consume(1);
            self.has_line_feeds = true;
        }
        Ok(())
    }
}

/// Visits each line that is neither blank nor a comment. An error gets its line's number.
pub fn each_line(path: &Path, mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
    let decoder = DecodeReaderBytesBuilder::new().strip_bom(true).build(open(path)?);
    let mut lines = Lines::new(BufReader::new(decoder));
    while let Some(line) = lines.next_line()? {
        let line = line.split('#').next().unwrap_or_default();
        let line = line.trim_matches(|own: char| own.is_whitespace() || own == '\u{1a}');
        // A spreadsheet that took each line for one cell has quoted it.
        let cell = line.strip_prefix('"').and_then(|own| own.strip_suffix('"'));
        let line = cell.filter(|own| !own.contains('"')).unwrap_or(line);
        if line.contains(|own| !matches!(own, ',' | ';' | '"')) {
            let visited = visit(line);
            visited.map_err(|error| FormatError { line: Some(lines.number), ..error })?;
        }
    }
    Ok(())
}

/// A comma parts them only where nothing else does; otherwise it is a decimal comma.
pub fn columns(line: &str) -> impl Iterator<Item = &str> {
    let is_spaced = || !line.contains(", ") && line.split_whitespace().nth(2).is_some();
    let separator = [';', '\t', '|'].into_iter().find(|&own| line.contains(own));
    let separator = separator.or_else(|| (line.contains(',') && !is_spaced()).then_some(','));
    let is_loose = separator.is_none_or(|own| own == '\t');
    table::split(line, move |own| {
        separator.map_or(own.is_whitespace(), |separator| own == separator)
    })
    .map(|own| own.trim().trim_matches('"'))
    .filter(move |own| !is_loose || !own.is_empty())
}

pub fn number(word: &str) -> Result<f64> {
    table::number(word).ok_or_else(|| match word {
        "" => FormatError::new("a number is missing"),
        _ => FormatError::new(format!("`{:.30}` is not a number", word.escape_debug().to_string())),
    })
}
