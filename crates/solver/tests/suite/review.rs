//! Verdicts on whole games.

use proptest::prelude::*;
use serde_json::json;
use snake_shared::{
    engine::{
        Direction::{self, *},
        Position, Ruleset, Seed,
    },
    record::Record,
    wire::Note,
};
use snake_solver::{
    bots::BuiltInBot::Careful,
    history::History,
    review::{Review, Verdict},
};

use crate::{
    brute_force,
    recording::{played_by, record},
    support::{cells, seeded, seeds, size, sizes, snake},
};

const SEED: Seed = Seed::from_bits(1);

fn played(start: &Position, moves: &[Direction]) -> Record {
    record(start.clone(), SEED, |game| moves.get((game.turn - start.turn) as usize).copied())
}

/// On turn 100, with the open board below and a pocket of four cells above.
fn at_a_pocket() -> Position {
    let body = [(0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (3, 0), (4, 0), (5, 0), (5, 1), (5, 2)];
    let game = Position::new(Ruleset::CLASSIC, size(6, 6), vec![snake(&body)], cells(&[(3, 5)]));
    Position { turn: 100, ..game }
}

#[test]
fn a_step_into_the_wall_from_the_open_is_a_blunder() {
    let game = played(&SEED.classic(size(10, 10)), &[Up; 6]);
    let review = Review::of(&game).unwrap();
    assert_eq!(review.verdict, Verdict::Blunder);
    assert_eq!((review.last_safe_turn, review.played), (Some(5), Some(Up)));
    assert_eq!((review.lost_turn, review.survives), (None, None));
    assert!(matches!(review.escape[0], Left | Right));
}

#[test]
fn a_step_into_a_pocket_is_named_with_its_note() {
    let mut game = played(&at_a_pocket(), &[Up, Up, Up]);
    game.turns[0].notes.push(Note { snake: 0, text: "贴着墙走".into() });
    game.turns[2].notes.push(Note { snake: 0, text: "too late".into() });
    let mut review = Review::of(&game).unwrap();
    assert_eq!(std::mem::take(&mut review.escape)[0], Down);
    let expected = json!({
        "verdict": "trapped", "last_safe_turn": 100, "played": "up", "lost_turn": 101,
        "survives": 3, "note": "贴着墙走", "note_turn": 100
    });
    assert_eq!(json!(review), expected);
}

#[test]
fn a_path_s_note_holds_until_a_food() {
    let noted = |food| {
        let start = Position { food: cells(&[food]), ..Position::classic(size(10, 10)) };
        let mut game = played(&start, &[Up; 6]);
        game.turns[1].notes.push(Note { snake: 0, text: "north".into() });
        Review::of(&game).unwrap().note_turn
    };
    assert_eq!((noted((9, 9)), noted((5, 2))), (Some(1), None));
}

#[test]
fn a_game_that_was_lost_from_its_start_blames_no_move() {
    let start = brute_force::after(&at_a_pocket(), SEED, &[Up]);
    let review = Review::of(&played(&start, &[Up, Up])).unwrap();
    assert_eq!(json!(review), json!({"verdict": "unproved", "lost_turn": 101, "survives": 3}));
}

#[test]
fn a_stopped_game_has_no_verdict_and_a_running_one_no_review() {
    let given_up = Review::of(&played(&at_a_pocket(), &[Up])).unwrap();
    assert_eq!((given_up.verdict, given_up.played), (Verdict::None, Some(Up)));
    assert!(given_up.blames_a_move());

    let mut game = played(&at_a_pocket(), &[Down]);
    assert_eq!(json!(Review::of(&game)), json!({"verdict": "none"}));
    game.result.end_reason = None;
    assert_eq!(Review::of(&game), None);
}

#[test]
fn a_match_tells_how_each_snake_died() {
    let game =
        Record::read(include_bytes!("../../../../shared/tests/fixtures/arena-v1.json")).unwrap();
    let end = game.verify().unwrap();
    let review = Review::of(&game).unwrap();
    let told = Vec::from_iter(review.deaths.iter().map(|it| (it.snake, it.turn, it.cause, it.by)));
    let [first, second] = [1, 2].map(|seat| (seat, end.snakes[seat].death.unwrap()));
    assert_eq!(told, [first, second].map(|(seat, it)| (seat, it.turn, it.cause, it.by)));
    assert_eq!(review.verdict, Verdict::None);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn all_that_a_review_says_is_so(size in sizes(8), seed in seeds()) {
        let game = played_by(Careful, size, seed);
        prop_assume!(game.result.end_reason.unwrap().is_death());
        let review = Review::of(&game).unwrap();
        let history = History::of(&game).unwrap();
        let turn = review.last_safe_turn.unwrap();
        let safe = history.position(turn).unwrap();
        prop_assert!(brute_force::is_escape(&safe, seed, &review.escape));
        prop_assert_eq!(review.played, Some(game.turns[turn as usize].moves[0]));
        if let Some(lost) = review.lost_turn.and_then(|turn| history.position(turn)) {
            let most = brute_force::most_steps(&lost, seed, size.area());
            prop_assert_eq!(review.survives, Some(most as u32));
        }
        if review.blames_a_move() {
            let next = brute_force::after(&safe, seed, &[review.played.unwrap()]);
            prop_assert!(brute_force::is_lost(&next, seed));
            prop_assert_eq!(review.verdict == Verdict::Blunder, next.is_over());
            prop_assert_ne!(review.escape.first(), review.played.as_ref());
        }
    }
}
