//! The arena's rules, case by case, on a 7×7 board.

use snake_shared::engine::{
    ARENA_MAX_TURNS,
    Cause::{self, Body, HeadToHead, OwnBody, Starved, Wall},
    Direction::{self, Down, Left, Right, Up},
    EndReason, Position, Ruleset, Seed, SizeError,
};

use crate::support::{Cells, cells, size, snake};

/// A cause of death and the other snake in it.
type Fate = Option<(Cause, Option<usize>)>;
const LIVES: Fate = None;

/// These all have (3,3) straight ahead.
const WEST: Cells = &[(2, 3), (1, 3), (0, 3)];
const EAST: Cells = &[(4, 3), (5, 3), (6, 3)];
const LONG_EAST: Cells = &[(4, 3), (5, 3), (6, 3), (6, 4)];
const LONGEST_NORTH: Cells = &[(3, 2), (3, 1), (3, 0), (4, 0), (5, 0)];
/// Out of everyone's way when it moves right.
const BYSTANDER: Cells = &[(2, 6), (1, 6), (0, 6)];

fn alone(cause: Cause) -> Fate {
    Some((cause, None))
}

fn by(cause: Cause, other: usize) -> Fate {
    Some((cause, Some(other)))
}

fn position_with(bodies: &[Cells], food: Cells) -> Position {
    let snakes = bodies.iter().map(|body| snake(body)).collect();
    Position::new(Ruleset::ARENA, size(7, 7), snakes, cells(food))
}

fn fates(position: &Position) -> Vec<Fate> {
    position.snakes.iter().map(|snake| snake.death.map(|death| (death.cause, death.by))).collect()
}

/// Plays one turn, with the seats in every rotation, and checks each snake's fate.
#[track_caller]
fn check(snakes: &[(Cells, Direction, Fate)]) {
    for shift in 0..snakes.len() {
        let mut seats = snakes.to_vec();
        seats.rotate_right(shift);
        let mut position = position_with(&seats.iter().map(|seat| seat.0).collect::<Vec<_>>(), &[]);
        position.step(&seats.iter().map(|seat| seat.1).collect::<Vec<_>>()).unwrap();
        let shifted = |(cause, by): (Cause, Option<usize>)| {
            (cause, by.map(|other| (other + shift) % seats.len()))
        };
        let expected: Vec<_> = seats.iter().map(|seat| seat.2.map(shifted)).collect();
        assert_eq!(fates(&position), expected, "with the seats rotated by {shift}");
    }
}

#[test]
fn walls_and_own_bodies_kill() {
    let fatal: [(Cells, Direction, Cause); 5] = [
        (&[(0, 3), (1, 3), (2, 3)], Left, Wall),
        (&[(6, 0), (5, 0), (4, 0)], Right, Wall),
        (WEST, Left, OwnBody),
        (&[(1, 1), (1, 2), (2, 2), (2, 1), (2, 0)], Right, OwnBody),
        // A tail that has just doubled stays for a turn.
        (&[(1, 1), (1, 2), (2, 2), (2, 1), (2, 1)], Right, OwnBody),
    ];
    for (body, direction, cause) in fatal {
        check(&[(body, direction, alone(cause)), (BYSTANDER, Right, LIVES)]);
    }
}

#[test]
fn tails_vacate() {
    check(&[(&[(1, 1), (1, 2), (2, 2), (2, 1)], Right, LIVES), (BYSTANDER, Right, LIVES)]);
    check(&[(WEST, Right, LIVES), (&[(3, 1), (3, 2), (3, 3)], Up, LIVES)]);
}

#[test]
fn a_stacked_snake_may_start_in_any_direction() {
    for direction in Direction::ALL {
        check(&[(&[(3, 3); 3], direction, LIVES), (BYSTANDER, Right, LIVES)]);
    }
}

#[test]
fn a_rivals_body_kills_whatever_the_lengths() {
    check(&[(LONG_EAST, Left, by(Body, 1)), (&[(3, 2), (3, 3), (3, 4)], Up, LIVES)]);
    // The cell that its head has just left, and a doubled tail.
    check(&[(LONG_EAST, Left, by(Body, 1)), (&[(3, 3), (3, 4), (3, 5)], Up, LIVES)]);
    check(&[(WEST, Right, by(Body, 1)), (&[(3, 1), (3, 2), (3, 3), (3, 3)], Up, LIVES)]);
}

#[test]
fn head_to_head_only_a_longer_snake_lives() {
    check(&[(WEST, Right, by(HeadToHead, 1)), (EAST, Left, by(HeadToHead, 0))]);
    check(&[(WEST, Right, by(HeadToHead, 1)), (LONG_EAST, Left, LIVES)]);
    check(&[
        (WEST, Right, by(HeadToHead, 2)),
        (LONG_EAST, Left, by(HeadToHead, 2)),
        (LONGEST_NORTH, Down, LIVES),
    ]);
}

#[test]
fn snakes_that_swap_places_both_die() {
    check(&[(&[(3, 3), (2, 3), (1, 3)], Right, by(Body, 1)), (LONG_EAST, Left, by(Body, 0))]);
}

#[test]
fn a_snake_that_dies_in_a_collision_still_kills() {
    check(&[
        (WEST, Right, by(HeadToHead, 1)),
        (EAST, Left, by(HeadToHead, 0)),
        (&[(2, 2), (2, 1), (2, 0)], Down, by(Body, 0)),
    ]);
}

