//! The `strong` bot: alpha-beta search that assumes the worst of the nearest rivals.

use snake_shared::engine::{Direction, EndReason, Position};

use super::{
    moves::{keep_best, keep_nearest_to_food, open_moves},
    territory::Territory,
};

/// The work limit for one move. Each position searched costs its number of cells and of segments.
const WORK: usize = 300_000;
const MAX_DEPTH: u32 = 16;
/// Each rival that is searched triples the work. The others are taken to play greedily.
const SEARCHED_RIVALS: usize = 3;

const WIN: i32 = 1_000_000;
/// The value of dying together with the last rival. It is above a loss, and below any living
/// position.
const DRAW: i32 = -WIN / 2;

/// Searches by iterative deepening, and keeps the best moves of the deepest search that finished.
pub fn keep_strongest(position: &Position, seat: usize, moves: &mut Vec<Direction>) {
    let mut search = Search { seat, work_left: WORK };
    let mut ranked: Vec<_> = moves.iter().map(|&direction| (direction, 0)).collect();
    for depth in 1..=MAX_DEPTH {
        let Some(deeper) = search.rank(position, &ranked, depth) else { break };
        ranked = deeper;
        if ranked.get(1).is_none_or(|&(_, runner_up)| runner_up <= DRAW) {
            break;
        }
    }
    keep_best(moves, |direction| ranked.iter().find(|rank| rank.0 == direction).map(|rank| rank.1));
}

/// The look-ahead of the `strong` bot. Each method returns `None` once the work has run out.
struct Search {
    seat: usize,
    work_left: usize,
}

impl Search {
    /// The moves with their values, best first. A worse move's value is only an upper bound.
    fn rank(
        &mut self,
        position: &Position,
        previous: &[(Direction, i32)],
        depth: u32,
    ) -> Option<Vec<(Direction, i32)>> {
        let mut best = i32::MIN + 1;
        let mut ranked = Vec::new();
        for &(direction, _) in previous {
            let value = self.worst_reply(position, direction, depth, best - 1, i32::MAX)?;
            best = best.max(value);
            ranked.push((direction, value));
        }
        ranked.sort_by_key(|&(_, value)| -value);
        Some(ranked)
    }

    fn best_move(
        &mut self,
        position: &Position,
        depth: u32,
        mut alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        // A later death leaves the rivals more chances to go wrong, and an earlier win fewer.
        let turn = position.turn as i32;
        if !position.snakes[self.seat].is_alive() {
            let is_draw = position.end_reason == Some(EndReason::Draw);
            return Some(if is_draw { DRAW - 1 } else { turn - WIN });
        }
        if position.is_over() {
            return Some(match position.winner() {
                Some(seat) if seat != self.seat => turn - WIN,
                None if position.snakes.len() > 1 => DRAW,
                _ => WIN - turn,
            });
        }
        if depth == 0 {
            return Some(Territory::of(position).value_for(position, self.seat));
        }
        let mut best = i32::MIN;
        for direction in moves_or_straight(position, self.seat) {
            best = best.max(self.worst_reply(position, direction, depth, alpha, beta)?);
            alpha = alpha.max(best);
            if alpha >= beta {
                break;
            }
        }
        Some(best)
    }

    fn worst_reply(
        &mut self,
        position: &Position,
        direction: Direction,
        depth: u32,
        alpha: i32,
        mut beta: i32,
    ) -> Option<i32> {
        let bodies: usize = position.snakes.iter().map(|snake| snake.body.len()).sum();
        let cost = position.board.area() + position.snakes.len() * (bodies + position.food.len());
        let mut worst = i32::MAX;
        for turn in self.turns(position, direction, depth) {
            self.work_left = self.work_left.checked_sub(cost)?;
            let mut next = position.clone();
            next.step(&turn).ok()?;
            worst = worst.min(self.best_move(&next, depth - 1, alpha, beta)?);
            beta = beta.min(worst);
            if alpha >= beta {
                break;
            }
        }
        Some(worst)
    }

    /// The turns to search: `direction` for this seat, combined with every reply of each rival that
    /// could meet it within `depth` turns.
    fn turns(&self, position: &Position, direction: Direction, depth: u32) -> Vec<Vec<Direction>> {
        let head = position.snakes[self.seat].head();
        let mut rivals: Vec<_> = position
            .living()
            .filter(|&(seat, _)| seat != self.seat)
            .map(|(seat, rival)| (position.board.distance(rival.head(), head), seat))
            .collect();
        rivals.sort_unstable();
        let mut turns = vec![vec![direction; position.snakes.len()]];
        for (rank, (distance, seat)) in rivals.into_iter().enumerate() {
            let mut replies = moves_or_straight(position, seat);
            if rank >= SEARCHED_RIVALS || distance > 2 * depth + 2 {
                keep_nearest_to_food(position, seat, &mut replies);
                replies.truncate(1);
            }
            let with = |turn: &Vec<_>, reply| {
                let mut turn = turn.clone();
                turn[seat] = reply;
                turn
            };
            turns = replies.iter().flat_map(|&r| turns.iter().map(move |t| with(t, r))).collect();
        }
        turns
    }
}

fn moves_or_straight(position: &Position, seat: usize) -> Vec<Direction> {
    let moves = open_moves(position, seat);
    if moves.is_empty() { vec![position.snakes[seat].direction] } else { moves }
}
