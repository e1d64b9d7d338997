//! `export impostors`: for each zone a GLB and its two atlases, and one report.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine2, UVec2, Vec3};
use limelight_api::export::{
    Bulk, ExportError, Exporter, Files, Options, Sink, copyright, earlier_sets,
};
use limelight_api::{Snapshot, object};
use limelight_derive::{Keyed, Tile};
use limelight_formats::glb;
use limelight_formats::image::{Pixels, encode_png};
use limelight_impostor::{Maps, Rect};
use limelight_world::model::{Image, Model};
use limelight_world::{Material, Slot, Wrap, srgb};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::model::ImpostorSettings;
use crate::plan::{Impostors, zone_of};
use crate::{Memory, Zone, items};

const NAME: &str = "impostors";
const SUFFIXES: [&str; 3] = [".glb", "_albedo.png", "_finish.png"];
/// `impostor.wgsl` has the same number.
const MOST_SPECULAR: f32 = 0.08;

pub const EXPORTER: Exporter = Exporter {
    name: NAME,
    summary: "A GLB and two atlases for each zone, and a report",
    plays_curves: false,
    earlier: |out| earlier_sets(out, NAME, &SUFFIXES),
    draws: |_| true,
    has_content: |snapshot| {
        snapshot.channel::<Impostors>().is_some_and(|own| !own.plan.zones.is_empty())
    },
    has_tile: |snapshot, tile| {
        snapshot.channel::<Impostors>().is_some_and(|own| own.plan.plots.contains_key(&tile))
    },
    write: |_, _| Ok(Files::new()),
};

pub const BULK: Bulk = Bulk { name: NAME, is_slow: true, write };

fn paths(place: Tile) -> [String; 3] {
    SUFFIXES.map(|suffix| format!("zone_{place}{suffix}"))
}

fn write(snapshot: Snapshot, options: &Options, sink: Sink) -> Result<(), ExportError> {
    let Some(Impostors { plan, workshop, .. }) = snapshot.channel() else { return Ok(()) };
    let is_wanted = |place: Tile| {
        options.tiles.is_empty() || options.tiles.iter().any(|&own| zone_of(own) == place)
    };
    let wanted: Vec<_> = plan.zones.values().filter(|own| is_wanted(own.place)).collect();
    let (mut zones, copyright) = (Vec::new(), copyright(snapshot.document));
    for some in wanted.chunks(2 * rayon::current_num_threads().min(8)) {
        let made = some.par_iter().with_max_len(1).map(|own| {
            let zone = workshop.zone(own);
            own.buildings().find_map(|own| workshop.fault(own)).map_or(Ok(()), Err)?;
            Ok((files(&zone, &copyright)?, zone))
        });
        for (files, zone) in
            made.collect::<Result<Vec<_>, String>>().map_err(ExportError::Refused)?
        {
            zones.push(zone);
            sink(files, zones.len() as f32 / wanted.len() as f32)?;
        }
    }
    let report = report(&zones, &snapshot.document.settings());
    sink(vec![(format!("{NAME}/report.json"), report.into_bytes())], 1.0)
}

fn png(size: UVec2, texels: &[[u8; 4]]) -> Result<Vec<u8>, String> {
    encode_png(size.into(), Pixels::Opaque(texels)).map_err(|error| error.to_string())
}

fn files(zone: &Zone, copyright: &str) -> Result<Files, String> {
    let Maps { size, albedo, finish } = zone.maps(0);
    let albedo = png(size, &albedo)?;
    // glTF has its own channels for the finish, and emission in sRGB.
    let metal = |own: u8| ((f32::from(own) - 255.0 * MOST_SPECULAR) / (1.0 - MOST_SPECULAR)) as u8;
    let shine: Vec<_> = finish.iter().map(|own| [255, 255 - own[1], metal(own[0]), 255]).collect();
    let encoded: [u8; 256] =
        std::array::from_fn(|own| (srgb::from_linear(own as f32 / 255.0) * 255.0 + 0.5) as u8);
    let glow: Vec<_> = finish.iter().map(|own| [encoded[usize::from(own[2])]; 4]).collect();
    let images = [albedo.clone(), png(size / 2, &shine)?, png(size / 2, &glow)?];
    let model =
        Model { images: images.map(|own| Image::Embedded(own.into())).into(), ..model(zone) };
    let model = glb::write(&model, copyright).map_err(|error| error.cause)?;
    let names = paths(zone.plan.place).map(|name| format!("{NAME}/{name}"));
    Ok(names.into_iter().zip([model, albedo, png(size / 2, &finish)?]).collect())
}

