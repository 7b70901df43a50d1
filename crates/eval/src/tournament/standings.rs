//! Each player's and each pair's figures, computed from the scored matches.

use std::collections::BTreeMap;

use serde::Serialize;
use snake_shared::engine::Cause;

use super::log::MatchLog;
use crate::{
    cost::{ModelCosts, UsageSummary},
    runner::Participant,
    stats::{Estimate, HeadToHead, SeedPoints, frequencies, ratings},
};

/// How one player fared in some matches.
#[derive(Clone, Copy, Default, Serialize)]
pub struct WinDrawLoss {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

impl WinDrawLoss {
    /// Counts those of `matches` in which `player` had a seat.
    fn count<'a>(player: &str, matches: impl IntoIterator<Item = &'a MatchLog>) -> Self {
        let mut counts = Self::default();
        for log in matches.into_iter().filter(|log| log.seat_of(player).is_some()) {
            match log.winner.as_deref() {
                Some(winner) if winner == player => counts.wins += 1,
                Some(_) => counts.losses += 1,
                None => counts.draws += 1,
            }
        }
        counts
    }

    fn to_points(self) -> SeedPoints {
        SeedPoints {
            points: f64::from(self.wins) + f64::from(self.draws) / 2.0,
            matches: f64::from(self.wins + self.draws + self.losses),
        }
    }
}

#[derive(Serialize)]
pub struct Standing {
    #[serde(flatten)]
    pub participant: Participant,
    #[serde(flatten)]
    pub record: WinDrawLoss,
    /// The rating and the ends of its 95% interval are null until the player has a scored match.
    pub rating: Option<f64>,
    low: Option<f64>,
    high: Option<f64>,
    /// The group in which the player was rated, from 1. It is absent if matches link all the
    /// players.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
    pub deaths: BTreeMap<&'static str, usize>,
    pub timeouts: u64,
    pub bad_answers: u64,
    /// What a model used. A bot has no usage.
    #[serde(flatten)]
    pub usage: Option<UsageSummary>,
}

impl Standing {
    fn unrated(participant: &Participant, matches: &[MatchLog], costs: Option<ModelCosts>) -> Self {
        let name = &participant.name;
        let seats = || matches.iter().filter_map(|log| log.seat_of(name));
        let usages = matches.iter().filter_map(|log| Some((log.seat_of(name)?.usage, log.turns)));
        Self {
            participant: participant.clone(),
            record: WinDrawLoss::count(name, matches),
            rating: None,
            low: None,
            high: None,
            group: None,
            deaths: frequencies(seats().filter_map(|seat| seat.death).map(cause_name)),
            timeouts: seats().map(|seat| u64::from(seat.timeouts)).sum(),
            bad_answers: seats().map(|seat| u64::from(seat.bad_answers)).sum(),
            usage: costs.map(|costs| UsageSummary::of(usages, &costs)),
        }
    }

    /// The rating with its interval.
    pub fn estimate(&self) -> Option<Estimate> {
        Some(Estimate { mean: self.rating?, ci95: Some([self.low?, self.high?]) })
    }
}

/// How the higher rated of two players has fared against the other.
#[derive(Serialize)]
pub struct PairResult {
    pub players: [String; 2],
    #[serde(flatten)]
    pub record: WinDrawLoss,
    pub win_rate: Estimate,
}

/// The standing of every participant, best first in each group, and the result of every pair that
/// has met. `matches` must be in the order of their seeds.
pub fn compute<'a>(
    participants: &[Participant],
    matches: &[MatchLog],
    costs_of: impl Fn(&Participant) -> Option<ModelCosts<'a>>,
) -> (Vec<Standing>, Vec<PairResult>) {
    let by_pair = MatchesByPair::new(matches);
    let mut standings: Vec<_> = participants
        .iter()
        .map(|participant| Standing::unrated(participant, matches, costs_of(participant)))
        .collect();

    let names = || participants.iter().map(|participant| &*participant.name);
    let against_each = |player| names().map(|rival| by_pair.head_to_head(player, rival)).collect();
    let results: Vec<_> = names().map(against_each).collect();
    let groups = ratings::by_group(&results);
    for (number, group) in (1..).zip(&groups) {
        for &(index, rating) in group {
            let standing = &mut standings[index];
            standing.rating = Some(rating.mean);
            standing.low = rating.ci95.map(|[low, _]| low);
            standing.high = rating.ci95.map(|[_, high]| high);
            standing.group = (groups.len() > 1).then_some(number);
        }
    }
    // Players without a rating come last.
    let group = |standing: &Standing| standing.group.unwrap_or(usize::MAX);
    let rating = |standing: &Standing| standing.rating.unwrap_or(f64::MIN);
    standings.sort_by(|a, b| group(a).cmp(&group(b)).then(rating(b).total_cmp(&rating(a))));

    let mut pairs = Vec::new();
    for (index, better) in standings.iter().enumerate() {
        for worse in &standings[index + 1..] {
            pairs.extend(by_pair.result(&better.participant.name, &worse.participant.name));
        }
    }
    (standings, pairs)
}

