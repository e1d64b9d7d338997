//! Facades from a modular kit. A stage only designs them; their parts are made when they are needed.

mod assemble;
mod design;
mod modules;

use std::sync::Arc;

use glam::Vec3;
use limelight_derive::{Keyed, key_of};
use limelight_world::city::{Building, Site};
use limelight_world::detail::{Lot, Origin, Part, Subject, Treatment};
use limelight_world::library::Shape;
use limelight_world::{Aabb, Batch, Instance, Mesh};

use crate::mesh_buildings;
use crate::model::Facades;
use assemble::Dressing;
use design::Design;

/// Neighbours are looked for this far beyond a tile.
pub const MARGIN_M: f64 = 100.0;
/// For a cornice, and for a water tank.
const OVERHANG_M: f32 = 0.6;
const ROOF_ROOM_M: f32 = 8.0;
/// A building with more bays times storeys stays plain.
const MOST_WINDOWS: usize = 20_000;

/// The buildings of one tile, given the batches that extrude them.
pub fn lot((site, extruded, facades): &(Site, Keyed<Vec<Batch>>, Facades)) -> Lot {
    let mut all = site.buildings();
    all.retain(|building| building.role.is_extruded());
    all.sort_by(|a, b| a.id.cmp(&b.id));
    let subject = |building: &&Building| {
        let design = (*facades == Facades::Kit).then(|| Design::of(building, &all));
        match design.filter(|own| own.0.window_count() <= MOST_WINDOWS) {
            Some((design, world_from_own)) => {
                let dressing = Dressing::of(building, &all);
                Subject {
                    origin: Origin::Kit,
                    world_from_own,
                    is_grounded: !design.has_underside,
                    form: key_of(&(assemble::VERSION, &design)),
                    look: key_of(&(assemble::VERSION, &design, &dressing)),
                    parts: Arc::new(move || assemble::parts(&design, &dressing)),
                    ..plain(building)
                }
            }
            None => plain(building),
        }
    };
    let own = all.iter().filter(|own| mesh_buildings::belongs(own, site.bounds()));
    Lot { subjects: own.map(subject).collect(), batches: extruded.iter().map(Batch::key).collect() }
}

fn plain(building: &Building) -> Subject {
    let (bounds, world_from_own) = (mesh_buildings::bounds(building), design::frame(building));
    let (key, building) = (key_of(building), building.clone());
    Subject {
        id: building.id.clone(),
        origin: Origin::Extrusion,
        world_from_own,
        bounds: Aabb { max: bounds.max + Vec3::Y * ROOF_ROOM_M, ..bounds }.grown(OVERHANG_M),
        is_grounded: building.clearance_m() <= 0.0,
        form: key,
        look: key,
        parts: Arc::new(move || {
            let mut mesh = Mesh::default();
            mesh_buildings::extrude(&mut mesh, &building);
            let (mesh_bounds, instance) = (mesh.bounds(), Instance::at(world_from_own.inverse()));
            let shape = Shape { mesh: Keyed::new(mesh), mesh_bounds, material: None, instance };
            vec![Part { shape, treatment: Treatment::Include, is_trim: false }]
        }),
    }
}
