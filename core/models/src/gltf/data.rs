//! Buffers, and the accessors that give them a type.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use super::item;
use super::schema::{Accessor, Root};
use crate::limits::Budget;
use crate::{Companion, Result, error, text};

pub struct Data<'a> {
    root: &'a Root,
    buffers: Vec<Buffer<'a>>,
}

enum Buffer<'a> {
    Inside(Cow<'a, [u8]>),
    Beside(Arc<[u8]>),
}

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

/// Where elements lie in a buffer view.
struct Layout {
    view: usize,
    offset: usize,
    count: usize,
    width: usize,
    component: Component,
}

impl<'a> Data<'a> {
    pub fn load(
        root: &'a Root,
        binary: Option<&'a [u8]>,
        companion: Companion,
        budget: &Budget,
    ) -> Result<Self> {
        let mut files = HashMap::new();
        let mut buffers = Vec::new();
        for buffer in &root.buffers {
            // One with no data may be a fallback that nothing reads.
            let Some(uri) = &buffer.uri else {
                buffers.push(Buffer::Inside(binary.unwrap_or_default().into()));
                continue;
            };
            if let Some(data) = text::data_of_uri(uri) {
                buffers.push(Buffer::Inside(data?.into()));
                continue;
            }
            let path = text::path_of_uri(uri);
            let load = || companion(&path).inspect(|bytes| budget.earn(bytes.len()));
            let Some(bytes) = files.entry(path.clone()).or_insert_with(load).clone() else {
                return Err(error(format!("its buffer \"{path}\" is missing")));
            };
            if bytes.len() < buffer.byte_length {
                let (has, needs) = (bytes.len(), buffer.byte_length);
                return Err(error(format!(
                    "its buffer \"{path}\" has only {has} of {needs} bytes"
                )));
            }
            buffers.push(Buffer::Beside(bytes));
        }
        Ok(Self { root, buffers })
    }

    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let buffer: &[u8] = match item(&self.buffers, view.buffer, "buffer")? {
            Buffer::Inside(bytes) => bytes,
            Buffer::Beside(bytes) => bytes,
        };
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
        bytes.ok_or_else(|| error(format!("buffer view {index} runs past the end of its buffer")))
    }

    pub fn width(&self, index: usize) -> Result<usize> {
        match item(&self.root.accessors, index, "accessor")?.kind.as_str() {
            "SCALAR" => Ok(1),
            "VEC2" => Ok(2),
            "VEC3" => Ok(3),
            "VEC4" => Ok(4),
            "MAT4" => Ok(16),
            other => Err(error(format!("accessor {index} has the type \"{other}\""))),
        }
    }

    pub fn vectors<const N: usize, T: From<[f32; N]>>(
        &self,
        index: usize,
        budget: &Budget,
    ) -> Result<Vec<T>> {
        let width = self.width(index)?;
        if width != N {
            return Err(error(format!("accessor {index} has {width} components, and needs {N}")));
        }
        Ok(self.floats(index, budget)?.as_chunks().0.iter().map(|&parts| T::from(parts)).collect())
    }

    pub fn floats(&self, index: usize, budget: &Budget) -> Result<Vec<f32>> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        match Component::of(accessor.component_type)?.largest().filter(|_| accessor.normalized) {
            Some(largest) => self.read(index, budget, |value| (value / largest).max(-1.0) as f32),
            None => self.read(index, budget, |value| value as f32),
        }
    }

    pub fn integers(&self, index: usize, budget: &Budget) -> Result<Vec<u32>> {
        self.read(index, budget, |value| value as u32)
    }

    fn read<T: Copy>(
        &self,
        index: usize,
        budget: &Budget,
        convert: impl Fn(f64) -> T + Copy,
    ) -> Result<Vec<T>> {
        let &Accessor { buffer_view, byte_offset, component_type, count, ref sparse, .. } =
            item(&self.root.accessors, index, "accessor")?;
        let (width, component) = (self.width(index)?, Component::of(component_type)?);
        let layout = |view, offset, count| Layout { view, offset, count, width, component };
        let misfit = || error(format!("accessor {index} does not fit its data"));
        budget.spend(count.saturating_mul(width))?;
        let mut values = match buffer_view {
            Some(view) => {
                self.unpack(layout(view, byte_offset, count), convert)?.ok_or_else(misfit)?
            }
            None => vec![convert(0.0); count * width],
        };
        let Some(sparse) = sparse else { return Ok(values) };
        budget.spend(sparse.count.saturating_mul(width))?;
        let places = Layout {
            width: 1,
            component: Component::of(sparse.indices.component_type)?,
            ..layout(sparse.indices.buffer_view, sparse.indices.byte_offset, sparse.count)
        };
        let places = self.unpack(places, |place| place as usize)?.ok_or_else(misfit)?;
        let changes = layout(sparse.values.buffer_view, sparse.values.byte_offset, sparse.count);
        let changes = self.unpack(changes, convert)?.ok_or_else(misfit)?;
        for (place, change) in places.into_iter().zip(changes.chunks(width)) {
            values.chunks_mut(width).nth(place).ok_or_else(misfit)?.copy_from_slice(change);
        }
        Ok(values)
    }

    /// Gives nothing if the elements do not fit in their view.
    fn unpack<T>(&self, layout: Layout, convert: impl Fn(f64) -> T) -> Result<Option<Vec<T>>> {
        let Layout { view, offset, count, width, component } = layout;
        let bytes = self.view(view)?.get(offset..).unwrap_or_default();
        let size = component.size() * width;
        let stride = self.root.buffer_views[view].byte_stride.filter(|&stride| stride > 0);
        let stride = stride.unwrap_or(size);
        if count > 0 && (count - 1).saturating_mul(stride).saturating_add(size) > bytes.len() {
            return Ok(None);
        }
        let mut values = Vec::with_capacity(count * width);
        for element in 0..count {
            let parts = bytes[element * stride..][..size].chunks_exact(component.size());
            values.extend(parts.map(|part| convert(component.value(part))));
        }
        Ok(Some(values))
    }
}

impl Component {
    fn of(code: u32) -> Result<Self> {
        match code {
            5120 => Ok(Self::I8),
            5121 => Ok(Self::U8),
            5122 => Ok(Self::I16),
            5123 => Ok(Self::U16),
            5125 => Ok(Self::U32),
            5126 => Ok(Self::F32),
            _ => Err(error(format!("an accessor has the unknown component type {code}"))),
        }
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// What stands for 1, in the types that can be normalised.
    fn largest(self) -> Option<f64> {
        match self {
            Self::I8 => Some(i8::MAX.into()),
            Self::U8 => Some(u8::MAX.into()),
            Self::I16 => Some(i16::MAX.into()),
            Self::U16 => Some(u16::MAX.into()),
            Self::U32 | Self::F32 => None,
        }
    }

    fn value(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => (bytes[0] as i8).into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }
}
