//! Where snakes, food and walls lie at the start of a game.
//!
//! Saved games are replayed from their seed, so a layout here must never change its output.

use super::{ARENA_MIN_SIDE, Cell, Direction, Seed, Size, SizeError, Snake, walls};

/// What is on the board of a new game.
#[derive(Default)]
pub struct Pieces {
    pub snakes: Vec<Snake>,
    /// Any food whose place is fixed.
    pub food: Vec<Cell>,
    pub walls: Vec<Cell>,
}

/// Lays out a game, given its seed, its size and its number of seats.
pub type Layout = fn(Seed, Size, usize) -> Result<Pieces, SizeError>;

/// One snake and no food.
pub fn classic(_: Seed, size: Size, _seats: usize) -> Result<Pieces, SizeError> {
    Ok(Pieces { snakes: vec![classic_snake(size)], ..Pieces::default() })
}

/// One snake, among walls that the seed places.
pub fn classic_among_walls(seed: Seed, size: Size, _seats: usize) -> Result<Pieces, SizeError> {
    let snake = classic_snake(size);
    let walls = walls::scatter(seed, size, snake.head());
    Ok(Pieces { snakes: vec![snake], walls, ..Pieces::default() })
}

/// A snake of three segments that faces right, near the top left corner.
pub fn classic_snake(size: Size) -> Snake {
    let head = Cell::new(5.min(size.width() / 2), 5.min(size.height() / 2));
    Snake::new((0..3).map(|back| Cell::new(head.x - back, head.y)), Direction::Right)
}

/// Battlesnake's layout. Each snake starts coiled on one cell near a corner or an edge, with a food
/// two steps away. A board with a centre cell has a food there too. The seed shuffles the seats.
pub fn corners_and_edges(seed: Seed, size: Size, seats: usize) -> Result<Pieces, SizeError> {
    if size.width() != size.height() || size.width() < ARENA_MIN_SIDE {
        return Err(SizeError::Arena);
    }

    let side = size.width();
    let mut starts = arena_starts(side);
    starts.truncate(seats);
    let mut food: Vec<_> = starts.iter().map(|start| start.food).collect();
    if side % 2 == 1 {
        food.push(Cell::new(side / 2, side / 2));
    }
    let mut rng = seed.stream(0);
    let snakes = (0..seats)
        .map(|_| starts.remove(rng.below(starts.len())))
        .map(|start| Snake::new([start.head; 3], start.direction))
        .collect();
    Ok(Pieces { snakes, food, ..Pieces::default() })
}

/// The snakes of [`corners_and_edges`], without its food.
pub fn corners_and_edges_without_food(
    seed: Seed,
    size: Size,
    seats: usize,
) -> Result<Pieces, SizeError> {
    Ok(Pieces { food: Vec::new(), ..corners_and_edges(seed, size, seats)? })
}

#[derive(Clone, Copy)]
struct Start {
    head: Cell,
    direction: Direction,
    food: Cell,
}

/// The four corners and then the four edges. Each pair is opposite, so a duel is symmetric.
fn arena_starts(side: u8) -> Vec<Start> {
    let turn_cell = |cell: Cell| Cell::new(side - 1 - cell.y, cell.x);
    let quarter_turn = |start: Start| Start {
        head: turn_cell(start.head),
        food: turn_cell(start.food),
        direction: match start.direction {
            Direction::Up => Direction::Right,
            Direction::Right => Direction::Down,
            Direction::Down => Direction::Left,
            Direction::Left => Direction::Up,
        },
    };
    let middle = (side - 1) / 2;
    let corner =
        Start { head: Cell::new(1, 1), direction: Direction::Right, food: Cell::new(2, 0) };
    let edge = Start {
        head: Cell::new(middle, 1),
        direction: Direction::Down,
        food: Cell::new(middle + 1, 0),
    };
    let turned = |start, quarters| (0..quarters).fold(start, |start, _| quarter_turn(start));
    [corner, edge].into_iter().flat_map(|start| [0, 2, 1, 3].map(|q| turned(start, q))).collect()
}
