//! What a tool's result says of the event that its game belongs to.

use snake_game::CommandOutcome;
use snake_shared::{
    ids::{EventName, GameId},
    wire::{DuelEnding, LeagueReport, RoomState},
};

use crate::{events::EventSnapshot, relay::Relay, room::RoomReply};

/// The notice for a call that has begun to play an event's game, or that finds one over. No move
/// in between gets one, so that none has to read the event.
pub async fn of(relay: &Relay, reply: &RoomReply) -> Option<String> {
    let state = reply.state.as_ref()?;
    let name = state.event.as_ref()?;
    let entrant = reply.entrant.as_ref()?;
    let has_begun = matches!(
        reply.outcome,
        Some(CommandOutcome::Started { .. } | CommandOutcome::Joined { .. })
    );
    if !has_begun && !state.position.is_over() {
        return None;
    }
    let EventSnapshot { event, table } = &*relay.events.recent(name).await.ok()?;
    let own = event.own_entry(table, entrant);
    let row = own.row?;
    let standing = &table.report.standings[row];
    let place = format!(
        "{:?} is in place {} of {}",
        standing.name,
        standing.place,
        table.report.standings.len()
    );
    Some(match (&table.report.league, has_begun) {
        (None, true) => format!(
            "This is an attempt at the race {name}, and you have {} more. Your best score counts, \
             and then fewer steps. The autopilot is not allowed.",
            own.attempts_left
        ),
        (None, false) => format!(
            "In the race {name}, {place}, with a best score of {}. Attempts left: {}.",
            standing.score, own.attempts_left
        ),
        (Some(league), true) => format!(
            "This is your duel in round {} of the league {name}. If both snakes are alive on turn \
             {}, the longer one wins.",
            league.round,
            event.league().ok()?.settings.max_turns
        ),
        (Some(league), false) => after_duel(name, state, league, row, &place)?,
    })
}

fn after_duel(
    name: &EventName,
    state: &RoomState,
    league: &LeagueReport,
    row: usize,
    place: &str,
) -> Option<String> {
    let game_id: &GameId = state.game_id.as_ref()?;
    let duel = league.duels.iter().rfind(|duel| duel.game_id.as_ref() == Some(game_id))?;
    let result = match (duel.result?, duel.winner == Some(row)) {
        (DuelEnding::Void, _) => "does not count",
        (DuelEnding::Draw, _) => "is a draw",
        (DuelEnding::Forfeit, true) => "is a win by forfeit",
        (DuelEnding::Forfeit, false) => "is a loss by forfeit",
        (DuelEnding::Win | DuelEnding::Bye, true) => "is a win",
        (DuelEnding::Win | DuelEnding::Bye, false) => "is a loss",
    };
    Some(format!(
        "In the league {name} this duel {result}, and {place}. For your next duel, call join_match \
         with event \"{name}\" again."
    ))
}
