//! The designs where they stand, and their copies a tile at a time.

use std::collections::{BTreeMap, BTreeSet};

use limelight_api::{Drawing, Ladder, World};
use limelight_derive::overrides::Corrected;
use limelight_derive::{Keyed, Pass, TileMap, TileStage, differing};
use limelight_document::Document;
use limelight_world::library::Shape;
use limelight_world::{Batch, Instance};

use crate::looks::{self, Look, Recipe};
use crate::model::{Build, Rock};
use crate::placed::{PlacedRock, design};

/// The shares of the picture's height from which a copy has each finer level.
const FINER_FROM: [f32; 3] = [0.02, 0.06, 0.2];

/// By the design and the variation that copies name.
type Kit = BTreeMap<(String, u32), (Build, Keyed<Look>)>;
type Everywhere = (TileMap<Vec<PlacedRock>>, Keyed<Kit>);
type InTile = (Keyed<Vec<PlacedRock>>, Keyed<Kit>);

const COPIES: TileStage<Everywhere, InTile, Vec<Batch>> = TileStage {
    name: "Drawing rocks",
    version: 1,
    tiles: |(tiles, _)| tiles.keys().copied().collect(),
    gather: |(tiles, kit), tile| (tiles[&tile].clone(), kit.clone()),
    compute: |(rocks, kit)| {
        Shape::batches(rocks.iter().filter_map(|own| {
            let (build, look) = kit.get(&(own.stance.rock.clone(), own.stance.variation))?;
            shape(look, own.world_from_mesh(*build))
        }))
    },
    touched: |old, new| (old.1 == new.1).then(|| differing(&old.0, &new.0)),
};

fn shape(look: &Look, matrix: glam::Affine3A) -> Option<Shape> {
    let (mesh, material) = (look.meshes.first()?.clone(), Some(look.material.clone()));
    Some(Shape { mesh, mesh_bounds: look.bounds, material, instance: Instance::at(matrix) })
}

pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let Some(placed) = world.channels.get::<Corrected<PlacedRock>>() else { return };
    let recipe = |rock: &Rock, variation: u32, is_copy: bool| Recipe {
        form: rock.variation(variation),
        coat: rock.coat(world.channels.get()),
        baking: rock.baking(),
        is_copy,
    };
    let shown: Vec<&Rock> =
        document.records::<Rock>().map(|own| own.1).filter(|own| !own.hidden).collect();
    let named: BTreeSet<(&str, u32)> =
        placed.iter().map(|own| (&*own.stance.rock, own.stance.variation)).collect();
    let copied: Vec<_> =
        named.into_iter().filter_map(|own| Some((own, design(document, own.0)?.1))).collect();
    let recipes = shown.iter().map(|own| recipe(own, 0, false));
    let recipes =
        recipes.chain(copied.iter().map(|((_, variation), own)| recipe(own, *variation, true)));
    let looks = looks::derive(pass, recipes.collect(), &mut world.report.failures);
    let (of_shown, of_copies) = looks.split_at(shown.len());

    let shapes =
        shown.iter().zip(of_shown).filter_map(|(own, look)| shape(look, own.world_from_mesh()));
    let entry = |(((name, variation), rock), look): (&((&str, u32), &Rock), &Keyed<Look>)| {
        ((name.to_string(), *variation), (rock.build(), look.clone()))
    };
    let kit = Keyed::new(copied.iter().zip(of_copies).map(entry).collect());
    let tiles = pass.run_tiles(&COPIES, &(placed.tiles.clone(), kit));
    world.channels.publish(Drawing::Whole(Keyed::new(Shape::batches(shapes))));
    world.channels.publish(Drawing::Tiles(tiles));
    for look in of_copies {
        if let [coarse, finer @ ..] = &look.meshes[..] {
            let finer = FINER_FROM.into_iter().zip(finer.iter().cloned()).collect();
            world.channels.publish(Ladder { coarse: coarse.key(), bounds: look.bounds, finer });
        }
    }
}
