//! The search of `strong` and `champion`: paranoid alpha-beta with iterative deepening.
//!
//! The snakes move at once, but the search lets the nearby rivals see the bot's move and reply
//! together. So a move's value is one that the bot can count on.
//!
//! Only the first move and the first reply of a position get a full search at once. Each of the
//! others is first probed with a null window and less depth, which are principal variation search
//! and late move reductions, and is searched fully only if the probe finds it better.

use std::cmp::{Ordering, Reverse};

use arrayvec::ArrayVec;
use snake_shared::engine::{Direction, Position};

use super::{
    move_history::MoveHistory,
    replies::{JointMoves, replies},
};
use crate::{
    search::{Bitboard, JointMove, MAX_PLIES, Node, Simulator, Table, with_words},
    work::{OutOfWork, WorkBudget},
};

/// The value of a win on the spot. Each ply until a win takes one off it.
pub const WIN: i32 = 1_000_000;
/// No estimate of a running game is further from zero than this.
pub const MAX_ESTIMATE: i32 = WIN / 2;
/// The depth at which deepening stops. The other plies are left for extensions.
const MAX_DEPTH: u8 = MAX_PLIES as u8 / 2;
/// From this depth on, a probe is one turn shallower than a full search.
const REDUCTION_DEPTH: u8 = 3;
/// The work of one slice, which takes a few milliseconds.
const WORK_PER_SLICE: usize = 400_000;
/// A search has one table entry for this much of its work.
const WORK_PER_TABLE_ENTRY: usize = 200;

/// How a bot values a position in which its snake is alive and the game goes on.
pub trait Evaluator: Send {
    /// The value of dying together with the last rival, `ply` turns from now.
    fn draw(&self, ply: u16) -> i32;

    /// The value of `node` for `seat`, and the number of flood-fill steps that it took to find.
    fn evaluate<const N: usize>(
        &self,
        simulator: &Simulator<N>,
        node: &Node<N>,
        seat: usize,
    ) -> (i32, u32);
}

/// A search that runs one slice at a time, whatever its board's width and its evaluator.
pub trait Resumable: Send {
    /// Searches for one slice. Returns whether the search is finished.
    fn advance(&mut self) -> bool;

    /// The moves with their values so far, best first. A worse move's value is an upper bound.
    fn ranking(&self) -> &[(Direction, i32)];

    /// The number of positions that have been played.
    fn positions(&self) -> u64;
}

/// Prepares a search that ranks `moves` of `seat`, with the given amount of `work`.
pub fn start(
    position: &Position,
    seat: usize,
    moves: &[Direction],
    evaluator: impl Evaluator + 'static,
    work: usize,
) -> Box<dyn Resumable> {
    with_words!(position.board, WORDS => {
        Box::new(AlphaBeta::<WORDS, _>::new(position, seat, moves, evaluator, work))
    })
}

/// The search for one move.
struct AlphaBeta<const N: usize, E> {
    simulator: Simulator<N>,
    root: Node<N>,
    seat: usize,
    evaluator: E,
    ranking: Vec<(Direction, i32)>,
    /// The depth of the iteration in progress.
    depth: u8,
    /// The work that is left for later slices.
    reserve: usize,
    slice: WorkBudget,
    table: Table<Entry>,
    history: MoveHistory,
    positions: u64,
}

/// What is known of a position that has been searched.
#[derive(Clone, Copy)]
struct Entry {
    depth: u8,
    bound: Bound,
    value: i32,
    best_move: Direction,
    /// The best reply to each of the bot's moves.
    refutations: [JointMove; 4],
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    Lower,
    Exact,
    Upper,
}

/// The range of values that matter to the caller. Beyond it, a bound is enough.
#[derive(Clone, Copy)]
struct Window {
    alpha: i32,
    beta: i32,
}

impl<const N: usize, E: Evaluator> AlphaBeta<N, E> {
    fn new(
        position: &Position,
        seat: usize,
        moves: &[Direction],
        evaluator: E,
        work: usize,
    ) -> Self {
        let (simulator, root) = Simulator::new(position);
        Self {
            simulator,
            root,
            seat,
            evaluator,
            ranking: moves.iter().map(|&direction| (direction, 0)).collect(),
            depth: 1,
            reserve: work,
            slice: WorkBudget::new(0),
            table: Table::new(work / WORK_PER_TABLE_ENTRY),
            history: MoveHistory::new(position),
            positions: 0,
        }
    }

