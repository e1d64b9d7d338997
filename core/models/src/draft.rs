use std::collections::HashMap;

use glam::{Quat, Vec3};
use limelight_world::effect::Transparency;
use limelight_world::model::{Image, Model, Node};
use limelight_world::{Material, Slot};
use xxhash_rust::xxh3::xxh3_128;

use crate::limits::{self, Budget};
use crate::notes::Notes;
use crate::surface::Surface;
use crate::{Result, error};

/// The model that a reader is building.
pub struct Draft {
    pub model: Model,
    pub notes: Notes,
    pub budget: Budget,
    triangles: usize,
    images: HashMap<u128, usize>,
    plain_material: Option<usize>,
}

impl Draft {
    pub fn new(file_bytes: usize) -> Self {
        Self {
            model: Model { metres_per_unit: 1.0, ..Model::default() },
            notes: Notes::default(),
            budget: Budget::new(file_bytes),
            triangles: 0,
            images: HashMap::new(),
            plain_material: None,
        }
    }

    /// Its parent must have been added already.
    pub fn add_node(&mut self, node: Node) -> Result<usize> {
        limits::check(self.model.nodes.len() + 1, limits::NODES, "nodes")?;
        self.budget.spend(node.name.len() + node.parts.len() + node.weights.len())?;
        self.model.nodes.push(node);
        Ok(self.model.nodes.len() - 1)
    }

    /// The parent for the file's own roots, if the file is not in metres with Y up.
    pub fn add_root(&mut self, metres_per_unit: f64, to_y_up: Quat) -> Result<Option<usize>> {
        if !(1e-12..1e12).contains(&metres_per_unit) {
            return Err(error(format!("the file's unit is {metres_per_unit} m")));
        }
        self.model.metres_per_unit = metres_per_unit;
        let scale = Vec3::splat(metres_per_unit as f32);
        if scale == Vec3::ONE && to_y_up.is_near_identity() {
            return Ok(None);
        }
        let root = Node { name: "Root".into(), rotation: to_y_up, scale, ..Node::default() };
        self.add_node(root).map(Some)
    }

    /// Gives a part for each of its materials.
    pub fn add_surface(&mut self, surface: &Surface) -> Result<Vec<usize>> {
        self.triangles = self.triangles.saturating_add(surface.triangle_count());
        limits::check(self.triangles, limits::TRIANGLES, "triangles")?;
        self.budget.spend(surface.corners.len().saturating_mul(1 + surface.morphs.len()))?;
        let first = self.model.parts.len();
        self.model.parts.extend(surface.parts(&self.model.materials, &self.notes)?);
        limits::check(self.model.parts.len(), limits::PLACED_PARTS, "parts")?;
        Ok((first..self.model.parts.len()).collect())
    }

    pub fn add_image(&mut self, image: Image) -> Result<usize> {
        let bytes = match &image {
            Image::File(path) => path.as_bytes(),
            Image::Embedded(bytes) => bytes,
        };
        self.budget.spend(bytes.len() / 4)?;
        Ok(*self.images.entry(xxh3_128(bytes)).or_insert_with(|| {
            self.model.images.push(image);
            self.model.images.len() - 1
        }))
    }

    pub fn add_material(&mut self, name: &str, material: Material<usize>) -> usize {
        self.model.materials.push((name.into(), material));
        self.model.materials.len() - 1
    }

    /// For faces that have no material.
    pub fn plain_material(&mut self) -> usize {
        let known = self.plain_material;
        let plain = known.unwrap_or_else(|| self.add_material("Default", Material::default()));
        *self.plain_material.insert(plain)
    }

    /// For formats that do not say how alpha is used: an opacity under 1 blends the surface, and
    /// otherwise a map that may have alpha cuts it out.
    pub fn guess_transparency(&self, material: &mut Material<usize>) {
        let may_have_alpha = |image: usize| match &self.model.images[image] {
            Image::File(path) => !path.rsplit('.').next().is_some_and(|suffix| {
                suffix.eq_ignore_ascii_case("jpg") || suffix.eq_ignore_ascii_case("jpeg")
            }),
            Image::Embedded(bytes) => !bytes.starts_with(&[0xff, 0xd8]),
        };
        let is_cut = material.maps[Slot::Opacity as usize].is_some()
            || material.maps[Slot::Color as usize].is_some_and(may_have_alpha);
        if material.opacity < 1.0 {
            material.transparency = Transparency::Blend;
        } else if is_cut {
            material.cutoff = 0.5;
        }
    }
}