struct MatchesByPair<'a>(BTreeMap<[&'a str; 2], Vec<&'a MatchLog>>);

impl<'a> MatchesByPair<'a> {
    fn new(matches: &'a [MatchLog]) -> Self {
        let mut by_pair = BTreeMap::<_, Vec<_>>::new();
        for log in matches {
            by_pair.entry(log.pair()).or_default().push(log);
        }
        Self(by_pair)
    }

    fn between(&self, a: &'a str, b: &'a str) -> &[&'a MatchLog] {
        self.0.get(&[a.min(b), a.max(b)]).map_or(&[], Vec::as_slice)
    }

    fn head_to_head(&self, player: &'a str, rival: &'a str) -> HeadToHead {
        let by_seed = self.between(player, rival).chunk_by(|a, b| a.seed == b.seed);
        let points =
            |logs: &[&MatchLog]| WinDrawLoss::count(player, logs.iter().copied()).to_points();
        HeadToHead(by_seed.map(points).collect())
    }

    /// Returns `None` if the two have not met.
    fn result(&self, player: &'a str, rival: &'a str) -> Option<PairResult> {
        Some(PairResult {
            players: [player.to_owned(), rival.to_owned()],
            record: WinDrawLoss::count(player, self.between(player, rival).iter().copied()),
            win_rate: self.head_to_head(player, rival).win_rate()?,
        })
    }
}

/// The name that the tools give to a cause of death.
pub fn cause_name(cause: Cause) -> &'static str {
    match cause {
        Cause::Wall => "wall",
        Cause::OwnBody => "self",
        Cause::Body => "body",
        Cause::HeadToHead => "head_to_head",
        Cause::Starved => "starved",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tournament::schedule::Pairing;

    /// The standings of the players `a` to `e` and their pairs, in words. Each of `results` is a
    /// match on its own seed: `a>b` is a win for `a`, and `a=b` is a draw.
    fn describe(results: &str) -> [String; 2] {
        let log = |(seed, result): (u64, &str)| {
            let players = [&result[..1], &result[2..]].map(String::from);
            let winner = result.contains('>').then(|| players[0].clone());
            MatchLog { winner, ..MatchLog::new(&Pairing { seed, players }) }
        };
        let matches: Vec<_> = (1..).zip(results.split(' ')).map(log).collect();
        let participants = ["a", "b", "c", "d", "e"].map(Participant::built_in);
        let (standings, pairs) = compute(&participants, &matches, |_| None);
        let standing = |standing: &Standing| {
            let group = standing.group.map(|group| group.to_string()).unwrap_or_default();
            let mark = if standing.rating.is_some() { "" } else { "?" };
            format!("{}{group}{mark}", standing.participant.name)
        };
        let pair = |pair: &PairResult| {
            let WinDrawLoss { wins, draws, losses } = pair.record;
            format!("{}:{wins}-{draws}-{losses}", pair.players.concat())
        };
        [
            standings.iter().map(standing).collect::<Vec<_>>().join(" "),
            pairs.iter().map(pair).collect::<Vec<_>>().join(" "),
        ]
    }

    #[test]
    fn players_are_ordered_by_group_and_rating_and_pairs_name_the_better_one_first() {
        let cases = [
            ("b>a b>a a>b a=b", ["b a c? d? e?", "ba:2-1-1"]),
            ("c>b b>a", ["c b a d? e?", "cb:1-0-0 ba:1-0-0"]),
            ("e>d e>d b>a", ["b1 a1 e2 d2 c?", "ba:1-0-0 ed:2-0-0"]),
        ];
        for (results, expected) in cases {
            assert_eq!(describe(results), expected, "{results}");
        }
    }
}
