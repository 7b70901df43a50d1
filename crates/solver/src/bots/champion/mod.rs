//! The `champion` bot's evaluation function: a small neural network that was tuned by self-play.

mod features;
mod network;

use std::{
    cmp::Ordering,
    sync::{Arc, LazyLock},
};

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
use crate::search::{MAX_WORDS, Node, Simulator, Territory, can_simulate, with_words};

/// The work limit for one turn. The living snakes share it, so that a turn of a match takes no
/// longer with a champion in every seat than with two.
const WORK_PER_TURN: usize = 10_000_000;
/// The largest board on which the network is used.
const LARGEST_SIDE: u8 = 13;
/// The search's values are log-odds of winning, in thousandths.
const SCALE: f32 = 1000.0;
/// The value of a draw on the coming turn. The champion takes one only if it has less than about
/// one chance in five of winning.
const DRAW_LOG_ODDS: f32 = -1.4;
/// A draw on a later turn counts for nearly its true worth. The search lets a rival of equal length
/// force one almost anywhere, and a champion that feared those would give way all over the board.
const LATER_DRAW_LOG_ODDS: f32 = -0.15;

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

    /// A guess, without any search, at each seat's chance of winning the match from `position`.
    /// The chances add up to 1.
    pub fn chances(&self, position: &Position) -> Vec<f32> {
        let seats = 0..position.snakes.len();
        let weights = if position.is_over() || !can_simulate(position) {
            Vec::from_iter(seats.map(|seat| f32::from(position.place(seat) == 1)))
        } else {
            with_words!(position.board, WORDS => {
                let (simulator, root) = Simulator::<WORDS>::new(position);
                Vec::from_iter(seats.map(|seat| self.weight(&simulator, &root, position, seat)))
            })
        };
        let total: f32 = weights.iter().sum();
        weights.into_iter().map(|weight| weight / total).collect()
    }

    /// The best move of `seat` after a search of `work`, and the log-odds that it wins. It is
    /// `None` if the snake has no way out.
    pub fn analyse(
        &self,
        position: &Position,
        seat: usize,
        work: usize,
    ) -> Option<(Direction, f32)> {
        let mut search = self.search(position, seat, &open_moves(position, seat), work);
        while !search.advance() {}
        search.ranking().first().map(|&(direction, value)| (direction, value as f32 / SCALE))
    }

    /// A positive number for a living snake, which grows with its chance of winning.
    fn weight<const N: usize>(
        &self,
        simulator: &Simulator<N>,
        root: &Node<N>,
        position: &Position,
        seat: usize,
    ) -> f32 {
        if !root.living.contains(seat) {
            0.0
        } else if suits_the_network(position) {
            let log_odds = self.evaluate(simulator, root, seat).0 as f32 / SCALE;
            1.0 / (1.0 + (-log_odds.max(-20.0)).exp())
        } else {
            Territory::of(simulator, root, seat, Ordering::Equal, u32::MAX).own.cells.len() as f32
        }
    }

    /// The work limit for one move in `position`.
    pub(super) fn work(position: &Position) -> usize {
        // The widest bitboards do not fit in registers, which triples the time of a unit of work.
        let slowdown = with_words!(position.board, WORDS => if WORDS == MAX_WORDS { 3 } else { 1 });
        WORK_PER_TURN / position.living().count().max(2) / slowdown
    }

    pub(super) fn search(
        &self,
        position: &Position,
        seat: usize,
        moves: &[Direction],
        work: usize,
    ) -> Box<dyn Resumable> {
        if suits_the_network(position) {
            alpha_beta::start(position, seat, moves, self.clone(), work)
        } else {
            alpha_beta::start(position, seat, moves, Handwritten, work)
        }
    }
}

/// The network knows contests for food and space on small boards. Where there is no rival to beat,
/// or nothing but space to win, the handwritten evaluation says all that there is to say. It is
/// also used on large boards, on which the network was not tuned.
fn suits_the_network(position: &Position) -> bool {
    let rules = position.rules;
    rules.min_seats() > 1
        && rules.tails_move()
        && position.living().count() > 1
        && position.board.width() <= LARGEST_SIDE
}

impl Evaluator for Champion {
    fn draw(&self, ply: u16) -> i32 {
        let log_odds = if ply > 1 { LATER_DRAW_LOG_ODDS } else { DRAW_LOG_ODDS };
        (log_odds * SCALE) as i32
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
