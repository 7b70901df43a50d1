//! How short the way to a food could have been.

use std::{cmp::Reverse, collections::BinaryHeap};

use snake_shared::engine::{Direction, Game};

/// The fewest steps to the food, entering a cell of the body only after the tail has left it.
///
/// It assumes that there is room to circle while waiting for that, so no play can beat it.
pub fn shortest_path(game: &Game) -> u32 {
    let (size, snake) = (game.size, &game.snakes[0]);
    let mut opens = vec![0; size.area()];
    for (step, &cell) in (2..).zip(snake.body.iter().rev()) {
        opens[size.index(cell)] = step;
    }
    let cells: Vec<_> = size.cells().collect();
    let mut is_reached = vec![false; size.area()];
    let mut queue = BinaryHeap::from([Reverse((0, size.index(snake.head())))]);
    while let Some(Reverse((steps, index))) = queue.pop() {
        if game.food.contains(&cells[index]) {
            return steps;
        }
        if std::mem::replace(&mut is_reached[index], true) {
            continue;
        }
        for next in Direction::ALL.into_iter().filter_map(|way| size.step(cells[index], way)) {
            // A detour on a grid always takes an even number of steps.
            let wait = u32::saturating_sub(opens[size.index(next)], steps + 1).next_multiple_of(2);
            queue.push(Reverse((steps + 1 + wait, size.index(next))));
        }
    }
    0
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{Cell, Size};

    use super::*;

    /// Tries every sequence of moves, shortest first.
    fn true_shortest(start: &Game) -> u32 {
        let mut games = vec![start.clone()];
        loop {
            let moves = games
                .iter()
                .flat_map(|game| game.safe_moves(0).into_iter().map(move |way| (game, way)));
            games = moves
                .map(|(game, way)| {
                    let mut next = game.clone();
                    next.step(&[way]).unwrap();
                    next
                })
                .collect();
            if let Some(fed) = games.iter().find(|game| game.food.is_empty()) {
                return fed.turn;
            }
        }
    }

    #[test]
    fn the_shortest_path_goes_round_the_body() {
        let start = Game::classic(Size::new(7, 7).unwrap());
        for food in start.free_cells() {
            let game = Game { food: vec![food], ..start.clone() };
            assert_eq!(shortest_path(&game), true_shortest(&game), "{food}");
        }
        let behind = Game { food: vec![Cell::new(0, 3)], ..start };
        assert_eq!(shortest_path(&behind), 5);
    }
}
