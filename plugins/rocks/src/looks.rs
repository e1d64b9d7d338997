//! A rock as the viewport draws it: a sketch that follows a slider, and then its baked maps.

use glam::Vec3;
use limelight_derive::{Key, Keyed, Load, Pass, Stage, key_of};
use limelight_rock::{Baking, Coat, Form, LEVELS, Lattice, Maps};
use limelight_world::{Aabb, Material, Mesh, Slot, Wrap};
use serde::Serialize;

/// Copies are many and mostly small, so they are baked no finer than this.
const COPY_BAKING: Baking = Baking { side: 512, source_level: 1, game_level: 3 };
/// The levels of a design's sketch, and of a copy's.
const SKETCH_LEVELS: [u32; 2] = [2, 4];

#[derive(Clone, Serialize)]
pub struct Recipe {
    pub form: Form,
    pub coat: Coat,
    pub baking: Baking,
    pub is_copy: bool,
}

#[derive(Clone, Default, Serialize)]
pub struct Look {
    /// The coarsest first.
    pub meshes: Vec<Keyed<Mesh>>,
    pub bounds: Aabb,
    pub material: Keyed<Material>,
}

pub fn material<M>(maps: [Option<M>; 3]) -> Material<M> {
    let mut material = Material {
        color: Vec3::ONE,
        roughness: 0.9,
        wrap: [Wrap::Clamp; 2],
        ..Material::default()
    };
    for (slot, map) in [Slot::Color, Slot::Normal, Slot::Occlusion].into_iter().zip(maps) {
        material.maps[slot as usize] = map;
    }
    material
}

const SKETCH: Stage<Recipe, Look> = Stage {
    name: "Sketching rocks",
    version: 1,
    compute: |own| {
        let mesh =
            Lattice::new(&own.form, SKETCH_LEVELS[usize::from(own.is_copy)]).sketch(&own.coat);
        let material = Keyed::new(material([None, None, None]));
        Look {
            bounds: mesh.bounds(),
            meshes: vec![Keyed::weighed(own.key("sketch"), mesh.bytes(), mesh)],
            material,
        }
    },
};

static BAKE: Load<Recipe, Look, String> = Load {
    name: "Baking rocks",
    version: 1,
    compute: |own| Ok(own.bake()),
    crashed: |cause| cause,
    bytes: |look| {
        let maps = look.material.maps.iter().flatten().map(|own| size_of_val(own.bytes()));
        look.meshes.iter().map(|own| own.bytes()).chain(maps).sum()
    },
    codec: None,
};

impl Recipe {
    fn key(&self, what: impl Serialize) -> Key {
        key_of(&(self, what))
    }

    fn bake(&self) -> Look {
        let least = if self.is_copy { COPY_BAKING } else { self.baking };
        let baking = Baking {
            side: self.baking.side.min(least.side),
            source_level: self.baking.source_level.max(least.source_level),
            game_level: self.baking.game_level.max(least.game_level),
        };
        let lattice = Lattice::new(&self.form, baking.source_level);
        let Maps { diffuse, normal, occlusion, mesh } = Maps::bake(&lattice, &self.coat, baking);
        let (bounds, coarser) =
            (mesh.bounds(), (baking.game_level + 1..LEVELS).rev().filter(|_| self.is_copy));
        let meshes = coarser.map(|level| lattice.coarsened(level).mesh_for_maps()).chain([mesh]);
        let meshes =
            meshes.enumerate().map(|(number, own)| Keyed::known(self.key(number), own)).collect();
        let maps = [("diffuse", diffuse), ("normal", normal), ("occlusion", occlusion)];
        let maps = maps.map(|(name, own)| Some(Keyed::known(self.key(name), own)));
        Look { meshes, bounds, material: Keyed::new(material(maps)) }
    }
}

/// One for each recipe, with the message of any bake that crashed.
pub fn derive(
    pass: &mut Pass,
    recipes: Vec<Recipe>,
    failures: &mut Vec<String>,
) -> Vec<Keyed<Look>> {
    let baked = pass.load_at_rest(&BAKE, recipes.clone());
    let look = |(recipe, baked): (&Recipe, Option<Result<_, String>>)| {
        let baked = baked.and_then(|own| {
            own.map_err(|cause| failures.push(format!("{} failed: {cause}", BAKE.name))).ok()
        });
        baked.unwrap_or_else(|| pass.run(&SKETCH, recipe))
    };
    recipes.iter().zip(baked).map(look).collect()
}
