//! Tunes the champion's network by self-play, and writes it to a file after each round.
//!
//! ```sh
//! cargo run --release -p snake-solver --example tune -- network.json [FIRST_ROUND]
//! ```
//!
//! A round plays games with the latest network, and then fits the network to their positions. The
//! first round starts from random weights. A later one starts from the file.

mod self_play;
mod training;

use std::{error::Error, fs, num::NonZero, thread};

use snake_shared::engine::Rng;
use snake_solver::bots::champion::{Champion, Network};

use self::{self_play::Sample, training::Trainer};

/// The seeds of the games that are reported are small numbers, so these start far above them.
const FIRST_SEED: u64 = 1 << 40;
/// A round is also trained on the positions of the rounds before it, up to this many.
const REMEMBERED_SAMPLES: usize = 4_000_000;

/// The settings of one round.
#[derive(Clone, Copy)]
struct Round {
    games: u64,
    /// The work limit for a move.
    work: usize,
    /// The λ of TD(λ): how much of a position's target comes from the rest of its game. The
    /// remainder comes from a search of the position itself, which is more biased but less noisy.
    lambda: f32,
    learning_rate: f32,
}

/// How many rounds of each kind are played. Early rounds get little work, because the network is
/// still crude. Their high λ carries results back to the opening.
const SCHEDULE: &[(u64, Round)] = &[
    (4, Round { games: 600, work: 3_000, lambda: 0.98, learning_rate: 2e-3 }),
    (8, Round { games: 800, work: 15_000, lambda: 0.98, learning_rate: 1e-3 }),
    (4, Round { games: 1000, work: 50_000, lambda: 0.98, learning_rate: 3e-4 }),
    (5, Round { games: 1200, work: 30_000, lambda: 0.96, learning_rate: 1e-3 }),
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("usage: tune NETWORK_FILE [FIRST_ROUND]")?;
    let first_round: usize = arguments.next().map_or(Ok(0), |word| word.parse())?;
    let mut rng = Rng::new(FIRST_SEED);
    let mut trainer = Trainer::new(match first_round {
        0 => training::random_network(&mut rng),
        _ => serde_json::from_str(&fs::read_to_string(&path)?)?,
    });
    let mut samples = Vec::new();
    let rounds = SCHEDULE.iter().flat_map(|&(count, round)| (0..count).map(move |_| round));
    for (number, round) in rounds.enumerate().skip(first_round) {
        let champion = Champion::new(trainer.network.clone());
        let fresh = play(&champion, round, FIRST_SEED + ((number as u64) << 20));
        let error = trainer.error(&fresh);
        println!("Round {number}: {} positions, predicted with error {error:.4}", fresh.len());
        samples.truncate((3 * fresh.len()).min(REMEMBERED_SAMPLES));
        samples.splice(..0, fresh);
        trainer.fit(&samples, round.learning_rate, &mut rng);
        fs::write(&path, to_json(&trainer.network))?;
    }
    Ok(())
}

/// Plays a round's games on all cores. The samples do not depend on how many cores there are.
fn play(champion: &Champion, round: Round, first_seed: u64) -> Vec<Sample> {
    let seeds = Vec::from_iter(first_seed..first_seed + round.games);
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let play_all = |seeds: &[u64]| {
        Vec::from_iter(seeds.iter().flat_map(|&seed| self_play::play(champion, seed, round)))
    };
    thread::scope(|scope| {
        let batches = seeds.chunks(seeds.len().div_ceil(cores));
        let threads = Vec::from_iter(batches.map(|seeds| scope.spawn(move || play_all(seeds))));
        threads.into_iter().flat_map(|thread| thread.join().expect("a game panicked")).collect()
    })
}

/// JSON with one row of weights to a line.
fn to_json(network: &Network) -> String {
    let row = |weights: &[f32]| format!("{weights:.3?}");
    let input = Vec::from_iter(network.input.iter().map(|weights| row(weights))).join(",\n");
    let bias = row(&network.bias);
    let output = row(&network.output);
    format!("{{\"input\": [\n{input}\n],\n\"bias\": {bias},\n\"output\": {output}}}\n")
}
