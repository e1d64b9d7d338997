//! Material libraries, with the PBR extension that Blender and others write.

use std::collections::HashMap;

use glam::{Affine2, Vec2, Vec3};
use limelight_world::model::Image;
use limelight_world::{Material, Slot, Wrap};

use super::statement::{self, first_word, numbers, statements};
use crate::classic::{self, Map};
use crate::notes::{self, Notes};
use crate::{Result, error};

/// By keywords in lower case.
#[derive(Default)]
pub struct Definition {
    values: HashMap<String, Vec3>,
    maps: HashMap<String, Map>,
    normal_strength: Option<f32>,
    unread: Vec<String>,
}

pub fn parse(path: &str, text: &str) -> Result<Vec<(String, Definition)>> {
    let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    let mut definitions: Vec<(String, Definition)> = Vec::new();
    for (line, statement) in statements(text) {
        let (keyword, rest) = first_word(&statement);
        let keyword = keyword.to_lowercase();
        if keyword == "newmtl" {
            definitions.push((rest.into(), Definition::default()));
        } else if let Some((_, definition)) = definitions.last_mut() {
            let placed = |fault| error(format!("\"{path}\", line {line}: {fault}"));
            definition.add(keyword, rest, folder).map_err(placed)?;
        }
    }
    Ok(definitions)
}

impl Definition {
    fn add(&mut self, keyword: String, rest: &str, folder: &str) -> Result<()> {
        let is_rgb = !["spectral", "xyz", "-halo"].contains(&first_word(rest).0);
        match keyword.as_str() {
            "kd" | "ks" | "ke" | "ns" | "d" | "tr" | "pr" | "pm" | "illum" if is_rgb => {
                let value = match numbers::<3>(rest, 1)? {
                    (_, 2) => return Err(error("a colour needs one number or three")),
                    ([grey, ..], 1) => Vec3::splat(grey),
                    (color, _) => color.into(),
                };
                self.values.insert(keyword, value);
            }
            // The scene gives the ambient light, and the rest matter only to refraction.
            "ka" | "map_ka" | "ni" | "tf" | "sharpness" => {}
            "bump" | "norm" | "disp" | "decal" | "refl" => self.add_map(keyword, rest, folder),
            _ if keyword.starts_with("map_") => self.add_map(keyword, rest, folder),
            _ if numbers::<3>(rest, 1).is_ok_and(|(values, _)| values == [0.0; 3]) => {}
            // The roughness of a clear coat, which is noted if there is one.
            "pcr" => {}
            _ => self.unread.push(keyword),
        }
        Ok(())
    }

    fn add_map(&mut self, keyword: String, mut rest: &str, folder: &str) {
        let (mut scale, mut offset, mut wrap) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
        while rest.starts_with('-') && rest.contains([' ', '\t']) {
            let (option, after) = first_word(rest);
            let (word, after_word) = first_word(after);
            let values;
            (values, rest) = leading_numbers(after);
            match (option, &values[..]) {
                ("-s", &[u]) => scale.x = u,
                ("-o", &[u]) => offset.x = u,
                ("-s", &[u, v, ..]) => scale = Vec2::new(u, v),
                ("-o", &[u, v, ..]) => offset = Vec2::new(u, v),
                ("-bm", &[strength]) => self.normal_strength = Some(strength),
                ("-clamp", []) if word == "on" => (wrap, rest) = (Wrap::Clamp, after_word),
                (_, []) => rest = after_word,
                _ => {}
            }
        }
        let path = statement::path(rest);
        if path.is_empty() {
            return;
        }
        let is_absolute = path.starts_with('/') || path.contains(':');
        let map = Map {
            image: Image::File(if is_absolute { path } else { format!("{folder}{path}") }),
            map_from_uv: Affine2::from_scale_angle_translation(scale, 0.0, offset),
            wrap: [wrap; 2],
        };
        self.maps.insert(keyword, map);
    }

    pub fn material(mut self, notes: &Notes) -> Material<Map> {
        let number = |keyword: &str| self.values.get(keyword).map(|value| value.x);
        let mut material = classic::matt();
        let mut mapped = |keyword: &str, slot: Slot| {
            let (value, map) =
                (self.values.get(keyword).copied(), self.maps.remove(&format!("map_{keyword}")));
            // Exporters write black, or nothing, beside a map that replaces the colour.
            let lit = value.filter(|&value| value != Vec3::ZERO).unwrap_or(Vec3::ONE);
            let value = if map.is_some() { Some(lit) } else { value };
            material.maps[slot as usize] = map;
            value
        };
        let is_pbr = number("pr").or(number("pm")).is_some();
        let (color, emissive) = (mapped("kd", Slot::Color), mapped("ke", Slot::Emissive));
        let specular = mapped("ks", Slot::Finish);
        material.color = color.unwrap_or(material.color);
        material.emissive = emissive.unwrap_or_default();
        material.opacity = number("d").or(number("tr").map(|clear| 1.0 - clear)).unwrap_or(1.0);
        material.maps[Slot::Opacity as usize] = self.maps.remove("map_d");
        let [rough, metal] = ["map_pr", "map_pm"].map(|keyword| self.maps.remove(keyword));
        if is_pbr || rough.is_some() || metal.is_some() {
            let specular_map = material.maps[Slot::Finish as usize].take();
            notes.count(specular_map.iter().count(), notes::OTHER_MAP);
            material.blinn_phong = false;
            material.roughness = number("pr").unwrap_or(material.roughness);
            material.metallic = number("pm").unwrap_or(0.0);
            notes.count(classic::set_finish(&mut material, rough, metal), notes::SEPARATE_FINISH);
        } else if number("illum").is_none_or(|model| model >= 2.0) {
            material.specular = specular.unwrap_or_default();
            material.shininess = number("ns").unwrap_or(material.shininess);
        }
        material.maps[Slot::Normal as usize] = self.take_normal_map();
        material.normal_strength = self.normal_strength.unwrap_or(1.0);
        self.note_the_rest(notes);
        material
    }

    fn take_normal_map(&mut self) -> Option<Map> {
        let is_normal = |keyword: &&str| {
            self.maps
                .get(*keyword)
                .is_some_and(|map| *keyword == "norm" || !map.is_named_as_heights())
        };
        let keyword = ["norm", "map_bump", "bump"].into_iter().find(is_normal)?;
        let normal = self.maps.remove(keyword)?;
        // 3ds Max names it twice.
        self.maps.retain(|_, other| *other != normal);
        Some(normal)
    }

    fn note_the_rest(&self, notes: &Notes) {
        let count = |words: &[&str]| {
            let keywords = self.maps.keys().map(|keyword| keyword.trim_start_matches("map_"));
            keywords.filter(|keyword| words.contains(keyword)).count()
        };
        let (heights, glosses) = (count(&["bump", "disp"]), count(&["ns"]));
        notes.count(heights, notes::HEIGHT_MAP);
        notes.count(glosses, notes::SEPARATE_FINISH);
        notes.count(self.maps.len() - heights - glosses, notes::OTHER_MAP);
        for keyword in &self.unread {
            notes
                .one(&format!("material [statement|statements] \"{keyword:.20}\" cannot be read."));
        }
    }
}

/// The last word is left, since it is a file's name even if it is a number.
fn leading_numbers(mut text: &str) -> (Vec<f32>, &str) {
    let mut values = Vec::new();
    loop {
        let (word, rest) = first_word(text);
        match word.parse() {
            Ok(value) if !rest.is_empty() => values.push(value),
            _ => return (values, text),
        }
        text = rest;
    }
}