#[test]
fn a_snake_that_hits_a_wall_kills_nobody() {
    check(&[
        (&[(0, 2), (1, 2), (2, 2)], Left, alone(Wall)),
        (&[(1, 3), (1, 4), (1, 5)], Up, LIVES),
    ]);
}

#[test]
fn a_snake_that_starves_kills_nobody() {
    let mut position = position_with(&[WEST, LONG_EAST], &[]);
    position.snakes[1].health = 1;
    position.step(&[Right, Left]).unwrap();
    assert_eq!(fates(&position), [LIVES, alone(Starved)]);
    assert_eq!((position.end_reason, position.winner()), (Some(EndReason::LastAlive), Some(0)));
}

#[test]
fn food_saves_a_starving_snake_and_doubles_its_tail() {
    let mut position = position_with(&[WEST, BYSTANDER], &[(3, 3), (6, 0)]);
    position.snakes[0].health = 1;
    assert_eq!(position.safe_moves(0), [Right]);
    position.step(&[Right, Right]).unwrap();
    assert_eq!(position.snakes[0].body, cells(&[(3, 3), (2, 3), (1, 3), (1, 3)]));
    assert_eq!((position.snakes[0].health, position.snakes[1].health), (100, 99));
    assert_eq!((position.snakes[0].score, position.food), (10, cells(&[(6, 0)])));
}

#[test]
fn equal_heads_that_meet_on_food_draw() {
    let mut position = position_with(&[WEST, EAST], &[(3, 3)]);
    position.step(&[Right, Left]).unwrap();
    assert_eq!(fates(&position), [by(HeadToHead, 1), by(HeadToHead, 0)]);
    assert_eq!((position.end_reason, position.winner()), (Some(EndReason::Draw), None));
    assert_eq!(position.food, []);
}

#[test]
fn an_eliminated_snake_stays_put_and_blocks_nobody() {
    let mut position = position_with(
        &[&[(3, 0), (3, 1), (3, 2), (3, 3)], &[(1, 3), (0, 3), (0, 4)], BYSTANDER],
        &[],
    );
    position.step(&[Up, Right, Right]).unwrap();
    let eliminated = position.snakes[0].clone();
    position.step(&[Left, Right, Right]).unwrap();
    assert_eq!(fates(&position), [alone(Wall), LIVES, LIVES]);
    assert_eq!((&position.snakes[0], position.end_reason), (&eliminated, None));
}

#[test]
fn the_turn_limit_goes_to_the_one_longest_snake() {
    for (rival, winner) in [(LONG_EAST, Some(1)), (EAST, None)] {
        let mut position =
            Position { turn: ARENA_MAX_TURNS - 1, ..position_with(&[WEST, rival], &[]) };
        position.step(&[Up, Up]).unwrap();
        assert_eq!((position.end_reason, position.winner()), (Some(EndReason::TurnLimit), winner));
    }
}

#[test]
fn impossible_arenas_are_refused() {
    let seed = Seed::from_bits(1);
    assert_eq!(Ruleset::ARENA.start(seed, size(6, 6), 2), Err(SizeError::Arena));
    assert_eq!(Ruleset::ARENA.start(seed, size(11, 12), 2), Err(SizeError::Arena));
    assert_eq!(
        Ruleset::ARENA.start(seed, size(11, 11), 1),
        Err(SizeError::Seats { min: 2, seats: 1 })
    );
    assert_eq!(
        Ruleset::ARENA.start(seed, size(11, 11), 9),
        Err(SizeError::Seats { min: 2, seats: 9 })
    );
}

#[test]
fn every_start_is_fair() {
    for (side, seats) in (7..=40).flat_map(|side| (2..=8).map(move |seats| (side, seats))) {
        let position = Ruleset::ARENA.start(Seed::from_bits(1), size(side, side), seats).unwrap();
        let taken = position.board.area() - position.free_cells().len();
        assert_eq!(taken, seats + position.food.len(), "{seats} seats overlap on {side}");
        // Doubled, so that the centre of an even side is a whole number.
        let off_centre = |place: u8| (2 * place).abs_diff(side - 1);
        for snake in &position.snakes {
            let head = snake.head();
            let ahead = position.board.step(snake.head(), snake.direction);
            assert_eq!((snake.body.clone(), snake.health), ([head; 3].into(), 100));
            assert_eq!(
                position.food.iter().map(|&food| position.board.distance(head, food)).min(),
                Some(2)
            );
            let [before, after] = [head, ahead.unwrap()].map(|c| off_centre(c.x) + off_centre(c.y));
            assert!(after < before, "{head} faces outward on {side}");
        }
    }
}

#[test]
fn a_move_is_risky_where_a_rival_at_least_as_long_can_arrive() {
    let cases: [(&[Cells], [&[Direction]; 2]); 3] = [
        (&[WEST, EAST], [&[Right], &[Left]]),
        (&[WEST, LONG_EAST], [&[Right], &[]]),
        (&[WEST, LONGEST_NORTH, BYSTANDER], [&[Up, Right], &[]]),
    ];
    for (bodies, risky) in cases {
        assert_eq!(
            [0, 1].map(|seat| position_with(bodies, &[]).risky_moves(seat)),
            risky,
            "{bodies:?}"
        );
    }
    let mut starving = position_with(&[WEST, EAST], &[]);
    starving.snakes[1].health = 1;
    assert_eq!(starving.risky_moves(0), []);
}
