mod alembic;
mod collada;
mod corpus;
mod damage;
mod fbx;
mod gltf;
mod obj;

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;
use limelight_world::Aabb;
use limelight_world::model::{Model, Node};

use crate::{Format, Result, decode, encode};

/// Reads a file that has others beside it, and checks what every model promises.
fn read_among(name: &str, bytes: &[u8], others: &[(&str, &[u8])]) -> Result<Model> {
    let find = |name: &str| others.iter().find(|other| other.0 == name).map(|it| Arc::from(it.1));
    crate::read(name, bytes, &find).inspect(check)
}

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Model> {
    read_among(name, bytes.as_ref(), &[])
}

fn check(model: &Model) {
    let mut names = HashSet::new();
    for (index, node) in model.nodes.iter().enumerate() {
        assert!(node.parent.is_none_or(|parent| parent < index));
        assert!(!node.name.is_empty() && !node.name.contains('/') && names.insert(&node.name));
        assert!(node.rotation.is_normalized() && (node.translation + node.scale).is_finite());
    }
    for part in &model.parts {
        let vertices = &part.mesh.vertices;
        assert!(part.material < model.materials.len());
        assert!(part.mesh.indices.iter().all(|&index| (index as usize) < vertices.len()));
        assert!(vertices.iter().all(|vertex| vertex.position.is_finite() && vertex.uv.is_finite()));
        assert!(
            part.influences.iter().all(|it| (it.weights.iter().sum::<f32>() - 1.0).abs() < 1e-4)
        );
    }
    let maps = model.materials.iter().flat_map(|(_, material)| material.maps).flatten();
    assert_eq!(maps.collect::<HashSet<_>>(), (0..model.images.len()).collect());
    let parts: usize = model.nodes.iter().map(|node| node.parts.len()).sum();
    for clip in &model.clips {
        assert!(clip.tracks.iter().all(|track| track.times_s.is_sorted_by(|a, b| a < b)));
        assert_eq!(model.pose(&[clip], clip.duration_s() * 0.4).parts().count(), parts);
    }
    assert_same(&decode(&encode(model)).unwrap(), model);
}

/// Meshes compare by their keys alone, so this looks inside them too.
fn assert_same(found: &Model, expected: &Model) {
    assert_eq!(found, expected);
    assert!(found.parts.iter().zip(&expected.parts).all(|(a, b)| *a.mesh == *b.mesh));
}

/// In the model's space, with a clip of that name playing if there is one.
fn triangles(model: &Model, clip: &str, time_s: f32) -> Vec<[Vec3; 3]> {
    let clips: Vec<_> = model.clips.iter().filter(|it| it.name == clip).collect();
    let mut triangles = Vec::new();
    for (part, place) in model.pose(&clips, time_s).parts() {
        let point =
            |index: u32| place.transform_point3(part.mesh.vertices[index as usize].position);
        triangles.extend(part.mesh.indices.as_chunks().0.iter().map(|it| it.map(point)));
    }
    triangles
}

fn bounds(model: &Model, clip: &str, time_s: f32) -> Aabb {
    Aabb::of(triangles(model, clip, time_s).concat())
}

/// The sum of the triangles' areas along their normals, which shows both size and winding.
fn facing(model: &Model) -> Vec3 {
    triangles(model, "", 0.0).iter().map(|&[a, b, c]| (b - a).cross(c - a) / 2.0).sum()
}

fn node<'a>(model: &'a Model, name: &str) -> (usize, &'a Node) {
    model.nodes.iter().enumerate().find(|(_, node)| node.name == name).unwrap()
}

#[track_caller]
fn assert_near(found: impl Into<Vec3>, expected: [f32; 3]) {
    let (found, expected) = (found.into(), Vec3::from(expected));
    let tolerance = 1e-3 * expected.abs().max_element().max(1.0);
    assert!(found.abs_diff_eq(expected, tolerance), "{found} is not {expected}");
}

#[track_caller]
fn assert_refused(result: Result<Model>, line: Option<usize>, cause: &str) {
    let fault = result.map(|model| model.notes).unwrap_err();
    assert!(fault.line == line && fault.cause.contains(cause), "{fault:?}");
}

fn samples() -> Vec<(&'static str, Format, Vec<u8>)> {
    vec![
        ("a.gltf", Format::Gltf, gltf::rig().json()),
        ("a.GLB", Format::Gltf, gltf::rig().binary()),
        ("a.dae", Format::Collada, collada::ROOM.into()),
        ("b.dae", Format::Collada, collada::RIG.into()),
        ("a.obj", Format::Obj, obj::SIGN.into()),
        ("a.fbx", Format::Fbx, fbx::STAGE.into()),
        ("a.abc", Format::Alembic, alembic::stage()),
    ]
}

#[test]
fn content_names_the_format_and_other_files_are_not_claimed() {
    for (name, format, bytes) in samples() {
        assert_eq!([Format::of_name(name), Format::of_content(&bytes)], [Some(format); 2]);
        assert_same(&read("wrong.obj", &bytes).unwrap(), &read(name, &bytes).unwrap());
    }
    for other in [
        r#"{"type": "FeatureCollection", "features": [{"asset": {"version": "2.0"}}]}"#,
        r#"{"version": 0.6, "generator": "Overpass API", "elements": []}"#,
        r#"{"asset": {"version": "1.0"}, "geometricError": 9}"#,
        r#"{"nodes": [1, 2]}"#,
        r#"<?xml version="1.0"?><osm version="0.6"></osm>"#,
        "\0\0\0\x0d\n\x09OSMHeader",
        "# Notes\nv is for vertex\n",
        "",
    ] {
        assert_eq!(Format::of_content(other.as_bytes()), None, "{other}");
    }
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    for (name, _, bytes) in samples() {
        let Some(text) = str::from_utf8(&bytes).ok().filter(|it| !it.contains('\0')) else {
            continue;
        };
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let wide = [u16::to_le_bytes, u16::to_be_bytes]
            .map(|order| marked.encode_utf16().flat_map(order).collect::<Vec<_>>());
        for saved in [marked.as_bytes(), &wide[0], &wide[1], format!("\n{text}\n\n").as_bytes()] {
            assert_same(&read("no suffix", saved).unwrap(), &read(name, &bytes).unwrap());
        }
    }
}

#[test]
fn a_cached_model_loads_from_any_address_but_not_from_a_part_of_its_bytes() {
    let model = read("a.glb", gltf::rig().binary()).unwrap();
    let bytes = encode(&model);
    assert_same(&decode(&[&[0], &bytes[..]].concat()[1..]).unwrap(), &model);
    assert!((0..bytes.len()).all(|length| decode(&bytes[..length]).is_none()));
}
