//! The part of a tournament's report that says why each player lost.

use std::collections::BTreeMap;

use snake_solver::review::DeathVerdict;

use super::{
    log::{DeathReview, MatchLog, SeatLog},
    results::TournamentResults,
};
use crate::report::{Content, Link, LinkGroup, Section, Table, display_name};

const VERDICTS: [DeathVerdict; 5] = [
    DeathVerdict::Blunder,
    DeathVerdict::Trapped,
    DeathVerdict::Outguessed,
    DeathVerdict::Timeout,
    DeathVerdict::Unproved,
];

/// A table of each player's losses by verdict, and the links to them. Neither is there if no loss
/// was reviewed.
pub fn sections(results: &TournamentResults) -> Vec<Section> {
    let mut rows = Vec::new();
    let mut groups = Vec::new();
    for standing in &results.players {
        let name = display_name(&standing.participant.name);
        let losses = losses_of(&standing.participant.name, &results.matches);
        let counts = VERDICTS.map(|verdict| losses.get(&verdict).map_or(0, Vec::len).to_string());
        rows.push(Vec::from_iter([name.clone()].into_iter().chain(counts)));
        groups.extend(losses.into_iter().map(|(verdict, links)| LinkGroup {
            title: format!("{name}: {}", verdict.name()),
            links,
        }));
    }
    if groups.is_empty() {
        return Vec::new();
    }
    let headings = ["Player", "Blunder", "Trapped", "Outguessed", "Timeout", "Unproved"];
    let note = "A blunder is a fatal move that had a safe alternative. A trapped snake made an \
        earlier move after which it could not escape, and an outguessed one had to guess. A \
        timeout is a losing move that was made for it.";
    vec![
        Section::new("Losses by verdict", Content::Table(Table::new(headings, rows)), note),
        Section::new(
            "Each loss",
            Content::Links(groups),
            "A link opens the replay on the losing move.",
        ),
    ]
}

/// A sentence about a losing move that was found.
pub fn explain(seat: &SeatLog) -> Option<String> {
    let DeathReview { verdict, last_safe_turn, played, better, horizon } = seat.review?;
    Some(format!(
        "{} ({}) went {} on step {}, where {} lasts {} turns whatever its rivals do, if no food or \
         hazard appears.",
        display_name(&seat.player),
        verdict.name(),
        played?,
        last_safe_turn?,
        better?,
        horizon?
    ))
}

/// The links to the matches that `player` lost by dying.
fn losses_of(player: &str, matches: &[MatchLog]) -> BTreeMap<DeathVerdict, Vec<Link>> {
    let mut losses = BTreeMap::<_, Vec<_>>::new();
    for (index, log) in matches.iter().enumerate() {
        let Some(seat) = log.seat_of(player) else { continue };
        let is_loss = log.place_of(seat) > 1 || log.seats.len() == 1;
        let Some(review) = seat.review.filter(|_| is_loss) else { continue };
        let step = review.last_safe_turn.unwrap_or(log.turns_played_by(seat).saturating_sub(1));
        let label = format!("seed {}, step {step}", log.seed);
        losses.entry(review.verdict).or_default().push(Link { label, game: index, step });
    }
    losses
}
