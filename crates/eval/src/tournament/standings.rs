//! Each player's and each pair's figures, computed from the scored matches.

use std::{cmp::Ordering, collections::BTreeMap};

use serde::Serialize;
use snake_shared::engine::Cause;

use super::{
    heat::Heat,
    log::{MatchLog, SeatLog},
};
use crate::{
    cost::{ModelCosts, UsageSummary},
    runner::Participant,
    stats::{
        Estimate, Proportion, SeedPoints, Significance, frequencies, percentile, ratings, ratio,
    },
};

/// How one player fared in some matches.
#[derive(Clone, Copy, Default, Serialize)]
pub struct WinDrawLoss {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

/// Counts finishes, each compared with that of a rival.
impl FromIterator<Ordering> for WinDrawLoss {
    fn from_iter<I: IntoIterator<Item = Ordering>>(outcomes: I) -> Self {
        let mut counts = Self::default();
        for outcome in outcomes {
            match outcome {
                Ordering::Greater => counts.wins += 1,
                Ordering::Equal => counts.draws += 1,
                Ordering::Less => counts.losses += 1,
            }
        }
        counts
    }
}

impl WinDrawLoss {
    fn to_points(self) -> SeedPoints {
        SeedPoints {
            points: f64::from(self.wins) + f64::from(self.draws) / 2.0,
            trials: f64::from(self.wins + self.draws + self.losses),
        }
    }
}

#[derive(Clone, Copy, Serialize)]
pub struct LatencySummary {
    pub median: u32,
    pub p99: u32,
    pub max: u32,
}

impl LatencySummary {
    fn of<'a>(seats: impl Iterator<Item = &'a SeatLog>) -> Option<Self> {
        let mut counts = BTreeMap::new();
        for (&ms, count) in seats.flat_map(|seat| &seat.latencies_ms) {
            *counts.entry(ms).or_default() += count;
        }
        let at = |percent| percentile(&counts, percent);
        Some(Self { median: at(50)?, p99: at(99)?, max: at(100)? })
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
    /// The turns for which its snake moved, in all.
    #[serde(skip)]
    pub turns: u64,
    /// The mean number of turns for which its snake moved. It is null until it has a scored match.
    pub mean_turns: Option<f64>,
    /// How long a webhook took over its moves. Any other player has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<LatencySummary>,
    /// What a model used. A bot has no usage.
    #[serde(flatten)]
    pub usage: Option<UsageSummary>,
}

impl Standing {
    fn unrated(
        participant: &Participant,
        matches: &[MatchLog],
        heats: &[Heat<'_>],
        costs: Option<ModelCosts>,
    ) -> Self {
        let name = &participant.name;
        let seats = || matches.iter().filter_map(|log| log.seat_of(name));
        let usages = || {
            matches.iter().filter_map(|log| {
                log.seat_of(name).map(|seat| (seat.usage, log.turns_played_by(seat)))
            })
        };
        let turns = usages().map(|(_, turns)| u64::from(turns)).sum();
        Self {
            participant: participant.clone(),
            record: heats.iter().filter_map(|heat| heat.compare(name, |_| true)).collect(),
            rating: None,
            low: None,
            high: None,
            group: None,
            deaths: frequencies(seats().filter_map(|seat| seat.death).map(cause_name)),
            timeouts: seats().map(|seat| u64::from(seat.timeouts)).sum(),
            bad_answers: seats().map(|seat| u64::from(seat.bad_answers)).sum(),
            turns,
            mean_turns: ratio(turns as f64, seats().count() as f64),
            latency_ms: LatencySummary::of(seats()),
            usage: costs.map(|costs| UsageSummary::of(usages(), &costs)),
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
    /// Whether the win rate differs from 50%. It is absent until [`test_pairs`] has run.
    #[serde(flatten)]
    pub significance: Option<Significance>,
    #[serde(skip)]
    points: Proportion,
}

/// The standing of every participant, best first in each group, and the result of every pair that
/// has met. `matches` must be in the order of their seeds.
pub fn compute<'a>(
    participants: &[Participant],
    matches: &[MatchLog],
    costs_of: impl Fn(&Participant) -> Option<ModelCosts<'a>>,
) -> (Vec<Standing>, Vec<PairResult>) {
    let heats = Heat::all_of(matches);
    let by_pair = OutcomesByPair::new(&heats);
    let mut standings: Vec<_> = participants
        .iter()
        .map(|participant| Standing::unrated(participant, matches, &heats, costs_of(participant)))
        .collect();

    let names = || participants.iter().map(|participant| &*participant.name);
    let against_each = |player| names().map(|rival| by_pair.head_to_head(player, rival)).collect();
    let results: Vec<_> = names().map(against_each).collect();
    let groups = ratings::by_group(&results, heats.iter().map(Heat::len).max().unwrap_or(2));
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

/// Tests each pair's win rate, with all the pairs as one family of tests.
pub fn test_pairs(pairs: &mut [PairResult]) {
    let p_values = Vec::from_iter(pairs.iter().map(|pair| pair.points.p_value_against_even()));
    for (pair, significance) in pairs.iter_mut().zip(Significance::of_family(&p_values)) {
        pair.significance = Some(significance);
    }
}

/// For each player and rival, the seed of each heat that they shared, and how the player finished.
struct OutcomesByPair<'a>(BTreeMap<[&'a str; 2], Vec<(u64, Ordering)>>);

impl<'a> OutcomesByPair<'a> {
    fn new(heats: &[Heat<'a>]) -> Self {
        let mut by_pair = BTreeMap::<_, Vec<_>>::new();
        for heat in heats {
            for (player, rival) in heat.players().flat_map(|a| heat.players().map(move |b| (a, b)))
            {
                if let Some(outcome) = heat.compare(player, |name| name == rival) {
                    by_pair.entry([player, rival]).or_default().push((heat.seed, outcome));
                }
            }
        }
        Self(by_pair)
    }

    fn between(&self, player: &'a str, rival: &'a str) -> &[(u64, Ordering)] {
        self.0.get(&[player, rival]).map_or(&[], Vec::as_slice)
    }

    fn head_to_head(&self, player: &'a str, rival: &'a str) -> Proportion {
        let by_seed = self.between(player, rival).chunk_by(|a, b| a.0 == b.0);
        Proportion(by_seed.map(|outcomes| tally(outcomes).to_points()).collect())
    }

    /// Returns `None` if the two have not met.
    fn result(&self, player: &'a str, rival: &'a str) -> Option<PairResult> {
        let points = self.head_to_head(player, rival);
        Some(PairResult {
            players: [player.to_owned(), rival.to_owned()],
            record: tally(self.between(player, rival)),
            win_rate: points.estimate()?,
            significance: None,
            points,
        })
    }
}

fn tally(outcomes: &[(u64, Ordering)]) -> WinDrawLoss {
    outcomes.iter().map(|&(_, outcome)| outcome).collect()
}

/// The name that the tools give to a cause of death.
pub fn cause_name(cause: Cause) -> &'static str {
    match cause {
        Cause::Wall => "wall",
        Cause::OwnBody => "self",
        Cause::Body => "body",
        Cause::HeadToHead => "head_to_head",
        Cause::Starved => "starved",
        Cause::Hazard => "hazard",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{runner::Repeat, tournament::schedule::Pairing};

    /// The standings of the players `a` to `e` and their pairs, in words. Each of `results` is a
    /// match on its own seed: `a>b` is a win for `a`, and `a=b` is a draw.
    fn describe(results: &str) -> [String; 2] {
        let log = |(seed, result): (u64, &str)| {
            let players = [&result[..1], &result[2..]].map(String::from);

            let winner = result.contains('>').then(|| players[0].clone());
            MatchLog {
                winner,
                ..MatchLog::new(&Pairing { seed, repeat: Repeat::FIRST, players: players.into() })
            }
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
