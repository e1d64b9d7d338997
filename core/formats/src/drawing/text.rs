//! Curves as plain text: a point on each line, under a name or beside one.

use glam::{DVec2, dvec2};
use limelight_curve::text_lines;
use limelight_geometry::Bounds;

use crate::{FormatError, MapFile, table};

pub const FORMAT: &str = "curves as text";

const EAST: [&str; 7] = ["x", "e", "east", "easting", "lon", "lng", "longitude"];
const NORTH: [&str; 6] = ["y", "n", "north", "northing", "lat", "latitude"];
const NAMING: [&str; 10] =
    ["name", "curve", "shape", "id", "hole", "group", "layer", "surface", "type", "golf"];

/// What a row of titles says of the columns.
struct Titles {
    /// East, and then what there is of Y and Z.
    axes: Vec<usize>,
    /// There is a Z and no Y.
    is_southward: bool,
    naming: Vec<(usize, String)>,
}

impl Titles {
    fn of(cells: &[&str]) -> Option<Self> {
        let title =
            |cell: &&str| cell.split([' ', '(', '[']).next().unwrap_or_default().to_lowercase();
        let titles: Vec<String> = cells.iter().map(title).collect();
        let find = |names: &[&str]| titles.iter().position(|own| names.contains(&own.as_str()));
        let (east, north, z) = (find(&EAST)?, find(&NORTH), find(&["z"]));
        north.or(z)?;
        let z = z.filter(|_| north.is_none_or(|north| titles[north] == "y"));
        let naming =
            titles.into_iter().enumerate().filter(|(_, own)| NAMING.contains(&own.as_str()));
        Some(Self {
            axes: [Some(east), north, z].into_iter().flatten().collect(),
            is_southward: north.is_none(),
            naming: naming.collect(),
        })
    }

    fn row(&self, cells: &[&str]) -> Option<(Vec<f64>, String)> {
        let mut point: Vec<f64> =
            self.axes.iter().map(|&at| number(cells.get(at)?)).collect::<Option<_>>()?;
        point[1] *= if self.is_southward { -1.0 } else { 1.0 };
        let part = |(at, title): &(usize, String)| {
            let cell = cells.get(*at).filter(|cell| !cell.is_empty())?;
            Some(if title == "hole" { format!("hole {cell}") } else { (*cell).to_owned() })
        };
        Some((point, self.naming.iter().filter_map(part).collect::<Vec<_>>().join(" ")))
    }
}

fn number(cell: &str) -> Option<f64> {
    table::number(cell).filter(|own| own.is_finite())
}

/// Not a mistyped number, nor NaN.
fn is_word(cell: &str) -> bool {
    cell.len() > 2 && cell.chars().all(char::is_alphabetic) && cell.parse::<f64>().is_err()
}

/// Also whether only spaces part them. A comma is a decimal one where something else does.
fn cells(line: &str) -> (Vec<&str>, bool) {
    let spaced: Vec<&str> = line.split_whitespace().collect();
    let has_decimal_commas = spaced.len() > 1
        && spaced.iter().all(|cell| number(cell).is_some() && !cell.ends_with(','));
    let marks = [';', '\t', '|', ','].into_iter();
    let mark = marks.filter(|_| !has_decimal_commas).find(|&mark| line.contains(mark));
    let cells = mark.map_or(spaced, |mark| table::split(line, |own| own == mark).collect());
    let bare =
        |cell| str::trim_matches(cell, |own: char| own.is_whitespace() || "\"'()[]".contains(own));
    (cells.into_iter().map(bare).collect(), mark.is_none())
}

/// With no titles: two or three numbers, and beside them perhaps a name.
fn untitled_row(cells: &[&str], is_spaced: bool) -> Option<(Vec<f64>, String)> {
    let (numbers, words): (Vec<&str>, Vec<&str>) =
        cells.iter().filter(|cell| !cell.is_empty()).partition(|cell| number(cell).is_some());
    let point: Vec<f64> = numbers.into_iter().filter_map(number).collect();
    ((2..=3).contains(&point.len()) && words.len() <= usize::from(!is_spaced))
        .then(|| (point, words.concat()))
}

