//! Each claim of the prover, against brute force and against play.

use proptest::prelude::*;
use snake_shared::engine::{Direction::*, Position, Rng, Ruleset, Seed, Size};
use snake_solver::{
    bots::BuiltInBot::{self, Careful, Greedy, Random},
    history::History,
    prover::{Judgement, judge, longest_walk},
    work::WorkBudget,
};

use crate::{
    brute_force::{self, after},
    recording::played_by,
    support::{Cells, cells, seeded, seeds, size, sizes, snake},
};

const SEED: Seed = Seed::from_bits(1);

fn ample() -> WorkBudget {
    WorkBudget::new(20_000_000)
}

fn position(body: Cells, food: (u8, u8)) -> Position {
    Position::new(Ruleset::CLASSIC, size(6, 6), vec![snake(body)], cells(&[food]))
}

/// The last positions of a bot's game, each also after a move that the bot may not have made.
fn endings(bot: BuiltInBot, size: Size, seed: Seed) -> Vec<Position> {
    let history = History::of(&played_by(bot, size, seed)).unwrap();
    let played = history.turns().rev().take(12).map(|turn| history.position(turn).unwrap());
    let mut rng = Rng::new(seed.get());
    let with_other = |position: Position| {
        let other = rng.pick(&position.safe_moves(0)).map(|step| after(&position, seed, &[step]));
        other.into_iter().filter(|other| !other.is_over()).chain([position])
    };
    played.flat_map(with_other).collect()
}

fn bots() -> impl Strategy<Value = BuiltInBot> {
    prop::sample::select(vec![Random, Greedy, Careful, Careful])
}

#[test]
fn a_pocket_is_lost_unless_its_wall_opens_in_time() {
    let wall = [(0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (3, 0), (4, 0), (5, 0)];
    let long = position(&wall, (5, 5));
    assert_eq!(judge(&long, SEED, &mut ample()), Judgement::Lost);
    assert_eq!(longest_walk(&long, SEED, &mut ample()).unwrap().len(), 3);

    let short = position(&wall[..7], (5, 5));
    let Judgement::Safe(escape) = judge(&short, SEED, &mut ample()) else { panic!("not safe") };
    assert!(brute_force::is_escape(&short, SEED, &escape));
    assert_eq!(longest_walk(&short, SEED, &mut ample()), None);
}

#[test]
fn food_in_the_only_way_out_holds_the_tail_too_long() {
    let body = [(0, 0), (0, 1), (1, 1), (2, 1), (3, 1), (3, 0), (4, 0)];
    assert!(matches!(judge(&position(&body, (5, 5)), SEED, &mut ample()), Judgement::Safe(_)));
    assert_eq!(judge(&position(&body, (1, 0)), SEED, &mut ample()), Judgement::Lost);
}

#[test]
fn eating_the_last_free_cell_is_an_escape() {
    let rows = (0..6).flat_map(|y| (0..6).map(move |x| (if y % 2 == 0 { x } else { 5 - x }, y)));
    let position = position(&Vec::from_iter(rows.skip(1)), (0, 0));
    assert_eq!(judge(&position, SEED, &mut ample()), Judgement::Safe(vec![Left]));
}

#[test]
fn nothing_is_claimed_without_work_or_of_another_kind_of_game() {
    let start = SEED.classic(size(6, 6));
    assert_eq!(judge(&start, SEED, &mut WorkBudget::new(0)), Judgement::Unknown);
    for position in
        [after(&start, SEED, &[Up; 4]), Ruleset::ARENA.start(SEED, Size::ARENA, 2).unwrap()]
    {
        assert_eq!(judge(&position, SEED, &mut ample()), Judgement::Unknown);
        assert_eq!(longest_walk(&position, SEED, &mut ample()), None);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn lost_means_that_every_walk_dies_and_safe_that_the_escape_wins(
        bot in bots(), size in sizes(7), seed in seeds(),
    ) {
        for position in endings(bot, size, seed) {
            let judgement = judge(&position, seed, &mut ample());
            let is_lost = brute_force::is_lost(&position, seed);
            prop_assert_eq!(judgement == Judgement::Lost, is_lost, "{:?}", position);
            if let Judgement::Safe(escape) = judgement {
                prop_assert!(brute_force::is_escape(&position, seed, &escape), "{:?}", position);
            }
        }
    }

    #[test]
    fn no_walk_outlasts_the_longest(bot in bots(), size in sizes(7), seed in seeds()) {
        for position in endings(bot, size, seed) {
            let walk = longest_walk(&position, seed, &mut ample());
            prop_assert_eq!(walk.is_some(), brute_force::is_lost(&position, seed));
            if let Some(walk) = walk {
                prop_assert_eq!(walk.len(), brute_force::most_steps(&position, seed, size.area()));
                prop_assert!(!after(&position, seed, &walk).is_over());
            }
        }
    }

    #[test]
    fn too_little_work_gives_no_wrong_answer(size in sizes(7), seed in seeds(), units in 0..3000) {
        for position in endings(Careful, size, seed) {
            match judge(&position, seed, &mut WorkBudget::new(units as usize)) {
                Judgement::Lost => prop_assert!(brute_force::is_lost(&position, seed)),
                Judgement::Safe(moves) => prop_assert!(brute_force::is_escape(&position, seed, &moves)),
                Judgement::Unknown => {}
            }
        }
    }
}
