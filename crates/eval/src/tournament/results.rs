//! The contents of a tournament's `results.json`.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{
    duel::{MatchLog, Pairing, Settings},
    player::Member,
    standings::{self, Pair, Standing},
};
use crate::contest::{
    Expenses, Fault, Faults, Format, Progress, Records, Spent, TaskState, money, report::shown,
};

pub const FORMAT: Format = Format { name: "snake-mcp-tournament", version: 1, noun: "tournament" };

/// All that cannot be worked out again: the players of every run, and their matches.
#[derive(Default)]
pub struct Ledger {
    pub members: Vec<Member>,
    pub matches: BTreeMap<Pairing, MatchLog>,
}

impl Ledger {
    pub fn has_member(&self, name: &str) -> bool {
        self.members.iter().any(|member| member.name == name)
    }

    /// The matches that count, and the rest. Each pair's matches are a series of their own.
    fn split(&self, settings: &Settings, faults: &Faults) -> (Vec<MatchLog>, Vec<MatchLog>) {
        let pair_of =
            |Pairing { players: [a, b], .. }: &Pairing| [a.min(b).clone(), a.max(b).clone()];
        let state = |pairing: &Pairing| match self.matches.get(pairing) {
            Some(log) if log.end_reason.is_some() => TaskState::Finished,
            Some(log) if log.turns > 0 => TaskState::Begun,
            _ => TaskState::Unbegun,
        };
        let mut countable = BTreeSet::new();
        for [a, b] in BTreeSet::from_iter(self.matches.keys().map(pair_of)) {
            let pairings =
                Vec::from_iter((0..settings.games).map(|it| settings.pairing(it, [&a, &b])));
            let series = Vec::from_iter(pairings.iter().map(|it| (it.task_id(), state(it))));
            countable.extend(pairings.into_iter().take(faults.countable(&series)));
        }
        let counts =
            |log: &MatchLog| log.end_reason.is_some() && countable.contains(&log.pairing());
        self.matches.values().cloned().partition(counts)
    }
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
    /// The matches that do not count yet: they were cut off, or an earlier one of their pair was.
    unfinished: Vec<MatchLog>,
    /// Why matches could not be finished.
    faults: Vec<Fault>,
    /// All that each model has cost.
    spending: Vec<Spent>,
}

impl Results {
    pub fn new(
        settings: &Settings,
        ledger: &Ledger,
        progress: &Progress,
        records: &Records,
    ) -> Self {
        let faults = records.faults.lock();
        let spending = records.spending.totals();
        let (matches, unfinished) = ledger.split(settings, &faults);
        let with_served_name = |member: &Member| {
            let model = member.model.as_ref().map(|setup| records.identities.completed(setup));
            Member { model, ..member.clone() }
        };
        let members = Vec::from_iter(ledger.members.iter().map(with_served_name));
        let expenses_of = |name: &str| {
            let setup = members.iter().find(|member| member.name == name)?.model.as_ref()?;
            let pending = unfinished.iter().filter_map(|log| log.side_of(name)?.effort);
            Some(Expenses::new(setup, &spending, pending))
        };
        let (players, pairs) = standings::of(&members, &matches, expenses_of);

        let mut warnings = Vec::from_iter(shortfall(progress, &unfinished));
        warnings.extend(faults.warnings("seed"));
        warnings.extend(unmet(&players, &pairs));
        warnings
            .extend(players.iter().flat_map(|it| warnings_of(it, expenses_of(&it.member.name))));
        Self {
            format: FORMAT.name,
            version: FORMAT.version,
            settings: settings.clone(),
            complete: progress.finished == progress.total,
            warnings,
            players,
            pairs,
            matches,
            unfinished,
            faults: faults.to_vec(),
            spending,
        }
    }
}

fn shortfall(progress: &Progress, unfinished: &[MatchLog]) -> Option<String> {
    let Progress { finished, total, .. } = progress;
    let early = unfinished.iter().filter(|log| log.end_reason.is_some()).count();
    let counted = match early {
        0 if finished == total => return None,
        0 => "only those count".into(),
        _ => format!(
            "those that ended out of order ({early}) do not count until the earlier ones have"
        ),
    };
    Some(format!("Incomplete: {finished} of {total} matches are finished, and {counted}."))
}

fn unmet(players: &[Standing], pairs: &[Pair]) -> Option<String> {
    let rated = players.iter().filter(|player| player.rating.is_some()).count();
    let all = rated * rated.saturating_sub(1) / 2;
    let consequence = match players.iter().any(|player| player.group.is_some()) {
        true => "No match links the groups, so each is rated by itself",
        false => "The others are compared through their common rivals",
    };
    (pairs.len() < all).then(|| {
        format!(
            "Only {} of {all} pairs have met. {consequence}; name all the players to play the rest.",
            pairs.len()
        )
    })
}

fn warnings_of(player: &Standing, expenses: Option<Expenses>) -> Vec<String> {
    let Standing { member, timeouts, bad_answers, usage, .. } = player;
    let name = shown(&member.name);
    let pending_cost = expenses.and_then(|it| it.pending_cost(player.rating.is_some()));
    let warnings = [
        (*timeouts > 0).then(|| format!("{name} was late for some moves, and went straight on.")),
        (*bad_answers > 0)
            .then(|| format!("{name} gave no valid move on some turns, and went straight on.")),
        pending_cost
            .map(|cost| format!("{name}'s unfinished matches have cost {} more.", money(cost))),
        usage.as_ref().zip(member.model.as_ref()).and_then(|(usage, setup)| usage.warning(setup)),
    ];
    warnings.into_iter().flatten().collect()
}
