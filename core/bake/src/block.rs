//! Bakes the volumes of one tile.

use glam::{IVec3, Vec3};
use limelight_world::{Aabb, Batch, Light, Sky};
use rayon::prelude::*;

use crate::grid::{Lattice, Packed, SAMPLES, Sample, bounds_of};
use crate::rays::{Bundle, Directions, Soup};
use crate::surface::{Colors, Faces, Patches, Source, bounce, direct, faces_of};
use crate::tracer::{Geometry, Surroundings, Tracer};
use crate::{Quality, StandIn};

/// With more, a bake would pass 2 GB.
const MOST_TRIANGLES: usize = 3_000_000;
/// Patches times their directions. What they see takes two bytes for each.
const MOST_PATCH_RAYS: usize = 250_000_000;
const MOST_PATCHES: usize = 800_000;

/// A tile and all that its light depends on.
#[derive(Clone)]
pub struct Block {
    /// In plan: the tile, and the ground whose geometry is used in full.
    pub tile: Aabb,
    pub detailed: Aabb,
    pub batches: Vec<Batch>,
    /// Buildings, in full or as impostors. They are used whole, wherever they are.
    pub buildings: Vec<Batch>,
    pub stand_ins: Vec<StandIn>,
    /// The height and the linear colour of endless ground.
    pub ground: Option<(f32, Vec3)>,
    /// For each preset that is to be baked.
    pub skies: [Option<Sky>; 4],
    pub sources: Vec<Source>,
    pub bounces: u32,
}

/// A block whose surfaces have their light, ready for any of its volumes to be baked.
pub struct LitBlock<'a> {
    /// Positions are relative to this, so that they are as fine anywhere in the world.
    pub origin: Vec3,
    pub geometry: Geometry,
    faces: Faces<'a>,
    light: Vec<Colors>,
    /// For samples that are shut in, and for those in the open, each with where its sky is in `light`.
    directions: [(Directions, usize); 2],
    clearance_m: f32,
    presets: [bool; 4],
}

impl Block {
    fn faces(&self, origin: Vec3) -> Result<Faces<'_>, String> {
        let column = |own: Aabb| Aabb {
            min: (own.min - origin).with_y(-1e5),
            max: (own.max - origin).with_y(1e5),
        };
        let (mut faces, region) = (Faces::new(column(self.tile)), column(self.detailed));
        let everywhere = Aabb::around(Vec3::ZERO, f32::MAX);
        let whole = self.buildings.iter().map(|own| (own, everywhere));
        for (batch, region) in self.batches.iter().map(|own| (own, region)).chain(whole) {
            let own = batch.mesh.bounds();
            let is_near = |instance: &&limelight_world::Instance| {
                column(own.placed(instance.world_from_model())).touches(region)
            };
            for instance in batch.instances.iter().filter(is_near) {
                for face in faces_of(batch, instance, origin, region) {
                    faces.add(face);
                    if faces.all.len() > MOST_TRIANGLES {
                        let millions = MOST_TRIANGLES / 1_000_000;
                        return Err(format!(
                            "it and its neighbours have more than {millions} million triangles; simplify the models, or make the tiles smaller"
                        ));
                    }
                }
            }
        }
        for StandIn { bounds, albedo } in &self.stand_ins {
            faces.add_box(Aabb { min: bounds.min - origin, max: bounds.max - origin }, *albedo);
        }
        self.ground.into_iter().for_each(|(height_m, color)| faces.add_ground(height_m, color));
        Ok(faces)
    }

    fn sky_along(&self, ways: &[Vec3]) -> Vec<Colors> {
        let colors = |&way: &Vec3| {
            bytemuck::cast(self.skies.map(|sky| sky.map_or(Vec3::ZERO, |sky| sky.luminance(way))))
        };
        ways.iter().map(colors).collect()
    }

    /// The suns too, relative to an origin.
    fn sources(&self, origin: Vec3) -> Vec<Source> {
        let suns = self.skies.iter().enumerate().filter_map(|(preset, sky)| {
            let light = Light::sun(sky.as_ref().filter(|own| own.sun_lux != Vec3::ZERO)?);
            Some(Source {
                light,
                distribution: None,
                presets: std::array::from_fn(|own| own == preset),
            })
        });
        let moved = self.sources.iter().map(|own| Source {
            light: Light { position: own.light.position - origin, ..own.light },
            presets: std::array::from_fn(|preset| {
                own.presets[preset] && self.skies[preset].is_some()
            }),
            distribution: own.distribution.clone(),
        });
        suns.chain(moved.filter(|own| own.presets.contains(&true))).collect()
    }

    /// None if `goes_on`, which is asked between the long steps, says to stop.
    pub fn light(
        &self,
        quality: Quality,
        tracer: &mut dyn Tracer,
        goes_on: &mut dyn FnMut() -> bool,
    ) -> Result<Option<LitBlock<'_>>, String> {
        let (effort, origin) = (quality.effort(), self.tile.center().round().with_y(0.0));
        let faces = self.faces(origin)?;
        let soup = Soup::new(faces.all.iter().map(|face| face.triangle).collect());
        if !goes_on() {
            return Ok(None);
        }
        let most = (MOST_PATCH_RAYS / effort.patch_rays[0]).min(MOST_PATCHES);
        let mut patches = Patches::new(&faces, &soup, effort.patch_m, most);
        // A draft's rays cost less than finding out which would be wasted.
        if quality > Quality::Draft {
            patches.drop_buried(&faces, &soup);
        }
        if !goes_on() {
            return Ok(None);
        }
        let Patches { charts, all: patches } = patches;
        let nights = self.skies.map(|sky| sky.map_or(0.0, |sky| sky.night));
        let first = direct(&patches, &soup, &self.sources(origin), nights);
        if !goes_on() {
            return Ok(None);
        }
        let (geometry, ways) =
            (Geometry { soup, charts }, effort.patch_rays.map(|count| Directions::new(count).ways));
        let sky = self.sky_along(&ways.concat());
        let mut light = bounce((&patches, &first), (&ways, &sky), self.bounces, &geometry, tracer)?;
        let directions = effort.rays.map(|count| {
            let (directions, first_sky) = (Directions::new(count), light.len());
            light.extend(self.sky_along(&directions.ways));
            (directions, first_sky)
        });
        let presets = self.skies.map(|sky| sky.is_some());
        Ok(Some(LitBlock {
            origin,
            geometry,
            faces,
            light,
            directions,
            clearance_m: effort.clearance_m,
            presets,
        }))
    }
}

