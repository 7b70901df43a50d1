//! The autopilot, the prover and the bots in the modes that are not a default.

use proptest::prelude::*;
use snake_shared::engine::{Direction, GameKind, Position, Rng, Ruleset, Seed, Size};
use snake_solver::{
    autopilot::{self, Autopilot, is_safe},
    bots::BuiltInBot::{self, Careful, Greedy, Random, Strong},
    history::History,
    prover::{Judgement, judge, longest_walk},
    review::Review,
    work::WorkBudget,
};

use crate::{
    brute_force,
    recording::played_from,
    support::{cells, seeded, seeds, size, sizes, snake},
};

fn classic_modes() -> impl Strategy<Value = Ruleset> {
    prop::sample::select(vec![Ruleset::WRAP, Ruleset::WALLS])
}

/// Full, or one cell short of it where both sides are odd.
fn is_filled(position: &Position) -> bool {
    let empty = position.board.open_area() - position.snakes[0].body.len();
    position.snakes[0].is_alive() && empty <= position.board.area() % 2
}

#[test]
fn every_start_among_walls_is_safe() {
    for (width, height) in (6..=40).flat_map(|width| [6, 7, 8, 13, 20, 40].map(|it| (width, it))) {
        for seed in (0..10).map(Seed::from_bits) {
            let start = Ruleset::WALLS.start(seed, size(width, height), 1).unwrap();
            assert!(is_safe(&start), "seed {seed} on {width}×{height}");
        }
    }
}

#[test]
fn the_standard_board_is_filled_in_each_mode() {
    for rules in [Ruleset::WRAP, Ruleset::WALLS] {
        let seed = Seed::from_bits(1);
        let end = autopilot::play(rules.start(seed, Size::STANDARD, 1).unwrap(), seed);
        assert!(is_filled(&end), "{rules:?}");
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_autopilot_fills_the_board_and_is_safe_at_every_step(
        rules in classic_modes(), size in sizes(13), seed in seeds(),
    ) {
        let mut position = rules.start(seed, size, 1).unwrap();
        let mut rng = Rng::new(seed.get());
        while position.snakes[0].body.len() + 1 < position.board.open_area() {
            let plan = Autopilot::default().plan(&position);
            prop_assert!(plan.safe && !plan.moves.is_empty());
            for &direction in plan.moves.iter().take(1 + rng.below(2 * plan.moves.len())) {
                seed.play(&mut position, &[direction]).unwrap();
                prop_assert!(is_safe(&position), "{:?}", position);
            }
        }
        prop_assert!(is_filled(&autopilot::play(position, seed)));
    }

    #[test]
    fn food_in_the_worst_place_cannot_beat_the_autopilot_among_walls(
        size in sizes(12),
        seed in seeds(),
    ) {
        let mut position = Ruleset::WALLS.start(seed, size, 1).unwrap();
        let mut autopilot = Autopilot::default();
        loop {
            let head = position.snakes[0].head();
            position.food.clear();
            let free = position.free_cells().into_iter();
            let nearest = free.min_by_key(|&it| position.board.distance(it, head));
            position.food.extend(nearest);
            let moves = autopilot.plan(&position).moves;
            if moves.is_empty() {
                break;
            }
            for direction in moves {
                position.step(&[direction]).unwrap();
            }
        }
        prop_assert!(is_filled(&position));
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    /// A wrapped board with an odd side has no chequerboard colouring.
    #[test]
    fn the_prover_and_the_review_agree_with_brute_force(
        rules in classic_modes(),
        bot in prop::sample::select(vec![Random, Greedy, Careful]),
        size in sizes(7),
        seed in seeds(),
    ) {
        let game = played_from(rules.start(seed, size, 1).unwrap(), bot, seed);
        prop_assume!(game.result.end_reason.unwrap().is_death());
        let history = History::of(&game).unwrap();
        let ample = || WorkBudget::new(20_000_000);
        for position in history.turns().rev().take(12).map(|turn| history.position(turn).unwrap()) {
            let judgement = judge(&position, seed, &mut ample());
            let is_lost = brute_force::is_lost(&position, seed);
            prop_assert_eq!(judgement == Judgement::Lost, is_lost, "{:?}", position);
            if let Judgement::Safe(escape) = judgement {
                prop_assert!(brute_force::is_escape(&position, seed, &escape), "{:?}", position);
            }
            if let Some(walk) = longest_walk(&position, seed, &mut ample()) {
                prop_assert_eq!(walk.len(), brute_force::most_steps(&position, seed, size.area()));
            }
        }

        let review = Review::of(&game).unwrap();
        let safe = history.position(review.last_safe_turn.unwrap()).unwrap();
        prop_assert!(brute_force::is_escape(&safe, seed, &review.escape));
        if review.blames_a_move() {
            let after = brute_force::after(&safe, seed, &[review.played.unwrap()]);
            prop_assert!(brute_force::is_lost(&after, seed));
        }
    }
}

fn duel(rules: Ruleset, bots: [BuiltInBot; 2], seed: Seed) -> Position {
    let mut position = rules.start(seed, Size::ARENA, 2).unwrap();
    while !position.is_over() {
        let moves = [0, 1].map(|seat| bots[seat].deliberate(&position, seat, seed).finish());
        seed.play(&mut position, &moves).unwrap();
    }
    position
}

#[test]
fn the_stronger_bot_wins_in_every_mode() {
    for rules in GameKind::Match.rulesets().filter(|rules| !rules.is_default()) {
        for (bots, seeds) in [([Strong, Greedy], 4), ([Careful, Random], 20)] {
            let won = |&seed: &u64| duel(rules, bots, Seed::from_bits(seed)).winner() == Some(0);
            let wins = (0..seeds).filter(won).count() as u64;
            assert!(4 * wins >= 3 * seeds, "{bots:?} in {rules:?}: {wins} of {seeds}");
        }
    }
}

#[test]
fn careful_goes_round_a_hazard_that_greedy_crosses() {
    let mut position = Position::new(
        Ruleset::ROYALE,
        size(7, 7),
        vec![snake(&[(2, 3), (1, 3), (0, 3)])],
        cells(&[(5, 3)]),
    );
    position.board.set_hazards(&cells(&[(3, 3)]));
    let choose = |bot: BuiltInBot| bot.choose(&position, 0, &mut Rng::new(1));
    assert_eq!(choose(Greedy), Direction::Right);
    assert_ne!(choose(Careful), Direction::Right);
}
