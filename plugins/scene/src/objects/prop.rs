use std::f32::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::{Affine3A, Vec2, Vec3, vec2};
use limelight_derive::Keyed;
use limelight_document::Record;
use limelight_world::effect::Look;
use limelight_world::library::{Library, Shape};
use limelight_world::{Aabb, Finish, Instance, Mesh};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{single, transform};

/// In the order of `Solid`. Each fills a unit cube.
static SHAPES: LazyLock<[Keyed<Mesh>; 5]> = LazyLock::new(|| {
    let finish = Finish { glows: true, ..Finish::new([255; 3]) };
    let mut meshes: [Mesh; 5] = Default::default();
    meshes[0].cuboid(Vec3::ZERO, Vec3::ONE, finish);
    meshes[1].ellipsoid(Vec3::ZERO, Vec2::splat(0.5), 32, finish);
    let rim = [(0.0, -0.5), (0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (0.5, 0.5), (0.0, 0.5)];
    meshes[2].lathe(Vec3::ZERO, &rim.map(Vec2::from), 40, finish);
    let tube: Vec<_> = (0..=10)
        .map(|step| vec2(0.48, 0.0) + Vec2::from_angle(step as f32 / 10.0 * TAU + PI) * 0.02)
        .collect();
    meshes[3].lathe(Vec3::ZERO, &tube, 64, finish);
    let corners =
        [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, y)| Vec3::new(x, y, 0.0));
    meshes[4].quad(corners, [Vec2::Y, Vec2::X], finish);
    meshes.map(Keyed::new)
});

/// A simple solid, for blocking out a shot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Prop {
    /// The kind of solid. A sheet is one upright face, toward +Z.
    pub shape: Solid,
    /// Of its centre.
    #[schemars(extend("unit" = "m", "live" = true))]
    pub position: [f64; 3],
    /// About Z, then X, then Y.
    #[schemars(title = "Rotation", extend("unit" = "°", "soft_max" = 360, "live" = true))]
    pub rotation_deg: [f64; 3],
    /// Along its own axes.
    #[schemars(inner(range(min = 0.001)), extend("unit" = "m", "live" = true))]
    pub size: [f64; 3],
    /// Of its surface.
    #[schemars(title = "Colour", inner(range(min = 0, max = 1)), extend("color" = true, "live" = true, "when" = "material="))]
    pub color: [f64; 3],
    /// From matt to polished.
    #[schemars(range(min = 0, max = 1), extend("live" = true, "when" = "material="))]
    pub gloss: f64,
    /// From paint to bare metal.
    #[schemars(range(min = 0, max = 1), extend("live" = true, "when" = "material="))]
    pub metal: f64,
    /// The light that its surface gives off. It lights other things only through a baked light grid.
    #[schemars(range(min = 0, max = 1e6), extend("unit" = "cd/m²", "soft_max" = 30, "live" = true, "when" = "material="))]
    pub glow: f64,
    /// A material to use in place of its own colour and finish.
    #[schemars(extend("refers" = "material"))]
    pub material: String,
    /// Which cell of a mask material's sheet it shows, from 0.
    #[schemars(range(min = 0, max = 65_535), extend("soft_max" = 64, "live" = true))]
    pub mask_cell: u32,
    /// A flipbook material starts this much later on it.
    #[schemars(extend("unit" = "s", "soft_max" = 10, "live" = true))]
    pub delay: f64,
    /// The instance that it moves with, or after a slash, a node of that instance's model.
    #[schemars(extend("refers" = "parent"))]
    pub parent: String,
    /// It is not drawn.
    #[schemars(extend("live" = true))]
    pub hidden: bool,
    /// It cannot be picked or moved in the viewport.
    pub locked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Solid {
    Box,
    Sphere,
    Cylinder,
    Ring,
    Sheet,
}

impl Solid {
    pub fn shape(self, matrix: Affine3A) -> Shape {
        let half = match self {
            Self::Ring => Vec3::new(0.5, 0.02, 0.5),
            Self::Sheet => Vec3::new(0.5, 0.5, 0.0),
            _ => Vec3::splat(0.5),
        };
        let mesh_bounds = Aabb::of([-half, half]);
        Shape {
            mesh: SHAPES[self as usize].clone(),
            mesh_bounds,
            material: None,
            instance: Instance::at(matrix),
        }
    }
}

impl Default for Prop {
    fn default() -> Self {
        Self {
            shape: Solid::Box,
            position: [0.0, 0.5, 0.0],
            rotation_deg: [0.0; 3],
            size: [1.0; 3],
            color: [0.6; 3],
            gloss: 0.3,
            metal: 0.0,
            glow: 0.0,
            material: String::new(),
            mask_cell: 0,
            delay: 0.0,
            parent: String::new(),
            hidden: false,
            locked: false,
        }
    }
}

impl Prop {
    pub fn look(&self, id: &str) -> Look {
        Look::named(id, [1.0; 3], self.mask_cell, self.delay)
    }

    /// In its parent's space.
    pub fn drawn(&self, library: &Library) -> Shape {
        let mut shape = self.shape.shape(transform(self.position, self.rotation_deg, self.size));
        shape.material = library.materials.get(self.material.as_str()).cloned();
        if shape.material.is_none() {
            let instance = &mut shape.instance;
            (instance.tint, instance.gloss, instance.metal) =
                (single(self.color), self.gloss as f32, self.metal as f32);
            instance.glow = instance.tint * self.glow as f32;
        }
        shape
    }
}

impl Record for Prop {
    const SECTION: &'static str = "props";
}
