//! How each mode differs from the default of its kind, case by case.

use snake_shared::{
    engine::{
        ARENA_MAX_TURNS, Cause, Cell,
        Direction::{self, Down, Left, Right, Up},
        EndReason, GameKind, Position, Ruleset, Seed, Size,
    },
    record::start_position_error,
};

use crate::support::{Cells, cells, size, snake};

const SEED: Seed = Seed::from_bits(1);
const WEST: Cells = &[(2, 3), (1, 3), (0, 3)];
/// Out of everyone's way when it moves right.
const BYSTANDER: Cells = &[(2, 6), (1, 6), (0, 6)];

fn position(rules: Ruleset, bodies: &[Cells], food: Cells) -> Position {
    Position::new(rules, size(7, 7), bodies.iter().map(|body| snake(body)).collect(), cells(food))
}

fn after(mut position: Position, turns: &[&[Direction]]) -> Position {
    for moves in turns {
        position.step(moves).unwrap();
    }
    position
}

#[test]
fn a_mode_is_found_however_it_is_spelt_and_an_unknown_one_lists_the_choices() {
    for (text, rules) in [
        (" Wrapped-Constrictor", Ruleset::WRAPPED_CONSTRICTOR),
        ("standard", Ruleset::ARENA),
        ("arena", Ruleset::ARENA),
    ] {
        assert_eq!(GameKind::Match.parse_mode(text), Ok(rules));
    }
    let error = GameKind::Classic.parse_mode("royale").unwrap_err();
    assert_eq!(error.to_string(), r#"mode must be classic, wrap or walls, not "royale""#);
}

#[test]
fn a_snake_that_leaves_a_wrapped_board_enters_on_the_other_side() {
    let cases: [(Cells, _, _); 4] = [
        (&[(0, 3), (1, 3), (2, 3)], Left, (6, 3)),
        (&[(6, 3), (5, 3), (4, 3)], Right, (0, 3)),
        (&[(5, 0), (5, 1), (5, 2)], Up, (5, 6)),
        (&[(5, 6), (5, 5), (5, 4)], Down, (5, 0)),
    ];
    for (body, direction, (x, y)) in cases {
        let alone = after(position(Ruleset::WRAP, &[body], &[]), &[&[direction]]);
        assert_eq!((alone.snakes[0].head(), alone.end_reason), (Cell::new(x, y), None));
        for rules in [Ruleset::WRAPPED, Ruleset::WRAPPED_CONSTRICTOR] {
            let end = after(position(rules, &[body, BYSTANDER], &[]), &[&[direction, Right]]);
            assert_eq!((end.snakes[0].head(), end.end_reason), (Cell::new(x, y), None));
        }
    }
}

#[test]
fn heads_meet_across_the_edge() {
    let bodies: [Cells; 2] = [&[(0, 3), (1, 3), (2, 3)], &[(6, 4), (6, 5), (6, 6)]];
    let start = position(Ruleset::WRAPPED, &bodies, &[]);
    assert!(start.risky_moves(0).contains(&Left));
    assert_eq!(after(start, &[&[Left, Up]]).end_reason, Some(EndReason::Draw));
}

#[test]
fn an_inner_wall_kills() {
    let mut start = position(Ruleset::WALLS, &[&[(1, 1), (1, 2), (1, 3)]], &[(5, 5)]);
    start.board.set_walls(&cells(&[(2, 0), (3, 0), (2, 1), (3, 1)]));
    assert_eq!(start.safe_moves(0), [Up, Left]);
    assert_eq!(after(start, &[&[Right]]).end_reason, Some(EndReason::Wall));
}

#[test]
fn the_walls_of_a_seed_never_change() {
    let walls = |seed| {
        Ruleset::WALLS
            .start(Seed::from_bits(seed), Size::STANDARD, 1)
            .unwrap()
            .board
            .walls()
            .to_vec()
    };
    let corners: Vec<_> = walls(1)
        .into_iter()
        .filter(|it| it.x % 2 + it.y % 2 == 0)
        .map(|it| it.to_string())
        .collect();
    assert_eq!(
        corners.join(" "),
        "(2,6) (14,6) (16,10) (2,12) (16,12) (6,14) (10,14) (16,14) (16,16) (2,18)"
    );
    assert_ne!(walls(1), walls(2));
}

#[test]
fn every_board_gets_walls_that_a_game_can_start_among() {
    for (width, height) in (6..=40).flat_map(|width| [6, 7, 9, 20, 39].map(|it| (width, it))) {
        let start = Ruleset::WALLS.start(SEED, size(width, height), 1).unwrap();
        assert!(!start.board.walls().is_empty(), "{width}×{height}");
        assert_eq!(start_position_error(&start), None, "{width}×{height}");
        let head = start.snakes[0].head();
        let is_in_line = |wall: &&Cell| wall.x == head.x || wall.y == head.y;
        let mut ahead = start.board.walls().iter().filter(is_in_line);
        assert!(ahead.all(|wall| wall.x.abs_diff(head.x) + wall.y.abs_diff(head.y) > 5));
    }
}

#[test]
fn no_game_starts_among_walls_that_would_defeat_the_autopilot() {
    let block = |x, y| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)];
    let cases = [
        ("a block", Ruleset::WALLS, block(0, 0).to_vec(), true),
        ("in another mode", Ruleset::CLASSIC, block(0, 0).to_vec(), false),
        ("part of a block", Ruleset::WALLS, vec![(0, 0)], false),
        ("off the grid of blocks", Ruleset::WALLS, block(1, 0).to_vec(), false),
        ("listed twice", Ruleset::WALLS, [block(0, 0), block(0, 0)].concat(), false),
        ("cutting off a corner", Ruleset::WALLS, [block(2, 0), block(0, 2)].concat(), false),
        ("under the snake", Ruleset::WALLS, block(4, 4).to_vec(), false),
    ];
    for (case, rules, walls, is_allowed) in cases {
        let mut start =
            Position { rules, food: cells(&[(9, 9)]), ..Position::classic(size(10, 10)) };
        start.board.set_walls(&cells(&walls));
        assert_eq!(start_position_error(&start).is_none(), is_allowed, "{case}");
    }
}

