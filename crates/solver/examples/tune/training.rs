//! Fitting a network to samples: minibatch gradient descent on the cross-entropy, with Adam.

use std::array;

use snake_shared::engine::Rng;
use snake_solver::bots::champion::{FEATURES, HIDDEN, Network};

use crate::self_play::Sample;

const BATCH: usize = 256;
const EPOCHS: usize = 2;
/// Adam's decay rates, for the mean of the gradients and for the mean of their squares.
const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.999;

/// A network and its optimiser's state, which has the network's shape.
pub struct Trainer {
    pub network: Network,
    mean: Network,
    mean_square: Network,
    steps: i32,
}

impl Trainer {
    pub fn new(network: Network) -> Self {
        Self { network, mean: zeros(), mean_square: zeros(), steps: 0 }
    }

    /// The root mean square error of the chances that the network gives.
    pub fn error(&self, samples: &[Sample]) -> f64 {
        let square = |sample: &Sample| {
            let chance = sigmoid(self.network.log_odds(&self.network.hidden(&sample.features)));
            f64::from(chance - sample.chance).powi(2)
        };
        (samples.iter().map(square).sum::<f64>() / samples.len() as f64).sqrt()
    }

    /// Trains on random batches, with a learning rate that falls linearly to zero.
    pub fn fit(&mut self, samples: &[Sample], learning_rate: f32, rng: &mut Rng) {
        let batches = EPOCHS * samples.len() / BATCH;
        for batch in 0..batches {
            let mut gradient = zeros();
            for _ in 0..BATCH {
                self.add_gradient(&samples[rng.below(samples.len())], &mut gradient);
            }
            self.descend(gradient, 2.0 * learning_rate * (1.0 - batch as f32 / batches as f32));
        }
    }

    fn add_gradient(&self, sample: &Sample, gradient: &mut Network) {
        let hidden = self.network.hidden(&sample.features);
        let error = sigmoid(self.network.log_odds(&hidden)) - sample.chance;
        let hidden_errors = array::from_fn(|unit| {
            f32::from(hidden[unit] > 0.0) * error * self.network.output[unit]
        });
        add_scaled(&mut gradient.output, &hidden, error);
        add_scaled(&mut gradient.bias, &hidden_errors, 1.0);
        for (row, &feature) in gradient.input.iter_mut().zip(&sample.features) {
            add_scaled(row, &hidden_errors, feature);
        }
    }

    fn descend(&mut self, mut gradient: Network, learning_rate: f32) {
        self.steps += 1;
        let bias_correction =
            (1.0 - BETA_2.powi(self.steps)).sqrt() / (1.0 - BETA_1.powi(self.steps));
        let moments = weights(&mut self.mean).zip(weights(&mut self.mean_square));
        let slopes = weights(&mut self.network).zip(weights(&mut gradient));
        for ((weight, &mut slope), (mean, mean_square)) in slopes.zip(moments) {
            *mean = BETA_1 * *mean + (1.0 - BETA_1) * slope;
            *mean_square = BETA_2 * *mean_square + (1.0 - BETA_2) * slope * slope;
            *weight -= learning_rate * bias_correction * *mean / (mean_square.sqrt() + 1e-6);
        }
    }
}

pub fn random_network(rng: &mut Rng) -> Network {
    let mut network = zeros();
    for weight in weights(&mut network) {
        *weight = (rng.below(2001) as f32 - 1000.0) / 5000.0;
    }
    network
}

pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn zeros() -> Network {
    Network { input: vec![[0.0; HIDDEN]; FEATURES], bias: [0.0; HIDDEN], output: [0.0; HIDDEN] }
}

fn weights(network: &mut Network) -> impl Iterator<Item = &mut f32> {
    network.input.iter_mut().chain([&mut network.bias, &mut network.output]).flatten()
}

fn add_scaled(sums: &mut [f32; HIDDEN], terms: &[f32; HIDDEN], factor: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term * factor;
    }
}
