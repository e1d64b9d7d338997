//! A node's maps and numbers, laid out as `assets/shaders/terrain.wgsl` reads them.

use std::sync::LazyLock;

use glam::{Vec3, vec3};
use limelight_derive::Keyed;
use limelight_world::course::Surface;
use limelight_world::terrain::Aerial;
use limelight_world::{Material, Shaded, Shader, ShaderKind, Slot, Texture, Wrap, srgb};

use super::cover::Cover;
use super::legend::{DEPTH_COLORS, SLOPE_COLORS};
use super::model::{CourseView, Overlay};
use super::quadtree::Node;
use super::relief::Relief;

/// Of ground with no surface, and of the endless ground.
pub const BARE_SRGB: [u8; 3] = [84, 100, 58];
/// Under water.
const BED_SRGB: [u8; 3] = [92, 84, 60];

const FAR_DOWN_M: f32 = -1e5;

/// Dark enough for a bunker's shape to show in sunlight.
const SAND_SRGB: [u8; 3] = [198, 178, 136];

pub fn srgb_of(surface: Surface) -> [u8; 3] {
    match surface {
        Surface::Water => BED_SRGB,
        Surface::Bunker => SAND_SRGB,
        _ => surface.finish().srgb,
    }
}

/// What is the same for every node.
pub struct Look<'a> {
    shader: Keyed<Shader>,
    settings: &'a CourseView,
    aerial: Option<&'a Aerial>,
    contrast: f32,
    sea_m: Option<f32>,
}

impl<'a> Look<'a> {
    pub fn new(
        settings: &'a CourseView,
        aerial: Option<&'a Aerial>,
        contrast: f32,
        sea_m: Option<f32>,
    ) -> Self {
        static SHADERS: LazyLock<[[Keyed<Shader>; 4]; 3]> = LazyLock::new(|| {
            [Overlay::None, Overlay::Slope, Overlay::Depth].map(|overlay| {
                [0, 1, 2, 3].map(|bits| shader(overlay, bits & 1 != 0, bits & 2 != 0))
            })
        });
        let aerial = aerial.filter(|_| settings.aerial > 0.0);
        let bits = usize::from(settings.contours) + 2 * usize::from(aerial.is_some());
        Self {
            shader: SHADERS[settings.overlay as usize][bits].clone(),
            settings,
            aerial,
            contrast,
            sea_m,
        }
    }

    /// For the endless ground: with a floor this far down, the shader draws only sea.
    pub fn open_sea(&self) -> Keyed<Material> {
        Keyed::new(self.with(self.values(Vec3::Z, 0, FAR_DOWN_M)))
    }

    /// `square` is a node's corner and its size.
    fn values(&self, square: Vec3, layers: usize, base_m: f32) -> Vec<Vec3> {
        let settings = self.settings;
        let top = if settings.overlay == Overlay::Slope {
            settings.steepest / 100.0
        } else {
            settings.deepest
        };
        vec![
            square,
            vec3(layers as f32, base_m, self.contrast),
            vec3(settings.interval as f32, top as f32, settings.aerial as f32),
            Vec3::X * self.sea_m.unwrap_or(FAR_DOWN_M),
        ]
    }

    fn with(&self, values: Vec<Vec3>) -> Material {
        let mut material = Material {
            color: Vec3::ONE,
            map_from_uv: self.aerial.map(|own| own.uv_from_world.as_affine2()).unwrap_or_default(),
            wrap: [Wrap::Clamp; 2],
            shader: Some(Shaded { shader: self.shader.clone(), values }),
            ..Material::default()
        };
        material.maps[Slot::Color as usize] = self.aerial.map(|own| own.texture.clone());
        material
    }

    pub fn material(
        &self,
        node: Node,
        relief: &Relief,
        cover: &Cover,
        mow_map: Option<Keyed<Texture>>,
    ) -> Keyed<Material> {
        let square = node.bounds().min.as_vec2().extend(node.size_m() as f32);
        let mut values = self.values(square, cover.layers.len(), relief.base_m);
        values.extend(cover.layers.iter().map(|&(surface, softness)| {
            // A byte for each square root, in the 24 bits that a float holds exactly.
            let roots = (srgb::color_to_linear(srgb_of(surface)).map(f32::sqrt) * 255.0).round();
            let pattern = surface.finish().pattern;
            vec3(roots.dot(vec3(1.0, 256.0, 65536.0)), softness, f32::from(pattern as u8))
        }));
        let mut material = self.with(values);
        material.maps[Slot::Finish as usize] = cover.map.clone();
        material.maps[Slot::Normal as usize] = Some(relief.map.clone());
        material.maps[Slot::Occlusion as usize] = mow_map;
        Keyed::new(material)
    }
}

/// What is off is compiled out, as a software renderer would pay for it anyway.
fn shader(overlay: Overlay, has_contours: bool, has_aerial: bool) -> Keyed<Shader> {
    let written = |color: [u8; 3]| {
        format!("vec3f{:?}", <(f32, f32, f32)>::from(srgb::color_to_linear(color)))
    };
    let colors = if overlay == Overlay::Slope { SLOPE_COLORS } else { DEPTH_COLORS };
    let source = format!(
        "const OVERLAY = {};\nconst CONTOURS = {has_contours};\nconst AERIAL = {has_aerial};\n\
         const BARE = {};\nconst CLASSES = {};\nvar<private> class_colors = array({});\n{}",
        overlay as u8,
        written(BARE_SRGB),
        colors.len(),
        colors.map(written).join(", "),
        include_str!("../../../../assets/shaders/terrain.wgsl"),
    );
    Keyed::new(Shader {
        kind: ShaderKind::Material,
        source,
        parameters: Vec::new(),
        is_built_in: true,
    })
}
