use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Quality {
    Draft,
    #[default]
    Default,
    Final,
}

/// What a quality spends.
pub(crate) struct Effort {
    /// Directions for a sample that is shut in, and for one in the open.
    pub rays: [usize; 2],
    /// Directions over the sphere, half of which a patch uses: near the tile, farther, and far.
    pub patch_rays: [usize; 3],
    pub patch_m: f32,
    /// Within this distance of a surface, every sample is traced.
    pub clearance_m: f32,
}

impl Quality {
    pub const ALL: [Self; 3] = [Self::Draft, Self::Default, Self::Final];

    pub fn name(self) -> &'static str {
        ["draft", "default", "final"][self as usize]
    }

    pub(crate) fn effort(self) -> Effort {
        match self {
            Self::Draft => {
                Effort { rays: [160, 80], patch_rays: [40, 20, 12], patch_m: 2.0, clearance_m: 1.0 }
            }
            Self::Default => Effort {
                rays: [1400, 450],
                patch_rays: [200, 64, 24],
                patch_m: 1.0,
                clearance_m: 1.5,
            },
            Self::Final => Effort {
                rays: [6000, 2000],
                patch_rays: [700, 240, 80],
                patch_m: 0.7,
                clearance_m: 4.0,
            },
        }
    }
}
