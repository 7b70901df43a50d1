//! How fast the snake moves when this page drives.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speed {
    /// Each key makes one step.
    Step,
    Slow,
    #[default]
    Normal,
    Fast,
}

impl Speed {
    /// How long the animation of one step takes at the speed Step.
    pub const SINGLE_STEP_GLIDE_MS: f64 = 90.0;

    /// The time between two steps. The speed Step has no clock, and so no such time.
    pub fn step_ms(self) -> Option<f64> {
        match self {
            Self::Step => None,
            Self::Slow => Some(240.0),
            Self::Normal => Some(150.0),
            Self::Fast => Some(90.0),
        }
    }
}