    /// Ranks the moves at the current depth. After an interruption it starts over, and finds the
    /// subtrees that it had finished in the table.
    fn iterate(&mut self) -> Result<(), OutOfWork> {
        let root = self.root;
        let obstacles = self.simulator.obstacles(&root);
        let mut replies = replies(&self.simulator, &root, self.seat, &obstacles, self.depth);
        let mut best = -WIN;
        let mut ranking = self.ranking.clone();
        for index in 0..ranking.len() {
            // The window includes the best value, so that a tie is told apart from a worse move.
            let window = Window { alpha: best - 1, beta: WIN };
            let (direction, value) = &mut ranking[index];
            *value = i32::MAX;
            if best > -MAX_ESTIMATE {
                // A probe at the root has a null window, but its depth is not reduced.
                let probe = Window { beta: best, ..window };
                *value = self.worst_reply(&root, *direction, &mut replies, self.depth, probe)?;
            }
            if *value > window.alpha {
                *value = self.worst_reply(&root, *direction, &mut replies, self.depth, window)?;
            }
            best = best.max(*value);
            self.publish(&ranking, index + 1, best);
        }
        Ok(())
    }

    /// Makes `ranking` the result, in case the work runs out. Only its first `searched` moves have
    /// the current depth. The `best` of those goes before the others, unless it is a loss.
    fn publish(&mut self, ranking: &[(Direction, i32)], searched: usize, best: i32) {
        self.ranking.copy_from_slice(ranking);
        if best >= -MAX_ESTIMATE {
            for (_, value) in &mut self.ranking[searched..] {
                *value = (*value).min(best - 1);
            }
        }
        self.ranking.sort_by_key(|&(_, value)| Reverse(value));
    }

    /// Whether to stop deepening: a move wins, or all but one are worse than any running game.
    fn is_decided(&self) -> bool {
        let wins = self.ranking.first().is_some_and(|&(_, value)| value > MAX_ESTIMATE);
        let others_lose = self.ranking.get(1).is_some_and(|&(_, value)| value < -MAX_ESTIMATE);
        wins || others_lose || self.depth == MAX_DEPTH
    }

    fn best_move(&mut self, node: &Node<N>, depth: u8, window: Window) -> Result<i32, OutOfWork> {
        if let Some(value) = self.final_value(node) {
            return Ok(value);
        }
        if depth == 0 || node.ply == MAX_PLIES {
            return self.estimate(node);
        }
        let key = node.key();
        let known = self.table.get(key);
        if let Some(value) = known.and_then(|entry| entry.settles(depth, window)) {
            return Ok(value);
        }

        let obstacles = self.simulator.obstacles(node);
        let moves = self.ordered_moves(node, &obstacles, known.map(|entry| entry.best_move));
        let mut replies = replies(&self.simulator, node, self.seat, &obstacles, depth);
        self.history.sort_joint(node, node.living.without(self.seat), &mut replies);
        // A turn on which nobody has a choice costs no depth.
        let child_depth = depth + u8::from(moves.len() == 1 && replies.len() == 1);
        let mut entry = Entry {
            depth,
            bound: Bound::Upper,
            value: i32::MIN,
            best_move: moves[0],
            refutations: known.map_or([replies[0]; 4], |entry| entry.refutations),
        };
        for &direction in &moves {
            let refutation = &mut entry.refutations[direction as usize];
            if known.is_some()
                && let Some(index) = replies.iter().position(|reply| reply == refutation)
            {
                replies.swap(0, index);
            }
            let narrowed = Window { alpha: window.alpha.max(entry.value), ..window };
            let mut value = i32::MAX;
            if entry.value > -MAX_ESTIMATE && depth > 1 {
                let probe = Window { beta: narrowed.alpha + 1, ..narrowed };
                let depth = child_depth - reduction(depth);
                value = self.worst_reply(node, direction, &mut replies, depth, probe)?;
            }
            if value > narrowed.alpha {
                value = self.worst_reply(node, direction, &mut replies, child_depth, narrowed)?;
            }
            *refutation = replies[0];
            if value > entry.value {
                entry.value = value;
                entry.best_move = direction;
            }
            if value >= window.beta {
                entry.bound = Bound::Lower;
                break;
            }
            if value > window.alpha {
                entry.bound = Bound::Exact;
            }
        }
        if entry.bound != Bound::Upper {
            let failed = moves.into_iter().take_while(|&direction| direction != entry.best_move);
            self.history.update(node, self.seat, depth, entry.best_move, failed);
        }
        self.table.insert(key, entry);
        Ok(entry.value)
    }

    /// The moves to search, with `first` in front. A snake that has none still has to play one.
    fn ordered_moves(
        &self,
        node: &Node<N>,
        obstacles: &Bitboard<N>,
        first: Option<Direction>,
    ) -> ArrayVec<Direction, 4> {
        let safe_moves = self.simulator.safe_moves(node, self.seat, obstacles);
        let mut moves: ArrayVec<_, 4> = safe_moves.iter().collect();
        self.history.sort(node, self.seat, &mut moves);
        if let Some(index) = moves.iter().position(|&direction| Some(direction) == first) {
            moves[..=index].rotate_right(1);
        }
        if moves.is_empty() {
            moves.push(Direction::Up);
        }
        moves
    }

