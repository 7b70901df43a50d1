//! Graph searches on a position that the bots, puzzles, reviews and evaluations share.

use std::{cmp::Reverse, collections::BinaryHeap, mem};

use snake_shared::engine::{Cell, Position};

/// The fewest steps in which the snake of a classic game could reach its food, or 0 if there is no
/// food.
///
/// This is Dijkstra's algorithm, in which a cell of the body opens once the tail has left it. It
/// assumes that there is room to circle while waiting for that, so the result is a lower bound.
pub fn steps_to_food(position: &Position) -> u32 {
    let board = &position.board;
    let snake = &position.snakes[0];
    let mut opens_at = vec![0_u32; board.area()];
    for (step, &cell) in (2..).zip(snake.body.iter().rev()) {
        opens_at[board.index(cell)] = step;
    }
    // On a chequerboard, a detour adds an even number of steps.
    let detour_unit = if board.is_bipartite() { 2 } else { 1 };
    let mut best = vec![u32::MAX; board.area()];
    let mut queue = BinaryHeap::from([Reverse((0, snake.head()))]);
    while let Some(Reverse((steps, cell))) = queue.pop() {
        if position.food.contains(&cell) {
            return steps;
        }
        for next in board.neighbours(cell) {
            let index = board.index(next);
            let wait = opens_at[index].saturating_sub(steps + 1).next_multiple_of(detour_unit);
            let arrival = steps + 1 + wait;
            if arrival < best[index] {
                best[index] = arrival;
                queue.push(Reverse((arrival, next)));
            }
        }
    }
    0
}

/// For each cell of the board, by its index, whether a living snake lies on it.
pub(crate) fn occupied_cells(position: &Position) -> Vec<bool> {
    let mut is_taken = vec![false; position.board.area()];
    for &cell in position.living().flat_map(|(_, snake)| &snake.body) {
        is_taken[position.board.index(cell)] = true;
    }
    is_taken
}

/// Counts the cells that a flood fill from `start` reaches, and stops counting at `limit`.
pub(crate) fn flood_fill(
    position: &Position,
    mut is_taken: Vec<bool>,
    start: Cell,
    limit: usize,
) -> usize {
    let board = &position.board;
    is_taken[board.index(start)] = true;
    let mut frontier = vec![start];
    let mut reached = 0;
    while reached < limit
        && let Some(cell) = frontier.pop()
    {
        reached += 1;
        let neighbours = board.neighbours(cell);
        frontier.extend(
            neighbours.filter(|&next| !mem::replace(&mut is_taken[board.index(next)], true)),
        );
    }
    reached
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::Size;

    use super::*;

    /// Tries every sequence of moves, shortest first.
    fn true_shortest(start: &Position) -> u32 {
        let mut games = vec![start.clone()];
        loop {
            let moves = games.iter().flat_map(|position| {
                position.safe_moves(0).into_iter().map(move |way| (position, way))
            });
            games = moves
                .map(|(position, way)| {
                    let mut next = position.clone();
                    next.step(&[way]).unwrap();
                    next
                })
                .collect();
            if let Some(fed) = games.iter().find(|position| position.food.is_empty()) {
                return fed.turn;
            }
        }
    }

    #[test]
    fn the_shortest_path_goes_round_the_body() {
        let start = Position::classic(Size::new(7, 7).unwrap());
        for food in start.free_cells() {
            let position = Position { food: vec![food], ..start.clone() };
            assert_eq!(steps_to_food(&position), true_shortest(&position), "{food}");
        }
        let behind = Position { food: vec![Cell::new(0, 3)], ..start };
        assert_eq!(steps_to_food(&behind), 5);
    }
}
