//! Rooms, records and messages to test with.

use snake_shared::{
    engine::{Cell, Direction, EndReason, Position, Ruleset, Seed, Size, Snake},
    record::{FORMAT, GameResult, Record, VERSION},
    wire::{
        Arena, Control, Game, Player, PlayerKind, RoomState, Seat, ServerMessage, Status, Step,
    },
};

pub const SEED: Seed = Seed::from_bits(7);
/// The id that the relay gives the socket of the page under test.
pub const VIEWER: u64 = 3;

/// A classic game on turn 0, with no food and no driver.
pub fn running() -> RoomState {
    RoomState { game_id: Some("g".into()), status: Status::Running, ..RoomState::empty("main") }
}

/// A running match on turn 0, whose two snakes head right along rows of their own.
pub fn duel(seats: [Seat; 2], pace_ms: Option<u32>) -> RoomState {
    let snake = |y| Snake::new([5, 4, 3].map(|x| Cell::new(x, y)), Direction::Right);
    let position = Position::new(Ruleset::ARENA, Size::ARENA, vec![snake(3), snake(8)], Vec::new());
    let game = Game::Match(Arena {
        from_turn: None,
        seats: seats.into(),
        turn_timeout_s: 60,
        pace_ms,
        move_timeout_ms: None,
    });
    RoomState { position, game, ..running() }
}

pub fn step(direction: Direction) -> Step {
    Step { moves: vec![direction], ..Step::default() }
}

/// The move on a tour of every cell of the standard board, which never dies.
pub fn tour(position: &Position) -> Direction {
    let head = position.snakes[0].head();
    let last = Size::STANDARD.width() - 1;
    match (head.x, head.y) {
        (0, y) if y < last => Direction::Down,
        (x, y) if y % 2 == 1 && x == last => Direction::Up,
        (_, y) if y % 2 == 1 => Direction::Right,
        (1, y) if y > 0 => Direction::Up,
        _ => Direction::Left,
    }
}

/// A stopped game of `turns`, and its position on each of them.
pub fn recorded(turns: usize) -> (Record, Vec<Position>) {
    let mut game = SEED.classic(Size::STANDARD);
    let mut positions = vec![game.clone()];
    let mut steps = Vec::new();
    for _ in 0..turns {
        let mut next = step(tour(&game));
        next.food = SEED.play(&mut game, &next.moves).unwrap();
        steps.push(next);
        positions.push(game.clone());
    }
    positions[turns].end_reason = Some(EndReason::Stopped);
    let record = Record {
        format: FORMAT.into(),
        version: VERSION,
        event: None,
        game_id: "g".into(),
        room: "main".into(),
        started_at: 0,
        seed: Some(SEED),
        seed_chosen: true,
        players: Vec::new(),
        customizations: Vec::new(),
        move_timeout_ms: None,
        log: None,
        result: GameResult::of(&positions[turns]),
        start: positions[0].clone(),
        turns: steps,
    };
    (record, positions)
}

/// A running classic game with a driver. A person is identified by the `viewer` id of their socket.
pub fn driven_by(kind: PlayerKind, viewer: Option<u64>) -> RoomState {
    let driver = Some(Player::new(kind, "x"));
    RoomState { game: Game::classic(Control { driver, viewer, ..Control::default() }), ..running() }
}

/// A running classic game that the page under test drives.
pub fn own_game() -> RoomState {
    driven_by(PlayerKind::Person, Some(VIEWER))
}

/// Puts food on the two cells ahead of the snake.
pub fn with_food(mut state: RoomState) -> RoomState {
    state.position.food = vec![Cell::new(6, 5), Cell::new(7, 5)];
    state
}

pub fn stepped(turn: u32, direction: Direction) -> ServerMessage {
    ServerMessage::Step { turn, step: step(direction) }
}
