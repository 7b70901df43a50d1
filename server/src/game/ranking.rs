//! The ranking rules: which games count, and for whom. The store keeps the lists in order.

use std::cmp::Reverse;

use snake_shared::{
    engine::{Game, Rules, Size},
    text::player_name,
    wire::{Player, PlayerKind},
};

/// Enough to credit everyone in a real game, and a bound on what a prankster can add.
const MAX_NAMED_DRIVERS: usize = 16;

/// Adds `driver` to those who have moved the snake of a classic game.
///
/// A new kind of driver is always added, since [`ranked_as`] depends on that.
pub(super) fn credit(drivers: &mut Vec<Player>, driver: &Player) {
    let is_new_kind = drivers.iter().all(|known| known.kind != driver.kind);
    if is_new_kind || (drivers.len() < MAX_NAMED_DRIVERS && !drivers.contains(driver)) {
        drivers.push(driver.clone());
    }
}

/// Who a classic game is ranked under, if it is ranked.
///
/// It must be over, with a score, on the standard board, from a seed that nobody chose. It counts
/// for the autopilot if that made any move, and otherwise for its drivers if they are of one kind.
pub fn ranked_as(game: &Game, drivers: &[Player], seed_chosen: bool) -> Option<Player> {
    let is_standard = game.rules == Rules::Classic && game.size == Size::STANDARD;
    if !game.is_over() || !is_standard || seed_chosen || game.score() == 0 {
        return None;
    }
    if let Some(autopilot) = drivers.iter().find(|it| it.kind == PlayerKind::Autopilot) {
        return Some(autopilot.clone());
    }
    let kind = drivers.first()?.kind;
    let names: Option<Vec<_>> =
        drivers.iter().map(|it| (it.kind == kind).then_some(it.name.as_str())).collect();
    Some(Player { kind, name: player_name(&names?.join(" + "))? })
}

