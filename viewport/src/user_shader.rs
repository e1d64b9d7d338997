use limelight_world::Shader;

pub const MATERIAL_TEMPLATE: &str = "";
pub const EFFECT_TEMPLATE: &str = "";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct ShaderError {
    /// In the user's file, from 1.
    pub line: Option<usize>,
    pub cause: String,
}

pub fn compile_shader(_source: &str) -> Result<Shader, ShaderError> {
    Err(ShaderError { line: None, cause: "shaders cannot be compiled yet".into() })
}
