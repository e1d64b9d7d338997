//! A rock's colour: three planar projections of a picture, weighted by the normal.

use std::sync::OnceLock;

use glam::{Vec2, Vec3, Vec3A, Vec4, vec2, vec3, vec3a};
use limelight_derive::Keyed;
use limelight_world::mips::Reading;
use limelight_world::{Texture, Wrap, srgb};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::noise::NOISE;

const STONE_SIDE: u32 = 512;
/// The built-in pictures are about this grey, in sRGB, which leaves room for lighter marks.
const STONE_GREY: f32 = 0.65;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stone {
    #[default]
    Granite,
    Limestone,
    Sandstone,
}

impl Stone {
    fn picture(self) -> &'static Texture {
        static PICTURES: [OnceLock<Texture>; 3] = [const { OnceLock::new() }; 3];
        // On one thread: one that waited here for rayon could be handed a job that waits here too.
        PICTURES[self as usize].get_or_init(|| {
            let place = |own: u32| {
                vec2((own % STONE_SIDE) as f32, (own / STONE_SIDE) as f32) / STONE_SIDE as f32
            };
            let texel = |own| srgb::bytes((self.shade(place(own)) * STONE_GREY).extend(1.0));
            Texture::square(STONE_SIDE, (0..STONE_SIDE.pow(2)).map(texel).collect())
        })
    }

    /// About white.
    fn shade(self, uv: Vec2) -> Vec3 {
        let noise = &*NOISE;
        // On a slant through the noise, so that it neither repeats nor shows its lattice.
        let at = |scale: Vec2, salt: f32, octaves: u32| {
            let [x, y] = (uv * scale).to_array();
            noise.octaves(vec3a(0.8, 0.36, 0.48) * x + vec3a(-0.6, 0.48, 0.64) * y + salt, octaves)
        };
        let even = |scale: f32, salt, octaves| at(Vec2::splat(scale), salt, octaves);
        let (mottle, fine) = (even(6.0, 1.3, 4), even(90.0, 2.9, 2));
        let stain = vec3(0.035, 0.005, -0.04) * even(3.5, 7.1, 3);
        let lichen = ((even(7.0, 4.4, 4) + 0.35 * fine - 0.55) * 6.0).clamp(0.0, 1.0);
        match self {
            Self::Granite => {
                let flecks = (fine - 0.35).max(0.0) * 0.3 - (-fine - 0.3).max(0.0) * 0.4;
                let stone = 1.0 + 0.09 * mottle + 0.05 * even(28.0, 9.2, 2) + flecks + stain;
                stone.lerp(vec3(1.2, 1.24, 1.08), 0.6 * lichen)
            }
            Self::Limestone => {
                let pits = (even(48.0, 6.6, 2) - 0.6).max(0.0) * 0.4;
                let stone = 1.0 + 0.08 * mottle + 0.04 * fine - pits + stain;
                stone.lerp(vec3(0.76, 0.77, 0.72), 0.5 * lichen)
            }
            Self::Sandstone => {
                let beds = at(vec2(1.0, 16.0), 3.7 + 0.1 * mottle, 3);
                1.0 + vec3(0.07, 0.1, 0.12) * beds + 0.04 * (mottle + fine) + stain
            }
        }
    }
}

#[derive(Clone, Serialize)]
pub struct Coat {
    pub stone: Stone,
    /// Linear. Only the built-in stone takes it.
    pub color: Vec3,
    /// In place of the stone: all over, and on what faces up.
    pub image: Option<Keyed<Texture>>,
    pub top_image: Option<Keyed<Texture>>,
    /// How many times a picture fits along the rock.
    pub repeats: f32,
    /// From 0 for a hard line between projections to 1 for the widest blend.
    pub blend: f32,
    pub weathering: f32,
}

impl Default for Coat {
    fn default() -> Self {
        Self {
            stone: Stone::Granite,
            color: vec3(0.24, 0.23, 0.21),
            image: None,
            top_image: None,
            repeats: 1.0,
            blend: 0.4,
            weathering: 0.5,
        }
    }
}

pub(crate) struct Painter<'a> {
    coat: &'a Coat,
    center: Vec3A,
    /// For the sides and for the top, each with its tint.
    pictures: [(&'a Texture, Vec4); 2],
}

impl Coat {
    /// With pictures that are no finer than a map of that side can show, so that they do not sparkle.
    pub(crate) fn reduced_for(&self, side: u32) -> Self {
        let most = (side as f32 / self.repeats).max(1.0) as u32;
        let reduced = |own: &Keyed<Texture>| {
            let reading = Reading { srgb: true, mask: false, cutoff: 0 };
            let is_large = own.size.iter().any(|&side| side > most);
            let find =
                || own.smaller_levels(reading).find(|level| level.size.max_element() <= most);
            is_large.then(find).flatten().map_or(own.clone(), |level| {
                Keyed::known(own.key() ^ u128::from(most), level.texture(true))
            })
        };
        Self {
            image: self.image.as_ref().map(reduced),
            top_image: self.top_image.as_ref().map(reduced),
            ..*self
        }
    }

    pub(crate) fn painter(&self, center: Vec3A) -> Painter<'_> {
        let tint = (self.color.map(srgb::from_linear) / STONE_GREY).extend(1.0);
        let [image, top_image] =
            [&self.image, &self.top_image].map(|own| own.as_deref().map(|own| (own, Vec4::ONE)));
        // Beds show only from the side.
        let top_stone = if self.stone == Stone::Sandstone { Stone::Limestone } else { self.stone };
        let pictures = [
            image.unwrap_or_else(|| (self.stone.picture(), tint)),
            top_image.or(image).unwrap_or_else(|| (top_stone.picture(), tint)),
        ];
        Painter { coat: self, center, pictures }
    }
}

impl Painter<'_> {
    /// In sRGB. A picture is mirrored where it repeats, so it need not tile.
    #[inline]
    pub fn color(&self, point: Vec3A, normal: Vec3A, exposure: f32) -> [u8; 4] {
        // A unit vector always has a part over 0.577.
        let weights = (normal.abs() - 0.57 * (1.0 - self.coat.blend)).max(Vec3A::ZERO);
        let (weights, place) =
            (weights * weights, (point - self.center) * self.coat.repeats * 0.85);
        let views = [vec2(-place.z, -place.y), vec2(place.x, place.z), vec2(place.x, -place.y)];
        let mut sum = Vec4::ZERO;
        for axis in (0..3).filter(|&axis| weights[axis] > 0.0) {
            let (picture, tint) = self.pictures[usize::from(axis == 1 && normal.y > 0.0)];
            sum +=
                picture.blended_srgb(views[axis] + 0.5, [Wrap::Mirror; 2]) * tint * weights[axis];
        }
        let wear = 1.0 + self.coat.weathering * exposure * if exposure < 0.0 { 0.8 } else { 0.4 };
        srgb::bytes((sum * wear / weights.element_sum()).with_w(1.0))
    }
}
