//! The project's models and prefabs, ready to be placed.

use std::collections::BTreeMap;

use glam::{Affine3A, Quat, Vec3};
use limelight_derive::{Key, Keyed};
use serde::Serialize;

use crate::effect::Look;
use crate::model::{Model, Pose};
use crate::{Aabb, Batch, Id, Instance, Light, Material, Mesh, Texture};

/// Published as `Keyed<Library>`.
#[derive(Default, Serialize)]
pub struct Library {
    /// By their files' paths in the project.
    pub assets: BTreeMap<Id, Keyed<Asset>>,
    /// By id, as their files have them. A picture has the artist's changes laid over these.
    pub materials: BTreeMap<Id, Keyed<Material>>,
}

/// The channel of the project's textures, by path. They are decoded only in a world that draws.
#[derive(Default)]
pub struct Pictures(pub BTreeMap<String, Keyed<Texture>>);

/// A model, or a prefab with all its references resolved.
#[derive(Default, Serialize)]
pub struct Asset {
    pub pieces: Vec<Piece>,
    /// A prefab's own, each with a suffix like a piece's.
    pub lights: Vec<(String, Light)>,
    pub bulbs: Vec<Shape>,
    pub bounds: Aabb,
    /// How many prefabs deep it is.
    pub depth: usize,
    /// Why some or all of it is missing.
    pub faults: Vec<Fault>,
}

/// One use of a model in an asset.
#[derive(Clone, Serialize)]
pub struct Piece {
    /// The names of the prefab items that lead to it, each after a colon.
    pub suffix: String,
    pub model: Keyed<ReadyModel>,
    pub asset_from_model: Affine3A,
    /// The same as scales, rotations and translations, the outermost first. One alone cannot shear.
    pub levels: Vec<(Vec3, Quat, Vec3)>,
    pub tags: Vec<String>,
    /// In place of all the model's own.
    pub material: Option<Keyed<Material>>,
    pub look: Look,
}

#[derive(Serialize)]
pub struct ReadyModel {
    pub path: Id,
    pub parsed: Keyed<Model>,
    pub materials: Vec<Keyed<Material>>,
    /// These three are as it stands with no animation.
    pub shapes: Vec<Shape>,
    pub lights: Vec<Light>,
    pub bounds: Aabb,
}

/// One mesh in one place.
#[derive(Clone, Serialize)]
pub struct Shape {
    pub mesh: Keyed<Mesh>,
    pub mesh_bounds: Aabb,
    pub material: Option<Keyed<Material>>,
    pub instance: Instance,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fault {
    /// The files that lead to it, the outermost first.
    pub chain: Vec<Id>,
    /// The file to mend.
    pub culprit: Id,
    pub line: Option<usize>,
    pub cause: String,
}

/// Where a model is in its animation.
#[derive(Clone, Copy)]
pub struct Playback<'a> {
    /// As [`Model::clips_named`] takes it.
    pub clip: &'a str,
    pub time_s: f32,
    pub repeats: bool,
}

/// The file that a reference means. People leave out the folder, or a prefab's suffix.
pub fn resolve<'a, T>(files: &'a BTreeMap<Id, T>, reference: &str) -> Option<(&'a Id, &'a T)> {
    files.get_key_value(reference).or_else(|| {
        let path = reference.trim().replace('\\', "/");
        let path = Some(path.trim_start_matches("../").trim_start_matches("./"))
            .filter(|path| !path.is_empty())?;
        let guesses = [
            path.to_owned(),
            format!("sources/{path}"),
            format!("prefabs/{path}"),
            format!("{path}.json"),
            format!("prefabs/{path}.json"),
        ];
        let exact = guesses.iter().find_map(|guess| files.get_key_value(guess.as_str()));
        exact.or_else(|| {
            files
                .iter()
                .find(|(file, _)| guesses.iter().any(|guess| guess.eq_ignore_ascii_case(file)))
        })
    })
}

impl Library {
    pub fn find(&self, reference: &str) -> Option<&Keyed<Asset>> {
        resolve(&self.assets, reference).map(|(_, asset)| asset)
    }
}

impl Fault {
    pub fn missing(reference: &str) -> Self {
        let cause =
            "the project has no such model or prefab; import it, or correct the path".into();
        Self { chain: vec![reference.into()], culprit: reference.into(), line: None, cause }
    }
}

