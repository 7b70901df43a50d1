//! Reviews of matches.

use proptest::prelude::*;
use snake_shared::{
    engine::{
        Cell,
        Direction::{self, Down, Left, Right, Up},
        GameKind, Position, Ruleset, Seed,
    },
    wire::{Note, Player, PlayerKind, Step},
};
use snake_solver::{
    bots::BuiltInBot::{Careful, Greedy, Strong},
    review::{DeathVerdict, Elimination, Review},
};

use crate::{
    match_brute_force::{is_forced, is_safe},
    recording::match_of,
    support::{Cells, seeded, seeds, size, snake},
};

fn duel(own: Cells, rival: Cells) -> Position {
    Position::new(Ruleset::ARENA, size(11, 11), vec![snake(own), snake(rival)], Vec::new())
}

fn steps(turns: &[[Direction; 2]]) -> Vec<Step> {
    turns.iter().map(|moves| Step { moves: moves.to_vec(), ..Step::default() }).collect()
}

fn first_death(start: &Position, turns: &[Step]) -> Elimination {
    Elimination::all_in(start, turns).remove(0)
}

const FAR_AWAY: Cells = &[(9, 9), (9, 10), (10, 10)];

#[test]
fn the_main_death_is_the_linked_one_then_the_readers_then_a_persons_then_the_latest() {
    let death = first_death(&duel(&[(4, 0), (4, 1), (4, 2)], FAR_AWAY), &steps(&[[Up, Up]]));
    let deaths = [10, 20, 30].into_iter().enumerate().map(|(snake, turn)| Elimination {
        snake,
        turn,
        last_safe_turn: Some(turn - 1),
        ..death.clone()
    });
    let review = Review { deaths: deaths.collect(), ..Review::default() };
    let bots = ["greedy", "careful", "strong"].map(|name| Player::new(PlayerKind::Bot, name));
    let mut with_a_person = bots.clone();
    with_a_person[1].kind = PlayerKind::Person;

    let main =
        |players, own_snake, turn| review.main_death(players, own_snake, turn).unwrap().snake;
    assert_eq!(main(&bots, None, Some(5)), 2);
    assert_eq!(main(&with_a_person, None, None), 1);
    assert_eq!(main(&with_a_person, Some(0), None), 0);
    assert_eq!(main(&with_a_person, Some(0), Some(29)), 2);
}

#[test]
fn a_step_into_the_wall_is_a_blunder_unless_it_was_made_for_the_snake() {
    let start = duel(&[(4, 0), (4, 1), (4, 2)], FAR_AWAY);
    let mut turns = steps(&[[Up, Up]]);
    let death = first_death(&start, &turns);
    assert_eq!((death.verdict, death.last_safe_turn), (DeathVerdict::Blunder, Some(0)));
    assert_eq!((death.played, death.horizon), (Some(Up), Some(8)));
    assert!(matches!(death.better, Some(Left | Right)));

    turns[0].missed = vec![0];
    assert_eq!(first_death(&start, &turns).verdict, DeathVerdict::Timeout);
}

#[test]
fn a_snake_that_is_pinned_to_the_wall_is_trapped_from_the_turn_on_which_it_went_there() {
    let start = duel(&[(6, 1), (6, 2), (6, 3)], &[(7, 2), (7, 3), (7, 4), (7, 5), (7, 6)]);
    let mut turns = steps(&[[Up, Up], [Right, Right], [Right, Right], [Right, Right], [Right, Up]]);
    turns[1].notes.push(Note { snake: 0, text: "along the wall".into() });
    let death = first_death(&start, &turns);
    assert_eq!((death.verdict, death.turn), (DeathVerdict::Trapped, 5));
    assert_eq!((death.last_safe_turn, death.played), (Some(1), Some(Right)));
    assert_eq!((death.better, death.played_note.as_deref()), (Some(Left), Some("along the wall")));
    assert!(!death.forced_line.is_empty());
}

#[test]
fn hunger_is_unproved_if_no_food_was_ever_in_reach() {
    let mut start = duel(&[(0, 0), (0, 1), (0, 2)], FAR_AWAY);
    start.snakes[0].health = 2;
    start.food = vec![Cell::new(10, 0)];
    let turns = steps(&[[Right, Up], [Down, Up]]);
    let death = first_death(&start, &turns);
    assert_eq!((death.verdict, death.last_safe_turn), (DeathVerdict::Unproved, None));

    start.food = vec![Cell::new(2, 0)];
    let death = first_death(&start, &turns);
    assert_eq!((death.verdict, death.better), (DeathVerdict::Blunder, Some(Right)));
}

#[test]
fn a_log_with_snakes_that_no_match_can_have_is_not_searched() {
    let mut one_cell = duel(&[(4, 4), (4, 5)], FAR_AWAY);
    one_cell.snakes[0].body.truncate(1);
    one_cell.food = vec![Cell::new(4, 3)];
    assert_eq!(first_death(&one_cell, &steps(&[[Up, Up]])).last_safe_turn, None);

    let start = duel(&[(4, 0), (4, 1), (4, 2)], &[(5, 1), (4, 1), (3, 1)]);
    assert_eq!(first_death(&start, &steps(&[[Up, Right]])).verdict, DeathVerdict::Unproved);
}

#[test]
fn nearly_every_loss_of_careful_is_explained_with_each_kind_of_verdict() {
    let records = (0..40).map(|seed| {
        match_of(&[Careful, Strong], Ruleset::ARENA, size(11, 11), Seed::from_bits(seed))
    });
    let deaths = Vec::from_iter(records.flat_map(|record| Review::of(&record).unwrap().deaths));
    assert!(deaths.iter().filter(|death| death.better.is_some()).count() >= 38);
    for verdict in [DeathVerdict::Trapped, DeathVerdict::Outguessed] {
        assert!(deaths.iter().any(|death| death.verdict == verdict), "{verdict:?}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn each_claim_about_a_duel_holds_by_brute_force(
        rules in prop::sample::select(Vec::from_iter(GameKind::Match.rulesets())),
        seed in seeds(),
    ) {
        let record = match_of(&[Greedy, Careful], rules, size(7, 7), seed);
        let position_on = |turn| record.state_on(turn).unwrap().position;
        for death in Review::of(&record).unwrap().deaths {
            let Elimination { snake, last_safe_turn, played, better, horizon, .. } = death;
            // Brute force takes too long beyond this horizon.
            let Some(horizon @ ..=9) = horizon else { continue };
            let (Some(turn), Some(better)) = (last_safe_turn, better) else { continue };
            let end = turn + horizon;
            assert!(end > death.turn);
            assert_eq!(played, Some(record.turns[turn as usize].moves[snake]));
            assert!(is_safe(&position_on(turn), snake, better, horizon));
            assert!(!is_safe(&position_on(turn), snake, played.unwrap(), horizon));
            for later in turn + 1..death.turn {
                let position = position_on(later);
                let is_safe = |direction| is_safe(&position, snake, direction, end - later);
                assert!(!Direction::ALL.into_iter().any(is_safe), "turn {later}");
            }
            let expected = if turn + 1 == death.turn {
                DeathVerdict::Blunder
            } else if is_forced(&position_on(turn + 1), snake, horizon - 1) {
                DeathVerdict::Trapped
            } else {
                DeathVerdict::Outguessed
            };
            assert_eq!(death.verdict, expected);
        }
    }
}
