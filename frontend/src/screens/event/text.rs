//! The sentences that describe an event.

use snake_shared::wire::{EventReport, EventStatus, LeagueReport, PairingSystem, PlayMethod};

use super::EventView;
use crate::language::Phrases;

pub fn title(report: &EventReport, say: &Phrases) -> String {
    match report.name.date() {
        Some(date) => format!("{} {date}", say.events.daily),
        None => report.title.clone(),
    }
}

/// The event's rules, on one line.
pub fn facts(report: &EventReport, say: &Phrases) -> String {
    let words = &say.events;
    let mut facts = vec![words.format(report.format).to_owned(), say.mode_name(report.mode).into()];
    facts.extend(report.attempts.map(words.attempt_count));
    if let Some(league) = &report.league {
        facts.push(match league.pairing {
            PairingSystem::Swiss => words.swiss.into(),
            PairingSystem::RoundRobin => words.round_robin.into(),
        });
        facts.extend((league.knockout > 0).then(|| (words.knockout_of)(league.knockout)));
    }
    if report.allow.len() < PlayMethod::ALL.len() {
        let methods: Vec<_> = report.allow.iter().map(|&method| words.method(method)).collect();
        facts.push(methods.join(" / "));
    }
    facts.join(" · ")
}

/// How far the event has come.
pub fn progress(report: &EventReport, say: &Phrases) -> String {
    match &report.league {
        Some(league) if report.status == EventStatus::Running => round(league, league.round, say),
        _ => say.events.status(report.format, report.status).to_owned(),
    }
}

/// The name of one of a league's rounds.
pub fn round(league: &LeagueReport, round: u32, say: &Phrases) -> String {
    match round.checked_sub(league.rounds + 1) {
        Some(stage) => (say.events.stage)(league.knockout >> stage.min(u32::BITS - 1)),
        None => (say.events.round)(round.max(1), league.rounds),
    }
}

/// A time as `4:05`, or as `1:04:05` from an hour on.
pub fn clock(seconds: u32) -> String {
    let (hours, minutes, seconds) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
    if hours > 0 {
        format!("{hours}:{minutes:02}:{seconds:02}")
    } else {
        format!("{minutes}:{seconds:02}")
    }
}

/// One's own result in three short lines, to paste into a chat. It gives away nothing of the board.
pub fn shared_result(view: &EventView, link: &str, say: &Phrases) -> Option<String> {
    let EventView { report, you } = view;
    let own = view.own_standing()?;
    let mut result = vec![
        (say.events.points)(own.score),
        (say.events.place_of)(own.place, report.standings.len()),
    ];
    result.extend((you.streak > 1).then(|| format!("🔥 {}", (say.events.streak)(you.streak))));
    let heading = format!("🐍 {} · {}", title(report, say), say.mode_name(report.mode));
    Some(format!("{heading}\n{}\n{link}", result.join(" · ")))
}
