//! Alembic's container: a tree of groups whose leaves are runs of bytes.

use crate::{CUT_OFF, Result, error};

const IS_DATA: u64 = 1 << 63;

/// A group or a run of bytes, which has not been looked at yet.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    file: &'a [u8],
    pub address: u64,
}

impl<'a> Entry<'a> {
    pub fn root(file: &'a [u8]) -> Result<Self> {
        if file.starts_with(b"\x89HDF") {
            return Err(error("this is the old HDF5 form of Alembic; export it as Ogawa"));
        }
        let Some(mut header) = file.strip_prefix(b"Ogawa") else {
            return Err(error("this is not an Alembic file"));
        };
        if take(&mut header, 3)?[0] != 0xff {
            return Err(error("the program that wrote this file did not finish it"));
        }
        Ok(Self { file, address: number(&mut header, 8)? as u64 })
    }

    pub fn children(self) -> Result<impl DoubleEndedIterator<Item = Self>> {
        let addresses = self.contents(false, 8)?.as_chunks().0.iter();
        Ok(addresses.map(move |&address| Self { address: u64::from_le_bytes(address), ..self }))
    }

    pub fn child(self, order: usize) -> Result<Self> {
        let &address = self.contents(false, 8)?.as_chunks().0.get(order).ok_or_else(damaged)?;
        Ok(Self { address: u64::from_le_bytes(address), ..self })
    }

    pub fn bytes(self) -> Result<&'a [u8]> {
        self.contents(true, 1)
    }

    fn contents(self, is_data: bool, item_size: usize) -> Result<&'a [u8]> {
        if (self.address & IS_DATA != 0) != is_data {
            return Err(damaged());
        }
        let offset = (self.address & !IS_DATA) as usize;
        if offset == 0 {
            return Ok(&[]);
        }
        let mut rest = self.file.get(offset..).unwrap_or_default();
        let count = number(&mut rest, 8);
        count
            .and_then(|count| take(&mut rest, count.saturating_mul(item_size)))
            .map_err(|_| error(CUT_OFF))
    }
}

pub fn damaged() -> crate::ModelError {
    error("the Alembic data is damaged")
}

pub fn take<'a>(rest: &mut &'a [u8], count: usize) -> Result<&'a [u8]> {
    rest.split_off(..count).ok_or_else(damaged)
}

/// Unsigned and little-endian, of `size` bytes.
pub fn number(rest: &mut &[u8], size: usize) -> Result<usize> {
    Ok(take(rest, size)?.iter().rfold(0, |high, &byte| high << 8 | usize::from(byte)))
}
