//! `limelight bake`.

use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail};
use limelight_api::{Depth, World, counted};
use limelight_derive::Tile;
use limelight_lightgrid::bake::{Device, Order, Shard, bake_tile};
use limelight_lightgrid::plan::Plan;
use limelight_lightgrid::store::{self, Catalog};
use limelight_lightgrid::{GridSettings, Status};
use limelight_world::Preset;
use serde_json::json;

use super::arguments::{Bake, BakeOrder};
use super::project::{Project, sound};
use super::{answer, tell, with_bar};

/// What is to be baked.
pub struct Work {
    pub plan: Plan,
    pub order: Order,
    pub tiles: Vec<Tile>,
}

pub fn plan(project: &mut Project) -> Result<Plan> {
    project.require(|section, _| section != "curves")?;
    let world = sound(World::derive_to(
        Depth::Baking,
        project.registry,
        &project.document,
        &mut project.engine,
    ))?;
    let plan = world.channels.get::<Plan>().context("this build has no light grids")?;
    plan.refusal.clone().map_or_else(|| Ok(plan.clone()), |cause| Err(anyhow!(cause)))
}

impl Work {
    pub fn of(project: &mut Project, arguments: &BakeOrder) -> Result<Self> {
        let (plan, mut order) =
            (plan(project)?, Order::of(&project.document.settings::<GridSettings>()));
        order.quality = arguments.quality.unwrap_or(order.quality);
        if !arguments.preset.is_empty() {
            order.presets = Preset::ALL.map(|own| arguments.preset.contains(&own));
        } else if !order.presets.contains(&true) {
            bail!("light_grid has every sky turned off; turn one on, or name it with --preset");
        }
        let mut tiles: Vec<Tile> = plan.kept_tiles().collect();
        // Those that have left the project are visited too, so that their files go.
        tiles.extend(store::files(project.bakes.folder()).into_iter().map(|own| own.1));
        if let Some(tile) = arguments.tiles.iter().find(|tile| !tiles.contains(tile)) {
            bail!("{tile} has no volumes to bake; `bake --dry-run` lists the tiles that have");
        }
        tiles.retain(|tile| arguments.tiles.is_empty() || arguments.tiles.contains(tile));
        tiles.sort_unstable();
        tiles.dedup();
        Ok(Self { plan, order, tiles })
    }
}

pub fn bake(mut project: Project, arguments: &Bake) -> Result<()> {
    let begun = Instant::now();
    let Work { plan, order, tiles } = Work::of(&mut project, &arguments.order)?;
    let (order, folder) = (Order { forces: arguments.force, ..order }, project.bakes.folder());
    let tiles = arguments.shard.unwrap_or(Shard::WHOLE).tiles(&plan, &tiles);
    let status = Status::of(&plan, &Catalog::read(folder), &order);
    let tally = |tile: &Tile| status.tiles.get(tile).map(|own| &**own).cloned().unwrap_or_default();
    let whole: u64 = tiles.iter().map(|tile| tally(tile).due_cost).sum();
    if arguments.dry_run {
        let lines = tiles.iter().map(|tile| {
            let own = tally(tile);
            let stale = own.stale.iter().map(Vec::len).max();
            let values = json!({ "volumes": own.kept, "due": own.due, "stale": stale, "cost": own.due_cost, "bytes": own.bytes });
            format!("\n  \"{tile}\": {values}")
        });
        let (lines, seconds) =
            (lines.collect::<Vec<_>>().join(","), order.estimate(whole).as_secs());
        return answer(format!("{{\"estimated_seconds\": {seconds}, \"tiles\": {{{lines}\n}}}}"));
    }
    let mut device = Device::open(arguments.order.device).map_err(|cause| anyhow!(cause))?;
    let (mut spent, mut volumes, mut baked_tiles) = (0, 0, 0);
    with_bar(|progress| {
        for tile in &tiles {
            let cost = tally(tile).due_cost;
            let mut report =
                |share: f32| progress((spent as f32 + share * cost as f32) / whole.max(1) as f32);
            let count = bake_tile(&plan, folder, *tile, &order, &mut device, &mut report)
                .map_err(|cause| anyhow!(cause))?;
            (spent, volumes, baked_tiles) =
                (spent + cost, volumes + count, baked_tiles + usize::from(count > 0));
        }
        anyhow::Ok(())
    })?;
    store::remove_abandoned_drafts(folder);
    device
        .fallback
        .iter()
        .for_each(|cause| tell(format!("warning: the GPU was given up for the CPU: {cause}")));
    answer(match volumes {
        0 if status.all.kept == 0 => "Baked 0 volumes: the project has no surfaces to light".into(),
        0 if tiles.is_empty() => "Baked 0 volumes: this shard has no tiles".into(),
        0 => "Baked 0 volumes: the light grid is up to date".into(),
        _ => {
            let (volumes, tiles) = (counted(volumes, "volume"), counted(baked_tiles, "tile"));
            format!(
                "Baked {volumes} of {tiles} in {:.1} s, on {}",
                begun.elapsed().as_secs_f64(),
                device.name()
            )
        }
    })
}
