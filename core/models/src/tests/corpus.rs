//! Real files, in the folder that `LIMELIGHT_CORPUS` names.

use std::path::{Path, PathBuf};

use super::*;

fn corpus() -> PathBuf {
    std::env::var_os("LIMELIGHT_CORPUS").expect("LIMELIGHT_CORPUS names a folder").into()
}

/// It gives the reader only the companions that were announced.
fn load(path: &Path) -> Model {
    let (name, bytes) = (path.to_str().unwrap(), std::fs::read(path).unwrap());
    assert_eq!(Format::of_content(&bytes), Format::of_name(name), "{name}");
    let names = crate::companions(name, &bytes);
    let beside = |name: &String| std::fs::read(path.with_file_name(name)).ok();
    let files: Vec<_> = names.iter().filter_map(|name| Some((name, beside(name)?))).collect();
    let files: Vec<_> = files.iter().map(|(name, bytes)| (&***name, &bytes[..])).collect();
    read_among(name, &bytes, &files).unwrap_or_else(|fault| panic!("{name}: {fault:?}"))
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn every_model_loads_and_nothing_else_is_taken_for_one() {
    let mut waiting = vec![corpus()];
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if Format::of_name(path.to_str().unwrap()).is_some() {
            let model = load(&path);
            assert!(!model.parts.is_empty() || !model.notes.is_empty(), "{path:?}");
        } else {
            assert_eq!(Format::of_content(&std::fs::read(&path).unwrap()), None, "{path:?}");
        }
    }
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn counts_and_bounds_are_those_that_assimp_finds() {
    for (name, count, min, max) in [
        ("gltf/Fox.glb", 576, [-12.5927, -0.1217, -88.095], [12.5927, 78.9072, 66.6249]),
        ("gltf/Cubes.glb", 36, [-4.2841, -1.9382, -2.9939], [4.6028, 3.5914, 3.639]),
        ("gltf/box_animated.gltf", 254, [-0.5; 3], [0.5; 3]),
        (
            "collada/thinmatrix-cowboy.dae",
            1420,
            [-2.7055, -0.0203, -1.7776],
            [2.7055, 8.6988, 1.7498],
        ),
    ] {
        let model = load(&corpus().join("models").join(name));
        assert_eq!(triangles(&model, "", 0.0).len(), count);
        assert_near(bounds(&model, "", 0.0).min, min);
        assert_near(bounds(&model, "", 0.0).max, max);
    }
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn characters_rest_in_their_bind_pose_and_keep_their_size_as_they_move() {
    let edges = |triangles: Vec<[Vec3; 3]>| triangles.into_iter().map(|[a, b, _]| a.distance(b));
    for name in ["gltf/Fox.glb", "gltf/rigged_simple.gltf", "collada/thinmatrix-cowboy.dae"] {
        let model = load(&corpus().join("models").join(name));
        let (mut unskinned, rest) = (model.clone(), bounds(&model, "", 0.0));
        unskinned.nodes.iter_mut().for_each(|node| node.skin = None);
        let size = rest.min.distance(rest.max);
        let pairs = edges(triangles(&model, "", 0.0)).zip(edges(triangles(&unskinned, "", 0.0)));
        assert!(pairs.into_iter().all(|(a, b)| (a - b).abs() < size * 1e-4), "{name}");
        let length: f32 = edges(triangles(&model, "", 0.0)).sum();
        for (clip, tenth) in model.clips.iter().flat_map(|clip| (0..=10).map(move |it| (clip, it)))
        {
            let time_s = clip.duration_s() * tenth as f32 / 10.0;
            let posed: f32 = edges(triangles(&model, &clip.name, time_s)).sum();
            let moved = bounds(&model, &clip.name, time_s).center().distance(rest.center());
            assert!((posed / length - 1.0).abs() < 0.1 && moved < size / 4.0, "{name} at {time_s}");
        }
        assert_ne!(bounds(&model, &model.clips[0].name, 0.5), rest);
    }
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn alembic_solids_face_outward() {
    // The sphere's 20 by 20 facets lose about 2% of 4π/3.
    for (name, expected) in [("cube.abc", 64.0), ("sphereWithShadingGroups.abc", 4.1)] {
        let triangles = triangles(&load(&corpus().join("models/alembic").join(name)), "", 0.0);
        let volume: f32 = triangles.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
        assert!((volume / expected - 1.0).abs() < 0.01, "{name}: {volume}");
    }
}

#[test]
#[ignore = "needs LIMELIGHT_CORPUS"]
fn poses_are_those_of_other_programs() {
    // The glTF figures are Blender 5.0's. The COLLADA ones are from assimp's conversion to glTF.
    for (name, min, max) in [
        ("gltf/Fox.glb", [-20.62, -0.131, -85.598], [11.595, 75.87, 65.388]),
        ("gltf/rigged_simple.gltf", [-1., -4.575, -1.], [1.673, 4.534, 1.]),
        ("collada/thinmatrix-cowboy.dae", [-1.856, 0.771, -2.337], [1.766, 9.041, 2.244]),
    ] {
        let model = load(&corpus().join("models").join(name));
        let posed = bounds(&model, &model.clips[0].name, 0.5);
        assert_near(posed.min, min);
        assert_near(posed.max, max);
    }
}
