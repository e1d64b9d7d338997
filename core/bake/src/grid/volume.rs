use glam::{IVec3, Vec3};

use super::{SAMPLES, SIDE, Sample, Walls, cell_of, index_of, trilinear};

/// Far from surfaces, only every third sample is traced. A volume's first and last are among those.
pub(super) const STRIDE: i32 = 3;
/// What a sample behind a wall counts for, so that there is an answer where all are.
const HIDDEN: f32 = 1e-5;
/// Where all are, those round a point this much farther from them are tried first.
const RETREAT_M: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Traced,
    /// It was inside or against something, and was traced from just outside.
    Moved,
    /// Interpolated from those that were traced.
    Between,
    /// Deep inside something. It lights nothing.
    Buried,
}

impl State {
    pub const ALL: [Self; 4] = [Self::Traced, Self::Moved, Self::Between, Self::Buried];

    pub fn is_stored(self) -> bool {
        matches!(self, Self::Traced | Self::Moved)
    }
}

/// One preset's samples, by [`index_of`].
#[derive(Clone, Debug, PartialEq)]
pub struct Volume {
    pub side: i32,
    pub states: Vec<State>,
    pub walls: Vec<Walls>,
    pub samples: Vec<Sample>,
}

impl Volume {
    /// Works out the samples that lie between others. One between buried ones is buried too.
    pub(super) fn interpolate(&mut self) {
        for index in 0..SAMPLES.min(self.states.len()) {
            if self.states[index] != State::Between {
                continue;
            }
            let cell = cell_of(index, SIDE);
            let first = cell / STRIDE * STRIDE;
            let corners = trilinear((cell - first).as_vec3() / STRIDE as f32)
                .map(|(corner, weight)| (index_of(first + corner * STRIDE, SIDE), weight))
                .filter(|(own, _)| self.states[*own].is_stored());
            match Sample::mean(corners.map(|(own, weight)| (&self.samples[own], weight))) {
                Some(sample) => self.samples[index] = sample,
                None => self.states[index] = State::Buried,
            }
        }
    }

    /// With light in its buried samples too.
    pub fn refilled(mut self) -> Self {
        let mut known: Vec<bool> = self.states.iter().map(|&own| own != State::Buried).collect();
        refill(IVec3::splat(self.side), &mut self.samples, &mut known);
        self
    }

    /// The light at a point of the world, from the volumes round it, as the viewport finds it. None
    /// if none of the nearest samples is there.
    pub fn sample_at<'a>(
        point: Vec3,
        volume: impl Fn(IVec3) -> Option<&'a Self>,
    ) -> Option<Sample> {
        let (first, trust, inward) = Self::blend(point, &volume);
        // In a room's corner all eight can be outside. `baked.wgsl` does the same.
        let farther_in = || Self::blend(point + RETREAT_M * inward.normalize_or_zero(), &volume);
        let second = (trust <= 2.0 * HIDDEN).then(farther_in).filter(|own| own.1 > 2.0 * HIDDEN);
        second.map_or(first, |own| own.0)
    }

    /// With how far the samples are trusted, and the way that leads away from those that are not.
    fn blend<'a>(
        point: Vec3,
        volume: &impl Fn(IVec3) -> Option<&'a Self>,
    ) -> (Option<Sample>, f32, Vec3) {
        let (first, mut trusted, mut inward) = ((point - 0.5).floor(), 0.0, Vec3::ZERO);
        let corners = trilinear(point - 0.5 - first).filter_map(|(corner, weight)| {
            let cell = first.as_ivec3() + corner;
            let own = volume(cell.div_euclid(IVec3::splat(SIDE)))?;
            let index = index_of(cell.rem_euclid(IVec3::splat(SIDE)), SIDE);
            let (openness, away) = own.walls[index].openness(point - cell.as_vec3() - 0.5);
            let trust = if own.states[index] == State::Buried {
                HIDDEN * HIDDEN
            } else {
                openness.max(HIDDEN)
            };
            (trusted, inward) = (trusted + weight * trust, inward + away);
            Some((&own.samples[index], weight * trust))
        });
        (Sample::mean(corners), trusted, inward)
    }
}

/// Gives the gaps in a box of samples the light of the nearest known ones, a layer at a time, for
/// readers that blend samples blindly. A gap between known samples that disagree takes the darker side.
/// `size` is along X, Y and Z, and the order is that of [`index_of`].
pub fn refill(size: IVec3, samples: &mut [Sample], known: &mut [bool]) {
    /// Neighbours that are this many times as bright as the darkest are on another side of something.
    const SAME_SIDE: f32 = 4.0;
    let steps = [1, size.x * size.z, size.x];
    let neighbours = |index: usize| {
        (0..3).flat_map(move |axis| {
            let along = index as i32 / steps[axis] % size[axis];
            let sides =
                [-1, 1].into_iter().filter(move |side| (0..size[axis]).contains(&(along + side)));
            sides.map(move |side| (index as i32 + side * steps[axis]) as usize)
        })
    };
    let brightness =
        |sample: &Sample| sample.0.iter().map(|face| face.lux.element_sum()).sum::<f32>();
    let mut front: Vec<usize> = (0..samples.len())
        .filter(|&index| !known[index] && neighbours(index).any(|own| known[own]))
        .collect();
    while !front.is_empty() {
        for &index in &front {
            let around = || neighbours(index).filter(|&own| known[own]).map(|own| &samples[own]);
            let darkest = around().map(brightness).fold(f32::MAX, f32::min);
            let same_side = around().filter(|own| brightness(own) <= SAME_SIDE * darkest);
            samples[index] = Sample::mean(same_side.map(|own| (own, 1.0))).unwrap_or_default();
        }
        front.iter().for_each(|&index| known[index] = true);
        front = front.into_iter().flat_map(neighbours).filter(|&own| !known[own]).collect();
        front.sort_unstable();
        front.dedup();
    }
}
