//! What stands still is batched once for each tile. What moves is placed on every frame.

use glam::Vec3Swizzles;
use limelight_api::{Emitters, Resting, Scene, Snapshot, World};
use limelight_derive::{
    Grid, Key, Keyed, Pass, Stage, Tile, TileMap, TileStage, by_tile, differing,
};
use limelight_document::Document;
use limelight_trace::Emitter;
use limelight_world::detail::{Lot, Lots};
use limelight_world::library::{Library, Playback, Shape};
use limelight_world::{Batch, Light};

use super::hierarchy::Hierarchy;
use super::instance::Instance;
use super::subjects;
use super::zones::{Placement, Zones};
use crate::materials::retouch::{self, Retouched};

#[derive(Default, serde::Serialize)]
struct Contents {
    batches: Vec<Batch>,
    /// The keys of those that impostors stand in for.
    of_subjects: Vec<Key>,
    lights: Vec<Light>,
    moving: Vec<Placement>,
}

/// The channel of what the zones add to a picture. Without it, no object of this plugin is drawn.
pub struct Drawn(TileMap<Contents>);

const STAGE: TileStage<TileMap<Vec<Placement>>, Keyed<Vec<Placement>>, Contents> = TileStage {
    name: "Drawing instances",
    version: 1,
    tiles: |zones| zones.keys().copied().collect(),
    gather: |zones, tile| zones[&tile].clone(),
    compute: |placements| {
        let (moving, still): (Vec<_>, Vec<_>) = placements
            .iter()
            .filter(|placement| placement.moves || !placement.hidden)
            .cloned()
            .partition(|placement| placement.moves);
        let (mut shapes, mut lights) = (Vec::new(), Vec::new());
        let mut replaced = Vec::new();
        for placement in &still {
            let bulbs_end = shapes.len() + placement.asset.bulbs.len();
            add(placement, None, &mut shapes, &mut lights);
            if subjects::is_subject(placement) {
                replaced.extend(shapes.drain(bulbs_end..));
            }
        }
        let replaced = Shape::batches(replaced);
        let of_subjects = replaced.iter().map(Batch::key).collect();
        Contents {
            batches: [replaced, Shape::batches(shapes)].concat(),
            of_subjects,
            lights,
            moving,
        }
    },
    touched: |old, new| Some(differing(old, new)),
};

/// The instances that move are where they rest.
const RESTING: TileStage<TileMap<Contents>, Keyed<Contents>, Vec<Batch>> = TileStage {
    name: "Resting instances",
    version: 1,
    tiles: |tiles| tiles.keys().copied().collect(),
    gather: |tiles, tile| tiles[&tile].clone(),
    compute: |contents| {
        [contents.batches.clone(), Shape::batches(contents.moving_at_rest().0)].concat()
    },
    touched: |old, new| Some(differing(old, new)),
};

type Sources = (TileMap<Vec<Placement>>, TileMap<Contents>, Keyed<Retouched>);
type OfTile = (Keyed<Vec<Placement>>, Keyed<Contents>, Keyed<Retouched>);

const LOTS: TileStage<Sources, OfTile, Lot> = TileStage {
    name: "Listing still instances",
    version: 1,
    tiles: |(zones, drawn, _)| {
        drawn.keys().copied().filter(|own| zones.contains_key(own)).collect()
    },
    gather: |(zones, drawn, retouched), tile| {
        (zones[&tile].clone(), drawn[&tile].clone(), retouched.clone())
    },
    compute: |(placements, drawn, retouched)| {
        let own = placements.iter().filter(|own| subjects::is_subject(own));
        Lot {
            subjects: own.map(|own| subjects::subject(own, retouched)).collect(),
            batches: drawn.of_subjects.clone(),
        }
    },
    touched: |old, new| {
        (old.2 == new.2).then(|| &differing(&old.0, &new.0) | &differing(&old.1, &new.1))
    },
};

/// Those of models, and those that stand alone.
type Lights = (Grid, TileMap<Contents>, Vec<Light>);

const LIGHTS: Stage<Lights, TileMap<Vec<Emitter>>> = Stage {
    name: "Sorting lights",
    version: 1,
    compute: |(grid, tiles, own)| {
        let of_models =
            tiles.values().flat_map(|tile| [tile.lights.clone(), tile.moving_at_rest().1].concat());
        let tile = |light: &Light| grid.tile_at(light.position.xz().as_dvec2());
        by_tile(
            of_models
                .chain(own.iter().copied())
                .map(|light| (tile(&light), Emitter::new(light, None))),
        )
    },
};

