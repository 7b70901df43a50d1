//! The `strong` bot's evaluation function, based on a Voronoi partition: who reaches which cells
//! first.

use std::{cmp::Reverse, collections::VecDeque};

use snake_shared::engine::Position;

// The unit of value is one step toward food.
/// The value of each segment of lead over the longest rival.
const PER_SEGMENT: i32 = 60;
/// The value of owning the whole board.
const PER_BOARD: i32 = 400;
/// The penalty for each cell by which a snake's territory is smaller than its body.
const PER_CELL_SHORT: i32 = 40;
/// The penalty for being 100 points of health short of reaching food with a margin.
const STARVING: i32 = 2000;
/// A lead in length beyond this wins no more collisions and only takes up room.
const USEFUL_LEAD: i32 = 4;

/// Each seat's share of the board.
pub struct Territory(Vec<Share>);

#[derive(Clone, Copy, Default)]
struct Share {
    cells: i32,
    steps_to_food: Option<i32>,
}

impl Territory {
    /// Floods from all heads at once, through cells that the tails will have left. A hazard can be
    /// crossed, but adds nothing to a share.
    pub fn of(position: &Position) -> Self {
        const CLAIMED: i32 = i32::MAX;
        let board = &position.board;
        let mut free_after = vec![0; board.area()];
        for (_, snake) in position.living() {
            for (steps, &cell) in (1..).zip(snake.body.iter().rev()) {
                free_after[board.index(cell)] =
                    if position.rules.tails_move() { steps } else { CLAIMED };
            }
        }
        let mut has_food = vec![false; board.area()];
        for &food in &position.food {
            has_food[board.index(food)] = true;
        }
        // The longer snake wins a cell that two reach together, so it goes first.
        let mut heads: Vec<_> = position.living().map(|(seat, s)| (seat, s.head(), 0)).collect();
        heads.sort_by_key(|&(seat, ..)| Reverse(position.snakes[seat].body.len()));
        let mut queue = VecDeque::from(heads);
        let mut shares = vec![Share::default(); position.snakes.len()];
        while let Some((seat, cell, steps)) = queue.pop_front() {
            shares[seat].cells += i32::from(board.damage_on(cell) <= 0);
            if has_food[board.index(cell)] {
                shares[seat].steps_to_food.get_or_insert(steps);
            }
            for next in board.neighbours(cell) {
                if free_after[board.index(next)] <= steps + 1 {
                    free_after[board.index(next)] = CLAIMED;
                    queue.push_back((seat, next, steps + 1));
                }
            }
        }
        Self(shares)
    }

    pub fn value_for(&self, position: &Position, seat: usize) -> i32 {
        let snake = &position.snakes[seat];
        let share = self.0[seat];
        if !position.rules.tails_move() {
            // Nothing is ever freed and nobody is hungry, so the snake with the most room lasts
            // longest.
            let shares = self.0.iter().enumerate().filter(|&(other, _)| other != seat);
            return PER_CELL_SHORT
                * (share.cells - shares.map(|(_, it)| it.cells).max().unwrap_or(0));
        }
        let length = snake.body.len() as i32;
        let rivals = position.living().filter(|&(other, _)| other != seat);
        let lead = match rivals.map(|(_, rival)| rival.body.len() as i32).max() {
            Some(longest) => (length - longest).min(USEFUL_LEAD),
            None => length,
        };
        let health = i32::from(snake.health);
        let across =
            i32::from(position.board.width() + position.board.height()).min(PER_SEGMENT / 2);
        let steps_to_food = share.steps_to_food.unwrap_or(across);
        // Below this much health to spare, eating comes before space.
        let drain = 1 + position.board.damage_on(snake.head()).max(0);
        let hunger = (20 + drain * steps_to_food - health).max(0);
        PER_SEGMENT * lead + PER_BOARD * share.cells / position.board.area() as i32
            - PER_CELL_SHORT * (length - share.cells).max(0)
            - steps_to_food.min(across)
            - STARVING * hunger / 100
    }
}
