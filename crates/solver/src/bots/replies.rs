//! Which of the rivals' moves a bot searches.

use arrayvec::ArrayVec;
use snake_shared::engine::Direction;

use crate::search::{Bitboard, JointMove, MoveSet, Node, Simulator};

/// Each rival that is searched triples the work. The others are taken to play greedily.
const SEARCHED_RIVALS: usize = 2;

/// Joint moves of the rivals.
pub type JointMoves = ArrayVec<JointMove, { 4_usize.pow(SEARCHED_RIVALS as u32) }>;

/// Every combination of safe moves by the rivals that matter within `depth` turns: the nearest one,
/// and the next if it could meet `seat`. There is at least one.
pub fn replies<const N: usize>(
    simulator: &Simulator<N>,
    node: &Node<N>,
    seat: usize,
    obstacles: &Bitboard<N>,
    depth: u8,
) -> JointMoves {
    let mut replies = JointMoves::from_iter([JointMove::default()]);
    for (rank, (distance, rival)) in
        simulator.rivals_by_distance(node, seat).into_iter().enumerate()
    {
        let moves = simulator.safe_moves(node, rival, obstacles);
        let is_searched = rank == 0 || (rank < SEARCHED_RIVALS && distance <= 2 * u32::from(depth));
        let first = if is_searched {
            moves.iter().next()
        } else {
            nearest_to_food(simulator, node, rival, moves)
        };
        let Some(first) = first else { continue };
        let count = replies.len();
        for reply in &mut replies {
            *reply = reply.with(rival, first);
        }
        if is_searched {
            for direction in moves.iter().skip(1) {
                for index in 0..count {
                    replies.push(replies[index].with(rival, direction));
                }
            }
        }
    }
    replies
}

fn nearest_to_food<const N: usize>(
    simulator: &Simulator<N>,
    node: &Node<N>,
    seat: usize,
    moves: MoveSet,
) -> Option<Direction> {
    let grid = &simulator.grid;
    let head = node.snakes[seat].head;
    let food = node.food.cells().min_by_key(|&food| grid.distance(head, food));
    moves.iter().min_by_key(|&direction| Some(grid.distance(grid.step(head, direction)?, food?)))
}
