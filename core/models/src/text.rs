//! Text and file names as exporters write them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use crate::{Result, error};

pub fn path_of_uri(uri: &str) -> String {
    let path = percent_decode_str(uri.trim()).decode_utf8_lossy().replace('\\', "/");
    let Some(path) = path.strip_prefix("file://").or(path.strip_prefix("file:")) else {
        return path;
    };
    let has_drive = matches!(path.as_bytes(), [b'/', _, b':', ..]);
    path[usize::from(has_drive)..].into()
}

/// Gives nothing for a URI that names a file.
pub fn data_of_uri(uri: &str) -> Option<Result<Vec<u8>>> {
    let rest = uri.trim().strip_prefix("data:")?;
    let data = rest.split_once(',').and_then(|(kind, data)| {
        if kind.ends_with(";base64") {
            STANDARD_NO_PAD.decode(data.trim_end_matches('=')).ok()
        } else {
            Some(percent_decode_str(data).collect())
        }
    });
    Some(data.ok_or_else(|| error("a data URI is not valid base64")))
}