impl Playback<'_> {
    /// The time within the clips.
    pub fn clip_time_s(self, model: &Model) -> f32 {
        let length_s =
            model.clips_named(self.clip).iter().map(|clip| clip.duration_s()).fold(0.0, f32::max);
        if self.repeats && length_s > 0.0 { self.time_s.max(0.0) % length_s } else { self.time_s }
    }

    pub fn pose(self, model: &Model) -> Pose<'_> {
        model.pose(&model.clips_named(self.clip), self.clip_time_s(model))
    }
}

impl Shape {
    pub fn placed(&self, matrix: Affine3A) -> Self {
        Self { instance: self.instance.placed(matrix), ..self.clone() }
    }

    /// It changes only a shape that has a material.
    pub fn with_look(self, look: Look) -> Self {
        let instance =
            self.material.as_ref().map_or(self.instance, |_| self.instance.with_look(look));
        Self { instance, ..self }
    }

    pub fn bounds(&self) -> Aabb {
        self.mesh_bounds.placed(self.instance.world_from_model())
    }

    /// One batch for each mesh and material.
    pub fn batches(shapes: impl IntoIterator<Item = Self>) -> Vec<Batch> {
        let mut groups = BTreeMap::<(Option<Key>, Key, bool), (Self, Vec<Instance>)>::new();
        for shape in shapes {
            let (material, instance) = (shape.material.as_ref().map(Keyed::key), shape.instance);
            let key = (material, shape.mesh.key(), instance.is_bulb());
            groups.entry(key).or_insert((shape, Vec::new())).1.push(instance);
        }
        let batch = |(shape, instances): (Self, Vec<Instance>)| {
            let size = |instance: &Instance| {
                shape.mesh_bounds.placed(instance.world_from_model()).size().length()
            };
            let detail_m = instances.iter().map(size).fold(0.0, f32::max);
            Batch {
                material: shape.material,
                casts_shadow: !shape.instance.is_bulb(),
                ..Batch::bounded(shape.mesh, shape.mesh_bounds, instances)
            }
            .detail(detail_m)
        };
        groups.into_values().map(batch).collect()
    }
}

impl ReadyModel {
    pub fn triangle_count(&self) -> usize {
        self.shapes.iter().map(|shape| shape.mesh.indices.len() / 3).sum()
    }

    pub fn new(path: Id, parsed: Keyed<Model>, materials: Vec<Keyed<Material>>) -> Self {
        let (shapes, lights) = contents(&parsed.pose(&[], 0.0), &materials);
        let around_lights = || Aabb::of(lights.iter().map(|light| light.position));
        let bounds =
            shapes.iter().map(Shape::bounds).reduce(Aabb::union).unwrap_or_else(around_lights);
        Self { path, parsed, materials, shapes, lights, bounds }
    }
}

fn contents(pose: &Pose, materials: &[Keyed<Material>]) -> (Vec<Shape>, Vec<Light>) {
    let shapes = pose.parts().map(|(part, model_from_part)| Shape {
        mesh: part.mesh,
        mesh_bounds: part.bounds,
        material: materials.get(part.material).cloned(),
        instance: Instance::at(model_from_part),
    });
    (shapes.collect(), pose.lights().collect())
}

impl Asset {
    pub fn is_animated(&self) -> bool {
        self.pieces.iter().any(|piece| !piece.model.parsed.clips.is_empty())
    }

    /// All its meshes and lights in its own space, at a moment or else at rest.
    pub fn contents(&self, playback: Option<Playback>) -> (Vec<Shape>, Vec<Light>) {
        let (mut shapes, mut lights): (_, Vec<_>) =
            (self.bulbs.clone(), self.lights.iter().map(|(_, light)| *light).collect());
        for Piece { model, asset_from_model, material, look, .. } in &self.pieces {
            let posed = playback
                .filter(|_| !model.parsed.clips.is_empty())
                .map(|playback| contents(&playback.pose(&model.parsed), &model.materials));
            let own = posed
                .as_ref()
                .map_or((&model.shapes, &model.lights), |(shapes, lights)| (shapes, lights));
            shapes.extend(own.0.iter().map(|shape| Shape {
                material: material.clone().or_else(|| shape.material.clone()),
                ..shape.placed(*asset_from_model).with_look(*look)
            }));
            lights.extend(own.1.iter().map(|light| light.placed(*asset_from_model)));
        }
        (shapes, lights)
    }
}
