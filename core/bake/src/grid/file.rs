//! One tile's volumes for one preset. `docs/light-grid-files.md` gives the format.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom};

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh3::xxh3_64;

use super::{Packed, SIDE, Volume};
use crate::Quality;

const MAGIC: &[u8; 8] = b"LIMEGRID";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 24;
/// A tile of the largest size, stacked 4 km high.
const MOST_VOLUMES: usize = 1 << 20;

/// What a volume was baked from, and how well.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub input: u64,
    pub quality: Quality,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub stamp: Stamp,
    offset: u64,
    lengths: [u32; 2],
    checksum: u64,
}

/// By each volume's place.
pub type Index = BTreeMap<[i32; 3], Entry>;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Row {
    place: [i32; 3],
    quality: u32,
    input: u64,
    lengths: [u32; 2],
    checksum: u64,
}

const _: () = assert!(cfg!(target_endian = "little"), "rows are written as they lie in memory");

fn damaged(cause: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("it is damaged: {cause}"))
}

fn checksum(packed: &Packed) -> u64 {
    xxh3_64(&[&packed.coarse[..], &packed.fine].concat())
}

pub fn write(volumes: &BTreeMap<[i32; 3], (Stamp, Packed)>) -> Vec<u8> {
    let row = |(&place, (stamp, packed)): (_, &(Stamp, Packed))| Row {
        place,
        quality: stamp.quality as u32,
        input: stamp.input,
        lengths: [packed.coarse.len() as u32, packed.fine.len() as u32],
        checksum: checksum(packed),
    };
    let rows: Vec<Row> = volumes.iter().map(row).collect();
    let index: &[u8] = bytemuck::cast_slice(&rows);
    let (count, sum) = ((rows.len() as u32).to_le_bytes(), xxh3_64(index).to_le_bytes());
    let mut bytes = [MAGIC, &VERSION.to_le_bytes()[..], &count, &sum, index].concat();
    volumes.values().for_each(|(_, own)| bytes.extend(own.coarse.iter().chain(&own.fine)));
    bytes
}

/// A later version's file gives an error of the kind `Unsupported`.
pub fn read_index(file: &mut (impl Read + Seek)) -> io::Result<Index> {
    let (length, mut header) = (file.seek(SeekFrom::End(0))?, [0; HEADER_BYTES]);
    file.rewind()?;
    if file.read_exact(&mut header).is_err() || !header.starts_with(MAGIC) {
        return Err(damaged("it does not begin as a light grid does"));
    }
    let [version, count]: [u32; 2] = bytemuck::pod_read_unaligned(&header[8..16]);
    if version > VERSION {
        let cause = format!("it is of version {version}, which needs a newer Limelight");
        return Err(io::Error::new(io::ErrorKind::Unsupported, cause));
    }
    let mut offset = HEADER_BYTES as u64 + u64::from(count) * size_of::<Row>() as u64;
    if count as usize > MOST_VOLUMES || offset > length {
        return Err(damaged("it is cut short"));
    }
    let mut rows = vec![Row::zeroed(); count as usize];
    file.read_exact(bytemuck::cast_slice_mut(&mut rows))?;
    if xxh3_64(bytemuck::cast_slice(&rows)).to_le_bytes() != header[16..] {
        return Err(damaged("its list of volumes fails its checksum"));
    }
    let mut index = Index::new();
    for Row { place, quality, input, lengths, checksum } in rows {
        let quality =
            *Quality::ALL.get(quality as usize).ok_or_else(|| damaged("a quality is unknown"))?;
        if place.iter().any(|own| own.unsigned_abs() > 1 << 24) {
            return Err(damaged("a volume is outside the world"));
        }
        index.insert(place, Entry { stamp: Stamp { input, quality }, offset, lengths, checksum });
        offset += u64::from(lengths[0]) + u64::from(lengths[1]);
    }
    if offset == length {
        Ok(index)
    } else {
        Err(damaged("it is not as long as its list of volumes says"))
    }
}

impl Entry {
    pub fn bytes(&self) -> u64 {
        self.lengths.iter().copied().map(u64::from).sum()
    }

    /// Changes whenever the samples do.
    pub fn checksum(&self) -> u64 {
        self.checksum
    }

    /// With a side of [`SIDE`], or of [`super::COARSE_SIDE`].
    pub fn volume(&self, file: &mut (impl Read + Seek), side: i32) -> io::Result<Volume> {
        let bytes = if side == SIDE { self.read(file)?.fine } else { self.read_coarse(file)? };
        Volume::decode(&bytes, side).ok_or_else(|| damaged("a volume does not decode"))
    }

    fn read_coarse(&self, file: &mut (impl Read + Seek)) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.lengths[0] as usize];
        file.seek(SeekFrom::Start(self.offset))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }

    pub fn read(&self, file: &mut (impl Read + Seek)) -> io::Result<Packed> {
        let mut packed =
            Packed { coarse: self.read_coarse(file)?, fine: vec![0; self.lengths[1] as usize] };
        file.read_exact(&mut packed.fine)?;
        if checksum(&packed) == self.checksum {
            Ok(packed)
        } else {
            Err(damaged("a volume fails its checksum"))
        }
    }
}
