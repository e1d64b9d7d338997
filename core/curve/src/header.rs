//! The lines of a `.curve` file that are about the whole curve.

use crate::parse::brief;
use crate::{Curve, Interpolation, Outside, TimeUnit, columns};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Header {
    Name(String),
    Unit(TimeUnit),
    BSpline,
    DefaultKind(Interpolation),
    /// Before and after, where it says.
    Outside(Option<Outside>, Option<Outside>),
    ShortWay(bool),
    EvenSpeed,
    Muted,
    Locked,
    Group(String),
    Color([u8; 3]),
    Order(f64),
}

impl Header {
    /// For a line that starts with a letter. None if it is not one, as words that only begin like one may be a title.
    pub fn read(content: &str, comment: &str, columns: &[String]) -> Result<Option<Self>, String> {
        let word = |index: usize| columns.get(index).map_or_else(String::new, |c| c.to_lowercase());
        let (first, second) = (word(0), word(1));
        let names_bspline = |word: &str| word.replace(['-', '_'], "") == "bspline";
        let outside = Outside::from_word(&columns[1..].concat());
        let unknown = |known: &str| format!("unknown `{first} {}`; use {known}", brief(&second));
        Ok(Some(match (first.as_str(), columns.len()) {
            ("name", _) => Self::Name(words_after("name", content)?),
            ("group", _) => Self::Group(words_after("group", content)?),
            ("interpolation", _) if names_bspline(&second) => Self::BSpline,
            ("interpolation", _) => Self::DefaultKind(
                Interpolation::from_word(&second)
                    .ok_or_else(|| unknown("bspline, step, linear, smooth, ramp or auto"))?,
            ),
            ("time", 2) if second.starts_with("row") => Self::Unit(TimeUnit::Rows),
            ("time", 2) if second == "seconds" => Self::Unit(TimeUnit::Seconds),
            ("time", 2) if ["beats", "frames", "bars"].contains(&second.as_str()) => {
                return Err(format!(
                    "time cannot be in {second}; use `time seconds` or `time rows`"
                ));
            }
            ("before", _) if outside.is_some() => Self::Outside(outside, None),
            ("after", _) if outside.is_some() => Self::Outside(None, outside),
            ("outside" | "extrapolation" | "extrapolate", _) if outside.is_some() => {
                Self::Outside(outside, outside)
            }
            ("before" | "after" | "outside" | "extrapolation" | "extrapolate", 2) => {
                return Err(unknown("hold, extend, cycle or pingpong"));
            }
            ("angles", 2) if ["short", "exact"].contains(&second.as_str()) => {
                Self::ShortWay(second == "short")
            }
            ("angles", 2) => return Err(unknown("short or exact")),
            ("speed", 2) if second == "even" => Self::EvenSpeed,
            ("muted", 1) => Self::Muted,
            ("locked", 1) => Self::Locked,
            // The # of a colour would start a comment.
            ("color" | "colour", 1 | 2) => {
                let digits = if columns.len() == 1 { comment.get(1..7) } else { Some(&*second) };
                return Ok(digits.and_then(Curve::color_from_hex).map(Self::Color));
            }
            ("order", 2) => return Ok(columns::number(&second).map(Self::Order)),
            (word, 1) if names_bspline(word) => Self::BSpline,
            (word, 1) => {
                return Ok(
                    Outside::from_word(word).map(|both| Self::Outside(Some(both), Some(both)))
                );
            }
            (word, 2) if names_bspline(&second) || Interpolation::from_word(&second).is_some() => {
                let word = brief(word);
                return Err(format!(
                    "unknown header `{word}`; did you mean `interpolation {second}`?"
                ));
            }
            (word, 2) if outside.is_some() => {
                let word = brief(word);
                return Err(format!("unknown header `{word}`; did you mean `outside {second}`?"));
            }
            _ => return Ok(None),
        }))
    }

