//! The parts of glTF 2.0's JSON that are read, under the specification's names.

use std::collections::BTreeMap;

use serde::Deserialize;

/// Every field is optional, as nearly all are in glTF.
macro_rules! objects {
    ($($name:ident { $($(#[$rule:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$rule])* pub $field: $kind),* }
    )*};
}

pub type Attributes = BTreeMap<String, usize>;

objects! {
    Outline { asset: Asset, buffers: Vec<Buffer> }
    Root {
        asset: Asset,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        skins: Vec<Skin>,
        cameras: Vec<Camera>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        animations: Vec<Animation>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<View>,
        buffers: Vec<Buffer>,
        extensions: RootExtensions,
    }
    Asset { version: String }
    RootExtensions { #[serde(rename = "KHR_lights_punctual")] punctual: Lights }

    Buffer { uri: Option<String>, byte_length: usize }
    View { buffer: usize, byte_offset: usize, byte_length: usize, byte_stride: Option<usize> }
    Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        #[serde(rename = "type")] kind: String,
        sparse: Option<Sparse>,
    }
    Sparse { count: usize, indices: SparseArray, values: SparseArray }
    SparseArray { buffer_view: usize, byte_offset: usize, component_type: u32 }

    Scene { nodes: Vec<usize> }
    Node {
        name: String,
        children: Vec<usize>,
        matrix: Option<[f32; 16]>,
        translation: [f32; 3],
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
        mesh: Option<usize>,
        skin: Option<usize>,
        camera: Option<usize>,
        weights: Option<Vec<f32>>,
        extensions: NodeExtensions,
    }
    NodeExtensions { #[serde(rename = "KHR_lights_punctual")] punctual: NodeLight }
    NodeLight { light: Option<usize> }
    Mesh { name: String, primitives: Vec<Primitive>, weights: Vec<f32> }
    Primitive {
        attributes: Attributes,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
        targets: Vec<Attributes>,
    }
    Skin { joints: Vec<usize>, inverse_bind_matrices: Option<usize> }
    Camera { perspective: Option<Perspective> }
    Perspective { yfov: f32 }
    Lights { lights: Vec<Light> }
    Light {
        #[serde(rename = "type")] kind: String,
        color: Option<[f32; 3]>,
        intensity: Option<f32>,
        range: Option<f32>,
        spot: Spot,
    }
    Spot { inner_cone_angle: f32, outer_cone_angle: Option<f32> }

    Material {
        name: String,
        pbr_metallic_roughness: MetallicRoughness,
        normal_texture: Option<Map>,
        occlusion_texture: Option<Map>,
        emissive_texture: Option<Map>,
        emissive_factor: [f32; 3],
        alpha_mode: String,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<Map>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<Map>,
    }
    MaterialExtensions {
        #[serde(rename = "KHR_materials_emissive_strength")] emission: Emission,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] glossy: Option<SpecularGlossiness>,
        #[serde(flatten)] others: BTreeMap<String, serde::de::IgnoredAny>,
    }
    Emission { emissive_strength: Option<f32> }
    SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<Map>,
        specular_factor: Option<[f32; 3]>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Option<Map>,
    }
    Map {
        index: usize,
        tex_coord: usize,
        scale: Option<f32>,
        strength: Option<f32>,
        extensions: MapExtensions,
    }
    MapExtensions { #[serde(rename = "KHR_texture_transform")] transform: MapTransform }
    MapTransform {
        offset: [f32; 2],
        rotation: f32,
        scale: Option<[f32; 2]>,
        tex_coord: Option<usize>,
    }
    Texture { source: Option<usize>, sampler: Option<usize> }
    Sampler { mag_filter: u32, wrap_s: u32, wrap_t: u32 }
    Image { uri: Option<String>, buffer_view: Option<usize> }

    Animation { name: String, channels: Vec<Channel>, samplers: Vec<Keys> }
    Channel { sampler: usize, target: Target }
    Target { node: Option<usize>, path: String, extensions: TargetExtensions }
    TargetExtensions { #[serde(rename = "KHR_animation_pointer")] pointer: Pointer }
    Pointer { pointer: String }
    Keys { input: usize, output: usize, interpolation: String }
}
