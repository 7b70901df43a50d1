//! Which matches a tournament consists of.

use serde::{Deserialize, Serialize};
use snake_shared::engine::{Position, Ruleset, Seed, Size, SizeError};

use super::deadline::MoveDeadline;
use crate::runner::{Repeat, TaskId, resume::first_change};

/// The settings that are the same for every group of players. Version 1 of the results has only
/// standard duels with the usual deadline.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TournamentSettings {
    #[serde(default = "standard_rules", serialize_with = "Ruleset::serialize_mode")]
    pub mode: Ruleset,
    /// The number of players in each match.
    #[serde(default = "duel_seats")]
    pub seats: u8,
    #[serde(flatten)]
    pub size: Size,
    /// A group's match in round `i` has seed `seed + i / seats`.
    pub seed: Seed,
    /// The number of rounds. Each group plays one match in each round.
    pub games: u16,
    /// How often all the rounds are played.
    #[serde(default)]
    pub repeats: Repeat,
    #[serde(default)]
    pub move_timeout_ms: MoveDeadline,
}

fn standard_rules() -> Ruleset {
    Ruleset::ARENA
}

fn duel_seats() -> u8 {
    2
}

/// Identifies one match.
pub type Pairing = TaskId;

impl TournamentSettings {
    /// The start position of the matches on `seed`.
    pub fn start(&self, seed: Seed) -> Result<Position, SizeError> {
        self.mode.start(seed, self.size, self.seats.into())
    }

    /// The number of seeds that each group plays.
    pub fn seed_count(&self) -> u16 {
        self.games.div_ceil(self.seats.into())
    }

    /// Every match between the players called `names`. The order is round by round, so that a run
    /// that stops early leaves the groups level.
    pub fn schedule(&self, names: &[&str]) -> Vec<Pairing> {
        let groups = combinations(names, self.seats.into());
        let mut schedule = Vec::new();
        for repeat in self.repeats.and_earlier() {
            for round in 0..self.games {
                schedule.extend(groups.iter().map(|it| self.pairing(round, repeat, it.clone())));
            }
        }
        schedule
    }

    /// A group's match in `round`. The seats begin in the order of the names, so the order of the
    /// flags does not matter. They rotate until each player has had each seat on the seed.
    fn pairing(&self, round: u16, repeat: Repeat, mut players: Vec<&str>) -> Pairing {
        let seats = u16::from(self.seats);
        players.sort_unstable();
        players.rotate_left((round % seats).into());
        let players = players.into_iter().map(String::from).collect();
        Pairing { seed: self.seed.get() + u64::from(round / seats), repeat, players }
    }

    /// Whether `pairing` is the match of some round.
    pub fn includes(&self, pairing: &Pairing) -> bool {
        let mut group: Vec<_> = pairing.players.iter().map(String::as_str).collect();
        group.sort_unstable();
        group.dedup();
        let seats = u64::from(self.seats);
        let Some(seed_offset) = pairing.seed.checked_sub(self.seed.get()) else { return false };
        let rounds =
            (seats * seed_offset..seats * (seed_offset + 1)).map_while(|it| it.try_into().ok());
        let mut rounds = rounds.take_while(|&round| round < self.games);
        group.len() as u64 == seats
            && (Repeat::FIRST..=self.repeats).contains(&pairing.repeat)
            && rounds.any(|round| self.pairing(round, pairing.repeat, group.clone()) == *pairing)
    }

    /// How these settings differ from `saved`, other than by having more games or repeats.
    pub fn change_from(&self, saved: &Self) -> Option<String> {
        let extended = Self {
            games: saved.games.max(self.games),
            repeats: saved.repeats.max(self.repeats),
            ..saved.clone()
        };
        first_change(&extended, self)
    }
}

/// Each way to choose `count` of `names`, in their order.
fn combinations<'a>(names: &[&'a str], count: usize) -> Vec<Vec<&'a str>> {
    match names {
        _ if count == 0 => vec![Vec::new()],
        [first, rest @ ..] if names.len() >= count => {
            let with_first = combinations(rest, count - 1)
                .into_iter()
                .map(|others| [&[*first], &others[..]].concat());
            with_first.chain(combinations(rest, count)).collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(games: u16) -> TournamentSettings {
        TournamentSettings {
            mode: Ruleset::ARENA,
            seats: 2,
            size: Size::ARENA,
            seed: Seed::from_bits(7),
            games,
            repeats: Repeat::FIRST,
            move_timeout_ms: MoveDeadline::default(),
        }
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
    fn each_group_rotates_through_its_seats_on_a_seed() {
        let settings = TournamentSettings { seats: 3, ..settings(4) };
        let schedule = settings.schedule(&["a", "b", "c", "d"]);
        let of_abd = schedule.iter().filter(|pairing| !pairing.players.contains(&"c".to_owned()));
        let described: Vec<_> =
            of_abd.map(|it| format!("{}{}", it.seed, it.players.concat())).collect();
        assert_eq!(described, ["7abd", "7bda", "7dab", "8abd"]);
        assert_eq!(schedule.len(), 4 * 4);
        assert!(schedule.iter().all(|pairing| settings.includes(pairing)));
        assert!(!settings.includes(&Pairing {
            seed: 7,
            repeat: Repeat::FIRST,
            players: ["a", "d", "b"].map(String::from).into()
        }));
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
            let pairing =
                Pairing { seed, repeat: Repeat::FIRST, players: players.map(String::from).into() };
            assert_eq!(settings(3).includes(&pairing), is_included, "{pairing:?}");
        }
    }
}
