//! Compares impostors with meshoptimizer's simplifier alone, at the same number of triangles: on the
//! kit's buildings in the city sample, and on the models in any folders that are given.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::{UVec2, Vec3};
use limelight_api::{World, import};
use limelight_derive::{Engine, Keyed};
use limelight_impostor::picture::Likeness;
use limelight_impostor::{Faces, Impostor, Recipe};
use limelight_impostors::plan::{Building, Impostors, Plan, zone_of};
use limelight_world::library::Shape;
use limelight_world::{Instance, Mesh, Vertex, srgb};
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rayon::prelude::*;

const SIDE: u32 = 256;
const KIT_BUILDINGS: usize = 24;

/// One mesh of shared vertices, with each tint in its colours.
fn flattened(shapes: &[Shape]) -> Mesh {
    let mut all = Vec::new();
    for shape in shapes {
        let matrix = shape.instance.world_from_model();
        all.extend(shape.mesh.indices.iter().map(|&index| {
            let own = &shape.mesh.vertices[index as usize];
            let position = (matrix.transform_point3(own.position) * 8192.0).round() / 8192.0 + 0.0;
            let mut vertex = Vertex::new(position, Vec3::Y, own.uv);
            let color = own.mean_paint(&shape.instance).albedo.map(srgb::from_linear).extend(1.0);
            vertex.srgb = color.to_array().map(|part| (part * 255.0).round() as u8);
            vertex
        }));
    }
    let (count, numbers) = meshopt::generate_vertex_remap(&all, None);
    let mut vertices = vec![all[0]; count];
    numbers.iter().zip(all).for_each(|(&number, own)| vertices[number as usize] = own);
    Mesh { vertices, indices: numbers }
}

/// What each of the simplifier's modes gives, if that is within the count.
fn rivals(shapes: &[Shape], count: usize) -> Vec<Faces> {
    let mesh = flattened(shapes);
    let points =
        VertexDataAdapter::new(bytemuck::cast_slice(&mesh.vertices), size_of::<Vertex>(), 0)
            .unwrap();
    let (loose, prune) = (SimplifyOptions::Permissive, SimplifyOptions::Prune);
    let careful = [SimplifyOptions::None, prune, loose, loose | prune]
        .map(|options| meshopt::simplify(&mesh.indices, &points, 3 * count, 1.0, options, None));
    let sloppy = meshopt::simplify_sloppy(&mesh.indices, &points, 3 * count, 1.0, None);
    let faces = |indices: Vec<u32>| {
        let own = Keyed::new(Mesh { indices, vertices: mesh.vertices.clone() });
        Faces::new(vec![Shape { mesh: own, instance: Instance::default(), ..shapes[0].clone() }])
    };
    careful.into_iter().chain([sloppy]).filter(|own| own.len() <= 3 * count).map(faces).collect()
}

/// What it has of its zone's atlas.
fn rectangle(all: &Impostors, building: &Building) -> UVec2 {
    let (tile, _) = all.plan.find(&building.subject.id).unwrap();
    let zone = all.workshop.zone(&all.plan.zones[&zone_of(tile)]);
    zone.atlas.rects[zone.index_of(&building.subject.id).unwrap()].size
}

