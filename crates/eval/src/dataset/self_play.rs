//! Finding positions by playing games.
//!
//! The player is the `careful` bot, with some random moves. It is kept out of every trap that can
//! be proved, so its snake grows long, and it often stands at the mouth of one.

use std::iter::once;

use snake_shared::engine::{Rng, Seed};
use snake_solver::{bots::BuiltInBot, prover::is_trap};

use super::row::{Prompter, Row, Sample, Source};
use crate::suites::EvalSettings;

/// One move in this many is random.
const RANDOM_MOVE_ODDS: usize = 8;
/// A game gives at most one position with a trap for this many cells of its board, because its
/// positions are much alike.
const CELLS_PER_TRAP: usize = 8;
/// So at least a quarter of the positions hold a trap.
const OTHERS_PER_TRAP: usize = 3;

/// Labelled positions from the game on `seed`, in groups. Each group begins with a position that
/// holds a trap. Every position has a choice of moves, and a safe one among them.
pub fn groups(settings: &EvalSettings, seed: Seed, prompter: &Prompter) -> Vec<Vec<Row>> {
    let (traps, others) = play(settings, seed);
    let label = |samples: Vec<Sample>| {
        let rows = samples.into_iter().map(|it| Row::new(&it, Source::SelfPlay(seed), prompter));
        rows.filter(|row| row.has_safe_move)
    };
    let mut others = label(others);
    let group = |trap| once(trap).chain(others.by_ref().take(OTHERS_PER_TRAP)).collect();
    label(traps).filter(|row| row.has_trap).map(group).collect()
}

/// Returns random samples of the game's positions that hold a trap, and of its others.
fn play(settings: &EvalSettings, seed: Seed) -> (Vec<Sample>, Vec<Sample>) {
    // The bits are inverted so that the choices are independent of where food appears.
    let mut rng = Rng::new(!seed.get());
    let most_traps = settings.size.area() / CELLS_PER_TRAP;
    let mut traps = Reservoir::new(most_traps);
    let mut others = Reservoir::new(most_traps * OTHERS_PER_TRAP);
    let mut now = Sample { position: settings.start(seed), steps_since_food: 0 };
    while Some(now.steps_since_food) < settings.max_steps_per_food {
        let position = &now.position;
        let mut moves = position.safe_moves(0);
        let choices = moves.len();
        moves.retain(|&direction| !is_trap(position, direction));
        let Some(random_move) = rng.pick(&moves) else { break };
        if moves.len() < choices {
            traps.offer(&now, &mut rng);
        } else if choices > 1 {
            others.offer(&now, &mut rng);
        }

        let careful_move = BuiltInBot::Careful.choose(position, 0, &mut rng);
        let is_careful = moves.contains(&careful_move) && rng.below(RANDOM_MOVE_ODDS) > 0;
        let direction = if is_careful { careful_move } else { random_move };
        let Ok(new_food) = seed.play(&mut now.position, &[direction]) else { break };
        now.steps_since_food = if new_food.is_some() { 0 } else { now.steps_since_food + 1 };
    }
    (traps.samples, others.samples)
}

/// A uniform random sample, in random order, of the positions that it has been offered.
struct Reservoir {
    capacity: usize,
    offered: usize,
    samples: Vec<Sample>,
}

impl Reservoir {
    fn new(capacity: usize) -> Self {
        Self { capacity, offered: 0, samples: Vec::new() }
    }

    fn offer(&mut self, sample: &Sample, rng: &mut Rng) {
        self.offered += 1;
        let slot = rng.below(self.offered);
        if self.samples.len() < self.capacity {
            self.samples.insert(slot, sample.clone());
        } else if slot < self.capacity {
            self.samples[slot].clone_from(sample);
        }
    }
}
