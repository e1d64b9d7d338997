//! The statements of an OBJ file.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec4};

use super::statement::{first_word, numbers, statements, words};
use crate::notes::{self, Notes};
use crate::surface::{self, Corner, Face, Normal};
use crate::{ModelError, Result, error, limits};

const LISTS: [&str; 3] = ["vertex", "texture coordinate", "normal"];

#[derive(Default)]
pub struct Geometry {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// By position, up to the last one that has a colour.
    pub colors: Vec<Vec4>,
    pub groups: Vec<Group>,
    /// The names that faces' materials are indices into. No name is no material.
    pub materials: Vec<String>,
    pub libraries: Vec<String>,
}

#[derive(Default)]
pub struct Group {
    pub object: String,
    pub name: String,
    pub corners: Vec<Corner>,
    pub faces: Vec<Face>,
}

#[derive(Default)]
struct Parser {
    geometry: Geometry,
    line: usize,
    /// Of the object and the group.
    names: (String, String),
    /// A group is made by its first face.
    group: Option<usize>,
    groups: HashMap<(String, String), usize>,
    material: usize,
    materials: HashMap<String, usize>,
    smoothing: Option<Normal>,
    /// For each list, the length that faces need and the line that needs it. Faces may come first.
    needed: [(usize, usize); 3],
}

impl Geometry {
    pub fn parse(text: &str, notes: &Notes) -> Result<Self> {
        let mut parser = Parser::default();
        parser.use_material("");
        for (line, statement) in statements(text) {
            parser.line = line;
            let at_line = |fault| ModelError { line: Some(line), ..fault };
            parser.statement(&statement, notes).map_err(at_line)?;
        }
        let geometry = parser.geometry;
        for ((needed, line), (count, what)) in
            parser.needed.into_iter().zip(geometry.lengths().into_iter().zip(LISTS))
        {
            if needed > count {
                let cause = format!("a face uses {what} {needed}, but the file has {count}");
                return Err(ModelError { line: Some(line), cause });
            }
        }
        if geometry.positions.is_empty() {
            return Err(error("the file has no vertices"));
        }
        if geometry.groups.is_empty() {
            notes.count(geometry.positions.len(), "[vertex has|vertices have] no faces to draw.");
        }
        Ok(geometry)
    }

    fn lengths(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }
}

impl Parser {
    fn statement(&mut self, statement: &str, notes: &Notes) -> Result<()> {
        let (keyword, rest) = first_word(statement);
        match keyword {
            "v" => self.vertex(rest)?,
            "vn" => self.geometry.normals.push(numbers::<3>(rest, 3)?.0.into()),
            "vt" => {
                let [u, v] = numbers(rest, 1)?.0;
                self.geometry.uvs.push(surface::flipped(u, v));
            }
            "f" | "fo" => self.face(rest)?,
            "o" => (self.names, self.group) = ((rest.into(), String::new()), None),
            "g" => (self.names.1, self.group) = (rest.into(), None),
            "s" => {
                let group =
                    words(rest).next().and_then(|word| word.replace("on", "1").parse().ok());
                let group = group.filter(|&group| group > 0);
                self.smoothing = Some(group.map_or(Normal::Flat, Normal::Group));
            }
            "usemtl" => self.use_material(rest),
            "mtllib" => self.geometry.libraries.extend(super::libraries(rest)),
            "p" => notes.count(words(rest).count(), notes::POINT),
            "l" => notes.one(notes::LINE),
            "curv" => notes.one(notes::CURVE),
            "surf" => notes.one(notes::NURBS),
            // These only describe the curves and surfaces above.
            "vp" | "cstype" | "deg" | "bmat" | "step" | "curv2" | "parm" | "trim" | "hole"
            | "scrv" | "sp" | "end" | "con" | "mg" | "ctech" | "stech" => {}
            _ if keyword.starts_with(|first: char| first.is_ascii_alphabetic()) => {
                notes.one(&format!("[statement|statements] \"{keyword:.20}\" cannot be read."));
            }
            _ => return Err(error("this line is not an OBJ statement")),
        }
        Ok(())
    }

    fn use_material(&mut self, name: &str) {
        self.material = *self.materials.entry(name.into()).or_insert_with(|| {
            self.geometry.materials.push(name.into());
            self.geometry.materials.len() - 1
        });
    }

    fn vertex(&mut self, text: &str) -> Result<()> {
        let Geometry { positions, colors, .. } = &mut self.geometry;
        let (values, count) = numbers::<6>(text, 3)?;
        if count >= 6 {
            let color = Vec3::from_slice(&values[3..]);
            let color = if color.max_element() > 1.5 { color / 255.0 } else { color };
            colors.resize(positions.len(), Vec4::ONE);
            colors.push(surface::linear_of_srgb(color.extend(1.0)));
        }
        positions.push(Vec3::from_slice(&values));
        Ok(())
    }

    fn face(&mut self, text: &str) -> Result<()> {
        let group = self.group()?;
        let mut count = 0;
        let mut form = None;
        for word in words(text) {
            let [position, uv, normal] = self.indices(word)?;
            let own = [uv.is_some(), normal.is_some()];
            let Some(position) = position.filter(|_| *form.get_or_insert(own) == own) else {
                return Err(error(format!(
                    "the corner \"{word:.40}\" is not like its face's first"
                )));
            };
            let normal = normal.map(Normal::Given).or(self.smoothing).unwrap_or(Normal::Creased);
            let color = ((position as usize) < self.geometry.colors.len()).then_some(position);
            self.geometry.groups[group].corners.push(Corner { position, normal, uv, color });
            count += 1;
        }
        if count < 3 {
            return Err(error(format!("this face has {count} of the 3 corners that it needs")));
        }
        self.geometry.groups[group].faces.push(Face { corners: count, material: self.material });
        Ok(())
    }

    fn group(&mut self) -> Result<usize> {
        if let Some(group) = self.group {
            return Ok(group);
        }
        let (groups, (object, name)) = (&mut self.geometry.groups, self.names.clone());
        limits::check(groups.len(), limits::NODES, "nodes")?;
        limits::check(object.len(), limits::NAME_BYTES, "bytes in a name")?;
        let group = *self.groups.entry(self.names.clone()).or_insert_with(|| {
            groups.push(Group { object, name, ..Group::default() });
            groups.len() - 1
        });
        Ok(*self.group.insert(group))
    }

    /// They count from 1, or back from the latest if they are negative.
    fn indices(&mut self, corner: &str) -> Result<[Option<u32>; 3]> {
        let mut indices = [None; 3];
        let lengths = self.geometry.lengths();
        for (list, word) in corner.splitn(3, '/').enumerate().filter(|(_, word)| !word.is_empty()) {
            let index = word.parse::<i32>().ok().and_then(|number| match number {
                ..0 => (lengths[list] as u32).checked_add_signed(number),
                _ => number.unsigned_abs().checked_sub(1),
            });
            let index = index
                .ok_or_else(|| error(format!("there is no {} \"{word:.40}\"", LISTS[list])))?;
            if index as usize >= self.needed[list].0 {
                self.needed[list] = (index as usize + 1, self.line);
            }
            indices[list] = Some(index);
        }
        Ok(indices)
    }
}
