//! The top surface of a mesh, without its water.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};
use limelight_formats::FormatError;
use limelight_geometry::Bounds;

use crate::{About, Choices, Frame, Heights, Kind, Lattice, Result, read_whole};

const WATER: [&str; 9] =
    ["water", "lake", "pond", "river", "creek", "stream", "ocean", "sea", "burn"];
/// A name with one of these is of the ground at the water.
const DRY: [&str; 7] = ["bed", "bank", "shore", "wall", "bottom", "floor", "edge"];
/// Between these and water, the last in a name decides.
const LAND: [&str; 8] =
    ["fairway", "green", "tee", "rough", "bunker", "terrain", "ground", "course"];
/// Counting instances, since each is copied.
const MOST_TRIANGLES: usize = 20_000_000;
const CELLS_M: [f64; 2] = [0.0625, 0.5];
/// A node this far outside a triangle, as a share of it, is on its edge.
const ON_EDGE: f64 = 1e-6;

/// Whole words count, so `Hole03_LakeLeft` is water and `lakeside` is not.
fn is_water(name: &str) -> bool {
    let (mut words, mut was_lower) = (String::new(), false);
    for letter in name.chars() {
        words.extend((was_lower && letter.is_uppercase()).then_some(' '));
        words.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
        was_lower = letter.is_lowercase();
    }
    let mut words = words.split(' ').map(|word| word.trim_end_matches('s'));
    let last = words.clone().rfind(|word| WATER.contains(word) || LAND.contains(word));
    last.is_some_and(|word| WATER.contains(&word)) && !words.any(|word| DRY.contains(&word))
}

#[test]
fn the_last_telling_word_of_a_name_decides() {
    assert_eq!(["GreenSidePond", "Hole03_LakeLeft"].map(is_water), [true; 2]);
    assert_eq!(["Hole02_Ocean_Fairway", "lakeside", "bank_of_pond"].map(is_water), [false; 3]);
}

pub fn read(path: &Path, choices: &Choices) -> Result<Option<Heights>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let bytes = read_whole(path)?;
    let companion = |name: &str| Some(read_whole(&path.with_file_name(name)).ok()?.into());
    let model = limelight_models::read(&name, &bytes, &companion)
        .map_err(|error| FormatError { line: error.line, cause: error.cause })?;
    let placed = model.nodes.iter().flat_map(|node| &node.parts);
    let count: usize = placed.map(|&part| model.parts[part].mesh.indices.len() / 3).sum();
    if count > MOST_TRIANGLES {
        return Err(FormatError::new(format!(
            "it has {count} triangles, counting instances, and the limit is {MOST_TRIANGLES}; export the ground alone"
        )));
    }
    let (pose, unit_m) = (model.pose(&[], 0.0), model.metres_per_unit);
    let owners = pose.nodes.iter().flat_map(|node| node.parts.iter().map(move |_| node));
    let (mut triangles, mut waters) = (Vec::new(), BTreeMap::<&str, Vec<_>>::new());
    for (node, (part, model_from_part)) in owners.zip(pose.parts()) {
        let lineage = std::iter::successors(Some(node), |own| pose.nodes.get(own.parent?));
        let material = model.materials[part.material].0.as_str();
        // A group's name counts unless the mesh's own says that it is dry; the root's is often the course's.
        let groups = lineage.skip(1).filter(|own| own.parent.is_some()).map(|own| &own.name);
        let is_wet = is_water(&node.name)
            || is_water(material)
            || groups.into_iter().any(|group| is_water(&format!("{group} {}", node.name)));
        let list = if is_wet { waters.entry(&node.name).or_default() } else { &mut triangles };
        let matrix = model_from_part.as_daffine3();
        list.extend(
            part.mesh
                .triangles()
                .map(|own| own.map(|own| matrix.transform_point3(own.as_dvec3()) / unit_m)),
        );
    }
    if triangles.is_empty() {
        return if waters.is_empty() {
            Err(FormatError::new("it has no triangles"))
        } else {
            Ok(None)
        };
    }
    let areas: DVec3 = triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a).abs() / 2.0).sum();
    let is_z_up = areas.z > areas.y;
    let upright = |own: DVec3| if is_z_up { own } else { dvec3(own.x, -own.z, own.y) };
    triangles.iter_mut().flatten().for_each(|own| *own = upright(*own));

    // A course may be named after its creek, so a file's name counts only if it is level.
    let is_level = areas.element_sum() - areas.max_element() < 1e-3 * areas.max_element();
    if is_level && is_water(&name) {
        return Ok(None);
    }

    let format = limelight_models::Format::of(&name, &bytes);
    let has_unit =
        !matches!(format, Some(limelight_models::Format::Obj | limelight_models::Format::Alembic));
    let frame = Frame { plan_m: has_unit.then_some(unit_m), ..Frame::default() };
    let bounds = Bounds::of(triangles.iter().flatten().map(|own| own.xy()));
    let lengths_m = frame.overridden(&choices.frame).lengths_m(bounds.center());
    let side_m =
        (areas.y.max(areas.z) * lengths_m.element_product() / triangles.len() as f64).sqrt();
    let wanted_m = (side_m / 2.0).clamp(CELLS_M[0], CELLS_M[1]);
    let cell_m =
        choices.cell_m.unwrap_or_else(|| Lattice::cell_for(bounds.size() * lengths_m, wanted_m));
    let lattice = Lattice::over(bounds, cell_m / lengths_m)?;

    let mut notes =
        Vec::from_iter(is_z_up.then(|| "assumed: Z is up, as the mesh faces that way".into()));
    notes.extend(waters.iter().map(|(name, own)| {
        let level =
            own.iter().flatten().map(|&own| upright(own).z).sum::<f64>() / (3 * own.len()) as f64;
        format!("kept apart: the water `{name}`, at a height of {level:.2} in the file")
    }));
    let used = triangles.len() as u64;
    let total = used + waters.values().map(|own| own.len() as u64).sum::<u64>();
    let format = format!("{} mesh", format.map_or("A", |own| own.title()));
    let about = About {
        format,
        kind: Kind::Mesh,
        frame,
        lattice,
        used,
        total,
        notes,
        cell_m: choices.cell_m,
        ..About::default()
    };
    Heights::on_nodes(about, top(&triangles, lattice)).map(Some)
}

fn top(triangles: &[[DVec3; 3]], lattice: Lattice) -> Vec<f32> {
    let mut values = vec![f32::NAN; lattice.count()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|own| lattice.place_of(own.xy()));
        let (area, bounds) = ((b - a).perp_dot(c - a), Bounds::of([a, b, c]).grown(1e-3));
        let first = bounds.min.ceil().max(DVec2::ZERO).as_usizevec2();
        let last = bounds.max.min(lattice.last()).as_usizevec2();
        for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
            let node = dvec2(x as f64, y as f64);
            let shares = DVec3::from(
                [(b, c), (c, a), (a, b)].map(|(from, to)| (from - node).perp_dot(to - node) / area),
            );
            if shares.is_finite() && shares.min_element() >= -ON_EDGE {
                let value = &mut values[y * lattice.size.x + x];
                *value = value.max(shares.dot(triangle.map(|own| own.z).into()) as f32);
            }
        }
    }
    values
}
