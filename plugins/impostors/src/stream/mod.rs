//! Swaps the buildings that the painters drew for the level that each tile needs.

mod held;
mod needs;
mod streamer;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use limelight_api::{Scene, Snapshot};
use limelight_derive::{Keyed, Tile};
use limelight_viewport::{CubeMap, Influence};
use limelight_world::Batch;
use limelight_world::city::City;
use limelight_world::detail::Origin;
use rustc_hash::FxHashMap;

use crate::Zone;
use crate::model::ImpostorSettings;
use crate::plan::{Impostors, Plan, Plot, zone_of};
use crate::zone::Bare;
pub use held::Held;
pub use needs::{Level, Viewpoint};
pub use streamer::Streamer;

/// Only a city is streamed, so that a small scene is never drawn as less than it is.
fn streamed<'a>(snapshot: Snapshot<'a>) -> Option<&'a Impostors> {
    let has_city = snapshot.channel::<Keyed<City>>().is_some_and(|own| !own.tiles.is_empty());
    snapshot.channel().filter(|_| has_city)
}

/// What can be drawn from one viewpoint.
pub(crate) struct Stock<'a> {
    plan: &'a Plan,
    /// Empty if impostors are not drawn.
    zones: Arc<BTreeMap<Tile, Arc<Zone>>>,
    held: Held,
    view: Viewpoint,
    hibernate_m: f32,
}

impl<'a> Stock<'a> {
    fn new(snapshot: Snapshot, own: &'a Impostors, held: Held, view: Viewpoint) -> Self {
        let settings = snapshot.document.settings::<ImpostorSettings>();
        let zones = if settings.used { own.workshop.zones() } else { Arc::default() };
        Self { plan: &own.plan, zones, held, view, hibernate_m: settings.hibernate_distance as f32 }
    }

    /// As the window last drew it.
    pub fn shown(snapshot: Snapshot<'a>) -> Option<Self> {
        let own = streamed(snapshot)?;
        Some(Self::new(snapshot, own, own.streamer.held(), own.streamer.viewpoint()?))
    }

    fn zone(&self, tile: Tile, plot: &Keyed<Plot>) -> Option<&Zone> {
        let zone = self.zones.get(&zone_of(tile))?;
        (zone.tiles.get(&tile)?.plot == *plot).then_some(zone)
    }

    /// The best that there is, up to what it needs. With none, the painters' batches stay.
    pub fn level(&self, tile: Tile, plot: &Keyed<Plot>) -> Option<Level> {
        let wanted = self.view.level(self.plan.grid, tile, plot.bounds);
        let is_held = || self.held.full.get(&tile).is_some_and(|own| own.key() == plot.key());
        if wanted == Level::Full && (!plot.has_kit || is_held()) {
            return Some(Level::Full);
        }
        let zone = self.zone(tile, plot)?;
        let is_held = || self.held.near.get(&tile).is_some_and(|own| own.key() == zone.plan.key());
        Some(if wanted != Level::Distant && is_held() { Level::Near } else { Level::Distant })
    }

    /// A tile none of whose batches is there stays out.
    fn swap(&self, batches: &mut Vec<Batch>) {
        let mut levels = FxHashMap::default();
        batches.retain(|batch| {
            let owner =
                self.plan.owners.get(&batch.key()).filter(|own| own.origin != Origin::Extrusion);
            let Some(owner) = owner else { return true };
            let level = || self.level(owner.tile, &self.plan.plots[&owner.tile]);
            match *levels.entry(owner.tile).or_insert_with(level) {
                None => true,
                Some(level) => level == Level::Full && owner.origin == Origin::Model,
            }
        });
        for plan in self.plan.zones.values() {
            let zone = self.zones.get(&plan.place);
            let is_far = |(tile, _): &(Tile, _)| {
                matches!(levels.get(tile), Some(Some(Level::Near | Level::Distant)))
            };
            // Then one batch draws all the zone's water towers.
            let whole = zone.filter(|own| own.plan == *plan && plan.plots.iter().all(is_far));
            for (tile, _) in &plan.plots {
                match (levels.get(tile), zone) {
                    (Some(Some(Level::Full)), _) => {
                        batches.extend(
                            self.held
                                .full
                                .get(tile)
                                .into_iter()
                                .flat_map(|own| own.iter().cloned()),
                        );
                    }
                    (Some(&Some(level)), Some(zone)) => {
                        let (far, skin) = (&zone.tiles[tile], self.held.skin(zone));
                        let bare: &[Bare] =
                            if level == Level::Near { &self.held.near[tile] } else { &far.distant };
                        batches.extend(bare.iter().map(|(batch, material)| Batch {
                            material: Some(skin.materials[*material].clone()),
                            ..batch.clone()
                        }));
                        batches.extend(self.awake(if whole.is_some() {
                            &[]
                        } else {
                            &far.hibernating
                        }));
                    }
                    _ => {}
                }
            }
            batches.extend(self.awake(whole.map_or(&[], |own| &own.hibernating)));
        }
    }

    fn awake(&self, hibernating: &[Batch]) -> impl Iterator<Item = Batch> {
        hibernating
            .iter()
            .filter(|own| own.bounds.distance(self.view.eye) < self.hibernate_m)
            .cloned()
    }
}

fn uses_impostors(snapshot: Snapshot) -> bool {
    snapshot.document.settings::<ImpostorSettings>().used
}

pub(crate) fn finish(snapshot: Snapshot, scene: &mut Scene) {
    let Some(own) = streamed(snapshot) else { return };
    let (view, wake) = (Viewpoint::of(&scene.camera), snapshot.wake());
    let held = match wake {
        Some(wake) => own.follow(view, uses_impostors(snapshot), wake),
        None => own.wait_for(view, uses_impostors(snapshot), false),
    };
    let stock = Stock::new(snapshot, own, held, view);
    stock.swap(&mut scene.batches);
    if wake.is_some() {
        mark_provisional(&stock, &mut scene.reflections.maps);
    }
}

/// The window captures with what it has. So a map is captured again once its own tile is in full,
/// and once every zone is built.
fn mark_provisional(stock: &Stock, maps: &mut [CubeMap]) {
    let mut zones = stock.plan.zones.values().filter(|own| own.is_streamed);
    let is_unbuilt =
        !stock.zones.is_empty() && zones.any(|own| !stock.zones.contains_key(&own.place));
    let reach_m = 3.0 * stock.plan.grid.tile_size_m as f32;
    let is_near = |map: &&mut CubeMap| {
        !matches!(map.influence, Influence::Volume(_))
            || map.position.distance(stock.view.eye) < reach_m
    };
    for map in maps.iter_mut().filter(is_near) {
        let tile = stock.plan.grid.tile_at(glam::Vec3Swizzles::xz(map.position).as_dvec2());
        let stamp = u8::from(stock.held.full.contains_key(&tile))
            + 2 * u8::from(is_unbuilt)
            + 4 * u8::from(stock.zones.is_empty());
        map.surroundings = map.surroundings.salted(stamp.into());
    }
}

/// A cube map has its own nine tiles in full, as far as the window holds them.
pub(crate) fn finish_cube(snapshot: Snapshot, map: &CubeMap, batches: &mut Vec<Batch>) {
    let Some(own) = streamed(snapshot) else { return };
    let view = Viewpoint { eye: map.position, velocity: Vec3::ZERO, pixels: map.side as f32 / 2.0 };
    let held = match snapshot.wake() {
        Some(_) => own.streamer.held(),
        None => own.wait_for(view, uses_impostors(snapshot), true),
    };
    Stock::new(snapshot, own, held, view).swap(batches);
}