    pub fn apply(&self, curve: &mut Curve) {
        match self {
            Self::Name(name) => curve.name = Some(name.clone()),
            Self::Unit(unit) => curve.unit = *unit,
            Self::BSpline | Self::DefaultKind(_) => curve.bspline = *self == Self::BSpline,
            Self::Outside(before, after) => {
                curve.before = before.unwrap_or(curve.before);
                curve.after = after.unwrap_or(curve.after);
            }
            Self::ShortWay(is_short) => curve.short_way = Some(*is_short),
            Self::EvenSpeed => curve.even_speed = true,
            Self::Muted => curve.muted = true,
            Self::Locked => curve.locked = true,
            Self::Group(group) => curve.group = Some(group.clone()),
            Self::Color(color) => curve.color = Some(*color),
            Self::Order(order) => curve.order = Some(*order),
        }
    }

    /// Its place in [`Curve::header_lines`].
    pub fn topic(&self) -> usize {
        match self {
            Self::Name(_) => 0,
            Self::Unit(_) => 1,
            Self::BSpline | Self::DefaultKind(_) => 2,
            Self::Outside(..) => 3,
            Self::ShortWay(_) => 4,
            Self::EvenSpeed => 5,
            Self::Muted => 6,
            Self::Locked => 7,
            Self::Group(_) => 8,
            Self::Color(_) => 9,
            Self::Order(_) => 10,
        }
    }
}

impl Curve {
    /// The lines that it needs on each topic.
    pub(crate) fn header_lines(&self) -> [Vec<String>; 11] {
        let when = |is_so: bool, line: &str| Vec::from_iter(is_so.then(|| line.to_owned()));
        let text = |word: &str, text: &Option<String>| {
            text.iter().map(|text| format!("{word} {}", quoted_if_needed(text))).collect()
        };
        let outside = if self.before == self.after {
            vec![("outside", self.before)]
        } else {
            vec![("before", self.before), ("after", self.after)]
        };
        let outside = outside.into_iter().filter(|(_, what)| *what != Outside::Hold);
        let order = self.order.filter(|order| order.is_finite());
        let angles = self.short_way.map(|is_short| if is_short { "short" } else { "exact" });
        [
            text("name", &self.name),
            when(self.unit == TimeUnit::Rows, "time rows"),
            when(self.bspline, "interpolation bspline"),
            outside.map(|(side, what)| format!("{side} {}", what.word())).collect(),
            angles.iter().map(|word| format!("angles {word}")).collect(),
            when(self.even_speed, "speed even"),
            when(self.muted, "muted"),
            when(self.locked, "locked"),
            text("group", &self.group),
            self.color_as_hex().iter().map(|hex| format!("color {hex}")).collect(),
            order.iter().map(|order| format!("order {order}")).collect(),
        ]
    }

    /// From six hexadecimal digits.
    pub fn color_from_hex(digits: &str) -> Option<[u8; 3]> {
        let is_hex = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        let [_, color @ ..] =
            u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?.to_be_bytes();
        Some(color)
    }

    pub fn color_as_hex(&self) -> Option<String> {
        self.color.map(|[red, green, blue]| format!("{red:02x}{green:02x}{blue:02x}"))
    }
}

/// The rest of a line that begins with `word`.
fn words_after(word: &str, content: &str) -> Result<String, String> {
    if let Some((text, _)) = columns::quoted_text(content) {
        return Ok(text);
    }
    let start = content.to_ascii_lowercase().find(word).map_or(0, |at| at + word.len());
    let text = bare_words(&content[start..]);
    if text.is_empty() { Err(format!("`{word}` needs a name")) } else { Ok(text.into()) }
}

fn bare_words(text: &str) -> &str {
    let separator = |letter: char| letter.is_whitespace() || ",;\"".contains(letter);
    text.trim_start_matches('"').trim_start_matches([':', '=', ' ']).trim_matches(separator)
}

fn quoted_if_needed(text: &str) -> String {
    let is_odd = |letter: char| letter.is_control() || "#\"".contains(letter);
    if !text.is_empty()
        && bare_words(text) == text
        && !text.contains(is_odd)
        && !text.contains("//")
    {
        return text.to_owned();
    }
    let escaped = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => format!("\\x{:02x}", u32::from(letter)),
        _ => letter.into(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