impl LitBlock<'_> {
    /// Of each triangle, without its textures.
    pub fn colors(&self) -> impl Iterator<Item = Vec3> {
        self.faces.all.iter().map(|face| face.color)
    }

    /// For each volume, each preset that has a sky. A volume's result does not depend on the others.
    pub fn bake(
        &self,
        volumes: &[IVec3],
        tracer: &mut dyn Tracer,
    ) -> Result<Vec<[Option<Packed>; 4]>, String> {
        let lattice = |&volume: &IVec3| {
            Lattice::new(
                bounds_of(volume).min - self.origin,
                self.clearance_m,
                &self.faces,
                &self.geometry.soup,
            )
        };
        let lattices: Vec<_> = volumes.par_iter().with_max_len(1).map(lattice).collect();
        let mut gathered = Vec::new();
        for (kind, (directions, first_sky)) in self.directions.iter().enumerate() {
            let bundles =
                lattices.iter().flat_map(|own| Bundle::each_of(&own.traced[kind], |point| point.0));
            let surroundings =
                Surroundings { light: &self.light, directions, first_sky: *first_sky };
            gathered.push(tracer.gather(
                &self.geometry,
                &bundles.collect::<Vec<_>>(),
                surroundings,
            )?);
        }
        let mut rest: Vec<_> = gathered.iter().map(|samples| samples.iter()).collect();
        let sorted = lattices.iter().map(|lattice| {
            let mut by_index: Vec<Option<&[Sample; 4]>> = vec![None; SAMPLES];
            for (points, samples) in lattice.traced.iter().zip(&mut rest) {
                points
                    .iter()
                    .zip(samples)
                    .for_each(|((_, index), own)| by_index[*index] = Some(own));
            }
            (lattice, by_index)
        });
        let pack = |(lattice, samples): (&Lattice, Vec<Option<&[Sample; 4]>>)| {
            std::array::from_fn(|preset| {
                let own = samples.iter().flatten().map(|presets| &presets[preset]);
                self.presets[preset].then(|| Packed::new(lattice, &own.collect::<Vec<_>>()))
            })
        };
        Ok(sorted.collect::<Vec<_>>().into_par_iter().with_max_len(1).map(pack).collect())
    }
}
