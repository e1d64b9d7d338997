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
use limelight_world::city::City;
use limelight_world::detail::Origin;
use limelight_world::{Batch, Dissolve};
use rustc_hash::FxHashMap;

use crate::Zone;
use crate::model::ImpostorSettings;
use crate::plan::{Impostors, Plan, Plot, zone_of};
use crate::zone::Bare;
pub use held::Held;
pub use needs::{Blend, Level, Viewpoint};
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
    pub fn blend(&self, tile: Tile, plot: &Keyed<Plot>) -> Option<Blend> {
        let wanted = self.view.blend(self.plan.grid, tile, plot.bounds);
        let is_held = || self.held.full.get(&tile).is_some_and(|own| own.key() == plot.key());
        let full = if wanted.full > 0 && (!plot.has_kit || is_held()) { wanted.full } else { 0 };
        if full == Dissolve::STEPS {
            return Some(wanted);
        }
        let zone = self.zone(tile, plot)?;
        let is_held = || self.held.near.get(&tile).is_some_and(|own| own.key() == zone.plan.key());
        Some(Blend { full, near: if wanted.near > full && is_held() { wanted.near } else { full } })
    }

    /// A tile none of whose batches is there stays out.
    fn swap(&self, batches: &mut Vec<Batch>) {
        let mut blends = FxHashMap::default();
        batches.retain_mut(|batch| {
            let owner =
                self.plan.owners.get(&batch.key()).filter(|own| own.origin != Origin::Extrusion);
            let Some(owner) = owner else { return true };
            let blend = || self.blend(owner.tile, &self.plan.plots[&owner.tile]);
            blends.entry(owner.tile).or_insert_with(blend).is_none_or(|blend| {
                batch.dissolve = blend.dissolve(Level::Full);
                blend.full > 0 && owner.origin == Origin::Model
            })
        });
        let blend_of = |tile: &Tile| blends.get(tile).copied().flatten();
        for plan in self.plan.zones.values() {
            let zone = self.zones.get(&plan.place);
            let is_far = |(tile, _): &(Tile, _)| blend_of(tile).is_some_and(|own| own.full == 0);
            // Then one batch draws all the zone's water towers.
            let whole = zone.filter(|own| own.plan == *plan && plan.plots.iter().all(is_far));
            for (tile, blend) in
                plan.plots.iter().filter_map(|own| Some((own.0, blend_of(&own.0)?)))
            {
                let full = self.held.full.get(&tile).filter(|_| blend.full > 0);
                let full = full.into_iter().flat_map(|own| own.iter());
                batches.extend(full.filter_map(|own| own.dissolved(blend.dissolve(Level::Full))));
                let Some(zone) = zone.filter(|_| blend.level() != Level::Full) else { continue };
                self.add_impostors(batches, zone, tile, blend);
                if whole.is_none() {
                    let rest = Dissolve { from: blend.full, ..Dissolve::WHOLE };
                    batches.extend(self.awake(&zone.tiles[&tile].hibernating, rest));
                }
            }
            batches.extend(self.awake(whole.map_or(&[], |own| &own.hibernating), Dissolve::WHOLE));
        }
    }

    fn add_impostors(&self, batches: &mut Vec<Batch>, zone: &Zone, tile: Tile, blend: Blend) {
        let near: &[Bare] = if blend.near > blend.full { &self.held.near[&tile] } else { &[] };
        let skin = self.held.skin(zone);
        for (level, bare) in [(Level::Near, near), (Level::Distant, &zone.tiles[&tile].distant)] {
            batches.extend(bare.iter().filter_map(|(batch, material)| {
                let own = batch.dissolved(blend.dissolve(level))?;
                Some(Batch { material: Some(skin.materials[*material].clone()), ..own })
            }));
        }
    }

    fn awake(&self, hibernating: &[Batch], dissolve: Dissolve) -> impl Iterator<Item = Batch> {
        let is_near = |own: &&Batch| own.bounds.distance(self.view.eye) < self.hibernate_m;
        hibernating.iter().filter(is_near).filter_map(move |own| own.dissolved(dissolve))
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
    let pixels = map.side as f32 / 2.0;
    let view = Viewpoint { eye: map.position, velocity: Vec3::ZERO, pixels, fades: false };
    let held = match snapshot.wake() {
        Some(_) => own.streamer.held(),
        None => own.wait_for(view, uses_impostors(snapshot), true),
    };
    Stock::new(snapshot, own, held, view).swap(batches);
}
