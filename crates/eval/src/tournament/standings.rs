//! From finished matches to each player's and each pair's figures.

use std::collections::BTreeMap;

use serde::Serialize;
use snake_shared::engine::Cause;

use super::{duel::MatchLog, player::Member, ratings, sample::Sample};
use crate::contest::{Estimate, Expenses, Usage, counts};

/// Some matches, as one player fared in them.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Score {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

impl Score {
    fn of<'a>(player: &str, matches: impl Iterator<Item = &'a MatchLog>) -> Self {
        let mut score = Self::default();
        for log in matches.filter(|log| log.side_of(player).is_some()) {
            match log.winner.as_deref() {
                Some(winner) if winner == player => score.wins += 1,
                Some(_) => score.losses += 1,
                None => score.draws += 1,
            }
        }
        score
    }

    fn points(self) -> f64 {
        f64::from(self.wins) + f64::from(self.draws) / 2.0
    }

    fn matches(self) -> u32 {
        self.wins + self.draws + self.losses
    }
}

#[derive(Serialize)]
pub struct Standing {
    #[serde(flatten)]
    pub member: Member,
    #[serde(flatten)]
    pub score: Score,
    /// With its 95% interval. They are null until it has finished a match.
    pub rating: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// If no matches link some players to the others: which group it was rated in, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
    pub deaths: BTreeMap<&'static str, usize>,
    pub timeouts: u64,
    pub bad_answers: u64,
    /// A model's.
    #[serde(flatten)]
    pub usage: Option<Usage>,
}

impl Standing {
    pub fn estimate(&self) -> Option<Estimate> {
        Some(Estimate { mean: self.rating?, ci95: Some([self.low?, self.high?]) })
    }
}

/// How the higher rated of two players has fared against the other.
#[derive(Serialize)]
pub struct Pair {
    pub players: [String; 2],
    #[serde(flatten)]
    pub score: Score,
    pub win_rate: Estimate,
}

/// Every member, best first in its group, and every pair that has met.
///
/// `matches` must be in the order of their seeds.
pub fn of<'a>(
    members: &[Member],
    matches: &[MatchLog],
    expenses_of: impl Fn(&str) -> Option<Expenses<'a>>,
) -> (Vec<Standing>, Vec<Pair>) {
    let mut by_pair = BTreeMap::<_, Vec<_>>::new();
    for log in matches {
        let [a, b] = log.seats.each_ref().map(|side| &*side.player);
        by_pair.entry([a.min(b), a.max(b)]).or_default().push(log);
    }
    let between =
        |a: &str, b: &str| by_pair.get(&[a.min(b), a.max(b)]).cloned().unwrap_or_default();
    let sample = |a: &str, b: &str| {
        let on_seed = |logs: &[&MatchLog]| {
            let score = Score::of(a, logs.iter().copied());
            (score.points(), score.matches().into())
        };
        Sample(between(a, b).chunk_by(|x, y| x.seed == y.seed).map(on_seed).collect())
    };

    let standing = |member: &Member| unrated(member, matches, expenses_of(&member.name));
    let mut standings = Vec::from_iter(members.iter().map(standing));
    let names = || members.iter().map(|member| &*member.name);
    let samples = Vec::from_iter(names().map(|a| names().map(|b| sample(a, b)).collect()));
    let groups = ratings::by_group(&samples);
    for (number, group) in (1..).zip(&groups) {
        for &(player, rating) in group {
            let standing = &mut standings[player];
            standing.rating = Some(rating.mean);
            (standing.low, standing.high) = rating.ci95.map(Into::into).unzip();
            standing.group = (groups.len() > 1).then_some(number);
        }
    }
    let rating = |standing: &Standing| standing.rating.unwrap_or(f64::MIN);
    standings.sort_by(|a, b| rating(b).total_cmp(&rating(a)));
    standings.sort_by_key(|standing| standing.group.unwrap_or(usize::MAX));

    let names = Vec::from_iter(standings.iter().map(|standing| &standing.member.name));
    let pair = |a: &String, b: &String| {
        let score = Score::of(a, between(a, b).into_iter());
        Some(Pair { players: [a.clone(), b.clone()], score, win_rate: sample(a, b).win_rate()? })
    };
    let pairs = (0..names.len()).flat_map(|a| (a + 1..names.len()).map(move |b| (a, b)));
    let pairs = pairs.filter_map(|(a, b)| pair(names[a], names[b])).collect();
    (standings, pairs)
}

fn unrated(member: &Member, matches: &[MatchLog], expenses: Option<Expenses>) -> Standing {
    let sides = || matches.iter().filter_map(|log| Some((log.side_of(&member.name)?, log.turns)));
    let efforts = || sides().map(|(side, turns)| (side.effort, turns));
    Standing {
        member: member.clone(),
        score: Score::of(&member.name, matches.iter()),
        rating: None,
        low: None,
        high: None,
        group: None,
        deaths: counts(sides().filter_map(|(side, _)| side.death).map(cause_name)),
        timeouts: sides().map(|(side, _)| u64::from(side.timeouts)).sum(),
        bad_answers: sides().map(|(side, _)| u64::from(side.bad_answers)).sum(),
        usage: expenses.map(|expenses| Usage::of(efforts(), &expenses)),
    }
}

/// As the tools name it.
pub fn cause_name(cause: Cause) -> &'static str {
    match cause {
        Cause::Wall => "wall",
        Cause::OwnBody => "self",
        Cause::Body => "body",
        Cause::HeadToHead => "head_to_head",
        Cause::Starved => "starved",
    }
}
