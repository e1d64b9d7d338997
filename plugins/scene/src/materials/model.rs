use limelight_document::sections::Source;
use limelight_document::{Id, Object, Record};
use limelight_world::effect::Transparency;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An id has at most 200 bytes.
const LONGEST_ID: usize = 200;

/// Of a model's material: the file's id, `#` and its name.
pub fn material_id(model_path: &str, name: &str) -> Id {
    let id = format!("{}#{name}", Source::id_of(model_path).unwrap_or_default());
    id[..id.floor_char_boundary(LONGEST_ID)].into()
}

pub fn is_authored(id: &str) -> bool {
    !id.contains('#')
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Shading {
    MetallicRoughness,
    BlinnPhong,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum EffectKind {
    None,
    Mask,
    Transition,
    Flipbook,
}

/// Changes to a model's material, or a material of the artist's own. What it leaves unset stays as
/// the model has it. Maps multiply the numbers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct MaterialRecord {
    /// A WGSL file that changes the surface before it is lit.
    #[schemars(extend("refers" = "material_shader"))]
    pub shader: Option<String>,
    /// The shader's parameters, by name.
    #[schemars(extend("named" = true, "live" = true))]
    pub parameters: Object,
    /// A mask lays another finish over it, a transition changes its colour map to a second, and a flipbook plays its maps as frames.
    pub effect: Option<EffectKind>,
    /// Grey. A mask shows where it is white, and a transition changes its dark parts first. It takes the place of the opacity map.
    #[schemars(title = "Mask", extend("refers" = "texture", "when" = "effect=mask|transition"))]
    pub mask_map: Option<String>,
    /// Of cells in the sheet, which are counted along its rows from the top left.
    #[schemars(range(min = 1, max = 256), extend("soft_max" = 16, "live" = true, "when" = "effect=mask|flipbook"))]
    pub columns: Option<u32>,
    /// Of cells in the sheet.
    #[schemars(range(min = 1, max = 256), extend("soft_max" = 16, "live" = true, "when" = "effect=mask|flipbook"))]
    pub rows: Option<u32>,
    /// Where an instance's cell begins, across the mesh's texture coordinates.
    #[schemars(title = "Left", range(min = -100, max = 100), extend("soft_max" = 1, "live" = true, "when" = "effect=mask"))]
    pub mask_left: Option<f64>,
    /// The same, from the top down.
    #[schemars(title = "Top", range(min = -100, max = 100), extend("soft_max" = 1, "live" = true, "when" = "effect=mask"))]
    pub mask_top: Option<f64>,
    /// How much of the texture coordinates the cell spans.
    #[schemars(title = "Width", range(min = 0.001, max = 100), extend("soft_max" = 1, "live" = true, "when" = "effect=mask"))]
    pub mask_width: Option<f64>,
    /// The same, from the top down.
    #[schemars(title = "Height", range(min = 0.001, max = 100), extend("soft_max" = 1, "live" = true, "when" = "effect=mask"))]
    pub mask_height: Option<f64>,
    /// At zero only the base shows.
    #[schemars(title = "Strength", range(min = 0, max = 1), extend("live" = true, "when" = "effect=mask"))]
    pub mask_strength: Option<f64>,
    /// Where the mask is white.
    #[schemars(title = "Mask colour", inner(range(min = 0, max = 1)), extend("color" = true, "live" = true, "when" = "effect=mask"))]
    pub mask_color: Option<[f64; 3]>,
    /// From paint to bare metal.
    #[schemars(range(min = 0, max = 1), extend("live" = true, "when" = "effect=mask"))]
    pub mask_metallic: Option<f64>,
    /// From polished to matt.
    #[schemars(range(min = 0, max = 1), extend("live" = true, "when" = "effect=mask"))]
    pub mask_roughness: Option<f64>,
    /// The light that it gives off, in its own colour.
    #[schemars(range(min = 0, max = 1e7), extend("unit" = "cd/m²", "soft_max" = 30, "live" = true, "when" = "effect=mask"))]
    pub mask_emission: Option<f64>,
    /// How steeply it is cut into the surface. Below zero it is raised.
    #[schemars(title = "Etching", range(min = -10, max = 10), extend("soft_max" = 3, "live" = true, "when" = "effect=mask"))]
    pub mask_depth: Option<f64>,
    /// What the colour map changes to. It takes the place of the emission map.
    #[schemars(extend("refers" = "texture", "when" = "effect=transition"))]
    pub second_map: Option<String>,
    /// From 0 for the colour map to 1 for the second. Key it.
    #[schemars(range(min = 0, max = 1), extend("live" = true, "when" = "effect=transition"))]
    pub progress: Option<f64>,
    /// The share of the mask's greys that are changing at once.
    #[schemars(range(min = 0, max = 1), extend("live" = true, "when" = "effect=transition"))]
    pub softness: Option<f64>,
    /// The light that the changing edge gives off.
    #[schemars(range(min = 0, max = 1e7), extend("unit" = "cd/m²", "soft_max" = 30, "live" = true, "when" = "effect=transition"))]
    pub edge_emission: Option<f64>,
    /// Of that light.
    #[schemars(title = "Edge colour", inner(range(min = 0, max = 1)), extend("color" = true, "live" = true, "when" = "effect=transition"))]
    pub edge_color: Option<[f64; 3]>,
    /// How many of the cells are used.
    #[schemars(range(min = 0, max = 65_536), extend("soft_max" = 64, "zero" = "All", "live" = true, "when" = "effect=flipbook"))]
    pub frames: Option<u32>,
    /// How many frames play once, before the rest loop. With all of them, it stops on the last.
    #[schemars(title = "Lead-in", range(min = 0, max = 65_536), extend("soft_max" = 64, "live" = true, "when" = "effect=flipbook"))]
    pub lead_in: Option<u32>,
    /// How fast it plays.
    #[schemars(range(min = 0, max = 1000), extend("unit" = "fps", "soft_max" = 60, "live" = true, "when" = "effect=flipbook"))]
    pub rate: Option<f64>,
    /// When it leaves its first frame. An instance's delay is added.
    #[schemars(extend("unit" = "s", "live" = true, "when" = "effect=flipbook"))]
    pub start: Option<f64>,
    /// Each instance starts up to this much later, at random.
    #[schemars(range(min = 0, max = 3600), extend("unit" = "s", "soft_max" = 5, "live" = true, "when" = "effect=flipbook"))]
    pub stagger: Option<f64>,
    /// The share of each frame that is spent fading to the next.
    #[schemars(range(min = 0, max = 1), extend("live" = true, "when" = "effect=flipbook"))]
    pub fade: Option<f64>,
    /// How its highlights are described.
    pub shading: Option<Shading>,
    /// Of its surface.
    #[schemars(title = "Colour", inner(range(min = 0, max = 1)), extend("color" = true, "live" = true))]
    pub color: Option<[f64; 3]>,
    /// From paint to bare metal.
    #[schemars(range(min = 0, max = 1), extend("live" = true, "when" = "shading=metallic_roughness"))]
    pub metallic: Option<f64>,
    /// From polished to matt.
    #[schemars(range(min = 0, max = 1), extend("live" = true, "when" = "shading=metallic_roughness"))]
    pub roughness: Option<f64>,
    /// The colour of its highlights.
    #[schemars(inner(range(min = 0, max = 1)), extend("color" = true, "live" = true, "when" = "shading=blinn_phong"))]
    pub specular: Option<[f64; 3]>,
    /// A higher number makes smaller highlights.
    #[schemars(range(min = 0, max = 10_000), extend("soft_max" = 256, "live" = true, "when" = "shading=blinn_phong"))]
    pub shininess: Option<f64>,
    /// The light that its surface gives off. It lights nothing else. To show by day takes thousands.
    #[schemars(range(min = 0, max = 1e7), extend("unit" = "cd/m²", "soft_max" = 30, "live" = true))]
    pub emission: Option<f64>,
    /// Multiplies the emission.
    #[schemars(title = "Emission colour", inner(range(min = 0, max = 1)), extend("color" = true, "live" = true))]
    pub emission_color: Option<[f64; 3]>,
    /// Blend fades all of it by its opacity, glass keeps its reflections, and add only brightens what is behind.
    pub transparency: Option<Transparency>,
    /// It is cut away where its opacity is below this. Zero makes it solid.
    #[schemars(title = "Cut-out", range(min = 0, max = 1), extend("live" = true))]
    pub cutoff: Option<f64>,
    /// Multiplies the opacity in its maps. It matters to a cut-out, and to what is not solid.
    #[schemars(range(min = 0, max = 1), extend("live" = true))]
    pub opacity: Option<f64>,
    /// Its back is drawn too, as a leaf's is.
    pub double_sided: Option<bool>,
    /// Each instance turns about its own upright to face the camera, as a flame on a sheet should.
    #[schemars(title = "Faces camera")]
    pub billboard: Option<bool>,
    /// In sRGB, with opacity in alpha.
    #[schemars(title = "Colour map", extend("refers" = "texture"))]
    pub color_map: Option<String>,
    /// Roughness in green and metal in blue. For Blinn-Phong, the specular colour.
    #[schemars(extend("refers" = "texture"))]
    pub finish_map: Option<String>,
    /// In tangent space, with green up.
    #[schemars(extend("refers" = "texture"))]
    pub normal_map: Option<String>,
    /// How much the normal map tilts the surface.
    #[schemars(range(min = 0, max = 10), extend("soft_max" = 2, "live" = true))]
    pub normal_strength: Option<f64>,
    /// How much of the sky each point sees, in red.
    #[schemars(extend("refers" = "texture"))]
    pub occlusion_map: Option<String>,
    /// How much the occlusion map darkens it.
    #[schemars(title = "Occlusion", range(min = 0, max = 1), extend("live" = true))]
    pub occlusion_strength: Option<f64>,
    /// In sRGB.
    #[schemars(extend("refers" = "texture"))]
    pub emission_map: Option<String>,
    /// A grey mask for the cut-out.
    #[schemars(extend("refers" = "texture"))]
    pub opacity_map: Option<String>,
    /// How many times its maps repeat.
    #[schemars(range(min = 0.001, max = 10_000), extend("soft_max" = 10, "live" = true))]
    pub tiling: Option<f64>,
}

impl MaterialRecord {
    /// The names of its fields for maps, by `Slot`.
    pub const MAP_FIELDS: [&str; 6] =
        ["color_map", "finish_map", "normal_map", "occlusion_map", "emission_map", "opacity_map"];

    pub fn maps(&self) -> [&Option<String>; 6] {
        [
            &self.color_map,
            &self.finish_map,
            &self.normal_map,
            &self.occlusion_map,
            &self.emission_map,
            &self.opacity_map,
        ]
    }
}

impl Record for MaterialRecord {
    const SECTION: &'static str = "materials";
    const IS_SPARSE: bool = true;
}
