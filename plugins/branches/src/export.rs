//! `export branches`: for each card four maps, its diffuse map with levels, and its trimmed mesh.

use limelight_api::Snapshot;
use limelight_api::export::{Exporter, Files, copyright, earlier_sets};
use limelight_card::Card;
use limelight_derive::Keyed;
use limelight_formats::glb;
use limelight_formats::image::{Pixels, encode_dds, encode_png};
use limelight_world::model::{Image, Model};
use limelight_world::{Material, Slot};
use rayon::prelude::*;

use crate::cards::Cards;
use crate::model::Branch;

const NAME: &str = "branches";
const SUFFIXES: [&str; 6] =
    ["_diffuse.png", "_normal.png", "_srs.png", "_ao.png", "_diffuse.dds", ".glb"];

pub const EXPORTER: Exporter = Exporter {
    name: NAME,
    summary: "Each branch card's four maps, and its trimmed mesh as GLB",
    plays_curves: false,
    earlier: |out| earlier_sets(out, NAME, &SUFFIXES),
    draws: |document| document.records::<Branch>().next().is_some(),
    has_content: |snapshot| snapshot.document.records::<Branch>().next().is_some(),
    has_tile: |_, _| false,
    write: |snapshot, _| write(snapshot),
};

fn write(snapshot: Snapshot) -> std::io::Result<Files> {
    let (mut all, copyright) = (Files::new(), copyright(snapshot.document));
    for (id, own) in snapshot.channel::<Cards>().into_iter().flat_map(|own| &own.cards) {
        let Some(branch) = snapshot.document.record::<Branch>(id) else { continue };
        let paths = SUFFIXES.map(|suffix| format!("{NAME}/{id}{suffix}"));
        all.extend(paths.into_iter().zip(files(id, branch, &own.card, &copyright)?));
    }
    Ok(all)
}

/// In the order of [`SUFFIXES`].
fn files(
    name: &str,
    branch: &Branch,
    card: &Card,
    copyright: &str,
) -> std::io::Result<Vec<Vec<u8>>> {
    let normal = card.normal.with_normal_y(branch.normal_y);
    let pixels = [
        Pixels::Rgba8(card.diffuse.bytes().as_flattened()),
        Pixels::Opaque(normal.bytes()),
        Pixels::Opaque(card.srs.bytes()),
        Pixels::Red(card.occlusion.bytes()),
        Pixels::Opaque(card.normal.bytes()),
    ];
    let mut files = pixels
        .into_par_iter()
        .map(|own| encode_png(card.diffuse.size, own))
        .collect::<Result<Vec<_>, _>>()?;
    let images = files.iter().map(|own| Image::Embedded(own.as_slice().into())).collect();
    let mut material = Material { roughness: 1.0, ..card.material().with_maps(|_, _| None) };
    // glTF also has roughness in green, and with no metal it ignores the blue.
    for (slot, image) in
        [(Slot::Color, 0), (Slot::Finish, 2), (Slot::Occlusion, 3), (Slot::Normal, 4)]
    {
        material.maps[slot as usize] = Some(image);
    }
    let mut model = Model {
        metres_per_unit: 1.0,
        images,
        materials: vec![(name.into(), material)],
        ..Model::default()
    };
    let mut mesh = card.mesh();
    mesh.vertices.iter_mut().for_each(|own| own.position *= branch.size as f32);
    model.add_mesh(name, Keyed::new(mesh), 0);
    files.truncate(4);
    files.push(encode_dds(card.diffuse.size, &card.diffuse_levels()));
    files.push(glb::write(&model, copyright).map_err(std::io::Error::other)?);
    Ok(files)
}
