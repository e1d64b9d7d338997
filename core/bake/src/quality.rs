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
    /// Directions over the sphere, half of which a patch uses.
    pub patch_rays: usize,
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
                Effort { rays: [192, 96], patch_rays: 48, patch_m: 2.0, clearance_m: 1.0 }
            }
            Self::Default => {
                Effort { rays: [2048, 512], patch_rays: 256, patch_m: 1.0, clearance_m: 1.5 }
            }
            Self::Final => {
                Effort { rays: [8192, 2048], patch_rays: 768, patch_m: 0.7, clearance_m: 4.0 }
            }
        }
    }
}
