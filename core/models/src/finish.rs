//! The last step of every reader, which makes true what [`Model`] promises.

use std::collections::{HashMap, HashSet};

use glam::{Quat, Vec3, Vec4};
use limelight_world::model::{Blend, Channel, Model, Node, Part, Skin, Track};
use limelight_world::{Beam, Light, Material};

use crate::draft::Draft;
use crate::notes::Notes;
use crate::{Result, error, limits};

const FOV_DEG: std::ops::RangeInclusive<f32> = 0.01..=179.0;

pub fn finish(draft: Draft) -> Result<Model> {
    let Draft { mut model, notes, budget, .. } = draft;
    name_uniquely(model.nodes.iter_mut().map(|node| &mut node.name), "Node");
    name_uniquely(model.materials.iter_mut().map(|(name, _)| name), "Material");
    check_instancing(&model)?;
    check_skins(&model)?;
    for node in &mut model.nodes {
        finish_node(node, &model.parts, &notes)?;
        budget.spend(node.weights.len())?;
    }
    for (name, material) in &mut model.materials {
        finish_material(name, material)?;
    }
    for clip in &mut model.clips {
        let count = clip.tracks.len();
        clip.tracks.retain(|track| is_well_formed(track, &model.nodes));
        notes.count(
            count - clip.tracks.len(),
            "malformed animation [track is|tracks are] not read.",
        );
        clip.tracks.iter_mut().for_each(separate_keys);
        // A light's colour is a share of its intensity, so the intensity has to be set first.
        clip.tracks.sort_by_key(|track| (track.node, track.channel));
    }
    model.clips.retain(|clip| !clip.tracks.is_empty());
    name_uniquely(model.clips.iter_mut().map(|clip| &mut clip.name), "Clip");
    model.notes = notes.into_sentences();
    Ok(model)
}

/// The first holder of a name keeps it, even where an earlier duplicate could be numbered to it.
fn name_uniquely<'a>(names: impl Iterator<Item = &'a mut String>, unnamed: &str) {
    let mut taken = HashSet::new();
    let mut waiting = Vec::new();
    for name in names {
        *name = name.trim().replace(|letter: char| letter == '/' || letter.is_control(), "_");
        if name.is_empty() || !taken.insert(name.clone()) {
            waiting.push(name);
        }
    }
    let mut numbers = HashMap::new();
    for name in waiting {
        let stem = if name.is_empty() { unnamed.into() } else { name.clone() };
        let number = numbers.entry(stem.clone()).or_insert(1);
        name.clone_from(&stem);
        while !taken.insert(name.clone()) {
            *number += 1;
            *name = format!("{stem} {number}");
        }
    }
}

fn check_instancing(model: &Model) -> Result<()> {
    let (mut parts, mut triangles, mut deformed) = (0, 0, 0);
    for node in &model.nodes {
        let joints = node.skin.map_or(0, |skin| model.skins[skin].joints.len());
        for part in node.parts.iter().map(|&part| &model.parts[part]) {
            let count = part.mesh.indices.len() / 3;
            parts += 1;
            triangles += count;
            // A pose copies each of these, and works out its joints.
            deformed += if joints > 0 || !part.morphs.is_empty() { count.max(joints) } else { 0 };
        }
    }
    limits::check(parts, limits::PLACED_PARTS, "placed parts")?;
    limits::check(triangles, limits::PLACED_TRIANGLES, "triangles, counting instances")?;
    limits::check(deformed, limits::TRIANGLES, "skinned or morphed triangles")
}

fn check_skins(model: &Model) -> Result<()> {
    let is_finite = |skin: &Skin| skin.joints.iter().all(|(_, bound)| bound.is_finite());
    if !model.skins.iter().all(is_finite) {
        return Err(error("a skin has a bind matrix that is not finite"));
    }
    for node in &model.nodes {
        let Some(skin) = node.skin else { continue };
        let count = model.skins[skin].joints.len();
        let influences = node.parts.iter().flat_map(|&part| model.parts[part].influences.iter());
        if let Some(joint) =
            influences.flat_map(|one| one.joints).find(|&j| usize::from(j) >= count)
        {
            let name = &node.name;
            return Err(error(format!("\"{name}\" uses joint {joint} of a skin that has {count}")));
        }
    }
    Ok(())
}

