//! The classic rules, case by case.

use snake_shared::engine::{
    Cause, Cell, Death,
    Direction::{self, Down, Left, Right, Up},
    EndReason, MoveError, Position, Ruleset, Seed, Size,
};

use crate::support::{Cells, cells, size, snake};

const HOOK: Cells = &[(1, 1), (1, 2), (2, 2), (2, 1), (2, 0)];

fn position_with(body: Cells, food: Cells) -> Position {
    Position::new(Ruleset::CLASSIC, size(6, 6), vec![snake(body)], cells(food))
}

#[test]
fn the_start_moves_in_on_small_boards() {
    for (width, height, x, y) in [(20, 20, 5, 5), (40, 11, 5, 5), (6, 6, 3, 3), (9, 7, 4, 3)] {
        let position = Position::classic(size(width, height));
        assert_eq!(position.snakes, [snake(&[(x, y), (x - 1, y), (x - 2, y)])]);
        assert_eq!(position.snakes[0].direction, Right);
    }
}

#[test]
fn a_step_moves_and_food_grows_the_snake_at_once() {
    let cases: [(Direction, Cells, u32, Cells); 3] = [
        (Up, &[(3, 2), (3, 3), (2, 3)], 0, &[(4, 3)]),
        (Down, &[(3, 4), (3, 3), (2, 3)], 0, &[(4, 3)]),
        (Right, &[(4, 3), (3, 3), (2, 3), (1, 3)], 10, &[]),
    ];
    for (direction, body, score, food) in cases {
        let mut position = position_with(&[(3, 3), (2, 3), (1, 3)], &[(4, 3)]);
        position.step(&[direction]).unwrap();
        assert_eq!(position.snakes[0].body, cells(body));
        assert_eq!((position.turn, position.score(), position.end_reason), (1, score, None));
        assert_eq!((position.snakes[0].direction, position.snakes[0].health), (direction, 100));
        assert_eq!(position.food, cells(food));
    }
}

#[test]
fn walls_and_the_whole_body_kill() {
    let wall = (Cause::Wall, EndReason::Wall);
    let body = (Cause::OwnBody, EndReason::OwnBody);
    let cases: [(&str, Cells, Direction, _); 6] = [
        ("top wall", &[(2, 0), (1, 0), (0, 0)], Up, wall),
        ("bottom wall", &[(2, 5), (1, 5), (0, 5)], Down, wall),
        ("left wall", &[(0, 2), (1, 2), (2, 2)], Left, wall),
        ("right wall", &[(5, 2), (4, 2), (3, 2)], Right, wall),
        ("body", HOOK, Right, body),
        ("the cell that the tail is about to leave", &HOOK[..4], Right, body),
    ];
    for (name, body, direction, (cause, end_reason)) in cases {
        let mut position = position_with(body, &[]);
        assert!(!position.safe_moves(0).contains(&direction), "{name}");
        position.step(&[direction]).unwrap();
        assert_eq!(position.end_reason, Some(end_reason), "{name}");
        assert_eq!(position.snakes[0].death, Some(Death { cause, turn: 1, by: None }), "{name}");
        assert_eq!(position.snakes[0].body, cells(body), "{name}");
    }
}

#[test]
fn a_refused_turn_changes_nothing() {
    let running = position_with(HOOK, &[(5, 5)]);
    let over = Position { end_reason: Some(EndReason::Stopped), ..running.clone() };
    let cases: [(&Position, &[Direction], MoveError); 4] = [
        (&running, &[Down], MoveError::Reversal(Down)),
        (&running, &[], MoveError::Count { expected: 1, got: 0 }),
        (&running, &[Up, Up], MoveError::Count { expected: 1, got: 2 }),
        (&over, &[Up], MoveError::Over),
    ];
    for (before, moves, error) in cases {
        let mut position = before.clone();
        assert_eq!(Seed::from_bits(1).play(&mut position, moves), Err(error));
        assert_eq!(&position, before);
    }
}

#[test]
fn eating_the_last_free_cell_wins() {
    let zigzag = |cell: Cell| (if cell.y.is_multiple_of(2) { cell.x } else { 5 - cell.x }, cell.y);
    let body: Vec<_> = Ruleset::CLASSIC.board(size(6, 6)).cells().skip(1).map(zigzag).collect();
    let mut position = position_with(&body, &[(0, 0)]);
    assert_eq!(Seed::from_bits(1).play(&mut position, &[Left]), Ok(Some(Vec::new())));
    assert_eq!(position.end_reason, Some(EndReason::Won));
}

#[test]
fn sizes_outside_the_range_are_refused_by_name() {
    for (width, height, named) in
        [(5, 6, "width"), (6, 41, "height"), (-1, 6, "-1"), (262, 6, "262")]
    {
        let message = Size::new(width, height).unwrap_err().to_string();
        assert!(message.contains(named) && message.contains("6 to 40"), "{message}");
    }
}

#[test]
fn directions_are_read_as_people_write_them() {
    for (text, direction) in [("Up", Up), (" LEFT ", Left), ("下", Down), ("向右", Right)] {
        assert_eq!(Direction::parse(text), Some(direction));
    }
    for text in ["forward", "", "向", "up left"] {
        assert_eq!(Direction::parse(text), None);
    }
}
