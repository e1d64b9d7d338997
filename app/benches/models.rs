//! Times opening a project with a COLLADA scene of a million triangles: at first, and from the cache.

use std::fmt::Write;
use std::path::Path;
use std::time::Instant;

use limelight_api::{Registry, World};
use limelight_derive::{DiskCache, Engine};
use limelight_document::Edit;
use limelight_document::storage::{Store, cache_folder};

/// 50 hills of 100 x 100 quads.
const HILLS: usize = 50;
const SIDE: usize = 100;
const RUNS: usize = 5;

/// As exporters write it: positions, normals and UVs, with an index for each at every corner.
fn collada() -> String {
    let mut text = r#"<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><library_geometries>"#.to_owned();
    let mut nodes = String::new();
    for hill in 0..HILLS {
        let (mut arrays, mut indices) = ([const { String::new() }; 3], String::new());
        for (row, column) in (0..=SIDE).flat_map(|row| (0..=SIDE).map(move |column| (row, column)))
        {
            let (u, v, phase) =
                (column as f32 / SIDE as f32, row as f32 / SIDE as f32, hill as f32);
            let normal = glam::vec3(-(7.0 * u + phase).cos(), 1.0, (5.0 * v).sin()).normalize();
            let _ = write!(
                arrays[0],
                "{:.6} {:.6} {:.6} ",
                10.0 * u,
                (7.0 * u + phase).sin() + (5.0 * v).cos(),
                10.0 * v
            );
            let _ = write!(arrays[1], "{:.6} {:.6} {:.6} ", normal.x, normal.y, normal.z);
            let _ = write!(arrays[2], "{u:.6} {v:.6} ");
            for offset in [0, SIDE + 1, 1, 1, SIDE + 1, SIDE + 2]
                .into_iter()
                .filter(|_| row < SIDE && column < SIDE)
            {
                let _ = write!(indices, "{0} {0} {0} ", row * (SIDE + 1) + column + offset);
            }
        }
        let _ = write!(text, r#"<geometry id="g{hill}"><mesh>"#);
        for (number, (array, names)) in arrays.iter().zip(["XYZ", "XYZ", "ST"]).enumerate() {
            let (id, count, stride) = (format!("s{hill}-{number}"), (SIDE + 1).pow(2), names.len());
            let params: String = names
                .chars()
                .map(|name| format!(r#"<param name="{name}" type="float"/>"#))
                .collect();
            let _ = write!(
                text,
                r#"<source id="{id}"><float_array id="{id}a" count="{}">{array}</float_array>"#,
                count * stride
            );
            let _ = write!(
                text,
                r##"<technique_common><accessor source="#{id}a" count="{count}" stride="{stride}">{params}</accessor></technique_common></source>"##
            );
        }
        let _ = write!(
            text,
            r##"<vertices id="v{hill}"><input semantic="POSITION" source="#s{hill}-0"/></vertices><triangles count="{}">"##,
            2 * SIDE * SIDE
        );
        for (offset, (semantic, source)) in [
            ("VERTEX", format!("v{hill}")),
            ("NORMAL", format!("s{hill}-1")),
            ("TEXCOORD", format!("s{hill}-2")),
        ]
        .iter()
        .enumerate()
        {
            let _ = write!(
                text,
                r##"<input semantic="{semantic}" source="#{source}" offset="{offset}"/>"##
            );
        }
        let _ = writeln!(text, "<p>{indices}</p></triangles></mesh></geometry>");
        let _ = write!(
            nodes,
            r##"<node name="hill{hill}"><translate>{} 0 {}</translate><instance_geometry url="#g{hill}"/></node>"##,
            hill % 10 * 10,
            hill / 10 * 10
        );
    }
    text + &format!(
        r##"</library_geometries><library_visual_scenes><visual_scene id="all">{nodes}</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#all"/></scene></COLLADA>"##
    )
}

/// Milliseconds to read and hash the project's files, and then to have the scene ready to draw.
fn open_ms(registry: &Registry, root: &Path) -> anyhow::Result<[f64; 2]> {
    let start = Instant::now();
    let store = Store::open(root, registry.schema().clone())?;
    let read = start.elapsed();
    let world = World::derive_all(
        registry,
        store.saved(),
        &mut Engine::with_disk(DiskCache::new(cache_folder(root))),
    );
    let times = [read, start.elapsed() - read].map(|time| time.as_secs_f64() * 1e3);
    let triangles = limelight_api::Snapshot::new(registry, store.saved(), &world)
        .get("assets/hills.dae/triangles")?;
    anyhow::ensure!(triangles == 2 * HILLS * SIDE * SIDE, "it has {triangles} triangles");
    Ok(times)
}

fn main() -> anyhow::Result<()> {
    let (registry, folder, text) = (limelight_app::registry(), tempfile::tempdir()?, collada());
    let instance =
        Edit::set("instances/hills", serde_json::json!({ "asset": "sources/hills.dae" }));
    Store::create(folder.path(), &registry.new_document(None).apply([&instance])?, None)?;
    std::fs::create_dir_all(folder.path().join("sources"))?;
    std::fs::write(folder.path().join("sources/hills.dae"), &text)?;

    let (mut first, mut cached) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        let _ = std::fs::remove_dir_all(cache_folder(folder.path()));
        first.push(open_ms(&registry, folder.path())?);
        cached.push(open_ms(&registry, folder.path())?);
    }
    let median = |runs: &[[f64; 2]], of: fn(&[f64; 2]) -> f64| {
        let mut times: Vec<f64> = runs.iter().map(of).collect();
        times.sort_by(f64::total_cmp);
        times[RUNS / 2]
    };
    println!("{} triangles in {} MB of COLLADA", 2 * HILLS * SIDE * SIDE, text.len() / 1_000_000);
    for (what, of) in [
        ("loading the model", (|times| times[1]) as fn(&[f64; 2]) -> f64),
        ("with reading and hashing the project", |times| times[0] + times[1]),
    ] {
        let (first_ms, cached_ms) = (median(&first, of), median(&cached, of));
        println!(
            "{what}: first {first_ms:.0} ms, cached {cached_ms:.1} ms, {:.1} times faster",
            first_ms / cached_ms
        );
    }
    Ok(())
}
