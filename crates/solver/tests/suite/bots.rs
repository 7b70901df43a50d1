//! The built-in bots.

use proptest::prelude::*;
use snake_shared::engine::{
    Direction::{self, Down, Left, Right, Up},
    Position, Rng, Ruleset, Seed,
};
use snake_solver::bots::{BuiltInBot, champion::Champion};

use crate::support::{Cells, cells, seeded, seeds, size, snake};

const WEST: Cells = &[(2, 3), (1, 3), (0, 3)];

fn arena(bodies: &[Cells], food: Cells) -> Position {
    let snakes = bodies.iter().map(|body| snake(body)).collect();
    Position::new(Ruleset::ARENA, size(7, 7), snakes, cells(food))
}

/// Every move that `bot` makes for seat 0, given some luck.
fn choices(bot: BuiltInBot, position: &Position) -> Vec<Direction> {
    let made: Vec<_> = (0..12).map(|luck| bot.choose(position, 0, &mut Rng::new(luck))).collect();
    Direction::ALL.into_iter().filter(|direction| made.contains(direction)).collect()
}

#[test]
fn names_are_read_back() {
    for &bot in BuiltInBot::ALL {
        assert_eq!(BuiltInBot::from_name(&format!(" {} ", bot.name().to_uppercase())), Some(bot));
    }
    assert_eq!(BuiltInBot::from_name("clever"), None);
}

#[test]
fn random_and_greedy_play_a_classic_game() {
    let position = Position::new(Ruleset::CLASSIC, size(7, 7), vec![snake(WEST)], cells(&[(5, 0)]));
    assert_eq!(choices(BuiltInBot::Random, &position), [Up, Down, Right]);
    assert_eq!(choices(BuiltInBot::Greedy, &position), [Up, Right]);
}

#[test]
fn with_no_way_out_a_bot_goes_straight_on() {
    let position = arena(&[&[(0, 0), (1, 0), (1, 1), (0, 1), (0, 2)], &[(5, 5); 3]], &[(3, 3)]);
    for &bot in BuiltInBot::ALL {
        assert_eq!(choices(bot, &position), [Left]);
    }
}

#[test]
fn strong_leaves_food_that_a_longer_snake_also_reaches() {
    let position = arena(&[WEST, &[(4, 3), (5, 3), (6, 3), (6, 4)]], &[(3, 3)]);
    assert_eq!(choices(BuiltInBot::Greedy, &position), [Right]);
    assert!(!choices(BuiltInBot::Strong, &position).contains(&Right));
}

#[test]
fn strong_leaves_food_in_a_dead_end() {
    let hook: Cells = &[(2, 0), (2, 1), (1, 1), (0, 1), (0, 2), (0, 3), (0, 4), (0, 5)];
    let position = arena(&[hook, &[(5, 5); 3]], &[(1, 0)]);
    assert_eq!(choices(BuiltInBot::Greedy, &position), [Left]);
    assert_eq!(choices(BuiltInBot::Strong, &position), [Right]);
}

#[test]
fn strong_takes_a_certain_kill() {
    let position =
        arena(&[&[(1, 1), (2, 1), (3, 1), (4, 1)], &[(0, 0), (1, 0), (2, 0)]], &[(1, 2)]);
    assert_eq!(choices(BuiltInBot::Strong, &position), [Left]);
}

#[test]
fn careful_takes_food_only_where_it_has_room_and_no_rival_can_meet_it() {
    let hook: Cells = &[(2, 0), (2, 1), (1, 1), (0, 1), (0, 2), (0, 3)];
    let classic =
        |body, food| Position::new(Ruleset::CLASSIC, size(7, 7), vec![snake(body)], cells(food));
    let boxed_in: Cells = &[
        (2, 0),
        (2, 1),
        (1, 1),
        (0, 1),
        (0, 2),
        (1, 2),
        (2, 2),
        (3, 2),
        (3, 1),
        (4, 1),
        (4, 0),
        (5, 0),
    ];
    let rival: Cells = &[(4, 3), (5, 3), (6, 3), (6, 4)];
    let cases: [(&str, Position, &[Direction]); 4] = [
        ("an open board", classic(WEST, &[(5, 0)]), &[Up, Right]),
        ("food in a dead end", classic(hook, &[(1, 0)]), &[Right]),
        ("two dead ends", classic(boxed_in, &[(3, 0)]), &[Left]),
        ("a longer rival", arena(&[WEST, rival], &[(3, 3)]), &[Up, Down]),
    ];
    for (case, position, expected) in cases {
        assert_eq!(choices(BuiltInBot::Careful, &position), expected, "{case}");
    }
}

