//! The content of a tournament's `results.json`.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use snake_models::Spending;
use snake_shared::text::format_money;
use snake_system::format::Format;

use super::{
    log::MatchLog,
    schedule::{Pairing, TournamentSettings},
    sequential::SprtResult,
    standings::{self, PairResult, Standing},
};
use crate::{
    cost::ModelCosts,
    report::display_name,
    runner::{Bookkeeping, Fault, Faults, Participant, Progress, Run, TaskState},
};

pub const FORMAT: Format = Format { name: "snake-mcp-tournament", version: 4, noun: "tournament" };

/// The players of this run and of earlier ones, and their matches. All figures derive from these.
pub struct MatchHistory {
    pub participants: Vec<Participant>,
    pub matches: BTreeMap<Pairing, MatchLog>,
}

impl MatchHistory {
    pub fn new(participants: Vec<Participant>, logs: Vec<MatchLog>) -> Self {
        Self { participants, matches: logs.into_iter().map(|log| (log.pairing(), log)).collect() }
    }

    /// Splits the matches into those that are scored and those that are not yet. A gap in one
    /// group's matches affects neither the other groups nor the other repeats.
    pub fn partition_scored(
        &self,
        settings: &TournamentSettings,
        faults: &Faults,
    ) -> (Vec<MatchLog>, Vec<MatchLog>) {
        let task = |pairing: &Pairing| {
            let state = match self.matches.get(pairing) {
                Some(log) if log.is_finished() => TaskState::Finished,
                Some(log) if log.turns > 0 => TaskState::Started,
                _ => TaskState::NotStarted,
            };
            (pairing.clone(), state)
        };
        let groups: BTreeSet<_> = self.matches.values().map(MatchLog::group).collect();
        let mut scorable = BTreeSet::new();
        for group in groups {
            for pairings in settings.schedule(&group).chunks(settings.games.into()) {
                let series: Vec<_> = pairings.iter().map(task).collect();
                scorable.extend(pairings[..faults.scorable_prefix(&series)].to_vec());
            }
        }
        let is_scored = |log: &MatchLog| log.is_finished() && scorable.contains(&log.pairing());
        self.matches.values().cloned().partition(is_scored)
    }
}

#[derive(Serialize)]
pub struct TournamentResults {
    format: &'static str,
    version: u64,
    pub runs: Vec<Run>,
    pub settings: TournamentSettings,
    /// Whether the players of the latest run have played all their matches.
    complete: bool,
    /// Caveats about the figures.
    pub warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<SprtResult>,
    /// The standings, best first in each group.
    pub players: Vec<Standing>,
    pub pairs: Vec<PairResult>,
    /// The scored matches, in the order of their seeds.
    pub matches: Vec<MatchLog>,
    /// The matches that are not scored yet, because they or an earlier match of their group were
    /// cut off.
    unfinished: Vec<MatchLog>,
    faults: Vec<Fault>,
    spending: Vec<Spending>,
}

impl TournamentResults {
    pub fn new(
        settings: &TournamentSettings,
        history: &MatchHistory,
        progress: &Progress,
        sprt: Option<SprtResult>,
        bookkeeping: &Bookkeeping,
    ) -> Self {
        let faults = bookkeeping.faults.lock();
        let spending = bookkeeping.spending.totals();
        let (matches, unfinished) = history.partition_scored(settings, &faults);
        let mut participants = history.participants.clone();
        for setup in participants.iter_mut().filter_map(|participant| participant.model.as_mut()) {
            *setup = bookkeeping.identities.with_served_names(setup);
        }
        let costs_of = |participant: &Participant| {
            let unscored =
                unfinished.iter().filter_map(|log| log.seat_of(&participant.name)?.usage);
            Some(ModelCosts::new(participant.model.as_ref()?, &spending, unscored.sum()))
        };
        let (players, mut pairs) = standings::compute(&participants, &matches, costs_of);
        // A test after stopping at a verdict would be biased, so the verdict stands alone.
        if sprt.is_none() {
            standings::test_pairs(&mut pairs);
        }

        let mut warnings = Vec::new();
        warnings.extend(incomplete_warning(progress, &unfinished));
        warnings.extend(faults.warnings("seed"));
        if progress.is_complete() && sprt.as_ref().is_some_and(|sprt| !sprt.is_decided()) {
            let warning = "The matches ran out before --sprt had a verdict. A higher rate, such as \
                --sprt=65, needs fewer.";
            warnings.push(warning.into());
        }
        warnings.extend(unmet_pairs_warning(&players, &pairs, progress));
        for standing in &players {
            warnings.extend(player_warnings(standing, costs_of(&standing.participant)));
        }
        Self {
            format: FORMAT.name,
            version: FORMAT.version,
            runs: bookkeeping.runs(),
            settings: settings.clone(),
            complete: progress.is_complete(),
            warnings,
            sprt,
            players,
            pairs,
            matches,
            unfinished,
            faults: faults.to_vec(),
            spending,
        }
    }
}

fn incomplete_warning(progress: &Progress, unscored: &[MatchLog]) -> Option<String> {
    let Progress { finished, total, .. } = progress;
    let out_of_order = unscored.iter().filter(|log| log.is_finished()).count();
    let consequence = match out_of_order {
        0 if progress.is_complete() => return None,
        0 => "only those count".into(),
        _ => format!(
            "those that ended out of order ({out_of_order}) do not count until the earlier ones \
             have"
        ),
    };
    Some(format!("Incomplete: {finished} of {total} matches are finished, and {consequence}."))
}

fn unmet_pairs_warning(
    players: &[Standing],
    pairs: &[PairResult],
    progress: &Progress,
) -> Option<String> {
    let rated = players.iter().filter(|player| player.rating.is_some()).count();
    let possible = rated * rated.saturating_sub(1) / 2;
    let met = pairs.len();
    if met >= possible {
        return None;
    }
    let consequence = if players.iter().any(|player| player.group.is_some()) {
        "No match links the groups, so each is rated by itself"
    } else {
        "The others are compared through their common rivals"
    };
    let advice =
        if progress.is_complete() { "; name all the players to play the rest" } else { "" };
    Some(format!("Only {met} of {possible} pairs have met. {consequence}{advice}."))
}

fn player_warnings(standing: &Standing, costs: Option<ModelCosts>) -> Vec<String> {
    let name = display_name(&standing.participant.name);
    let mut warnings = Vec::new();
    if standing.timeouts > 0 {
        warnings.push(format!("{name} was late for some moves, which were made for it."));
    }
    match &standing.participant.model {
        _ if standing.bad_answers == 0 => {}
        Some(setup) if standing.bad_answers == standing.turns => {
            warnings.push(setup.no_move_warning())
        }
        _ => warnings
            .push(format!("{name} gave no valid move on some turns, so one was made for it.")),
    }
    if let Some(cost) = costs.and_then(|costs| costs.unscored_cost(standing.rating.is_some())) {
        warnings
            .push(format!("{name}'s unfinished matches have cost {} more.", format_money(cost)));
    }
    if let (Some(usage), Some(setup)) = (&standing.usage, &standing.participant.model) {
        warnings.extend(usage.uncounted_warning(setup));
    }
    warnings
}
