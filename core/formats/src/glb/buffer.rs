//! The binary chunk, with the views and accessors that describe it.

use glam::Vec3;
use limelight_world::Aabb;
use serde_json::{Value, json};

use super::{append, object, too_large};
use crate::FormatError;

const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

/// The index of a view or an accessor.
pub type Written = Result<usize, FormatError>;

/// What a view holds, by OpenGL's numbers. Other data has no target.
#[derive(Clone, Copy)]
pub enum Target {
    Vertices = 34962,
    Indices = 34963,
}

pub struct Buffer {
    pub bytes: Vec<u8>,
    pub views: Vec<Value>,
    pub accessors: Vec<Value>,
    max_bytes: usize,
}

impl Buffer {
    pub fn new(max_bytes: usize) -> Self {
        Self { bytes: Vec::new(), views: Vec::new(), accessors: Vec::new(), max_bytes }
    }

    pub fn view(&mut self, bytes: &[u8], target: Option<Target>) -> Written {
        let start = self.bytes.len();
        if bytes.len() > self.max_bytes.saturating_sub(start) {
            return Err(too_large());
        }
        self.bytes.extend_from_slice(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        let view = object([
            ("buffer", 0.into()),
            ("byteOffset", start.into()),
            ("byteLength", bytes.len().into()),
            ("target", target.map(|target| target as u32).into()),
        ]);
        Ok(append(&mut self.views, view))
    }

    /// `width` numbers make an element.
    pub fn floats(&mut self, numbers: &[f32], width: usize, target: Option<Target>) -> Written {
        if !numbers.iter().all(|number| number.is_finite()) {
            return Err(FormatError::new("the model has a number that is not finite"));
        }
        self.accessor(numbers.iter().map(|number| number.to_le_bytes()), FLOAT, width, target)
    }

    pub fn attribute<const N: usize>(&mut self, values: impl Iterator<Item = [f32; N]>) -> Written {
        self.floats(values.collect::<Vec<_>>().as_flattened(), N, Some(Target::Vertices))
    }

    pub fn positions(&mut self, points: impl Iterator<Item = Vec3> + Clone) -> Written {
        let accessor = self.attribute(points.clone().map(Into::into))?;
        let Aabb { min, max } = Aabb::of(points);
        Ok(self.bounded(accessor, min.as_ref(), max.as_ref()))
    }

    /// They rise, so the ends are the bounds.
    pub fn times(&mut self, times_s: &[f32]) -> Written {
        let accessor = self.floats(times_s, 1, None)?;
        Ok(self.bounded(accessor, &times_s[..1], &times_s[times_s.len() - 1..]))
    }

    pub fn shorts(&mut self, values: &[[u16; 4]]) -> Written {
        let numbers = values.as_flattened().iter().map(|number| number.to_le_bytes());
        self.accessor(numbers, UNSIGNED_SHORT, 4, Some(Target::Vertices))
    }

    /// Sixteen bits, as eight would band the darks of a linear colour.
    pub fn colors(&mut self, colors: &[[u16; 4]]) -> Written {
        let accessor = self.shorts(colors)?;
        self.accessors[accessor]["normalized"] = true.into();
        Ok(accessor)
    }

    pub fn indices(&mut self, indices: &[u32]) -> Written {
        let target = Some(Target::Indices);
        // The largest short is reserved, to restart a strip.
        if indices.iter().all(|&index| index < u16::MAX.into()) {
            let shorts = indices.iter().map(|&index| (index as u16).to_le_bytes());
            self.accessor(shorts, UNSIGNED_SHORT, 1, target)
        } else {
            self.accessor(indices.iter().map(|index| index.to_le_bytes()), UNSIGNED_INT, 1, target)
        }
    }

    fn bounded(&mut self, accessor: usize, min: &[f32], max: &[f32]) -> usize {
        self.accessors[accessor]["min"] = min.into();
        self.accessors[accessor]["max"] = max.into();
        accessor
    }

    fn accessor<const BYTES: usize>(
        &mut self,
        numbers: impl Iterator<Item = [u8; BYTES]>,
        component_type: u32,
        width: usize,
        target: Option<Target>,
    ) -> Written {
        let numbers: Vec<_> = numbers.collect();
        let shape = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let accessor = json!({
            "bufferView": self.view(numbers.as_flattened(), target)?,
            "componentType": component_type,
            "count": numbers.len() / width,
            "type": shape,
        });
        Ok(append(&mut self.accessors, accessor))
    }
}
