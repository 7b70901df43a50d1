//! A perceptron with one hidden layer, which turns a position's features into its value.
//!
//! It only adds and multiplies, in a fixed order, so its output is the same on every platform.

use serde::{Deserialize, Serialize};

use super::features::{FEATURES, Features};

/// The number of hidden units.
pub const HIDDEN: usize = 32;

/// The weights of a network.
#[derive(Clone, Serialize, Deserialize)]
pub struct Network {
    /// For each of the features, its weight in each hidden unit.
    pub input: Vec<[f32; HIDDEN]>,
    pub bias: [f32; HIDDEN],
    pub output: [f32; HIDDEN],
}

impl Network {
    /// The activations of the hidden units, which are rectified linear ones.
    pub fn hidden(&self, features: &Features) -> [f32; HIDDEN] {
        let mut sums = self.bias;
        for (feature, weights) in features.iter().zip(&self.input[..FEATURES]) {
            for (sum, weight) in sums.iter_mut().zip(weights) {
                *sum += feature * weight;
            }
        }
        sums.map(|sum| if sum > 0.0 { sum } else { 0.0 })
    }

    /// The log-odds of winning, given the [hidden](Self::hidden) activations.
    pub fn log_odds(&self, hidden: &[f32; HIDDEN]) -> f32 {
        // Four running sums fill a vector register, and need not wait for each other.
        let mut sums = [0.0; 4];
        for (unit, (activation, weight)) in hidden.iter().zip(&self.output).enumerate() {
            sums[unit % 4] += activation * weight;
        }
        sums.iter().sum()
    }
}
