//! A zone's atlases from one level down, as the materials that draw them.

use std::sync::LazyLock;

use glam::{UVec2, Vec3};
use limelight_derive::{Key, Keyed, key_of};
use limelight_impostor::Maps;
use limelight_world::{Material, Shaded, Shader, ShaderKind, Slot, Texels, Texture, Wrap};

static SHADER: LazyLock<Keyed<Shader>> = LazyLock::new(|| {
    let source = include_str!("../../../assets/shaders/impostor.wgsl").into();
    Keyed::new(Shader {
        kind: ShaderKind::Material,
        source,
        parameters: Vec::new(),
        is_built_in: true,
    })
});

pub struct Skin {
    /// The key of its zone's plan.
    pub zone: Key,
    pub level: u32,
    /// For models, and for the city's own buildings.
    pub materials: [Keyed<Material>; 2],
    pub bytes: usize,
}

impl Skin {
    /// `brightest` is the most that anything in the zone gives off, in cd/m².
    pub fn new(zone: Key, level: u32, maps: Maps, brightest: f32) -> Self {
        Self::of(zone, level, maps.textures(), Vec3::splat(brightest))
    }

    /// From a level that is no finer than its own, which it already has.
    pub fn coarsened(&self, level: u32) -> Self {
        let from_level = |own: &Keyed<Texture>| {
            let size_at = |level: u32| (UVec2::from(own.size) >> level).max(UVec2::ONE);
            let first: u32 =
                (0..level - self.level).map(|own| size_at(own).element_product()).sum();
            let texels = own.bytes().get(first as usize..).unwrap_or_default().to_vec();
            Texture { size: size_at(level - self.level).into(), texels: Texels::Bytes(texels) }
        };
        let material = &self.materials[0];
        Self::of(
            self.zone,
            level,
            material.maps.iter().flatten().map(from_level),
            material.emissive,
        )
    }

    fn of(
        zone: Key,
        level: u32,
        textures: impl IntoIterator<Item = Texture>,
        emissive: Vec3,
    ) -> Self {
        let mut material =
            Material { color: Vec3::ONE, emissive, wrap: [Wrap::Clamp; 2], ..Material::default() };
        let mut bytes = 0;
        for (slot, texture) in
            [Slot::Color as usize, Slot::Finish as usize].into_iter().zip(textures)
        {
            bytes += size_of_val(texture.bytes());
            material.maps[slot] = Some(Keyed::known(key_of(&(zone, level, slot)), texture));
        }
        let materials = [Vec3::ZERO, Vec3::X].map(|is_generated| {
            let shader = Some(Shaded { shader: SHADER.clone(), values: vec![is_generated] });
            Keyed::new(Material { shader, ..material.clone() })
        });
        Self { zone, level, materials, bytes }
    }
}
