//! `export rocks`: for each seed of each design a GLB and three maps, and one list of where copies stand.

use std::path::Path;

use limelight_api::Snapshot;
use limelight_api::export::{
    Bulk, ExportError, Exporter, Files, Options, Sink, copyright, earlier_sets,
};
use limelight_derive::Keyed;
use limelight_derive::overrides::Corrected;
use limelight_formats::glb;
use limelight_formats::image::{Pixels, encode_png};
use limelight_geometry::rounded;
use limelight_rock::{Coat, LEVELS, Lattice, Maps, sheet};
use limelight_world::NormalY;
use limelight_world::model::{Image, Model};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::model::Rock;
use crate::placed::{PlacedRock, design};
use crate::{items, looks};

const NAME: &str = "rocks";
const SUFFIXES: [&str; 4] = [".glb", "_diffuse.png", "_normal.png", "_ao.png"];
const SHEET_COLUMNS: u32 = 4;
const SHEET_CELL: u32 = 256;

pub const EXPORTER: Exporter = Exporter {
    name: NAME,
    summary: "Each rock's seven levels as GLB, its maps, and where its copies stand",
    plays_curves: false,
    earlier,
    draws: |document| {
        document
            .records::<Rock>()
            .any(|(_, own)| !(own.image.is_empty() && own.top_image.is_empty()))
    },
    has_content: |snapshot| snapshot.document.records::<Rock>().next().is_some(),
    has_tile: |_, _| false,
    write: |snapshot, _| Ok(vec![(format!("{NAME}/placed.json"), placements(snapshot))]),
};

pub const BULK: Bulk = Bulk { name: NAME, is_slow: false, write };

fn earlier(out: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(out.join(NAME)).into_iter().flatten().flatten();
    let batches = entries.filter_map(|own| Some(format!("{NAME}/{}", own.file_name().to_str()?)));
    let of_batch = |folder: String| {
        [earlier_sets(out, &folder, &SUFFIXES), vec![format!("{folder}/sheet.png")]].concat()
    };
    batches.flat_map(of_batch).chain(earlier_sets(out, NAME, &SUFFIXES)).collect()
}

/// Under the export's own folder.
fn stem(id: &str, rock: &Rock, variation: u32) -> String {
    let seed = rock.variation(variation).seed;
    if seed == rock.form.seed { id.into() } else { format!("{id}/{seed}") }
}

fn placements(snapshot: Snapshot) -> Vec<u8> {
    let line = |own: &PlacedRock| {
        let (id, rock) = design(snapshot.document, &own.stance.rock)?;
        let mut values = items::values(snapshot, own);
        let origin = own.world_from_mesh(rock.build()).translation.to_array();
        values.insert("position".into(), json!(origin.map(|own| rounded(own.into(), 3))));
        values
            .insert("model".into(), format!("{}.glb", stem(id, rock, own.stance.variation)).into());
        Some(format!("\n  {}", Value::Object(values)))
    };
    let all = snapshot.channel::<Corrected<PlacedRock>>().into_iter().flat_map(Corrected::iter);
    format!("{{\"rocks\": [{}\n]}}\n", all.filter_map(line).collect::<Vec<_>>().join(","))
        .into_bytes()
}

fn write(snapshot: Snapshot, _: &Options, sink: Sink) -> Result<(), ExportError> {
    let total: u32 = snapshot.document.records::<Rock>().map(|own| own.1.variations).sum();
    let (copyright, mut done) = (copyright(snapshot.document), 0.0);
    let refused = |error: std::io::Error| ExportError::Refused(error.to_string());
    for (id, rock) in snapshot.document.records::<Rock>() {
        let coat = rock.coat(snapshot.channel());
        for variation in 0..rock.variations {
            let paths =
                SUFFIXES.map(|suffix| format!("{NAME}/{}{suffix}", stem(id, rock, variation)));
            let files: Files = paths
                .into_iter()
                .zip(files(rock, variation, &coat, &copyright).map_err(refused)?)
                .collect();
            done += 1.0 / total as f32;
            sink(files, done)?;
        }
        if rock.variations > 1 {
            let forms: Vec<_> = (0..rock.variations).map(|own| rock.variation(own)).collect();
            let sheet = sheet(&forms, &coat, SHEET_COLUMNS.min(rock.variations), SHEET_CELL);
            let png = encode_png(sheet.size, Pixels::Rgba8(sheet.bytes().as_flattened()))
                .map_err(refused)?;
            sink(vec![(format!("{NAME}/{id}/sheet.png"), png)], done)?;
        }
    }
    Ok(())
}

/// In the order of [`SUFFIXES`].
fn files(
    rock: &Rock,
    variation: u32,
    coat: &Coat,
    copyright: &str,
) -> std::io::Result<[Vec<u8>; 4]> {
    let (baking, finest) = (rock.baking(), Lattice::new(&rock.variation(variation), 0));
    let maps = Maps::bake(&finest, coat, baking);
    let flipped =
        (rock.normal_y == NormalY::Down).then(|| maps.normal.with_normal_y(NormalY::Down));
    let pixels = [
        Pixels::Opaque(maps.diffuse.bytes()),
        Pixels::Opaque(maps.normal.bytes()),
        Pixels::Red(maps.occlusion.bytes()),
    ];
    let pixels: Vec<_> =
        pixels.into_iter().chain(flipped.as_ref().map(|own| Pixels::Opaque(own.bytes()))).collect();
    let encode = || pixels.into_par_iter().map(|own| encode_png([baking.side; 2], own)).collect();
    let (pngs, meshes): (std::io::Result<Vec<_>>, _) =
        rayon::join(encode, || finest.levels(&maps.mesh, baking.game_level));
    let pngs = pngs?;

    let images = pngs[..3].iter().map(|own| Image::Embedded(own.as_slice().into())).collect();
    let mut model = Model { metres_per_unit: 1.0, images, ..Model::default() };
    model.materials.push(("rock".into(), looks::material([Some(0), Some(1), Some(2)])));
    // A level that is finer than the game level has that relief in its triangles already.
    model
        .materials
        .push(("rock without normal map".into(), looks::material([Some(0), None, Some(2)])));
    for (level, mut mesh) in (0..LEVELS).zip(meshes) {
        mesh.vertices.iter_mut().for_each(|own| own.position *= rock.size as f32);
        model.add_mesh(
            &format!("LOD{level}"),
            Keyed::known(level.into(), mesh),
            usize::from(level < baking.game_level),
        );
    }
    let model = glb::write(&model, copyright).map_err(std::io::Error::other)?;
    Ok([model, pngs[0].clone(), pngs.get(3).unwrap_or(&pngs[1]).clone(), pngs[2].clone()])
}
