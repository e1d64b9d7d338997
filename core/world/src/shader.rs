use glam::Vec3;
use limelight_derive::Keyed;
use serde::{Deserialize, Serialize};

/// A WGSL file that is known to compile.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Shader {
    pub kind: ShaderKind,
    pub source: String,
    pub parameters: Vec<Parameter>,
    /// One of the program's own. It defines `customised`, may use all of the renderer's names, and
    /// reads its material's maps and values itself.
    pub is_built_in: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum ShaderKind {
    Material,
    PostEffect,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Parameter {
    pub name: String,
    pub help: String,
    pub kind: ParameterKind,
    /// A number is in `x`.
    pub default: Vec3,
    pub range: Option<[f32; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum ParameterKind {
    Number,
    Vector,
    Color,
}

/// A shader in use, with a value for each of its parameters.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Shaded {
    pub shader: Keyed<Shader>,
    pub values: Vec<Vec3>,
}

/// A model's own materials, which are the ones that are cached, have no shader and no effect.
pub(crate) fn never_stored<'de, T, D: serde::Deserializer<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    Option::<()>::deserialize(from).map(|_| None)
}
