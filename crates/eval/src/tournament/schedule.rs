//! Which matches a tournament consists of.

use serde::{Deserialize, Serialize};
use snake_shared::engine::{Position, Ruleset, Seed, Size, SizeError};

use crate::runner::{TaskId, resume::first_change};

/// The settings that are the same for every pair of players.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TournamentSettings {
    #[serde(flatten)]
    pub size: Size,
    /// A pair's match in round `i` has seed `seed + i / 2`.
    pub seed: Seed,
    /// The number of rounds. Each pair plays one match in each round.
    pub games: u16,
}

/// Identifies one match.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pairing {
    pub seed: u64,
    /// The players' names, in seat order.
    pub players: [String; 2],
}

impl Pairing {
    pub fn task_id(&self) -> TaskId {
        TaskId { seed: self.seed, players: self.players.to_vec() }
    }
}

impl TournamentSettings {
    /// The start position of the matches on `seed`.
    pub fn start(&self, seed: Seed) -> Result<Position, SizeError> {
        Ruleset::ARENA.start(seed, self.size, 2)
    }

    /// Every match between the players called `names`. The order is round by round, so that a run
    /// that stops early leaves the pairs level.
    pub fn schedule(&self, names: &[&str]) -> Vec<Pairing> {
        let mut schedule = Vec::new();
        for round in 0..self.games {
            for (index, &first) in names.iter().enumerate() {
                for &second in &names[index + 1..] {
                    schedule.push(self.pairing(round, [first, second]));
                }
            }
        }
        schedule
    }

    /// A pair's match in `round`. The seats are in the order of the names in even rounds, and are
    /// swapped in odd ones, so the order of the flags does not matter.
    fn pairing(&self, round: u16, mut players: [&str; 2]) -> Pairing {
        players.sort_unstable();
        if round % 2 == 1 {
            players.reverse();
        }
        Pairing { seed: self.seed.get() + u64::from(round / 2), players: players.map(String::from) }
    }

    /// Whether `pairing` is the match of some round.
    pub fn includes(&self, pairing: &Pairing) -> bool {
        let [first, second] = &pairing.players;
        let Some(seed_offset) = pairing.seed.checked_sub(self.seed.get()) else { return false };
        let round = 2 * seed_offset + u64::from(first > second);
        first != second && round < self.games.into()
    }

    /// How these settings differ from `saved`, other than by having more games.
    pub fn change_from(&self, saved: &Self) -> Option<String> {
        let extended = Self { games: saved.games.max(self.games), ..saved.clone() };
        first_change(&extended, self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(games: u16) -> TournamentSettings {
        TournamentSettings { size: Size::ARENA, seed: Seed::from_bits(7), games }
    }

    #[test]
    fn each_pair_plays_each_seed_from_both_seats_round_by_round() {
        let cases: [(&[&str], _, _); 4] = [
            (&["a", "b"], 3, "7ab 7ba 8ab"),
            (&["b", "a"], 3, "7ab 7ba 8ab"),
            (&["a", "b", "c"], 2, "7ab 7ac 7bc 7ba 7ca 7cb"),
            (&["a"], 2, ""),
        ];
        for (names, games, expected) in cases {
            let describe =
                |pairing: &Pairing| format!("{}{}", pairing.seed, pairing.players.concat());
            let schedule: Vec<_> = settings(games).schedule(names).iter().map(describe).collect();
            assert_eq!(schedule.join(" "), expected);
        }
    }

    #[test]
    fn only_scheduled_matches_are_included() {
        let cases = [
            (7, ["a", "b"], true),
            (7, ["b", "a"], true),
            (8, ["a", "b"], true),
            (8, ["b", "a"], false),
            (6, ["a", "b"], false),
            (7, ["a", "a"], false),
        ];
        for (seed, players, is_included) in cases {
            let pairing = Pairing { seed, players: players.map(String::from) };
            assert_eq!(settings(3).includes(&pairing), is_included, "{pairing:?}");
        }
    }
}