    /// The value of `direction` after the rivals' best reply, which is moved to the front of
    /// `replies` because it often refutes the next move too.
    fn worst_reply(
        &mut self,
        node: &Node<N>,
        direction: Direction,
        replies: &mut JointMoves,
        depth: u8,
        window: Window,
    ) -> Result<i32, OutOfWork> {
        let mut worst = i32::MAX;
        for index in 0..replies.len() {
            self.slice.spend(step_work(node))?;
            self.positions += 1;
            let child = self.simulator.step(node, replies[index].with(self.seat, direction));
            let narrowed = Window { beta: window.beta.min(worst), ..window };
            let mut value = i32::MIN;
            if worst < MAX_ESTIMATE && depth > 1 {
                let probe = Window { alpha: narrowed.beta - 1, ..narrowed };
                value = self.best_move(&child, depth - 1 - reduction(depth), probe)?;
            }
            if value < narrowed.beta {
                value = self.best_move(&child, depth - 1, narrowed)?;
            }
            if value < worst {
                worst = value;
                replies.swap(0, index);
            }
            if worst <= window.alpha {
                for rival in node.living.without(self.seat).iter() {
                    let failed = replies[1..=index].iter().map(|reply| reply.of(rival));
                    self.history.update(node, rival, depth, replies[0].of(rival), failed);
                }
                break;
            }
        }
        Ok(worst)
    }

    fn estimate(&mut self, node: &Node<N>) -> Result<i32, OutOfWork> {
        let (value, steps) = self.evaluator.evaluate(&self.simulator, node, self.seat);
        self.slice.spend((steps as usize + 6) * N)?;
        Ok(value)
    }

    /// The value of a position in which the game is over for the bot. A later death leaves the
    /// rivals more chances to go wrong, and an earlier win leaves the bot fewer.
    fn final_value(&self, node: &Node<N>) -> Option<i32> {
        let win = WIN - i32::from(node.ply);
        let rivals = node.living.without(self.seat);
        if !node.living.contains(self.seat) {
            let is_draw = rivals.is_empty() && self.simulator.rules.min_seats() > 1;
            return Some(if is_draw { self.evaluator.draw(node.ply) } else { -win });
        }
        if !self.simulator.is_over(node) {
            return None;
        }
        let longest_rival = rivals.iter().map(|rival| node.snakes[rival].length).max();
        Some(match Some(node.snakes[self.seat].length).cmp(&longest_rival) {
            Ordering::Greater => win,
            Ordering::Equal => self.evaluator.draw(node.ply),
            Ordering::Less => -win,
        })
    }
}

impl<const N: usize, E: Evaluator> Resumable for AlphaBeta<N, E> {
    fn advance(&mut self) -> bool {
        let work = self.reserve.min(WORK_PER_SLICE);
        self.reserve -= work;
        self.slice = WorkBudget::new(work);
        while self.iterate().is_ok() {
            if self.is_decided() {
                return true;
            }
            self.depth += 1;
        }
        self.reserve == 0
    }

    fn ranking(&self) -> &[(Direction, i32)] {
        &self.ranking
    }

    fn positions(&self) -> u64 {
        self.positions
    }
}

impl Entry {
    /// The entry's value, if that makes a search to `depth` within `window` unnecessary.
    fn settles(self, depth: u8, window: Window) -> Option<i32> {
        let is_enough = match self.bound {
            Bound::Lower => self.value >= window.beta,
            Bound::Exact => true,
            Bound::Upper => self.value <= window.alpha,
        };
        (self.depth >= depth && is_enough).then_some(self.value)
    }
}

fn reduction(depth: u8) -> u8 {
    u8::from(depth >= REDUCTION_DEPTH)
}

fn step_work<const N: usize>(node: &Node<N>) -> usize {
    N + 4 * node.living.len()
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{Rng, Ruleset};

    use super::*;
    use crate::{
        bots::{moves::open_moves, strong::Handwritten},
        testing::position,
    };

    #[test]
    fn wherever_the_work_runs_out_a_proved_loss_is_chosen_only_if_every_move_loses() {
        let mut rng = Rng::new(1);
        for _ in 0..300 {
            let position = position(Ruleset::ARENA, 7, 7, 2, &mut rng);
            let moves = open_moves(&position, 0);
            let chosen_value = |work| {
                let mut search = start(&position, 0, &moves, Handwritten, work);
                while !search.advance() {}
                search.ranking().first().map_or(0, |&(_, value)| value)
            };
            if chosen_value(50_000) >= -MAX_ESTIMATE {
                for work in (100..10_000).step_by(300) {
                    assert!(chosen_value(work) >= -MAX_ESTIMATE, "{work}: {position:?}");
                }
            }
        }
    }
}
