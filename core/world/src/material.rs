use glam::{Affine2, Vec3};
use limelight_derive::Keyed;
use serde::{Deserialize, Serialize};

use crate::effect::{Effect, Transparency};
use crate::{Shaded, Texture};

/// What a texture is used for, and its index in [`Material::maps`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// sRGB, with the opacity in alpha.
    Color,
    /// Roughness in green and metal in blue. For Blinn-Phong, the sRGB specular colour.
    Finish,
    /// In tangent space, with green up.
    Normal,
    /// In red.
    Occlusion,
    /// sRGB.
    Emissive,
    /// Red times alpha, so that a grey mask and a cut-out picture both work.
    Opacity,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

impl Wrap {
    /// A coordinate, brought to between 0 and 1.
    #[inline]
    pub fn applied(self, coordinate: f32) -> f32 {
        match self {
            Self::Repeat => coordinate.rem_euclid(1.0),
            Self::Clamp => coordinate.clamp(0.0, 1.0),
            Self::Mirror => 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs(),
        }
    }
}

/// How a model's surface looks. Maps multiply the numbers, and colours are linear.
/// `M` names a map: a texture when it is drawn, and the index of an image in a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material<M = Keyed<Texture>> {
    pub color: Vec3,
    pub opacity: f32,
    /// Uses `specular` and `shininess` in place of `metallic` and `roughness`.
    pub blinn_phong: bool,
    pub metallic: f32,
    pub roughness: f32,
    /// The reflectance head on.
    pub specular: Vec3,
    /// The Blinn-Phong exponent.
    pub shininess: f32,
    /// Luminance, in cd/m².
    pub emissive: Vec3,
    pub normal_strength: f32,
    pub occlusion_strength: f32,
    /// The surface is cut away where its opacity is below this, so zero makes it solid.
    pub cutoff: f32,
    pub transparency: Transparency,
    pub double_sided: bool,
    /// Each instance turns about its own upright, so that its +Z faces the eye.
    pub billboard: bool,
    /// By [`Slot`]. Texture coordinates start at the top left.
    pub maps: [Option<M>; 6],
    pub map_from_uv: Affine2,
    pub wrap: [Wrap; 2],
    /// Shows texels as squares when they are larger than a pixel.
    pub pixelated: bool,
    #[serde(deserialize_with = "crate::shader::never_stored")]
    pub shader: Option<Shaded>,
    #[serde(deserialize_with = "crate::shader::never_stored")]
    pub effect: Option<Effect>,
}

impl<M> Default for Material<M> {
    fn default() -> Self {
        Self {
            color: Vec3::splat(0.8),
            opacity: 1.0,
            blinn_phong: false,
            metallic: 0.0,
            roughness: 0.6,
            specular: Vec3::splat(0.04),
            shininess: 32.0,
            emissive: Vec3::ZERO,
            normal_strength: 1.0,
            occlusion_strength: 1.0,
            cutoff: 0.0,
            transparency: Transparency::Solid,
            double_sided: false,
            billboard: false,
            maps: Default::default(),
            map_from_uv: Affine2::IDENTITY,
            wrap: Default::default(),
            pixelated: false,
            shader: None,
            effect: None,
        }
    }
}

impl<M> Material<M> {
    /// Before its map. A Blinn-Phong exponent is converted as by Walter and others (2007).
    pub fn lobe_roughness(&self) -> f32 {
        if self.blinn_phong {
            (2.0 / (self.shininess.max(0.0) + 2.0)).powf(0.25)
        } else {
            self.roughness
        }
    }

    /// It stops light where its opacity is at least this. Glass and what is added stop none.
    pub fn shadow_cutoff(&self) -> f32 {
        match self.transparency {
            Transparency::Solid => self.cutoff,
            Transparency::Blend => self.cutoff.max(0.5),
            Transparency::Glass | Transparency::Add => f32::INFINITY,
        }
    }

    /// Whether the time may change it.
    pub fn is_timed(&self) -> bool {
        self.shader.is_some() || matches!(self.effect, Some(Effect::Flipbook(_)))
    }

    /// Whether it is one even colour that glows or mirrors.
    pub fn shines(&self) -> bool {
        self.maps.iter().all(Option::is_none)
            && (self.emissive != Vec3::ZERO || self.lobe_roughness() <= 0.25)
    }

    /// The same material, with its maps named another way.
    pub fn with_maps<N>(&self, mut find: impl FnMut(Slot, &M) -> Option<N>) -> Material<N> {
        Material {
            color: self.color,
            opacity: self.opacity,
            blinn_phong: self.blinn_phong,
            metallic: self.metallic,
            roughness: self.roughness,
            specular: self.specular,
            shininess: self.shininess,
            emissive: self.emissive,
            normal_strength: self.normal_strength,
            occlusion_strength: self.occlusion_strength,
            cutoff: self.cutoff,
            transparency: self.transparency,
            double_sided: self.double_sided,
            billboard: self.billboard,
            maps: Slot::ALL.map(|slot| find(slot, self.maps[slot as usize].as_ref()?)),
            map_from_uv: self.map_from_uv,
            wrap: self.wrap,
            pixelated: self.pixelated,
            shader: self.shader.clone(),
            effect: self.effect.clone(),
        }
    }
}

impl Slot {
    pub const ALL: [Self; 6] =
        [Self::Color, Self::Finish, Self::Normal, Self::Occlusion, Self::Emissive, Self::Opacity];
}
