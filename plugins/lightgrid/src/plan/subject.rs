//! What is baked: the scene at rest, as the painters draw it under each sky.

use glam::Vec3;
use limelight_api::{ForBake, ForExport, Scene, Snapshot, World, sky_edits};
use limelight_bake::Source;
use limelight_derive::Channels;
use limelight_world::{Batch, Beam, Camera, Instance, Light, Preset, Sky, srgb};
use serde::Serialize;

pub struct Subject {
    pub batches: Vec<Batch>,
    pub lighting: Lighting,
}

/// By preset.
#[derive(Serialize)]
pub struct Lighting {
    pub skies: [Sky; 4],
    /// The height and the linear colour of the endless ground.
    pub grounds: [Option<(f32, Vec3)>; 4],
    pub sources: Vec<Source>,
}

impl Default for Lighting {
    fn default() -> Self {
        Self { skies: Preset::ALL.map(Preset::sky), grounds: [None; 4], sources: Vec::new() }
    }
}

impl Subject {
    pub fn of(snapshot: Snapshot) -> Self {
        let paint = |preset: Preset, mut channels: Channels| {
            channels.publish(ForExport);
            channels.publish(ForBake);
            let world = &World { grid: snapshot.world.grid, channels, ..World::default() };
            let lit = snapshot.document.apply(&sky_edits(preset.name()));
            let document = lit.as_ref().unwrap_or(snapshot.document);
            Snapshot { document, world, ..snapshot }.scene(Camera::looking(Vec3::Z, Vec3::ZERO))
        };
        // With no channels, only the sky and whether there is ground are painted.
        let bare = Preset::ALL.map(|preset| paint(preset, Channels::default()));
        let [day, night] =
            [Preset::Noon, Preset::Night].map(|own| paint(own, snapshot.world.channels.clone()));
        let ground_srgb = day.ground_srgb.or(night.ground_srgb);
        let grounds = bare.each_ref().map(|own| {
            let color = ground_srgb.unwrap_or(own.ground_srgb?).map(srgb::byte_to_linear);
            own.ground_srgb.map(|_| (day.ground_m, color.into()))
        });
        let shared = day.lights.iter().zip(&night.lights).take_while(|(a, b)| a == b).count();
        let sources = sources(&day, 0..shared, [true; 4])
            .chain(sources(&day, shared..day.lights.len(), [true, true, true, false]))
            .chain(sources(&night, shared..night.lights.len(), [false, false, false, true]))
            .collect();
        Self {
            lighting: Lighting { skies: bare.map(|own| own.sky), grounds, sources },
            batches: night.batches.into_iter().filter_map(without_bulbs).collect(),
        }
    }
}

fn sources(
    scene: &Scene,
    range: std::ops::Range<usize>,
    presets: [bool; 4],
) -> impl Iterator<Item = Source> {
    scene.lights[range].iter().filter(|light| light.peak_candela() > 0.0).map(move |&light| {
        let mut source = Source { light, distribution: None, presets };
        if let Light { beam: Beam::Luminaire { distribution, .. }, .. } = &mut source.light {
            source.distribution =
                scene.distributions.get(std::mem::take(distribution) as usize).cloned();
        }
        source
    })
}

/// A bulb only shows where its light is.
fn without_bulbs(batch: Batch) -> Option<Batch> {
    let is_real = |instance: &Instance| !instance.is_bulb();
    let batch = if batch.instances.iter().all(is_real) {
        batch
    } else {
        let Batch { instances, bounds, .. } = Batch::new(
            batch.mesh.clone(),
            batch.instances.iter().copied().filter(is_real).collect(),
        );
        Batch { instances, bounds, ..batch }
    };
    (!batch.bounds.is_empty()).then_some(batch)
}
