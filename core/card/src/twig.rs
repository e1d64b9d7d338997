//! The built-in twig: a stem with side shoots, lying mostly in the card's plane.

use glam::{Quat, Vec3, vec2, vec3};
use limelight_derive::Keyed;
use limelight_geometry::Random;
use limelight_world::{Finish, Material, Mesh, Slot, Wrap, srgb};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tube::tube;
use crate::{CUTOFF, Piece, leaf};

const SEGMENTS: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Foliage {
    #[default]
    Leaves,
    Needles,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Twig {
    /// What grows on the built-in twig.
    #[schemars(extend("when" = "model="))]
    pub foliage: Foliage,
    /// Each gives another twig of the same kind.
    #[schemars(range(min = 0, max = 4_000_000_000_u32), extend("soft_max" = 100, "when" = "model="))]
    pub seed: u32,
    /// Along the stem. Each has shoots of its own.
    #[schemars(range(min = 0, max = 24), extend("when" = "model="))]
    pub shoots: u32,
    /// Between a shoot and what it grows from.
    #[schemars(title = "Spread", range(min = 10, max = 90), extend("unit" = "°", "when" = "model="))]
    pub spread_deg: f64,
    /// As a share of the stem's length.
    #[schemars(range(min = 0.03, max = 0.4), extend("when" = "model="))]
    pub leaf_size: f64,
    /// How closely the leaves grow.
    #[schemars(range(min = 0, max = 4), extend("when" = "model="))]
    pub leaf_density: f64,
    /// Each leaf varies about it.
    #[schemars(title = "Leaf colour", inner(range(min = 0, max = 1)), extend("color" = true, "when" = "model="))]
    pub leaf_color: [f64; 3],
}

impl Default for Twig {
    fn default() -> Self {
        Self {
            foliage: Foliage::Leaves,
            seed: 1,
            shoots: 9,
            spread_deg: 48.0,
            leaf_size: 0.11,
            leaf_density: 1.0,
            leaf_color: [0.17, 0.29, 0.09],
        }
    }
}

struct Grower<'a> {
    twig: &'a Twig,
    /// Apart, so that more leaves do not move the shoots.
    wood_random: Random,
    leaf_random: Random,
    bark: Mesh,
    leaves: Mesh,
}

impl Twig {
    /// Its bark and its leaves. The stem is about a metre long, and rises from the origin.
    pub fn grow(&self) -> [Piece; 2] {
        let [wood_random, leaf_random] =
            ["wood", "leaves"].map(|own| Random::named(&format!("{own} {}", self.seed)));
        let mut grower = Grower {
            twig: self,
            wood_random,
            leaf_random,
            bark: Mesh::default(),
            leaves: Mesh::default(),
        };
        grower.shoot(Vec3::ZERO, Vec3::Y, 1.0, 0);
        let bark =
            Material { color: vec3(0.12, 0.075, 0.045), roughness: 0.85, ..Material::default() };
        let mut leaves = Material {
            color: self.leaf_color.map(|own| own as f32).into(),
            roughness: 0.55,
            cutoff: CUTOFF,
            wrap: [Wrap::Clamp; 2],
            ..Material::default()
        };
        [leaves.maps[Slot::Color as usize], leaves.maps[Slot::Normal as usize]] =
            leaf::maps(self.foliage).map(Some);
        [Piece::new(Keyed::new(grower.bark), bark), Piece::new(Keyed::new(grower.leaves), leaves)]
    }
}

impl Grower<'_> {
    fn shoot(&mut self, start: Vec3, mut way: Vec3, length: f32, depth: usize) {
        let (mut path, radius) = (Vec::new(), 0.002 + 0.01 * length);
        let mut point = start;
        for step in 0..=SEGMENTS {
            path.push((point, radius * (1.0 - 0.75 * step as f32 / SEGMENTS as f32)));
            let wander = self.wood_random.vector() * if depth == 0 { 0.08 } else { 0.16 };
            way = (way + wander + Vec3::Y * 0.07).normalize();
            point += way * length / SEGMENTS as f32;
        }
        tube(&mut self.bark, &path, 6, Finish::new([255; 3]));
        let at = |share: f32| {
            let index = ((share * SEGMENTS as f32) as usize).min(SEGMENTS - 1);
            let [from, to] = [path[index].0, path[index + 1].0];
            (from.lerp(to, share * SEGMENTS as f32 - index as f32), (to - from).normalize())
        };
        let count = [self.twig.shoots, (length * 9.0) as u32, 0][depth];
        for number in 0..count {
            let share = 0.14
                + 0.78 * (number as f32 + self.wood_random.between(0.2, 0.8) as f32) / count as f32;
            let ((point, ahead), side) = (at(share), if number % 2 == 0 { 1.0 } else { -1.0 });
            let turn = Quat::from_rotation_z(side * (self.twig.spread_deg as f32).to_radians());
            let way =
                (turn * ahead + self.wood_random.vector() * vec3(0.12, 0.12, 0.35)).normalize();
            let own = length * (0.66 - 0.48 * share) * self.wood_random.between(0.85, 1.1) as f32;
            self.shoot(point, way, own, depth + 1);
        }
        let (bare, size) = ([0.55, 0.2, 0.1][depth], self.twig.leaf_size as f32);
        let count =
            (length * (1.0 - bare) / size * 2.2 * self.twig.leaf_density as f32).ceil() as u32;
        for number in 0..count {
            let (point, ahead) = at(1.0 - (1.0 - bare) * number as f32 / count as f32);
            let side = if number % 2 == 0 { 1.0 } else { -1.0 };
            let angle = if number == 0 { 0.0 } else { [0.9, 0.3][self.twig.foliage as usize] };
            self.leaf(point, Quat::from_rotation_z(side * angle) * ahead, size);
        }
    }

    /// Two quads, folded along the midrib.
    fn leaf(&mut self, stalk: Vec3, way: Vec3, size: f32) {
        let random = &mut self.leaf_random;
        let along = (way + random.vector() * vec3(0.25, 0.25, 0.45)).normalize();
        let facing =
            (Vec3::Z + random.vector() * 0.55).reject_from_normalized(along).normalize_or(Vec3::Z);
        let size = size * random.between(0.75, 1.15) as f32;
        let shade = (vec3(0.82, 0.85, 0.8) + random.vector() * vec3(0.13, 0.03, 0.1))
            * random.between(0.7, 1.05) as f32;
        let [red, green, blue, _] = srgb::bytes(shade.map(srgb::from_linear).extend(1.0));
        let (half, tip) = (along.cross(facing) * size * 0.3, along * size);
        for (from, to, u) in [
            (facing * size * 0.08 - half, Vec3::ZERO, 0.0),
            (Vec3::ZERO, facing * size * 0.08 + half, 0.5),
        ] {
            let corners = [from, to, to + tip, from + tip].map(|own| stalk + own);
            self.leaves.quad(
                corners,
                [vec2(u, 1.0), vec2(u + 0.5, 0.0)],
                Finish::new([red, green, blue]),
            );
        }
    }
}