/// Each building is a node with a material of its own, which moves its prefab's texture
/// coordinates to its rectangle.
fn model(zone: &Zone) -> Model {
    let (mut model, mut meshes) =
        (Model { metres_per_unit: 1.0, ..Model::default() }, HashMap::new());
    for ((index, building), impostor) in zone.plan.buildings().enumerate().zip(&zone.impostors) {
        if impostor.near.triangle_count() == 0 {
            continue;
        }
        let ([scale, shift], name) = (zone.atlas.transform(index), building.subject.id.to_string());
        let mut material = Material {
            color: Vec3::ONE,
            metallic: 1.0,
            roughness: 1.0,
            emissive: zone.tones[index].glow,
            map_from_uv: Affine2::from_scale_angle_translation(scale, 0.0, shift),
            wrap: [Wrap::Clamp; 2],
            ..Material::default()
        };
        for (image, slot) in [Slot::Color, Slot::Finish, Slot::Emissive].into_iter().enumerate() {
            material.maps[slot as usize] = Some(image);
        }
        let unpack = || Keyed::known(building.prefab(), impostor.mesh(&impostor.near));
        let mesh = meshes.entry(building.prefab()).or_insert_with(unpack).clone();
        let (scale, rotation, translation) =
            building.subject.world_from_own.to_scale_rotation_translation();
        let node = model.add_mesh(&name, mesh, model.materials.len());
        (node.translation, node.rotation, node.scale) = (translation, rotation.normalize(), scale);
        model.materials.push((name, material));
    }
    model
}

fn report(zones: &[Arc<Zone>], settings: &ImpostorSettings) -> String {
    let of_zone = |zone: &Arc<Zone>| {
        let [model, albedo, finish] = paths(zone.plan.place);
        json!({
            "id": zone.plan.place.to_string(),
            "tiles": zone.tiles.keys().map(Tile::to_string).collect::<Value>(),
            "model": model, "albedo": albedo, "finish": finish,
            "atlas_size": zone.atlas.size,
            "texels_per_m": limelight_geometry::rounded(zone.atlas.texels_per_m.into(), 2),
        })
    };
    let mut buildings = Vec::new();
    for (zone, (tile, far)) in
        zones.iter().flat_map(|zone| zone.tiles.iter().map(move |own| (zone, own)))
    {
        for (index, building) in (far.first..).zip(&far.plot.buildings) {
            let Rect { min, size } = zone.atlas.rects[index];
            let mut values = object(json!({ "id": building.subject.id }));
            values.extend(items::figures(building, &zone.impostors[index]));
            values.extend(object(json!({
                "budget": building.recipe.budget,
                "treatment": building.treatment,
                "prefab": format!("{:016x}", building.prefab() as u64),
                "tile": tile.to_string(),
                "zone": zone.plan.place.to_string(),
                "rectangle": [min.x, min.y, size.x, size.y],
                "emission": zone.tones[index].glow.as_dvec3().map(|own| limelight_geometry::rounded(own, 3)),
            })));
            buildings.push(Value::Object(values));
        }
    }
    let lines = |items: Vec<Value>| {
        items.iter().map(|own| format!("\n  {own}")).collect::<Vec<_>>().join(",")
    };
    let memory = Memory::of(zones);
    let totals = json!({
        "resident_bytes": memory.total(),
        "geometry_bytes": memory.geometry,
        "lowest_mip_bytes": memory.lowest_mips,
        "emissive_and_reflective_bytes": memory.panes,
        "budget_bytes": settings.budget_bytes(),
        "prefabs": memory.prefabs,
    });
    let totals = totals.to_string();
    let (zones, buildings) = (lines(zones.iter().map(of_zone).collect()), lines(buildings));
    format!(
        "{},\n\"zones\": [{zones}\n],\n\"buildings\": [{buildings}\n]}}\n",
        &totals[..totals.len() - 1]
    )
}
