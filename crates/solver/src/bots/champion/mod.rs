//! The `champion` bot's evaluation function: a small neural network that was tuned by self-play.

mod features;
mod network;

use std::sync::{Arc, LazyLock};

use snake_shared::engine::{Direction, Position};

pub use self::{
    features::{FEATURES, Features},
    network::{HIDDEN, Network},
};
use super::{
    alpha_beta::{self, Evaluator, Resumable},
    moves::open_moves,
    strong::Handwritten,
};
use crate::search::{Node, Simulator, with_words};

/// The work limit for one turn. The living snakes share it, so that a turn of a match takes no
/// longer with a champion in every seat than with two.
const WORK_PER_TURN: usize = 12_000_000;
/// The search's values are log-odds of winning, in thousandths.
const SCALE: f32 = 1000.0;
/// The champion takes a draw only if it has less than about one chance in five of winning.
const DRAW_LOG_ODDS: f32 = -1.4;

static TUNED: LazyLock<Champion> = LazyLock::new(|| {
    let network = serde_json::from_str(include_str!("network.json"));
    Champion::new(network.expect("the tuner writes a valid network"))
});

/// The champion, with any network. The tuner plays games with networks that it is still training.
#[derive(Clone)]
pub struct Champion(Arc<Network>);

impl Champion {
    pub fn new(network: Network) -> Self {
        Self(Arc::new(network))
    }

    /// The champion that is built in.
    pub fn tuned() -> &'static Self {
        &TUNED
    }

    /// What a network is told about `position` for the living snake of `seat`.
    pub fn features(position: &Position, seat: usize) -> Features {
        with_words!(position.board, WORDS => {
            let (simulator, root) = Simulator::<WORDS>::new(position);
            features::features(&simulator, &root, seat).0
        })
    }

    /// The network's estimate, without any search, of the log-odds that `seat` wins.
    pub fn estimate(&self, position: &Position, seat: usize) -> f32 {
        self.0.log_odds(&self.0.hidden(&Self::features(position, seat)))
    }

    /// The best move of `seat` after a search of `work`, and the log-odds that it wins. It is
    /// `None` if the snake has no way out.
    pub fn analyse(&self, position: &Position, seat: usize, work: usize) -> Option<(Direction, f32)> {
        let mut search = self.search(position, seat, &open_moves(position, seat), work);
        while !search.advance() {}
        search.ranking().first().map(|&(direction, value)| (direction, value as f32 / SCALE))
    }

    /// The work limit for one move in `position`.
    pub(super) fn work(position: &Position) -> usize {
        WORK_PER_TURN / position.living().count().max(2)
    }

    /// The network knows contests for food and space. Where there is no rival to beat, or nothing
    /// but space to win, the handwritten evaluation says all that there is to say.
    pub(super) fn search(
        &self,
        position: &Position,
        seat: usize,
        moves: &[Direction],
        work: usize,
    ) -> Box<dyn Resumable> {
        let rules = position.rules;
        if rules.min_seats() > 1 && rules.tails_move() && position.living().count() > 1 {
            alpha_beta::start(position, seat, moves, self.clone(), work)
        } else {
            alpha_beta::start(position, seat, moves, Handwritten, work)
        }
    }
}

impl Evaluator for Champion {
    fn draw(&self) -> i32 {
        (DRAW_LOG_ODDS * SCALE) as i32
    }

    fn evaluate<const N: usize>(
        &self,
        simulator: &Simulator<N>,
        node: &Node<N>,
        seat: usize,
    ) -> (i32, u32) {
        let (features, steps) = features::features(simulator, node, seat);
        ((self.0.log_odds(&self.0.hidden(&features)) * SCALE) as i32, steps)
    }
}
