use limelight_curve::decode_text;

use crate::{gltf, obj};

/// Enough to get past the comments at the top of a text file.
const SNIFFED_BYTES: usize = 16 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Gltf,
    Collada,
    Obj,
    Fbx,
    Alembic,
}

impl Format {
    /// By the content, and failing that by the name.
    pub fn of(file_name: &str, bytes: &[u8]) -> Option<Self> {
        Self::of_content(bytes).or(Self::of_name(file_name))
    }

    /// By the suffix, in any case.
    pub fn of_name(file_name: &str) -> Option<Self> {
        match file_name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "gltf" | "glb" => Some(Self::Gltf),
            "dae" => Some(Self::Collada),
            "obj" => Some(Self::Obj),
            "fbx" => Some(Self::Fbx),
            "abc" => Some(Self::Alembic),
            _ => None,
        }
    }

    /// It looks beyond the start of a file only for JSON that opens as glTF does.
    pub fn of_content(bytes: &[u8]) -> Option<Self> {
        let start = decode_text(&bytes[..bytes.len().min(SNIFFED_BYTES)]);
        let start = start.trim_start();
        if bytes.starts_with(b"glTF") || gltf::is_json_form(start, bytes) {
            Some(Self::Gltf)
        } else if start.starts_with("Kaydara FBX Binary") || start.starts_with("; FBX") {
            Some(Self::Fbx)
        } else if bytes.starts_with(b"Ogawa") {
            Some(Self::Alembic)
        } else if start.starts_with('<') && start.contains("<COLLADA") {
            Some(Self::Collada)
        } else {
            obj::is_start(start).then_some(Self::Obj)
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Gltf => "glTF",
            Self::Collada => "COLLADA",
            Self::Obj => "OBJ",
            Self::Fbx => "FBX",
            Self::Alembic => "Alembic",
        }
    }
}
