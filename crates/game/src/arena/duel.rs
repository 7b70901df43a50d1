//! What sets a league's duel apart: its seats are its entrants', and it always has a result.

use std::cmp::Ordering;

use snake_shared::{
    engine::{EndReason, Ruleset},
    ids::EventName,
    wire::{PlayerKind, RoomState},
};

use super::{MatchEditor, MatchSecrets};
use crate::{
    command::{Guest, MatchSetup},
    draft::Draft,
    entrant::Entrant,
    refusal::Refusal,
    sender::{Identity, Sender},
};

/// An entrant who misses this many deadlines without a call in between has left, and forfeits.
/// Otherwise a whole round would wait while their snake goes straight on.
const MISSED_TURNS_TO_FORFEIT: usize = 3;

/// A duel that a league has scheduled.
#[derive(Clone, Debug)]
pub struct DuelSetup {
    pub event: EventName,
    pub rules: Ruleset,
    pub turn_timeout_s: u32,
    pub terms: DuelTerms,
}

/// Who plays a league's duel, and its limits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DuelTerms {
    /// In seat order.
    pub entrants: [Entrant; 2],
    /// How long the lobby waits for them.
    pub wait_s: u32,
    /// The turn on which the duel is stopped.
    pub max_turns: u32,
}

/// How a league's duel has ended. A number is the winner's seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DuelResult {
    Win(usize),
    Draw,
    WinByForfeit(usize),
    DoubleForfeit,
}

impl Draft<'_> {
    /// Opens a league's duel. Bots are seated at once, and other entrants' seats are kept for them.
    pub(crate) fn open_duel(&mut self, setup: DuelSetup) -> Result<(), Refusal> {
        let DuelSetup { event, rules, turn_timeout_s, terms } = setup;
        let lobby = MatchSetup {
            rules,
            seats: Some(2),
            turn_timeout_s: Some(turn_timeout_s),
            event: Some(event),
            ..MatchSetup::default()
        };
        self.open_lobby(&Sender::Observer, &lobby)?;
        let mut lobby = self.live_match()?;
        for (snake, Entrant { player, .. }) in terms.entrants.iter().cloned().enumerate() {
            if player.kind == PlayerKind::Bot {
                lobby.add_bot(player)?;
            } else {
                lobby.secrets.seats[snake].holder = player.player_id.clone().map(Identity::Player);
                lobby.reserve_seat(snake, Guest::Known(player));
            }
        }
        lobby.secrets.duel = Some(terms);
        Ok(())
    }
}

impl MatchEditor<'_> {
    /// The seat that `sender` is entered for under `name`, or `None` outside a league.
    pub(super) fn seat_in_duel(
        &self,
        sender: &Sender,
        name: Option<String>,
    ) -> Result<Option<usize>, Refusal> {
        let Some(terms) = &self.secrets.duel else { return Ok(None) };
        let Entrant { id, player } = sender.entrant(name, self.accounts)?;
        let is_own = |entrant: &Entrant| entrant.id == id && entrant.player.kind == player.kind;
        terms.entrants.iter().position(is_own).map(Some).ok_or(Refusal::MatchFull)
    }

    /// Refuses a move by an AI for an entrant who plays by hand, and the reverse.
    pub(super) fn refuse_stand_in(&self, sender: &Sender, snake: usize) -> Result<(), Refusal> {
        let Some(terms) = &self.secrets.duel else { return Ok(()) };
        let entered = &terms.entrants[snake].player;
        if sender.player(None, self.accounts).kind == entered.kind {
            Ok(())
        } else {
            Err(Refusal::NotEntrant(entered.name.clone()))
        }
    }

    /// Refuses to reopen a seat of a league's duel.
    pub(super) fn refuse_in_duel(&self) -> Result<(), Refusal> {
        if self.secrets.duel.is_none() {
            return Ok(());
        }
        Err(Refusal::Forbidden(
            "A league has chosen this duel's players. One who does not come forfeits.".into(),
        ))
    }

    /// Stops a league's duel that has reached its last turn, or that an entrant has left.
    pub(super) fn stop_duel_if_due(&mut self) {
        let Some(terms) = &self.secrets.duel else { return };
        if self.state.position.is_over() {
            return;
        }
        let has_left = |&snake: &usize| {
            self.secrets.seats[snake].missed_turns.len() >= MISSED_TURNS_TO_FORFEIT
        };
        let absent: Vec<_> = (0..2).filter(has_left).collect();
        if !absent.is_empty() || self.state.position.turn >= terms.max_turns {
            self.secrets.flags.forfeited = absent;
            self.finish(EndReason::Stopped);
        }
    }
}

impl MatchSecrets {
    /// The result of a league's duel that is over. One that was stopped goes to the longer snake.
    pub(crate) fn duel_result(&self, state: &RoomState) -> Option<DuelResult> {
        let position = &state.position;
        if self.duel.is_none() || !position.is_over() {
            return None;
        }
        let has_stayed =
            |snake| state.player_of(snake).is_some() && !self.flags.forfeited.contains(&snake);
        let length = |snake: usize| {
            let snake = &position.snakes[snake];
            if snake.is_alive() { snake.body.len() } else { 0 }
        };
        Some(match ([0, 1].map(has_stayed), length(0).cmp(&length(1))) {
            ([false, false], _) => DuelResult::DoubleForfeit,
            ([true, false], _) => DuelResult::WinByForfeit(0),
            ([false, true], _) => DuelResult::WinByForfeit(1),
            (_, Ordering::Greater) => DuelResult::Win(0),
            (_, Ordering::Less) => DuelResult::Win(1),
            (_, Ordering::Equal) => DuelResult::Draw,
        })
    }
}