/// `budget` gives one from the source's triangles.
fn compare(title: &str, all: &Impostors, buildings: &[&Building], budget: impl Fn(usize) -> usize) {
    let (mut sums, mut wins, mut silhouettes, mut triangles) =
        ([[0.0; 2]; 2], [0; 2], [1_f32; 2], [0; 2]);
    for building in buildings {
        let (shapes, source) = (building.source(), building.faces());
        let made = Impostor::new(
            &source,
            Recipe { budget: budget(source.triangle_count), ..building.recipe },
        );
        let ours = Faces::new(vec![made.textured(&source, rectangle(all, building))]);
        let theirs = rivals(&shapes, ours.triangle_count);
        for (kind, is_bare) in [true, false].into_iter().enumerate() {
            let likeness = |other: &Faces| Likeness::new(&source, other, SIDE, is_bare);
            let best =
                theirs.iter().map(likeness).min_by_key(|own| own.image_error.to_bits()).unwrap();
            let pair = [likeness(&ours), best];
            wins[kind] += usize::from(pair[0].image_error < pair[1].image_error);
            for (side, own) in pair.into_iter().enumerate() {
                sums[kind][side] += 100.0 * own.image_error / buildings.len() as f32;
                silhouettes[side] = silhouettes[side].min(own.silhouette);
            }
        }
        triangles = [triangles[0] + source.triangle_count, triangles[1] + ours.triangle_count];
    }
    let ([from, to], count) = (triangles.map(|own| own / buildings.len()), buildings.len());
    println!("{title}: {count} buildings, from {from} to {to} triangles on average");
    println!(
        "  worst silhouette: ours {:.1}%, meshopt {:.1}%",
        100.0 * silhouettes[0],
        100.0 * silhouettes[1]
    );
    for (name, ([ours, theirs], wins)) in
        ["bare", "in colour"].into_iter().zip(sums.into_iter().zip(wins))
    {
        println!(
            "  image error {name}: ours {ours:.2}%, meshopt {theirs:.2}%; lower for {wins} of {count}"
        );
    }
}

/// Of both shells of every prefab.
fn silhouettes(title: &str, plan: &Plan) {
    let prefabs: BTreeMap<_, _> = plan.buildings().map(|own| (own.prefab(), own)).collect();
    let measure = |building: &&Building| {
        let source = building.faces();
        let made = Impostor::new(&source, building.recipe);
        [&made.near, &made.distant].map(|shell| {
            (
                Likeness::new(&source, &made.bare(shell), SIDE, true).silhouette,
                building.subject.id.clone(),
            )
        })
    };
    let all: Vec<_> = Vec::from_iter(prefabs.into_values()).par_iter().map(measure).collect();
    for (shell, name) in ["near", "distant"].into_iter().enumerate() {
        let mut own: Vec<_> = all.iter().map(|pair| &pair[shell]).collect();
        own.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (count, (worst, id), median) = (own.len(), own[0], own[own.len() / 2].0);
        println!(
            "{title}, {count} prefabs: {name} silhouettes, worst {:.1}% ({id}), median {:.1}%",
            100.0 * worst,
            100.0 * median
        );
    }
}

fn main() {
    let registry = limelight_app::registry();
    let open = |document| {
        let world = World::derive_all(&registry, &document, &mut Engine::default());
        world.channels.get::<Impostors>().unwrap().clone()
    };
    let town = open(registry.new_document(registry.samples.iter().find(|own| own.name == "city")));
    silhouettes("Kit", &town.plan);
    let step = town.plan.buildings().count() / KIT_BUILDINGS;
    let kit: Vec<_> = town.plan.buildings().step_by(step).take(KIT_BUILDINGS).collect();
    compare("Kit", &town, &kit, |_| 5000);
    compare("Kit, with a budget of 300", &town, &kit, |_| 300);

    for folder in std::env::args().skip(1).filter(|argument| !argument.starts_with('-')) {
        let mut files: Vec<PathBuf> =
            std::fs::read_dir(&folder).unwrap().map(|own| own.unwrap().path()).collect();
        files.retain(|own| {
            own.extension().is_some_and(|own| own == "gltf")
                && own.to_string_lossy().contains("building")
        });
        files.sort();
        let empty = registry.new_document(None);
        let edits =
            import::import_all(&registry, &empty, None, &files, &Default::default()).unwrap().edits;
        let all = open(empty.apply(&edits).unwrap());
        silhouettes(&folder, &all.plan);
        let models: Vec<_> = all.plan.buildings().collect();
        compare(&folder, &all, &models, |_| 5000);
        compare("The same, at a quarter of their triangles", &all, &models, |source| source / 4);
    }
}
