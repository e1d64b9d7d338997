use glam::Vec3;
use limelight_derive::{Keyed, key_of};
use limelight_world::{Aabb, Batch, Camera, Id};

use crate::Scene;

/// Level `n` has a roughness of `n / 4`, and half the side of the one before.
pub const GLOSS_LEVELS: usize = 5;
/// Further cube maps with a sphere are not used.
pub const MOST_MARKERS: usize = 8;

/// Turns the batches that surround a cube map, which cast its shadows, into those that its faces draw.
pub type Seen<'a> = &'a dyn Fn(&CubeMap, &mut Vec<Batch>);

/// What surfaces mirror. With no maps, that is the sky.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reflections {
    pub maps: Vec<CubeMap>,
    /// A surface takes the nearest gloss level, rather than a mix of two.
    pub quantises: bool,
    /// What a volume's map shows is taken to lie on that volume's faces.
    pub projects: bool,
    /// A volume fades out over this distance beyond its faces.
    pub blend_m: f32,
    /// The index of a map that is being looked at, and the roughness to show it at. It comes first.
    pub shown: Option<(usize, f32)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CubeMap {
    /// Its kind and id, by which it is known from one frame to the next.
    pub name: (&'static str, Id),
    pub position: Vec3,
    /// Of a face, in pixels. It is held at a power of two, as far as the quality allows.
    pub side: u32,
    pub influence: Influence,
    /// What it is a picture of, from [`Scene::surroundings`].
    pub surroundings: Keyed<Scene>,
    /// The radius of a chrome ball that shows it. Zero draws none.
    pub ball_m: f32,
}

/// A point takes the nearest sphere that covers it, else the smallest volume, else the default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Influence {
    Sphere { radius_m: f32, is_default: bool },
    Volume(Aabb),
    None,
}

impl Scene {
    /// All of it that a cube map can show, without the camera, the overlays or the finish.
    pub fn surroundings(&self) -> Keyed<Self> {
        let mut materials = self.batches.iter().filter_map(|batch| batch.material.as_ref());
        let is_timed = materials.any(|material| material.is_timed());
        let own = Self {
            sky: self.sky,
            ground_srgb: self.ground_srgb,
            ground_m: self.ground_m,
            ground_material: self.ground_material.clone(),
            batches: self.batches.clone(),
            lights: self.lights.clone(),
            distributions: self.distributions.clone(),
            fog: self.fog,
            baked: self.baked.clone(),
            time_s: if is_timed { self.time_s } else { 0.0 },
            ..Self::new(Camera::looking(Vec3::ZERO, Vec3::NEG_Z))
        };
        let air = format!("{:?}", (own.sky, own.fog, own.ground_srgb, own.ground_m, own.time_s));
        Keyed::known(
            key_of(&(
                air,
                &own.ground_material,
                &own.batches,
                &own.lights,
                &own.distributions,
                &own.baked,
            )),
            own,
        )
    }
}