fn finish_node(node: &mut Node, parts: &[Part], notes: &Notes) -> Result<()> {
    let morphs = node.parts.iter().map(|&part| parts[part].morphs.len()).max();
    node.weights.resize(morphs.unwrap_or(0), 0.0);
    let is_finite = node.translation.is_finite()
        && node.rotation.is_finite()
        && node.scale.is_finite()
        && node.weights.iter().all(|weight| weight.is_finite())
        && node.light.as_ref().is_none_or(is_finite_light);
    if !is_finite {
        return Err(error(format!("the node \"{}\" has a number that is not finite", node.name)));
    }
    node.rotation = Quat::from_vec4(Vec4::from(node.rotation).normalize_or(Vec4::W));
    if node.fov_deg.take_if(|fov_deg| !FOV_DEG.contains(fov_deg)).is_some() {
        notes.one("[camera has|cameras have] no usable field of view, and cannot be read.");
    }
    if let Some(Light { beam: Beam::Spot { inner_deg, outer_deg }, .. }) = &mut node.light {
        *outer_deg = outer_deg.clamp(0.1, 90.0);
        *inner_deg = inner_deg.clamp(0.0, *outer_deg);
    }
    Ok(())
}

fn is_finite_light(light: &Light) -> bool {
    let angles = match light.beam {
        Beam::Spot { inner_deg, outer_deg } => inner_deg + outer_deg,
        _ => 0.0,
    };
    light.candela.is_finite() && light.range_m.is_finite() && angles.is_finite()
}

fn finish_material(name: &str, material: &mut Material<usize>) -> Result<()> {
    let Material { color, specular, emissive, opacity, metallic, roughness, .. } = material;
    let others = [
        material.shininess,
        material.normal_strength,
        material.occlusion_strength,
        material.cutoff,
    ];
    let is_finite = [*color, *specular, *emissive].iter().all(|color| color.is_finite())
        && [*opacity, *metallic, *roughness].iter().chain(&others).all(|one| one.is_finite())
        && material.map_from_uv.is_finite();
    if !is_finite {
        return Err(error(format!("the material \"{name}\" has a number that is not finite")));
    }
    for share in [opacity, metallic, roughness] {
        *share = share.clamp(0.0, 1.0);
    }
    for reflectance in [color, specular] {
        *reflectance = reflectance.clamp(Vec3::ZERO, Vec3::ONE);
    }
    *emissive = emissive.max(Vec3::ZERO);
    material.shininess = material.shininess.clamp(1.0, 8192.0);
    Ok(())
}

fn is_well_formed(track: &Track, nodes: &[Node]) -> bool {
    let node = &nodes[track.node];
    let width = match track.channel {
        Channel::Translation | Channel::Scale | Channel::Color => 3,
        Channel::Rotation => 4,
        Channel::Weights => node.weights.len(),
        Channel::Intensity => 1,
        Channel::Fov => node.fov_deg.is_some().into(),
    };
    let rows = if track.blend == Blend::Cubic { 3 } else { 1 };
    let keyed = || track.values.iter().skip(rows / 2).step_by(rows);
    !track.values.is_empty()
        && track.values.len() == track.times_s.len() * rows * width
        && track.times_s.is_sorted()
        && track.times_s.iter().chain(&track.values).all(|one| one.abs() < limits::COORDINATE)
        && (track.channel != Channel::Fov || keyed().all(|fov_deg| FOV_DEG.contains(fov_deg)))
}

/// Exporters write a jump as two keys at one time.
fn separate_keys(track: &mut Track) {
    for key in 1..track.times_s.len() {
        track.times_s[key] = track.times_s[key].max(track.times_s[key - 1].next_up());
    }
}
