//! The contents of a tournament's `results.json`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    duel::{MatchLog, Pairing, Settings},
    player::Member,
    standings::{self, Pair, Standing},
};
use crate::contest::{Format, Progress, money, report::shown};

pub const FORMAT: Format = Format { name: "snake-mcp-tournament", version: 1, noun: "tournament" };

/// All that cannot be worked out again: the players of every run, and their matches.
#[derive(Default)]
pub struct Ledger {
    pub members: Vec<Member>,
    pub matches: BTreeMap<Pairing, MatchLog>,
}

#[derive(Serialize)]
pub struct Results {
    format: &'static str,
    version: u64,
    pub settings: Settings,
    /// Whether the players of the latest run have played all their matches.
    complete: bool,
    /// What limits the figures' worth.
    pub warnings: Vec<String>,
    /// Best first.
    pub players: Vec<Standing>,
    pub pairs: Vec<Pair>,
    pub matches: Vec<MatchLog>,
    /// The matches that were cut off. They count for nothing until they are resumed.
    unfinished: Vec<MatchLog>,
}

impl Results {
    pub fn new(settings: &Settings, ledger: &Ledger, progress: &Progress) -> Self {
        let Progress { finished, total, .. } = progress;
        let (matches, unfinished): (Vec<_>, _) =
            ledger.matches.values().cloned().partition(|log| log.end_reason.is_some());
        let (players, pairs) = standings::of(&ledger.members, &matches);
        let shortfall = (finished < total).then(|| {
            format!("Incomplete: {finished} of {total} matches are finished, and only those count.")
        });
        let of_players = players.iter().flat_map(|player| warnings_of(player, &unfinished));
        let warnings =
            shortfall.into_iter().chain(unmet(&players, &pairs)).chain(of_players).collect();
        Self {
            format: FORMAT.name,
            version: FORMAT.version,
            settings: settings.clone(),
            complete: finished == total,
            warnings,
            players,
            pairs,
            matches,
            unfinished,
        }
    }
}

fn unmet(players: &[Standing], pairs: &[Pair]) -> Option<String> {
    let rated = players.iter().filter(|player| player.rating.is_some()).count();
    let all = rated * rated.saturating_sub(1) / 2;
    (pairs.len() < all).then(|| {
        format!(
            "Only {} of {all} pairs have met. Ratings compare only players that matches link; name \
             all of them to play the rest.",
            pairs.len()
        )
    })
}

fn warnings_of(player: &Standing, unfinished: &[MatchLog]) -> impl Iterator<Item = String> {
    let Standing { member, timeouts, bad_answers, usage, .. } = player;
    let name = shown(&member.name);
    let late =
        "was late for some moves. If it answers one request at a time, play anew with --jobs 1";
    let warnings = [
        (*timeouts > 0).then(|| format!("{name} {late}.")),
        (*bad_answers > 0)
            .then(|| format!("{name} gave no valid move on some turns, and went straight on.")),
        member
            .cost_in(unfinished)
            .map(|cost| format!("{name}'s unfinished matches have cost {} more.", money(cost))),
        usage.as_ref().zip(member.model.as_ref()).and_then(|(usage, setup)| usage.warning(setup)),
    ];
    warnings.into_iter().flatten()
}
