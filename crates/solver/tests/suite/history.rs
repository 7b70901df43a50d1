//! Positions and meals, read off a record.

use proptest::prelude::*;
use snake_shared::{
    engine::{Direction::*, EndReason, Position, Ruleset, Seed},
    record::Record,
};
use snake_solver::{autopilot::Autopilot, bots::BuiltInBot::Careful, history::History};

use crate::{
    recording::{played_by, record},
    support::{cells, seeded, seeds, size, sizes, snake},
};

fn check_positions(record: &Record) {
    let history = History::of(record).unwrap();
    let mut game = record.start.clone();
    let mut running = Vec::new();
    for step in &record.turns {
        running.push(game.clone());
        step.apply(&mut game).unwrap();
    }
    running.extend(Some(game).filter(|game| !game.is_over()));
    assert_eq!(Vec::from_iter(history.turns().flat_map(|turn| history.position(turn))), running);
    assert_eq!(history.position(history.turns().end() + 1), None);
    assert_eq!(history.position(record.start.turn.wrapping_sub(1)), None);
}

#[test]
fn a_won_game_ends_with_its_last_meal() {
    let seed = Seed::from_bits(3);
    let mut autopilot = Autopilot::default();
    let mut plan = Vec::new();
    let won = record(seed.classic(size(6, 6)), seed, |game| {
        if plan.is_empty() {
            plan = autopilot.plan(game).moves;
        }
        Some(plan.remove(0))
    });
    assert_eq!(won.result.end_reason, Some(EndReason::Won));
    check_positions(&won);
    let meals = Vec::from_iter(History::of(&won).unwrap().meals());
    assert_eq!((meals.len(), meals[32].turn), (33, won.result.turn));
}

#[test]
fn steps_are_wasted_against_the_shortest_way_round_the_body() {
    let body = snake(&[(3, 2), (2, 2), (1, 2)]);
    let start = Position::new(Ruleset::CLASSIC, size(6, 6), vec![body], cells(&[(0, 2)]));
    let direct = vec![Up, Left, Left, Left, Down];
    let roundabout = vec![Right, Up, Up, Left, Left, Left, Left, Down, Down];
    for (moves, wasted_steps) in [(direct, 0), (roundabout, 4)] {
        let game =
            record(start.clone(), Seed::from_bits(0), |it| moves.get(it.turn as usize).copied());
        check_positions(&game);
        let meals = History::of(&game).unwrap();
        let meals = Vec::from_iter(meals.meals().map(|meal| (meal.turn, meal.wasted_steps)));
        assert_eq!(meals, [(moves.len() as u32, wasted_steps)]);
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn positions_are_those_that_play_gives_from_any_start(size in sizes(9), seed in seeds()) {
        let whole = played_by(Careful, size, seed);
        prop_assume!(whole.result.end_reason != Some(EndReason::Stopped));
        check_positions(&whole);

        let middle = History::of(&whole).unwrap().position(whole.result.turn / 2).unwrap();
        let rest = record(middle, seed, |game| Some(whole.turns[game.turn as usize].moves[0]));
        prop_assert_eq!(rest.verify(), whole.verify());
        check_positions(&rest);
    }
}
