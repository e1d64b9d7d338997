//! What a file is, by its name, and where a file that another one names may be.

use limelight_api::{Icon, icons};
use limelight_document::safe_name;
use limelight_formats::texture;
use limelight_models::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Prefab,
    Model,
    Texture,
    Shader,
    Lut,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Prefab, Self::Model, Self::Texture, Self::Shader, Self::Lut];

    /// A prefab is known by its folder instead.
    pub fn of_name(name: &str) -> Option<Self> {
        match suffix(name).as_str() {
            _ if Format::of_name(name).is_some() => Some(Self::Model),
            _ if texture::is_texture_name(name) => Some(Self::Texture),
            ".wgsl" => Some(Self::Shader),
            ".cube" => Some(Self::Lut),
            _ => None,
        }
    }

    pub fn title(self) -> &'static str {
        ["Prefab", "Model", "Texture", "Shader", "LUT"][self as usize]
    }

    pub fn icon(self) -> Icon {
        [
            icons::ICON_WIDGETS,
            icons::ICON_VIEW_IN_AR,
            icons::ICON_IMAGE,
            icons::ICON_CODE,
            icons::ICON_PALETTE,
        ][self as usize]
    }
}

/// With its dot, in lower case.
pub fn suffix(name: &str) -> String {
    name.rfind('.').map(|dot| name[dot..].to_lowercase()).unwrap_or_default()
}

/// A file's name without its folders and its suffix.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', ':']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Where to look, from a model's folder, for a file that it names. Exporters often write a path on
/// the artist's own machine, of which only the last part can be trusted.
pub fn candidates(reference: &str) -> Vec<String> {
    let name = reference.rsplit('/').next().unwrap_or(reference);
    let is_relative = !reference.starts_with('/') && !reference.contains(':');
    let beside = ["", "textures/", "../textures/"].map(|folder| format!("{folder}{name}"));
    is_relative.then(|| reference.to_owned()).into_iter().chain(beside).collect()
}

/// The path that a relative one leads to from a file of the project.
pub fn join(file: &str, relative: &str) -> String {
    let mut parts: Vec<String> = file.split('/').map(String::from).collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(safe_name(name)),
        }
    }
    parts.join("/")
}
