//! A volume as bytes. `docs/light-grid-files.md` gives the format.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use super::{COARSE_SIDE, Lattice, SAMPLES, SIDE, Sample, State, Volume, Walls, cell_of, index_of};

/// A lean is kept in steps of one over this, which is about two degrees.
const LEAN_STEPS: f32 = 31.0;
/// Of a sample: a state, four walls, and for each face three colours of two bytes and two leans.
const MOST_BYTES: usize = 1 + 16 + 6 * 8;

/// One preset of one volume, compressed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Packed {
    pub coarse: Vec<u8>,
    pub fine: Vec<u8>,
}

impl Packed {
    /// `samples` are those that are stored, in order.
    pub(crate) fn new(lattice: &Lattice, samples: &[&Sample]) -> Self {
        let stored = (0..SAMPLES).filter(|&index| lattice.states[index].is_stored());
        let mut groups = vec![Vec::new(); COARSE_SIDE.pow(3) as usize];
        for (index, &sample) in stored.clone().zip(samples) {
            let group = index_of(cell_of(index, SIDE) / (SIDE / COARSE_SIDE), COARSE_SIDE);
            groups[group].push((sample, 1.0));
        }
        let means: Vec<_> = groups.into_iter().map(Sample::mean).collect();
        let states: Vec<_> =
            means.iter().map(|own| own.map_or(State::Buried, |_| State::Traced)).collect();
        let means: Vec<_> = means.iter().flatten().collect();
        let walls: Vec<_> = stored.map(|index| lattice.walls[index]).collect();
        Self {
            coarse: encode(&states, &vec![Walls::default(); means.len()], &means),
            fine: encode(&lattice.states, &walls, samples),
        }
    }
}

/// The upper half of a float, rounded: eight bits of exponent and seven of mantissa.
fn code(lux: f32) -> u16 {
    ((if lux > 0.0 { lux.min(1e30) } else { 0.0 }.to_bits() + 0x8000) >> 16) as u16
}

fn encode(states: &[State], walls: &[Walls], samples: &[&Sample]) -> Vec<u8> {
    let mut bytes: Vec<u8> = states.iter().map(|&state| state as u8).collect();
    bytes.extend_from_slice(bytemuck::cast_slice(walls));
    let (start, count) = (bytes.len(), samples.len());
    bytes.resize(start + 48 * count, 0);
    let (mut last_codes, mut last_leans) = ([[0_u16; 3]; 6], [[0_u8; 2]; 6]);
    for (index, sample) in samples.iter().enumerate() {
        let mut put = |plane: usize, byte: u8| bytes[start + plane * count + index] = byte;
        for (number, face) in sample.0.iter().enumerate() {
            let [red, green, blue] = face.lux.to_array().map(code);
            let codes = [green, red.wrapping_sub(green), blue.wrapping_sub(green)];
            for part in 0..3 {
                let change = codes[part].wrapping_sub(last_codes[number][part]) as i16;
                let [low, high] = (change << 1 ^ change >> 15).to_le_bytes();
                put(6 * part + number, low);
                put(18 + 6 * part + number, high);
            }
            let leans =
                face.lean.to_array().map(|own| ((own * LEAN_STEPS + 64.5) as u8).wrapping_sub(64));
            (0..2).for_each(|part| {
                put(36 + 6 * part + number, leans[part].wrapping_sub(last_leans[number][part]))
            });
            (last_codes[number], last_leans[number]) = (codes, leans);
        }
    }
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(2));
    encoder
        .write_all(&bytes)
        .and_then(|()| encoder.finish())
        .expect("a Vec takes all that is written")
}

impl Volume {
    /// From one half of a [`Packed`], whose side is [`SIDE`] or [`COARSE_SIDE`]. None if it is damaged.
    pub fn decode(packed: &[u8], side: i32) -> Option<Self> {
        let (total, mut bytes) = (side.pow(3) as usize, Vec::new());
        ZlibDecoder::new(packed)
            .take((total * MOST_BYTES + 1) as u64)
            .read_to_end(&mut bytes)
            .ok()?;
        let (states, rest) = bytes.split_at_checked(total)?;
        let known = |&byte: &u8| {
            State::ALL
                .get(usize::from(byte))
                .filter(|&&own| side == SIDE || own != State::Between)
                .copied()
        };
        let states: Vec<State> = states.iter().map(known).collect::<Option<_>>()?;
        let stored: Vec<usize> = (0..total).filter(|&index| states[index].is_stored()).collect();
        let count = Some(stored.len()).filter(|count| rest.len() == (MOST_BYTES - 1) * count)?;
        let (walls, planes) = rest.split_at(16 * count);
        let mut volume = Self {
            side,
            states,
            walls: vec![Walls::default(); total],
            samples: vec![Sample::default(); total],
        };
        let (mut codes, mut leans) = ([[0_u16; 3]; 6], [[0_u8; 2]; 6]);
        for (index, (&place, walls)) in stored.iter().zip(bytemuck::cast_slice(walls)).enumerate() {
            let get = |plane: usize| planes[plane * count + index];
            volume.walls[place] = *walls;
            for (number, face) in volume.samples[place].0.iter_mut().enumerate() {
                for (part, code) in codes[number].iter_mut().enumerate() {
                    let folded =
                        u16::from_le_bytes([get(6 * part + number), get(18 + 6 * part + number)]);
                    *code = code.wrapping_add(folded >> 1 ^ (folded & 1).wrapping_neg());
                }
                for (part, lean) in leans[number].iter_mut().enumerate() {
                    *lean = lean.wrapping_add(get(36 + 6 * part + number));
                }
                let [green, red, blue] = codes[number];
                let own = [red.wrapping_add(green), green, blue.wrapping_add(green)];
                face.lux =
                    own.map(|own| f32::from_bits(u32::from(own.min(code(1e30))) << 16)).into();
                face.lean = leans[number].map(|own| f32::from(own as i8) / LEAN_STEPS).into();
            }
        }
        volume.interpolate();
        Some(volume)
    }
}
