//! An event's screen, which serves its entrants and the projector alike.
//!
//! Its state lives in [`AppState`](crate::app::AppState), because the result of an event's game
//! shows the same standings.

mod text;
#[cfg(target_arch = "wasm32")]
pub(crate) mod view;

use snake_shared::{
    ids::EventName,
    wire::{
        ClientMessage, DuelReport, EventReport, EventStatus, OwnEntry, Problem, RefusalCode,
        Standing,
    },
};

pub use self::text::{clock, facts, progress, round, shared_result, title};
use crate::{
    connection::{ConnectionEvent, Load, Pending},
    shell::{Notice, Shell},
};

/// The time between two requests for the standings. A long table is asked for less often, so that
/// a crowd of phones does not fill the network.
const POLL_MS: f64 = 1000.0;
const POLL_MS_PER_ROW: f64 = 10.0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EventAction {
    /// Starts an attempt at the race in view.
    Attempt,
    Enter,
    Withdraw,
}

/// An event as the relay last described it to this page.
#[derive(Debug, PartialEq)]
pub struct EventView {
    pub report: EventReport,
    pub you: OwnEntry,
}

impl EventView {
    pub fn own_standing(&self) -> Option<&Standing> {
        self.report.standings.get(self.you.row?)
    }

    /// Whether this page's entrant is in a league that has not closed, and is not knocked out.
    pub fn has_more_duels(&self) -> bool {
        let (Some(league), Some(row)) = (&self.report.league, self.you.row) else { return false };
        let is_still_in = |duel: &DuelReport| {
            duel.round == league.round && duel.winner.is_none_or(|winner| winner == row)
        };
        // The report also has this entrant's duels of earlier rounds.
        let latest = league.duels.iter().rfind(|duel| duel.rows.contains(&row));
        self.report.status != EventStatus::Closed
            && (league.round <= league.rounds || latest.is_some_and(is_still_in))
    }
}

/// Polls the relay for the event that is in view.
#[derive(Debug, Default)]
pub struct EventFeed {
    name: Option<EventName>,
    load: Load<EventView>,
    /// The requests that the relay answers with the event. A poll has no action.
    pending: Pending<Option<EventAction>>,
    poll_at: f64,
    /// When the latest answer came, from which its time left counts down.
    received_at: f64,
}

impl EventFeed {
    pub fn load(&self) -> &Load<EventView> {
        &self.load
    }

    pub fn seconds_left(&self, now: f64) -> Option<u32> {
        let elapsed = (now - self.received_at) / 1000.0;
        Some(self.load.ready()?.report.seconds_left?.saturating_sub(elapsed as u32))
    }

    /// Follows `wanted` from now on, and asks for it if that is due.
    pub(crate) fn follow(&mut self, wanted: Option<&EventName>, shell: &mut Shell) {
        if self.name.as_ref() != wanted {
            *self = Self { name: wanted.cloned(), ..Self::default() };
        }
        if self.pending.is_empty() && shell.now() >= self.poll_at && shell.connection.is_greeted() {
            self.send(None, shell);
        }
    }

    /// Enters or leaves the league, or else just asks for the event.
    pub(crate) fn send(&mut self, action: Option<EventAction>, shell: &mut Shell) {
        let Some(event) = self.name.clone() else { return };
        if self.pending.contains(&action) {
            return;
        }
        shell.connection.send(match action {
            Some(EventAction::Enter) => ClientMessage::EnterLeague { event },
            Some(EventAction::Withdraw) => ClientMessage::LeaveLeague { event },
            Some(EventAction::Attempt) | None => ClientMessage::GetEvent { event },
        });
        self.pending.insert(shell.connection.await_answer(), action);
    }

    /// Takes an answer, unless it is about an event that is no longer in view.
    pub(crate) fn receive(&mut self, report: &EventReport, you: &OwnEntry, shell: &Shell) {
        if self.current_request(shell).is_some() {
            self.load = Load::Ready(EventView { report: report.clone(), you: you.clone() });
            self.received_at = shell.now();
        }
    }

    /// Returns whether the refusal answers a poll, and so needs no further notice.
    pub(crate) fn on_refusal(&mut self, problem: &Problem, shell: &Shell) -> bool {
        let is_poll = self.current_request(shell) == Some(&None);
        if is_poll {
            self.load = Load::Failed(match problem.code {
                RefusalCode::NotFound | RefusalCode::BadArgument => Notice::NoSuchEvent,
                _ => Notice::Problem(problem.clone()),
            });
        }
        is_poll
    }

    pub(crate) fn on_connection(&mut self, event: ConnectionEvent, now: f64) {
        match event {
            ConnectionEvent::Answered(ticket) if self.pending.get(ticket).is_some() => {
                self.pending.remove(ticket);
                let rows = self.load.ready().map_or(0, |view| view.report.standings.len());
                self.poll_at = now + POLL_MS + POLL_MS_PER_ROW * rows as f64;
            }
            ConnectionEvent::Lost => self.pending.clear(),
            _ => {}
        }
    }

    fn current_request(&self, shell: &Shell) -> Option<&Option<EventAction>> {
        self.pending.get(shell.connection.current_request()?)
    }
}
