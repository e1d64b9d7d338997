//! The lines that OBJ and MTL files are made of.

use std::borrow::Cow;

use crate::{Result, error};

/// Each with its line number, with continued lines joined and without blank lines or comments. A
/// keyword that begins with a capital is put in lower case; `map_Kd` is left as it is.
pub fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let end = if text.contains('\n') { '\n' } else { '\r' };
    let mut lines = (1..).zip(text.split(end).map(str::trim));
    std::iter::from_fn(move || {
        let (number, line) = lines.find(|(_, line)| !line.is_empty() && !line.starts_with('#'))?;
        let mut line = Cow::from(line);
        if line.starts_with(|first: char| first.is_ascii_uppercase()) {
            let end = first_word(&line).0.len();
            line.to_mut()[..end].make_ascii_lowercase();
        }
        while line.ends_with('\\') {
            line.to_mut().pop();
            line.to_mut().extend([" ", lines.next().map_or("", |(_, next)| next)]);
        }
        Some((number, line))
    })
}

pub fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    (word, rest.trim())
}

/// Up to a comment. Names are not cut so, since 3ds Max calls materials `Material #25`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_once('#').map_or(text, |(before, _)| before).split_ascii_whitespace()
}

/// The first `N` numbers, padded with zeros, and how many there are. Some exporters write their locale's decimal comma.
pub fn numbers<const N: usize>(text: &str, least: usize) -> Result<([f32; N], usize)> {
    let (mut values, mut count) = ([0.0; N], 0);
    for word in words(text) {
        let number = word.parse().or_else(|_| word.replace(',', ".").parse());
        let number = number.map_err(|_| error(format!("\"{word:.40}\" is not a number")))?;
        if let Some(value) = values.get_mut(count) {
            *value = number;
        }
        count += 1;
    }
    if count < least {
        return Err(error(format!("this line has {count} of the {least} numbers that it needs")));
    }
    Ok((values, count))
}

pub fn path(text: &str) -> String {
    text.trim().trim_matches('"').replace("\\\\", "/").replace('\\', "/")
}