/// How many of `duels` each of the two wins.
fn wins(bots: [BuiltInBot; 2], side: u8, duels: u64) -> [usize; 2] {
    let winner = |seed: Seed| {
        let mut position = Ruleset::ARENA.start(seed, size(side, side), 2).unwrap();
        let mut rng = Rng::new(0);
        while !position.is_over() {
            let moves = [0, 1].map(|seat| bots[seat].choose(&position, seat, &mut rng));
            seed.play(&mut position, &moves).unwrap();
        }
        position.winner()
    };
    let winners: Vec<_> = (0..duels).map(Seed::from_bits).filter_map(winner).collect();
    [0, 1].map(|seat| winners.iter().filter(|&&winner| winner == seat).count())
}

#[test]
fn strong_beats_greedy_and_careful() {
    for weaker in [BuiltInBot::Greedy, BuiltInBot::Careful] {
        assert!(wins([BuiltInBot::Strong, weaker], 7, 6)[0] >= 5, "{weaker:?}");
    }
}

#[test]
fn the_champion_takes_a_kill_and_keeps_out_of_a_dead_end() {
    let kill = arena(&[&[(1, 1), (2, 1), (3, 1), (4, 1)], &[(0, 0), (1, 0), (2, 0)]], &[(1, 2)]);
    assert_eq!(choices(BuiltInBot::Champion, &kill), [Left]);
    let hook: Cells = &[(2, 0), (2, 1), (1, 1), (0, 1), (0, 2), (0, 3), (0, 4), (0, 5)];
    assert_eq!(choices(BuiltInBot::Champion, &arena(&[hook, &[(5, 5); 3]], &[(1, 0)])), [Right]);
}

#[test]
fn the_champions_network_beats_strong_with_a_fortieth_of_its_usual_work() {
    let champion_wins = |seed: Seed| {
        let mut position = Ruleset::ARENA.start(seed, size(11, 11), 2).unwrap();
        while !position.is_over() {
            let own = Champion::tuned().analyse(&position, 0, 100_000).map_or(Up, |(best, _)| best);
            let rival = BuiltInBot::Strong.deliberate(&position, 1, seed).finish();
            seed.play(&mut position, &[own, rival]).unwrap();
        }
        position.winner() == Some(0)
    };
    let wins = (0..30).map(Seed::from_bits).filter(|&seed| champion_wins(seed)).count();
    assert!(wins >= 19, "{wins} of 30");
}

#[test]
fn a_turn_of_champions_takes_no_more_slices_with_more_seats() {
    let slices = |seats: usize| {
        let seed = Seed::from_bits(1);
        let position = Ruleset::ARENA.start(seed, size(19, 19), seats).unwrap();
        let slices_of = |seat| {
            let mut deliberation = BuiltInBot::Champion.deliberate(&position, seat, seed);
            (1..).find(|_| deliberation.advance().is_some()).unwrap()
        };
        (0..seats).map(slices_of).sum::<usize>()
    };
    assert!(slices(2) > 10);
    // Each bot may begin one slice that it does not fill.
    assert!(slices(8) <= slices(2) + 8);
}

#[test]
fn careful_beats_greedy() {
    let [careful, greedy] = wins([BuiltInBot::Careful, BuiltInBot::Greedy], 11, 100);
    assert!(careful > 2 * greedy, "{careful} to {greedy}");
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn bots_never_reverse_or_die_by_choice(seed in seeds(), side in 7..=40u8, seats in 2..=8usize) {
        let mut position = Ruleset::ARENA.start(seed, size(side, side), seats).unwrap();
        let mut rng = Rng::new(0);
        while !position.is_over() && position.turn < 15 {
            let bots = BuiltInBot::ALL.iter().cycle().take(seats).enumerate();
            let moves: Vec<_> =
                bots.map(|(seat, bot)| bot.choose(&position, seat, &mut rng)).collect();
            for (seat, _) in position.living() {
                let safe = position.safe_moves(seat);
                assert!(!position.is_reversal(seat, moves[seat]));
                assert!(safe.is_empty() || safe.contains(&moves[seat]));
            }
            seed.play(&mut position, &moves).unwrap();
        }
    }
}
