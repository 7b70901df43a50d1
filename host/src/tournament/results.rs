//! The contents of a tournament's `results.json`.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    duel::{MatchLog, Pairing, Settings},
    player::Member,
    standings::{self, Pair, Standing},
};
use crate::contest::{Format, Progress, report::shown};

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
        let late = players.iter().filter(|player| player.timeouts > 0).map(|player| {
            format!(
                "{} was late for some moves. If it answers one request at a time, play anew with --jobs 1.",
                shown(&player.member.name)
            )
        });
        Self {
            format: FORMAT.name,
            version: FORMAT.version,
            settings: settings.clone(),
            complete: finished == total,
            warnings: shortfall.into_iter().chain(late).collect(),
            players,
            pairs,
            matches,
            unfinished,
        }
    }
}
