//! The `strong` bot's evaluation function: a handwritten sum of space, length and hunger.

use super::alpha_beta::{Evaluator, MAX_ESTIMATE};
use crate::search::{Node, Share, Simulator, Territory};

/// The work limit for one move.
pub const WORK: usize = 60_000;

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

pub struct Handwritten;

impl Evaluator for Handwritten {
    /// Any living position is better than a draw.
    fn draw(&self, _: u16) -> i32 {
        -MAX_ESTIMATE - 1
    }

    fn evaluate<const N: usize>(
        &self,
        simulator: &Simulator<N>,
        node: &Node<N>,
        seat: usize,
    ) -> (i32, u32) {
        let grid = &simulator.grid;
        let snake = &node.snakes[seat];
        let rivals = node.living.without(seat).iter();
        let longest_rival = rivals.map(|rival| node.snakes[rival].length).max();
        let ties = Some(snake.length).cmp(&longest_rival);
        let territory = Territory::of(simulator, node, seat, ties, u32::MAX);
        // A hazard can be crossed, but is no room to live in.
        let room = |share: &Share<N>| (share.cells - grid.hazards).len() as i32;
        let own_room = room(&territory.own);
        if !simulator.rules.tails_move() {
            // Nothing is ever freed and nobody is hungry, so the most room lasts longest.
            return (own_room - room(&territory.rivals), territory.steps);
        }

        let length = i32::from(snake.length);
        let lead = match longest_rival {
            Some(longest) => (length - i32::from(longest)).min(USEFUL_LEAD),
            None => length,
        };
        let across = i32::from(grid.board.width() + grid.board.height()).min(PER_SEGMENT / 2);
        let steps_to_food = territory.own.steps_to_food.map_or(across, |steps| steps as i32);
        // Below this much health to spare, eating comes before space.
        let drain = 1 + grid.damage_on(snake.head).max(0);
        let hunger = (20 + drain * steps_to_food - i32::from(snake.health)).max(0);
        let value = PER_SEGMENT * lead + PER_BOARD * own_room / grid.board.area() as i32
            - PER_CELL_SHORT * (length - own_room).max(0)
            - steps_to_food.min(across)
            - STARVING * hunger / 100;
        (value, territory.steps)
    }
}
