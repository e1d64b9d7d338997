//! Coordinate systems as well-known text: version 1, ESRI's dialect of it, and version 2 by its code.

use std::path::Path;

use super::{Frame, Spelled, known_code};

const DEEPEST: usize = 16;
const PARAMETERS: [(&str, &[&str]); 7] = [
    ("lat_0", &["latitude_of_origin", "latitude_of_center"]),
    ("lon_0", &["central_meridian", "longitude_of_center"]),
    ("lat_1", &["standard_parallel_1"]),
    ("lat_2", &["standard_parallel_2"]),
    ("k", &["scale_factor"]),
    ("x_0", &["false_easting"]),
    ("y_0", &["false_northing"]),
];

/// A word, a number or a quoted name, in lower case, and what follows it in brackets.
#[derive(Default)]
struct Node {
    word: String,
    items: Vec<Node>,
}

impl Node {
    /// Reads up to a closing bracket.
    fn list(letters: &mut std::str::Chars, depth: usize) -> Vec<Self> {
        let (mut list, mut node) = (Vec::new(), Self::default());
        while let Some(letter) = letters.next() {
            match letter {
                '"' => node.word.extend(letters.by_ref().take_while(|&own| own != '"')),
                '[' | '(' if depth < DEEPEST => node.items = Self::list(letters, depth + 1),
                ']' | ')' => break,
                ',' => list.push(std::mem::take(&mut node)),
                _ if letter.is_ascii_graphic() => node.word.push(letter),
                _ => {}
            }
        }
        list.push(node);
        list
    }

    fn child(&self, words: &[&str]) -> Option<&Self> {
        self.items.iter().find(|own| words.contains(&own.word.as_str()) && !own.items.is_empty())
    }

    fn find(&self, words: &[&str]) -> Option<&Self> {
        self.child(words).or_else(|| self.items.iter().find_map(|own| own.find(words)))
    }

    fn number(&self, index: usize) -> Option<f64> {
        self.items.get(index)?.word.parse().ok()
    }

    fn code(&self) -> Option<String> {
        let id = self.child(&["authority", "id"]).filter(|own| own.items[0].word == "epsg")?;
        known_code(id.number(1)?)
    }

    fn unit_m(&self) -> Option<f64> {
        let words = ["unit", "lengthunit"];
        let unit = self.child(&words).or_else(|| self.child(&["axis"])?.child(&words))?;
        unit.number(1).filter(|own| own.is_normal() && *own > 0.0)
    }

    fn spelled(&self) -> Option<Spelled> {
        let method = match self.child(&["projection"])?.items[0].word.as_str() {
            "transverse_mercator" | "gauss_kruger" => "tmerc",
            "lambert_conformal_conic_2sp" | "lambert_conformal_conic" => "lcc",
            "albers_conic_equal_area" | "albers" => "aea",
            _ => return None,
        };
        let value = |(name, words): (_, &[&str])| {
            let is_it = |own: &&Self| {
                own.items.first().is_some_and(|own| words.contains(&own.word.as_str()))
            };
            Some((name, self.items.iter().find(is_it)?.number(1)?))
        };
        Some(Spelled {
            method,
            parameters: PARAMETERS.into_iter().filter_map(value).collect(),
            ellipsoid: self.find(&["spheroid"]).and_then(|own| own.number(1).zip(own.number(2))),
            unit_m: self.unit_m().unwrap_or(1.0),
        })
    }
}

pub fn frame(text: &str) -> Frame {
    let root = Node { items: Node::list(&mut text.to_lowercase().chars(), 0), ..Node::default() };
    let projected = root.find(&["projcs", "projcrs"]);
    let crs = match projected {
        Some(own) => own.code().or_else(|| own.spelled()?.crs()),
        None => root
            .find(&["geogcs", "geogcrs", "geodcrs"])
            .and_then(|own| own.code().or(known_code(4326.0))),
    };
    Frame {
        crs,
        plan_m: projected.or(root.find(&["local_cs"])).and_then(Node::unit_m),
        height_m: root.find(&["vert_cs", "vertcs", "vertcrs"]).and_then(Node::unit_m),
    }
}

/// From the `.prj` file beside one that has no place for it.
pub fn beside(path: &Path) -> Frame {
    let bytes = crate::read_whole(&path.with_extension("prj")).unwrap_or_default();
    frame(&String::from_utf8_lossy(&bytes))
}
