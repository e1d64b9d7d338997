use crate::{Interpolation, Key, MAX_CHANNELS, Values, bspline, segment};

/// Keys closer in time than this are the same key when keying.
const SAME_TIME: f64 = 1e-4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TimeUnit {
    #[default]
    Seconds,
    /// Rows of the tempo grid, so that keys stay on the beat when the tempo changes.
    Rows,
}

/// Keys in time order. Two keys at one time make a jump.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve {
    /// A name that a file name cannot hold.
    pub name: Option<String>,
    pub unit: TimeUnit,
    /// The keys are the control points of a B-spline, and their own interpolations rest.
    pub bspline: bool,
    extra_channels: usize,
    keys: Vec<Key>,
    pub(crate) source: Source,
}

/// The file that a curve was read from, kept for its comments. It plays no part in equality.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source(pub std::sync::Arc<[u8]>);

impl PartialEq for Source {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Curve {
    pub fn new(channels: usize, keys: Vec<Key>) -> Self {
        let mut curve = Self::default();
        curve.set_keys(channels, keys);
        curve
    }

    pub fn channels(&self) -> usize {
        self.extra_channels + 1
    }

    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    /// Replaces the keys, which may come in any order.
    pub fn set_keys(&mut self, channels: usize, mut keys: Vec<Key>) {
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        // A file with no keys cannot say how many channels it has.
        self.extra_channels = if keys.is_empty() { 0 } else { channels.clamp(1, MAX_CHANNELS) - 1 };
        self.keys = keys;
    }

    /// The values at a time in the curve's own unit. End values hold; with no keys they are zero.
    pub fn sample(&self, time: f64) -> Values {
        let passed = self.keys.partition_point(|key| key.time <= time);
        match passed {
            0 => self.keys.first().map_or_else(Values::default, |key| key.values),
            _ if passed == self.keys.len() => self.keys[passed - 1].values,
            _ if self.bspline => bspline::sample(&self.keys, time),
            _ => segment::sample(&self.keys, passed - 1, self.channels(), time),
        }
    }

    /// The index of the key at that time.
    pub fn key_at(&self, time: f64) -> Option<usize> {
        let index = self.keys.partition_point(|key| key.time < time - SAME_TIME);
        self.keys.get(index).filter(|key| key.time <= time + SAME_TIME).map(|_| index)
    }

    /// Adds a key that moves like the one before it, and returns its index.
    pub fn insert(&mut self, time: f64, values: &[f64]) -> usize {
        if self.keys.is_empty() {
            self.extra_channels = values.len().clamp(1, MAX_CHANNELS) - 1;
        }
        let index = self.keys.partition_point(|key| key.time <= time);
        let interpolation = match self.keys.get(index.saturating_sub(1)).map(|k| k.interpolation) {
            None | Some(Interpolation::Bezier { .. }) => Interpolation::Auto,
            Some(neighbour) => neighbour,
        };
        let values = &values[..values.len().min(self.channels())];
        self.keys.insert(index, Key::new(time, values, interpolation));
        index
    }

    /// Makes the curve pass through `values` at `time`, adding a key unless one is there.
    pub fn key(&mut self, time: f64, values: &[f64]) {
        let index = self.key_at(time).unwrap_or_else(|| self.insert(time, values));
        let wanted = &values[..values.len().min(self.channels())];
        // A B-spline misses its control points, but is linear in each of them.
        let mut response = |value: f64| {
            self.keys[index].values[..wanted.len()].fill(value);
            if self.bspline { self.sample(time) } else { [value; MAX_CHANNELS] }
        };
        let (at_zero, at_one) = (response(0.0), response(1.0));
        for (channel, &value) in wanted.iter().enumerate() {
            let weight = at_one[channel] - at_zero[channel];
            // To six places, since people read the file.
            let solved = ((value - at_zero[channel]) / weight * 1e6).round() / 1e6;
            self.keys[index].values[channel] =
                if self.bspline && weight > 1e-6 { solved } else { value };
        }
    }

    pub fn remove(&mut self, index: usize) {
        let mut keys = std::mem::take(&mut self.keys);
        if index < keys.len() {
            keys.remove(index);
        }
        self.set_keys(self.channels(), keys);
    }
}
