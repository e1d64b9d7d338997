use limelight_document::sections::Source;
use limelight_document::{Id, Object, Record};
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
    /// It is cut away where its opacity is below this. Zero makes it solid.
    #[schemars(title = "Cut-out", range(min = 0, max = 1), extend("live" = true))]
    pub cutoff: Option<f64>,
    /// Multiplies the opacity in its maps, before the cut-out.
    #[schemars(range(min = 0, max = 1), extend("live" = true))]
    pub opacity: Option<f64>,
    /// Its back is drawn too, as a leaf's is.
    pub double_sided: Option<bool>,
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
