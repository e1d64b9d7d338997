/// A key holds one to four values: a number, a position, a colour.
pub const MAX_CHANNELS: usize = 4;

/// Channels beyond the curve's count are zero.
pub type Values = [f64; MAX_CHANNELS];

/// A Bézier handle, as an offset from its key.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Handle {
    pub time: f64,
    pub value: f64,
}

/// How the value travels from a key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Interpolation {
    Step,
    #[default]
    Linear,
    Smooth,
    Ramp,
    /// A cubic that never overshoots.
    Auto,
    Bezier {
        incoming: Handle,
        outgoing: Handle,
    },
}

impl Interpolation {
    /// The kinds that a word alone describes.
    pub const PLAIN: [Self; 5] = [Self::Step, Self::Linear, Self::Smooth, Self::Ramp, Self::Auto];

    /// The word in a curve file.
    pub fn word(self) -> &'static str {
        match self {
            Self::Step => "step",
            Self::Linear => "linear",
            Self::Smooth => "smooth",
            Self::Ramp => "ramp",
            Self::Auto => "auto",
            Self::Bezier { .. } => "bezier",
        }
    }

    /// The plain kind of that name, in any letter case.
    pub fn from_word(word: &str) -> Option<Self> {
        Self::PLAIN.into_iter().find(|kind| kind.word().eq_ignore_ascii_case(word))
    }

    /// From in time, in value, out time and out value, the order in a file.
    pub fn bezier([in_time, in_value, out_time, out_value]: [f64; 4]) -> Self {
        Self::Bezier {
            incoming: Handle { time: in_time, value: in_value },
            outgoing: Handle { time: out_time, value: out_value },
        }
    }

    /// The inverse of [`Self::bezier`].
    pub fn handles(self) -> Option<[f64; 4]> {
        match self {
            Self::Bezier { incoming, outgoing } => {
                Some([incoming.time, incoming.value, outgoing.time, outgoing.value])
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Key {
    pub time: f64,
    pub values: Values,
    pub interpolation: Interpolation,
}

impl Key {
    /// Values past [`MAX_CHANNELS`] are ignored.
    pub fn new(time: f64, values: &[f64], interpolation: Interpolation) -> Self {
        let values = std::array::from_fn(|channel| values.get(channel).copied().unwrap_or(0.0));
        Self { time, values, interpolation }
    }
}
