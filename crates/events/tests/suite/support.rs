//! Builders for events and entrants, and a league that is played out as a relay would play it.

use snake_events::{Duel, Entry, Event, Format, League, NextStep, Outcome, Pairing};
use snake_game::{Accounts, DuelResult, Entrant, EntrantId};
use snake_shared::{
    engine::Seed,
    wire::{EventFormat, EventReport, EventStatus, NewEvent, PlayMethod, Player, PlayerKind},
};

pub const SEED: Seed = Seed::from_bits(7);

pub fn request(format: EventFormat) -> NewEvent {
    NewEvent { name: "cup".to_owned(), format, ..NewEvent::default() }
}

pub fn entrant(name: &str) -> Entrant {
    Entrant { id: EntrantId(name.to_owned()), player: Player::new(PlayerKind::Client, name) }
}

pub fn entry(name: &str) -> Entry {
    Entry { entrant: entrant(name), method: PlayMethod::Ai }
}

pub fn league_of(event: &mut Event) -> &mut League {
    let Format::League(league) = &mut event.format else { panic!("not a league") };
    league
}

/// A league that has started. Its entrants are named by their place in the draw: "0", "1" and so on.
pub fn started(settings: NewEvent, entrants: usize) -> Event {
    let request = NewEvent { name: "cup".to_owned(), format: EventFormat::League, ..settings };
    let mut event = Event::new(&request, SEED, 0).unwrap();
    league_of(&mut event).entries = (0..entrants).map(|it| entry(&it.to_string())).collect();
    event.saved_status = EventStatus::Running;
    event
}

/// Schedules the league's next duels, and has `play` decide each. Returns false once it has closed.
pub fn play_round(event: &mut Event, play: &mut impl FnMut(Pairing) -> DuelResult) -> bool {
    match event.next_step(&Accounts::default(), 0) {
        NextStep::Schedule(pairings) => {
            for (pairing, outcome) in pairings {
                let outcome = outcome.or_else(|| Some(Outcome::Decided(play(pairing))));
                let duel =
                    Duel { pairing, room: None, game_id: None, outcome, decided_at: Some(0) };
                league_of(event).duels.push(duel);
            }
            true
        }
        NextStep::Close => {
            event.saved_status = EventStatus::Closed;
            false
        }
        step => panic!("the league is stuck at {step:?}"),
    }
}

pub fn play_out(mut event: Event, mut play: impl FnMut(Pairing) -> DuelResult) -> Event {
    while play_round(&mut event, &mut play) {}
    event
}

/// The entrant who was drawn earlier wins.
pub fn favourite_wins(pairing: Pairing) -> DuelResult {
    DuelResult::Win(usize::from(pairing.second < Some(pairing.first)))
}

pub fn report(event: &Event) -> EventReport {
    event.table(&Accounts::default(), 0).report
}

/// Each row as `PLACE NAME SCORE`.
pub fn rows(event: &Event) -> Vec<String> {
    let standings = report(event).standings;
    standings.iter().map(|row| format!("{} {} {}", row.place, row.name, row.score)).collect()
}