pub fn read(text: &str) -> Result<MapFile, FormatError> {
    let mut curves: Vec<(String, Vec<Vec<f64>>)> = Vec::new();
    let (mut titles, mut heading, mut is_open) = (None::<Titles>, String::new(), false);
    // A row such as `hole,3,green` is a heading, unless the points turn out to have names beside them.
    let (mut doubt, mut are_named) = (None, false);
    for (index, line) in text_lines(text).enumerate() {
        if line.trim_start().starts_with('#') || line.trim_start().starts_with("//") {
            continue;
        }
        let (cells, is_spaced) = cells(line.split(" #").next().unwrap_or_default());
        let row =
            titles.as_ref().map_or_else(|| untitled_row(&cells, is_spaced), |own| own.row(&cells));
        let filled: Vec<&str> = cells.iter().copied().filter(|cell| !cell.is_empty()).collect();
        let numbers = filled.iter().filter(|cell| number(cell).is_some()).count();
        let fail = |cause: String| match curves.is_empty() && titles.is_none() {
            true => FormatError::new(MapFile::UNKNOWN),
            false => FormatError { line: Some(index + 1), cause },
        };
        let not_a_point = || {
            format!(
                "`{:.60}` is not a point, which is two or three numbers, and a name starts with a letter",
                line.trim()
            )
        };
        if let Some((point, name)) = row {
            if let Some(error) = doubt.take().filter(|_| !name.is_empty()) {
                return Err(error);
            }
            are_named = !name.is_empty();
            if curves.first().is_some_and(|(_, points)| points[0].len() != point.len()) {
                return Err(fail(format!(
                    "this point has {} numbers, unlike those before it",
                    point.len()
                )));
            }
            let name = if name.is_empty() { heading.clone() } else { name };
            match curves.last_mut().filter(|(own, _)| is_open && own.eq_ignore_ascii_case(&name)) {
                Some((_, points)) => points.push(point),
                None => curves.push((name, vec![point])),
            }
            is_open = true;
        } else if let Some(own) = Titles::of(&cells) {
            (titles, is_open) = (Some(own), false);
        } else if numbers == 1 && is_word(filled[0]) && titles.is_none() && !are_named {
            let error = FormatError { line: Some(index + 1), cause: not_a_point() };
            (heading, is_open, doubt) = (filled.join(" "), false, (!is_spaced).then_some(error));
        } else if numbers > 0
            && (!is_spaced && filled.len() > 1
                || number(filled[0]).is_some() && is_open
                || numbers > 2)
        {
            return Err(fail(not_a_point()));
        } else {
            is_open = false;
            if numbers < filled.len() {
                heading = filled.join(" ");
            }
        }
    }
    // If a blank line follows every point, it parts no curves.
    if curves.iter().all(|(_, points)| points.len() == 1) {
        let runs = curves.chunk_by(|a, b| a.0 == b.0);
        curves = runs
            .map(|run| (run[0].0.clone(), run.iter().map(|own| own.1[0].clone()).collect()))
            .collect();
    }
    let all = || curves.iter().flat_map(|(_, points)| points);
    if all().count() < 2 {
        return Err(FormatError::new(MapFile::UNKNOWN));
    }
    let mut file = MapFile { is_local: false, ..MapFile::local_drawing(FORMAT) };
    let spread = Bounds::of(all().filter_map(|point| Some(dvec2(point[1], *point.get(2)?)))).size();
    // Land is wider than it is high, though degrees would make it seem narrower.
    let is_y_up = spread.x < spread.y && (spread.x == 0.0 || spread.x > 0.05);
    if spread.x >= 0.0 {
        let (up, north) = if is_y_up {
            ("second", "the third runs south")
        } else {
            ("third", "the second runs north")
        };
        file.assumed.push(format!(
            "the {up} number is the height, and {north}; titles such as `east up north` change that"
        ));
    }
    let plan =
        |point: &Vec<f64>| -> DVec2 { dvec2(point[0], if is_y_up { -point[2] } else { point[1] }) };
    for (name, points) in &curves {
        file.add_curve(name, &[], points.iter().map(plan).collect());
    }
    Ok(file)
}