/// The players of a match with their places, counted from 1; none if it is not rated.
///
/// It must have been played out, from a seed that nobody chose. Whoever lasts longer places
/// higher, and survivors go by length. A player with several snakes counts their best.
pub fn places(game: &Game, players: &[Player], seed_chosen: bool) -> Vec<(Player, usize)> {
    let was_played_out = game.end_reason.is_some_and(|reason| !reason.is_called());
    if game.rules != Rules::Arena || !was_played_out || seed_chosen {
        return Vec::new();
    }
    let merit = |snake: usize| match game.snakes[snake].death {
        Some(death) => (death.turn, 0),
        None => (u32::MAX, game.snakes[snake].body.len()),
    };
    let mut snakes: Vec<_> = (0..players.len()).collect();
    snakes.sort_by_key(|&snake| Reverse(merit(snake)));
    let mut places: Vec<(Player, usize)> = Vec::new();
    for &snake in &snakes {
        if places.iter().all(|(player, _)| *player != players[snake]) {
            let ahead = snakes.iter().filter(|&&other| merit(other) > merit(snake)).count();
            places.push((players[snake].clone(), ahead + 1));
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use snake_shared::{
        engine::{Cause, Cell, Death, Direction, EndReason, EndReason::*, Snake},
        wire::PlayerKind::*,
    };

    use self::Fate::*;
    use super::*;

    enum Fate {
        DiedOnTurn(u32),
        AliveWithLength(usize),
    }

    fn player((kind, name): (PlayerKind, &str)) -> Player {
        Player { kind, name: name.to_owned() }
    }

    fn classic(side: i64, score: u32, end_reason: Option<EndReason>) -> Game {
        let mut game = Game { end_reason, ..Game::classic(Size::new(side, side).unwrap()) };
        game.snakes[0].score = score;
        game
    }

    fn arena(fates: &[Fate], end_reason: Option<EndReason>) -> Game {
        let snake = |length| Snake::new(vec![Cell::new(0, 0); length], Direction::Up);
        let snakes = fates.iter().map(|fate| match *fate {
            AliveWithLength(length) => snake(length),
            DiedOnTurn(turn) => {
                Snake { death: Some(Death { cause: Cause::Wall, turn, by: None }), ..snake(50) }
            }
        });
        Game { end_reason, ..Game::new(Rules::Arena, Size::STANDARD, snakes.collect(), Vec::new()) }
    }

    /// The places as "a1 b2", of players who are each named by a word of `names`.
    fn placed(game: &Game, names: &str, seed_chosen: bool) -> String {
        let players: Vec<_> = names.split(' ').map(|name| player((Client, name))).collect();
        let places = places(game, &players, seed_chosen).into_iter();
        Vec::from_iter(places.map(|(player, place)| format!("{}{place}", player.name))).join(" ")
    }

    #[test]
    fn which_classic_games_are_ranked() {
        let a_match = Game { rules: Rules::Arena, ..classic(20, 10, Some(LastAlive)) };
        let cases = [
            ("a death", classic(20, 10, Some(Wall)), false, true),
            ("a game that was stopped", classic(20, 10, Some(Stopped)), false, true),
            ("a running game", classic(20, 10, None), false, false),
            ("no score", classic(20, 0, Some(Wall)), false, false),
            ("another board", classic(21, 10, Some(Wall)), false, false),
            ("a chosen seed", classic(20, 10, Some(Wall)), true, false),
            ("a match", a_match, false, false),
        ];
        for (case, game, seed_chosen, is_ranked) in cases {
            let ranked = ranked_as(&game, &[player((Person, "Mei"))], seed_chosen);
            assert_eq!(ranked.is_some(), is_ranked, "{case}");
        }
    }

    #[test]
    fn who_a_classic_game_counts_for() {
        let (mei, bo, model) = ((Person, "Mei"), (Person, "Bo"), (Client, "model"));
        let autopilot = (Autopilot, "autopilot");
        let long = "蛇".repeat(32);
        let cases = [
            (vec![mei], Some(mei)),
            (vec![model], Some(model)),
            (vec![mei, bo, mei], Some((Person, "Mei + Bo"))),
            (vec![(Person, &long), bo], Some((Person, &long))),
            (vec![mei, model], None),
            (vec![mei, autopilot], Some(autopilot)),
            (vec![mei, model, autopilot], Some(autopilot)),
            (vec![], None),
        ];
        for (moved, expected) in cases {
            let mut drivers = Vec::new();
            moved.iter().for_each(|&driver| credit(&mut drivers, &player(driver)));
            let ranked = ranked_as(&classic(20, 10, Some(Wall)), &drivers, false);
            assert_eq!(ranked, expected.map(player), "{moved:?}");
        }
    }

    #[test]
    fn a_crowd_of_drivers_cannot_hide_the_autopilot() {
        let mut drivers = Vec::new();
        (0..100).for_each(|name| credit(&mut drivers, &player((Person, &name.to_string()))));
        credit(&mut drivers, &player((Autopilot, "autopilot")));
        assert_eq!(drivers.len(), MAX_NAMED_DRIVERS + 1);
        assert_eq!(
            ranked_as(&classic(20, 10, Some(Wall)), &drivers, false).unwrap().kind,
            Autopilot
        );
    }

    #[test]
    fn which_matches_are_rated() {
        let cases = [
            (Some(LastAlive), false, "b1 a2"),
            (Some(TurnLimit), false, "b1 a2"),
            (Some(LastAlive), true, ""),
            (Some(Stopped), false, ""),
            (Some(Expired), false, ""),
            (None, false, ""),
        ];
        for (end_reason, seed_chosen, expected) in cases {
            let game = arena(&[DiedOnTurn(5), AliveWithLength(3)], end_reason);
            assert_eq!(placed(&game, "a b", seed_chosen), expected, "{end_reason:?} {seed_chosen}");
        }
        assert_eq!(placed(&classic(20, 10, Some(Wall)), "a", false), "");
    }

    #[test]
    fn the_places_of_a_match() {
        let cases = [
            ([DiedOnTurn(5), AliveWithLength(3), DiedOnTurn(9)], "a b c", "b1 c2 a3"),
            ([DiedOnTurn(9), DiedOnTurn(9), DiedOnTurn(5)], "a b c", "a1 b1 c3"),
            ([AliveWithLength(4), AliveWithLength(7), DiedOnTurn(999)], "a b c", "b1 a2 c3"),
            ([AliveWithLength(4), AliveWithLength(4), DiedOnTurn(1)], "a b c", "a1 b1 c3"),
            ([DiedOnTurn(1), DiedOnTurn(5), AliveWithLength(3)], "a b a", "a1 b2"),
        ];
        for (fates, names, expected) in cases {
            assert_eq!(placed(&arena(&fates, Some(Draw)), names, false), expected);
        }
    }
}
