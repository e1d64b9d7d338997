use limelight_api::{World, placed};
use limelight_derive::{Keyed, Pass, TileStage, overrides};
use limelight_document::{Document, Record};
use limelight_world::city::{City, Site};

use crate::model::{ProbeOverride, ProbeRules};
use crate::{Probe, place};

type Ruled<T> = (T, ProbeRules);

const PLACE: TileStage<Ruled<Keyed<City>>, Ruled<Site>, Vec<Probe>> = TileStage {
    name: "Placing probes",
    version: 1,
    tiles: |(city, _)| city.tiles.clone(),
    gather: |(city, rules), tile| (city.site(tile, rules.clearance + 1.0), rules.clone()),
    compute: place::place,
    touched: |_, _| None,
};

pub fn derive(document: &Document, pass: &mut Pass, world: &mut World) {
    let city = world.channels.get::<Keyed<City>>().cloned().unwrap_or_default();
    let generated = pass.run_tiles(&PLACE, &(city, document.settings()));
    let probes = overrides::apply::<Probe>(pass, generated, document.table::<ProbeOverride>());
    placed::publish(pass, world, document, probes, ProbeOverride::SECTION, "probe");
}