impl Contents {
    fn moving_at_rest(&self) -> (Vec<Shape>, Vec<Light>) {
        let (mut shapes, mut lights) = (Vec::new(), Vec::new());
        for placement in self.moving.iter().filter(|own| !own.hidden) {
            add(placement, None, &mut shapes, &mut lights);
        }
        (shapes, lights)
    }
}

pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let Some((Zones(zones), library)) =
        world.channels.get().zip(world.channels.get::<Keyed<Library>>())
    else {
        return;
    };
    let drawn = pass.run_tiles(&STAGE, zones);
    let retouched = Keyed::new(retouch::changed(document, world));
    let lots = pass.run_tiles(&LOTS, &(zones.clone(), drawn.clone(), retouched));
    let tree = Hierarchy { document, library, time_s: None };
    let props =
        tree.shown_props().map(|(_, prop)| prop.drawn(library).placed(tree.frame(&prop.parent)));
    let props =
        Shape::batches(props.collect::<Vec<_>>()).into_iter().map(|batch| (Tile::default(), batch));
    let lights = tree.shown_lights().map(|(_, own)| own.light().placed(tree.frame(&own.parent)));
    let lights = pass.run(&LIGHTS, &(pass.grid, drawn.clone(), lights.collect()));
    world.channels.publish(Resting(by_tile(props)));
    world.channels.publish(Resting(pass.run_tiles(&RESTING, &drawn)));
    world.channels.publish(Emitters(TileMap::clone(&lights)));
    world.channels.publish(Lots(lots));
    world.channels.publish(Drawn(drawn));
}

fn add(
    placement: &Placement,
    playback: Option<Playback>,
    shapes: &mut Vec<Shape>,
    lights: &mut Vec<Light>,
) {
    let (own_shapes, own_lights) = placement.asset.contents(playback);
    shapes.extend(own_shapes.into_iter().map(|shape| Shape {
        material:
            shape.material.as_ref().map(|own| placement.material.as_ref().unwrap_or(own).clone()),
        ..shape.placed(placement.world_from_asset).with_look(placement.look)
    }));
    lights.extend(own_lights.into_iter().map(|light| light.placed(placement.world_from_asset)));
}

pub fn paint(snapshot: Snapshot, scene: &mut Scene) {
    if let Some((Drawn(tiles), tree)) = snapshot.channel().zip(Hierarchy::of(snapshot)) {
        let mut shapes = Vec::new();
        for tile in tiles.values() {
            scene.batches.extend_from_slice(&tile.batches);
            scene.lights.extend_from_slice(&tile.lights);
            for placement in tile.moving.iter().filter(|own| own.is_shown(tree)) {
                let record = tree.document.record::<Instance>(&placement.id);
                let playback = record.map(|own| own.playback(snapshot.time_s));
                let look = record.map_or(placement.look, |own| own.look(&placement.id));
                let now = Placement {
                    world_from_asset: tree.frame(&placement.id),
                    look,
                    ..placement.clone()
                };
                add(&now, playback, &mut shapes, &mut scene.lights);
            }
        }
        for (id, prop) in tree.shown_props() {
            shapes.push(
                prop.drawn(tree.library).placed(tree.frame(&prop.parent)).with_look(prop.look(id)),
            );
        }
        for (_, light) in tree.shown_lights() {
            let frame = tree.frame(&light.parent);
            let (own, placed) = (light.light(), light.light().placed(frame));
            scene.lights.push(placed);
            shapes.extend(light.bulb().map(|bulb| {
                bulb.placed(glam::Affine3A::from_translation(placed.position - own.position))
            }));
        }
        scene.batches.extend(Shape::batches(shapes));
    }
    let changed = retouch::changed(snapshot.document, snapshot.world);
    for batch in &mut scene.batches {
        if let Some(own) = batch.material.as_ref().and_then(|base| changed.get(&base.key())) {
            batch.material = Some(own.clone());
            if own.billboard {
                batch.bounds = batch.bounds.grown(batch.detail_m.min(batch.bounds.size().length()));
            }
        }
    }
    // Otherwise the picture would be drawn again for a change of time that nothing sees.
    if changed.values().any(|material| material.is_timed()) {
        scene.time_s = snapshot.time_s as f32;
    }
}
