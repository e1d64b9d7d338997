//! Wavefront OBJ, with its material libraries.

mod geometry;
mod mtl;
mod statement;

use std::collections::{HashMap, HashSet};

use limelight_curve::decode_text;
use limelight_world::Material;
use limelight_world::model::Node;

use crate::draft::Draft;
use crate::surface::Surface;
use crate::{Companion, Result, classic, notes};
use geometry::Geometry;
use statement::{first_word, numbers, statements};

pub fn is_start(start: &str) -> bool {
    let is_preamble =
        |line: &str| ["mtllib", "usemtl", "o", "g", "s"].contains(&first_word(line).0);
    statements(start).find(|(_, line)| !is_preamble(line)).is_some_and(|(_, line)| {
        let (keyword, rest) = first_word(&line);
        ["v", "vn"].contains(&keyword) && numbers::<3>(rest, 3).is_ok()
    })
}

pub fn companions(bytes: &[u8]) -> Vec<String> {
    let text = decode_text(bytes);
    let lines = statements(&text).filter(|(_, line)| first_word(line).0 == "mtllib");
    lines.flat_map(|(_, line)| libraries(first_word(&line).1)).collect()
}

/// Spaces both separate names and occur in them, so a name ends at its suffix.
fn libraries(list: &str) -> Vec<String> {
    let ends_name = |word: &&str| word.trim_end_matches('"').to_lowercase().ends_with(".mtl");
    let words: Vec<_> = list.split([' ', '\t']).collect();
    let names = words.split_inclusive(ends_name).map(|name| statement::path(&name.join(" ")));
    names.take_while(|name| !name.starts_with('#')).filter(|name| !name.is_empty()).collect()
}

pub fn read(bytes: &[u8], companion: Companion, draft: &mut Draft) -> Result<()> {
    let geometry = Geometry::parse(&decode_text(bytes), &draft.notes)?;
    let mut definitions = HashMap::new();
    let mut seen = HashSet::new();
    for path in geometry.libraries.iter().filter(|&path| seen.insert(path)) {
        match companion(path) {
            Some(bytes) => definitions.extend(mtl::parse(path, &decode_text(&bytes))?),
            None => draft.notes.say(&format!("The material library \"{path}\" is missing.")),
        }
    }
    let mut materials = vec![None; geometry.materials.len()];
    let mut objects = HashMap::new();
    for mut group in geometry.groups {
        for face in &mut group.faces {
            let (name, known) = (&geometry.materials[face.material], &mut materials[face.material]);
            face.material = match *known {
                Some(known) => known,
                None => *known.insert(add_material(name, definitions.remove(name), draft)?),
            };
        }
        let parts = draft.add_surface(&Surface {
            positions: &geometry.positions,
            normals: &geometry.normals,
            uvs: &geometry.uvs,
            colors: &geometry.colors,
            corners: group.corners,
            faces: group.faces,
            ..Surface::default()
        })?;
        if !group.object.is_empty() && !objects.contains_key(&group.object) {
            let object = Node { name: group.object.clone(), ..Node::default() };
            objects.insert(group.object.clone(), draft.add_node(object)?);
        }
        match objects.get(&group.object).copied() {
            Some(object) if group.name.is_empty() => draft.model.nodes[object].parts = parts,
            parent => {
                _ = draft.add_node(Node { name: group.name, parent, parts, ..Node::default() })?
            }
        }
    }
    Ok(())
}

fn add_material(
    name: &str,
    definition: Option<mtl::Definition>,
    draft: &mut Draft,
) -> Result<usize> {
    match definition {
        Some(definition) => {
            let material = definition.material(&draft.notes);
            classic::add_material(draft, name, material)
        }
        None if name.is_empty() => Ok(draft.plain_material()),
        None => {
            draft.notes.one(notes::UNDEFINED_MATERIAL);
            Ok(draft.add_material(name, Material::default()))
        }
    }
}
