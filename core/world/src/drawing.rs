use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, BVec3, Mat4, Vec3};
use limelight_derive::{Key, Keyed};
use serde::{Deserialize, Serialize};

use crate::effect::Look;
use crate::{Material, Mesh};

/// An axis-aligned box in space. The default holds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

impl Default for Aabb {
    fn default() -> Self {
        Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY }
    }
}

impl Aabb {
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points
            .into_iter()
            .fold(Self::default(), |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    /// A part of the ground.
    pub fn flat(bounds: limelight_geometry::Bounds) -> Self {
        Self::of(
            [bounds.min, bounds.max].map(|corner| limelight_geometry::lift(corner, 0.0).as_vec3()),
        )
    }

    pub fn around(center: Vec3, radius: f32) -> Self {
        Self { min: center - radius, max: center + radius }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub fn center(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn distance(self, point: Vec3) -> f32 {
        point.max(self.min).min(self.max).distance(point)
    }

    /// The box round this one once it is moved.
    pub fn placed(self, matrix: Affine3A) -> Self {
        let center = matrix.transform_point3(self.center());
        let half = matrix.matrix3.abs() * ((self.max - self.min) / 2.0);
        if self.is_empty() { self } else { Self { min: center - half, max: center + half } }
    }

    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|i| {
            Vec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min)
        })
    }
}

/// One placing of a mesh.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize)]
pub struct Instance {
    /// The first three rows of the matrix.
    world_from_model: [[f32; 4]; 3],
    /// Linear, multiplying the mesh's colour.
    pub tint: Vec3,
    /// From 0 for matt to 1 for a mirror.
    pub gloss: f32,
    /// Luminance, in cd/m², of the faces that glow. With a material it holds the rest of a [`Look`].
    pub glow: Vec3,
    /// From 0 for paint to 1 for metal.
    pub metal: f32,
    /// Marks a bulb, or names the cube map that a chrome ball shows. With a material and a first
    /// number above zero, it is what texture coordinates are multiplied by and what is then added.
    pub stripes: [f32; 4],
}

impl Default for Instance {
    fn default() -> Self {
        Self::at(Affine3A::IDENTITY)
    }
}

impl Instance {
    /// In place of stripes, for a glowing ball that shows where a light is.
    pub const BULB: [f32; 4] = [0.0, 0.0, -1.0, 0.0];
    /// In place of stripes, for a ball that shows the light grid's sample at its centre.
    pub const SAMPLE: [f32; 4] = [0.0, 0.0, -2.0, 0.0];

    pub fn at(world_from_model: Affine3A) -> Self {
        let rows = [0, 1, 2].map(|row| Mat4::from(world_from_model).row(row).to_array());
        Self { world_from_model: rows, tint: Vec3::ONE, ..Self::zeroed() }
    }

    /// For one that is drawn with a material. It adds to the look that it has.
    pub fn with_look(self, look: Look) -> Self {
        let glow = self.glow + Vec3::new(look.mask_cell as f32, look.delay_s, look.chance);
        Self { tint: self.tint * look.tint, glow, ..self }
    }

    pub fn is_bulb(&self) -> bool {
        self.stripes == Self::BULB
    }

    /// Moved as a whole.
    pub fn placed(&self, matrix: Affine3A) -> Self {
        Self {
            world_from_model: Self::at(matrix * self.world_from_model()).world_from_model,
            ..*self
        }
    }

    pub fn world_from_model(&self) -> Affine3A {
        let [x, y, z] = self.world_from_model;
        Affine3A::from_mat4(Mat4::from_cols_array_2d(&[x, y, z, [0.0, 0.0, 0.0, 1.0]]).transpose())
    }
}

/// The pixels that a batch is drawn in, by their steps in a fixed pattern. Levels of detail whose
/// steps follow one another share the picture, and so fade into each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Dissolve {
    pub from: u8,
    pub until: u8,
}

impl Dissolve {
    pub const STEPS: u8 = 16;
    pub const WHOLE: Self = Self { from: 0, until: Self::STEPS };
}

/// A mesh and its instances: one draw call, culled as a whole.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Batch {
    pub mesh: Keyed<Mesh>,
    /// With one, an instance gives only its place and its look. Without, the vertices and the
    /// instance describe the surface.
    pub material: Option<Keyed<Material>>,
    pub instances: Keyed<Vec<Instance>>,
    pub bounds: Aabb,
    /// Detail of this size, in metres, is not drawn once it is much smaller than a pixel.
    pub detail_m: f32,
    pub casts_shadow: bool,
    pub dissolve: Dissolve,
}

impl Batch {
    pub fn new(mesh: Keyed<Mesh>, instances: Vec<Instance>) -> Self {
        let own = mesh.bounds();
        Self::bounded(mesh, own, instances)
    }

    /// For a mesh whose own bounds are known.
    pub fn bounded(mesh: Keyed<Mesh>, own: Aabb, instances: Vec<Instance>) -> Self {
        let placed = instances.iter().map(|instance| own.placed(instance.world_from_model()));
        let bounds = placed.fold(Aabb::default(), Aabb::union);
        Self {
            mesh,
            material: None,
            instances: Keyed::new(instances),
            bounds,
            detail_m: f32::INFINITY,
            casts_shadow: true,
            dissolve: Dissolve::WHOLE,
        }
    }

    /// A mesh that is already in world space.
    pub fn single(mesh: Mesh) -> Self {
        Self::new(Keyed::new(mesh), vec![Instance::default()])
    }

    /// Names its mesh where it stands, whatever its material.
    pub fn key(&self) -> Key {
        self.mesh.key() ^ self.instances.key().rotate_left(1)
    }

    pub fn is_transparent(&self) -> bool {
        self.material.as_ref().is_some_and(|own| own.transparency != Default::default())
    }

    /// For what lies on the ground.
    pub fn shadowless(self) -> Self {
        Self { casts_shadow: false, ..self }
    }

    /// None if nothing is left. Shadows and transparent surfaces do not dissolve, so only the level
    /// that has the first step keeps them.
    pub fn dissolved(&self, dissolve: Dissolve) -> Option<Self> {
        let is_first = dissolve.from == 0;
        (dissolve.from < dissolve.until && (is_first || !self.is_transparent())).then(|| Self {
            dissolve,
            casts_shadow: self.casts_shadow && is_first,
            ..self.clone()
        })
    }

    pub fn detail(self, detail_m: f32) -> Self {
        Self { detail_m, ..self }
    }
}
