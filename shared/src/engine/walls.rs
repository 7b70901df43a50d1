//! The walls inside the board of the mode `walls`.
//!
//! The board is tiled with *blocks* of 2×2 cells, and each wall is one block. The other blocks stay
//! connected. Those two facts are all that the autopilot's proof of safety needs.
//!
//! Saved games are replayed from their seed, so [`scatter`] must never change its output.

use super::{Board, Cell, Seed, Size, Topology, seed::WALL_STREAM};

/// One block in this many is a wall.
const BLOCKS_PER_WALL: usize = 10;
/// No wall is this near to the start of the snake, along its row or its column. A person first sees
/// the walls when their snake is already moving.
const CLEAR_CELLS: u8 = 5;

/// Chooses the walls of a game whose snake starts with its head on `head`. They are in row order.
pub fn scatter(seed: Seed, size: Size, head: Cell) -> Vec<Cell> {
    let mut board = Board::new(size, Topology::Bounded);
    let is_in_the_way = |corner: Cell| {
        let is_near = |cell: &Cell| {
            let gaps = [cell.x.abs_diff(head.x), cell.y.abs_diff(head.y)];
            gaps.contains(&0) && gaps.iter().all(|&gap| gap <= CLEAR_CELLS)
        };
        block(corner).iter().any(is_near)
    };
    let is_candidate = |&cell: &Cell| corner_of(size, cell) == Some(cell) && !is_in_the_way(cell);
    let mut candidates: Vec<_> = board.cells().filter(is_candidate).collect();
    let wanted_cells = 4 * (size.area() / 4 / BLOCKS_PER_WALL).max(1);
    let mut rng = seed.stream(WALL_STREAM);
    while board.walls().len() < wanted_cells && !candidates.is_empty() {
        let corner = candidates.swap_remove(rng.below(candidates.len()));
        let mut with_wall = board.clone();
        with_wall.set_walls(&[board.walls(), &block(corner)].concat());
        if is_connected(&with_wall) {
            board = with_wall;
        }
    }
    board.cells().filter(|&cell| !board.contains(cell)).collect()
}

/// Whether the walls of a bounded `board` are whole blocks that leave the rest connected.
pub fn are_valid(board: &Board) -> bool {
    let is_in_a_whole_wall = |&cell: &Cell| {
        corner_of(board.size(), cell)
            .is_some_and(|corner| block(corner).iter().all(|&cell| !board.contains(cell)))
    };
    let has_no_duplicate =
        board.cells().filter(|&cell| !board.contains(cell)).count() == board.walls().len();
    has_no_duplicate && board.walls().iter().all(is_in_a_whole_wall) && is_connected(board)
}

/// The top left cell of the block that holds `cell`. It is `None` in the last three cells of an odd
/// side, where the autopilot uses larger blocks.
fn corner_of(size: Size, cell: Cell) -> Option<Cell> {
    let has_room = |place: u8, side: u8| side.is_multiple_of(2) || place < side - 3;
    let corner = Cell::new(cell.x / 2 * 2, cell.y / 2 * 2);
    (has_room(cell.x, size.width()) && has_room(cell.y, size.height())).then_some(corner)
}

fn block(Cell { x, y }: Cell) -> [Cell; 4] {
    [Cell::new(x, y), Cell::new(x + 1, y), Cell::new(x, y + 1), Cell::new(x + 1, y + 1)]
}

fn is_connected(board: &Board) -> bool {
    let mut is_reached = vec![false; board.area()];
    let mut frontier = Vec::from_iter(board.cells().find(|&cell| board.contains(cell)));
    let mut reached = 0;
    while let Some(cell) = frontier.pop() {
        if !std::mem::replace(&mut is_reached[board.index(cell)], true) {
            reached += 1;
            frontier.extend(board.neighbours(cell));
        }
    }
    reached == board.open_area()
}