#[test]
fn a_constrictor_grows_every_turn_from_its_second_and_never_starves() {
    let mut position = Ruleset::CONSTRICTOR.start(SEED, Size::ARENA, 2).unwrap();
    let tail = position.snakes[0].tail();
    let moves: Vec<_> = position.snakes.iter().map(|snake| snake.direction).collect();
    for length in [3, 4, 5, 6] {
        SEED.play(&mut position, &moves).unwrap();
        let snake = &position.snakes[0];
        assert_eq!((snake.body.len(), snake.tail(), snake.health), (length, tail, 100));
        assert_eq!(position.food, []);
    }
}

#[test]
fn a_hazard_drains_health_unless_it_holds_food() {
    // The health before, the hazards ahead, whether food is there, and the health after.
    let cases = [
        (50, 0, false, 49),
        (50, 1, false, 35),
        (50, 2, false, 21),
        (16, 1, false, 1),
        (15, 1, false, 0),
        (1, 1, true, 100),
    ];
    for (before, hazards, has_food, expected) in cases {
        let food: Cells = if has_food { &[(3, 3)] } else { &[] };
        let mut start = position(Ruleset::ROYALE, &[WEST, BYSTANDER], food);
        start.snakes[0].health = before;
        start.board.set_hazards(&vec![Cell::new(3, 3); hazards]);
        assert_eq!(start.safe_moves(0).contains(&Right), expected > 0, "{before}");
        let snake = after(start, &[&[Right, Right]]).snakes.remove(0);
        assert_eq!(
            (snake.health, snake.death.map(|it| it.cause)),
            (expected, (expected == 0).then_some(Cause::Hazard))
        );
    }
}

#[test]
fn the_hazards_of_a_seed_close_in_every_25_turns_and_never_change() {
    let start = Ruleset::ROYALE.start(SEED, Size::ARENA, 2).unwrap();
    let moves: Vec<_> = start.snakes.iter().map(|snake| snake.direction).collect();
    let hazards_after = |turn: u32| {
        let mut position = Position { turn: turn - 1, ..start.clone() };
        SEED.play(&mut position, &moves).unwrap();
        position.board.hazards().to_vec()
    };
    assert_eq!(
        [24, 25, 50, 75, 100, 975].map(|turn| hazards_after(turn).len()),
        [0, 11, 22, 31, 41, 121]
    );
    assert!(hazards_after(75).iter().all(|cell| hazards_after(100).contains(cell)));
}

#[test]
fn a_solo_match_goes_on_until_no_snake_is_left() {
    let alone = position(Ruleset::SOLO, &[WEST], &[]);
    let end = after(alone.clone(), &[&[Right], &[Left]]);
    assert_eq!((end.end_reason, end.winner()), (Some(EndReason::Eliminated), None));

    let last_turn = after(Position { turn: ARENA_MAX_TURNS - 1, ..alone }, &[&[Right]]);
    assert_eq!((last_turn.end_reason, last_turn.winner()), (Some(EndReason::TurnLimit), Some(0)));

    let one_left = after(position(Ruleset::SOLO, &[WEST, BYSTANDER], &[]), &[&[Left, Right]]);
    assert_eq!(one_left.end_reason, None);
    assert_eq!(after(one_left, &[&[Left, Down]]).winner(), Some(1));
}
