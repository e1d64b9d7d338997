//! A zone's atlases from one level down, as the materials that draw them.

use std::sync::LazyLock;

use glam::Vec3;
use limelight_derive::{Key, Keyed, key_of};
use limelight_impostor::Maps;
use limelight_world::{Material, Shaded, Shader, ShaderKind, Slot, Texels, Wrap};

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
        let emissive = Vec3::splat(brightest);
        let mut material =
            Material { color: Vec3::ONE, emissive, wrap: [Wrap::Clamp; 2], ..Material::default() };
        let mut bytes = 0;
        for (slot, texture) in
            [Slot::Color as usize, Slot::Finish as usize].into_iter().zip(maps.textures())
        {
            if let Texels::Bytes(texels) = &texture.texels {
                bytes += size_of_val(&**texels);
            }
            material.maps[slot] = Some(Keyed::known(key_of(&(zone, level, slot)), texture));
        }
        let materials = [Vec3::ZERO, Vec3::X].map(|is_generated| {
            let shader = Some(Shaded { shader: SHADER.clone(), values: vec![is_generated] });
            Keyed::new(Material { shader, ..material.clone() })
        });
        Self { zone, level, materials, bytes }
    }
}
