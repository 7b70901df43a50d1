//! From finished matches to each player's and each pair's figures.

use std::collections::BTreeMap;

use serde::Serialize;
use snake_shared::engine::Cause;

use super::{duel::MatchLog, player::Member, ratings};
use crate::contest::{Estimate, Usage, counts};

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

    /// In percent, with a draw as half a win. `None` without matches.
    fn win_rate(self) -> Option<Estimate> {
        Estimate::of_share(self.points(), (self.wins + self.draws + self.losses).into())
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

/// Every member, best first, and every pair that has met.
pub fn of(members: &[Member], matches: &[MatchLog]) -> (Vec<Standing>, Vec<Pair>) {
    let mut by_pair = BTreeMap::<_, Vec<_>>::new();
    for log in matches {
        let [a, b] = log.seats.each_ref().map(|side| &*side.player);
        by_pair.entry([a.min(b), a.max(b)]).or_default().push(log);
    }
    let between = |a: &str, b: &str| {
        Score::of(a, by_pair.get(&[a.min(b), a.max(b)]).into_iter().flatten().copied())
    };

    let mut standings = Vec::from_iter(members.iter().map(|member| unrated(member, matches)));
    let mut rated = Vec::from_iter(standings.iter_mut().filter(|it| it.score.win_rate().is_some()));
    let names = || rated.iter().map(|standing| &*standing.member.name);
    let points = names().map(|a| names().map(|b| between(a, b).points()).collect()).collect();
    for (standing, rating) in rated.iter_mut().zip(ratings::of(&points)) {
        standing.rating = Some(rating.mean);
        (standing.low, standing.high) = rating.ci95.map(Into::into).unzip();
    }
    let rating = |standing: &Standing| standing.rating.unwrap_or(f64::MIN);
    standings.sort_by(|a, b| rating(b).total_cmp(&rating(a)));

    let names = Vec::from_iter(standings.iter().map(|standing| &standing.member.name));
    let pair = |a: &String, b: &String| {
        let score = between(a, b);
        Some(Pair { players: [a.clone(), b.clone()], score, win_rate: score.win_rate()? })
    };
    let pairs = (0..names.len()).flat_map(|a| (a + 1..names.len()).map(move |b| (a, b)));
    let pairs = pairs.filter_map(|(a, b)| pair(names[a], names[b])).collect();
    (standings, pairs)
}

fn unrated(member: &Member, matches: &[MatchLog]) -> Standing {
    let sides = || matches.iter().filter_map(|log| Some((log.side_of(&member.name)?, log.turns)));
    let efforts = || sides().map(|(side, turns)| (side.effort, turns));
    Standing {
        member: member.clone(),
        score: Score::of(&member.name, matches.iter()),
        rating: None,
        low: None,
        high: None,
        deaths: counts(sides().filter_map(|(side, _)| side.death).map(cause_name)),
        timeouts: sides().map(|(side, _)| u64::from(side.timeouts)).sum(),
        bad_answers: sides().map(|(side, _)| u64::from(side.bad_answers)).sum(),
        usage: member.model.as_ref().map(|model| Usage::of(efforts(), model.price)),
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
