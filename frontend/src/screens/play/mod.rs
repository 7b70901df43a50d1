//! The play screen: the room's live game, and this page's part in it.
//!
//! [`PlayScreen`] passes the relay's messages and the connection's events on to its parts, each of
//! which owns its fields. `phase.rs` derives what the user can do from those parts, and
//! `controls.rs` handles the keys and the buttons of a classic game.

mod ask;
mod assistance;
mod caption;
mod consent;
mod controls;
mod games;
mod match_action;
mod panels;
mod phase;
mod review;
mod seat_keys;
mod seating;
mod signature;
mod standing;
#[cfg(test)]
mod tests;
pub mod traffic;
#[cfg(target_arch = "wasm32")]
pub(super) mod view;

use snake_shared::{
    engine::{Position, Seed},
    ids::{EventName, GameId},
    wire::{ClientMessage, PageStanding, Problem, RefusalCode, RoomState, ServerMessage, Status},
};
use snake_solver::review::{Elimination, Review};

pub use self::{
    ask::{Ask, AskAction, Chat},
    controls::{AUTOPILOT_TICK_MS, ClassicAction},
    games::Games,
    match_action::MatchAction,
    panels::{Panel, PanelAction, Panels},
    phase::Phase,
    seat_keys::{MatchKey, SeatKeys},
    seating::Seating,
    signature::Signature,
    traffic::{Traffic, TrafficAction},
};
use self::{
    consent::{Consent, Interference},
    controls::Controls,
    phase::PhaseTracker,
    review::LiveReview,
    standing::Standing,
};
use crate::{
    board::{Marks, Shown, has_findings},
    connection::{ConnectionEvent, ConnectionStatus},
    live::{Ghost, Speed},
    route::Screen,
    shell::{Effect, JobId, Notice, Setting, Settings, Shell},
};

/// A game that another screen has asked for, and that may have to wait for its room's socket.
#[derive(Debug)]
pub(crate) enum Opening {
    Match(MatchAction),
    Attempt(EventName),
    Position(Box<Position>, Seed),
}

#[derive(Debug)]
pub struct PlayScreen {
    pub games: Games,
    pub seating: Seating,
    pub panels: Panels,
    pub signature: Signature,
    consent: Consent,
    /// What to do as soon as the relay has greeted this page in the room of this name.
    on_greeting: Option<(String, Opening)>,
    /// The game that this page has set out to beat.
    pub(crate) ghost: Option<Ghost>,
    controls: Controls,
    phases: PhaseTracker,
    review: LiveReview,
    standing: Standing,
}

impl PlayScreen {
    pub(crate) fn new(seat_keys: SeatKeys, settings: &Settings) -> Self {
        Self {
            games: Games::new(settings),
            seating: Seating::new(seat_keys),
            panels: Panels::default(),
            signature: Signature::default(),
            consent: Consent::default(),
            on_greeting: None,
            ghost: None,
            controls: Controls::default(),
            phases: PhaseTracker::default(),
            review: LiveReview::default(),
            standing: Standing::default(),
        }
    }

    /// Starts afresh for another room. Only what is not particular to a room is kept.
    pub(crate) fn reset(&mut self, settings: &Settings) {
        let fresh = Self::new(self.seating.keys_for_another_room(), settings);
        let last = std::mem::replace(self, fresh);
        self.panels = last.panels;
        self.on_greeting = last.on_greeting;
        self.ghost = last.ghost;
    }

    /// The relay's room, even during a local game.
    pub fn room(&self) -> &RoomState {
        self.games.room()
    }

    pub fn shown(&self, shell: &Shell) -> Shown<'_> {
        let live = self.games.live();
        let room = self.games.shown(shell.connection.can_drive());
        let own_snake = self.own_snake();
        Shown {
            room,
            own_snake,
            step_ms: live.step_ms(shell.settings.speed),
            is_spectator: room.game_id.is_some() && own_snake.is_none() && !live.is_own(),
            is_live: shell.is_online() || self.games.is_local(),
        }
    }

    pub fn marks(&self, shell: &Shell) -> Marks {
        let shows_route = shell.settings.show_plan && self.games.is_autopilot_driving();
        let route = if shows_route { self.games.live().plan() } else { &[] };
        let ghost = self.ghost().map(|ghost| ghost.body(self.games.live().shown()));
        Marks { route: route.to_vec(), ghost: ghost.unwrap_or_default(), ..Marks::default() }
    }

    /// The ghost against which the game on the board is played.
    pub fn ghost(&self) -> Option<&Ghost> {
        self.ghost.as_ref().filter(|ghost| ghost.is_in(self.games.live().shown()))
    }

    /// This page's snake, if the board shows a match in which it has taken a seat.
    pub fn own_snake(&self) -> Option<usize> {
        if self.games.is_local() { None } else { self.seating.seated_snake(self.room()) }
    }

    /// The review of the game on the board, if that was lost.
    pub fn review(&self) -> Option<&Review> {
        self.review.of(self.shown_id()?)?.ready().filter(|review| has_findings(review))
    }

    /// The death that the result of a match explains: this page's own, if it had one.
    pub fn explained_death(&self, shell: &Shell) -> Option<&Elimination> {
        let review = self.review()?;
        let seats = self.shown(shell).room.seats();
        let players = Vec::from_iter(seats.iter().filter_map(|seat| seat.player.clone()));
        review.main_death(&players, self.own_snake(), None)
    }

    /// The turn of the replay to which the result's verdict leads.
    pub(crate) fn turn_of_mistake(&self, shell: &Shell) -> Option<u32> {
        let in_match = self.explained_death(shell).map(Elimination::turn_to_retry);
        in_match.or(self.review()?.last_safe_turn)
    }

    /// What to say in place of a review that could not be fetched.
    pub fn review_failure(&self) -> Option<&Notice> {
        self.review.of(self.shown_id()?)?.failure()
    }

    /// How the game on the board counts, as far as the relay has said.
    pub fn standing(&self) -> Option<&PageStanding> {
        self.standing.of(self.shown_id()?)
    }

    /// Whether this tab has had a snake in the game on the board.
    pub fn has_played(&self) -> bool {
        self.own_snake().is_some() || self.standing().is_some_and(|standing| standing.has_played)
    }

    fn shown_id(&self) -> Option<&GameId> {
        self.games.live().shown().game_id.as_ref()
    }

    /// Whether the user would notice at once if the relay went silent.
    pub(crate) fn is_waiting_for_relay(&self) -> bool {
        self.games.remote().has_unconfirmed_play() || self.seating.is_playing(self.room())
    }

    /// Everything on this screen, besides the position, that time or a step can change.
    pub(crate) fn render_key(&self, shell: &Shell) -> impl PartialEq + use<> {
        (
            self.phase(shell),
            self.seating.seconds_left(self.room(), shell.now()),
            self.games.is_local(),
            self.is_result_new(shell),
            self.can_steer(shell),
            self.can_pause(shell),
        )
    }

    pub(crate) fn pause(&mut self) {
        self.games.live_mut().pause();
    }

    pub(crate) fn arrange_match(&mut self, action: MatchAction, shell: &mut Shell) {
        if self.asks_first(Interference::Match(action.clone()), shell) {
            return;
        }
        if matches!(
            action,
            MatchAction::Open { .. }
                | MatchAction::PlayBot(..)
                | MatchAction::Retry(_)
                | MatchAction::PlayModel(_)
                | MatchAction::InviteFriend
        ) {
            self.games.pause_remote();
        }
        let panel = match action {
            MatchAction::InviteFriend => Some(Panel::Arena),
            MatchAction::PlayModel(_) => Some(Panel::Ask),
            _ => None,
        };
        if let Some(panel) = panel {
            self.panels.update(PanelAction::Open(panel), self.games.room(), shell);
        }
        self.seating.update(action, self.games.room(), shell);
    }

    /// A game from a position does not wait for a relay that is down, because it can be local.
    pub(crate) fn open_when_greeted(&mut self, opening: Opening, shell: &mut Shell) {
        let is_offline = *shell.connection.status() == ConnectionStatus::Offline;
        match opening {
            Opening::Position(position, seed) if is_offline || shell.connection.is_greeted() => {
                self.try_again(*position, seed, shell);
                shell.present_board();
            }
            Opening::Match(action) if shell.connection.is_greeted() => {
                self.arrange_match(action, shell)
            }
            Opening::Attempt(race) if shell.connection.is_greeted() => {
                self.start_attempt(race, shell)
            }
            _ => self.on_greeting = Some((shell.route.room.clone(), opening)),
        }
    }

    /// Goes to another room, and acts there.
    pub(crate) fn arrange_in(&mut self, room: String, action: MatchAction, shell: &mut Shell) {
        shell.enter(&room);
        self.on_greeting = Some((room, Opening::Match(action)));
    }

    pub(crate) fn receive(&mut self, message: &ServerMessage, shell: &mut Shell) {
        let last_game = self.room().game_id.clone();
        let had_owner = self.room().owner.is_some();
        let was_lobby = self.room().status == Status::Ready;
        self.games.receive(message, shell);
        if self.room().game_id != last_game {
            self.seating.on_new_game(self.games.room(), shell);
            self.signature.on_new_game(&self.games, shell);
        }
        if !had_owner && self.room().owner.is_some() {
            self.panels.subscribe(self.games.room(), shell);
        }
        self.seating.receive(message, &self.games, shell);
        self.receive_for_panels(message, shell);
        match message {
            ServerMessage::Standing(standing) => {
                self.standing.receive(standing, shell);
                self.signature.on_standing(standing, self.games.room(), shell);
                self.keep_result_in_view(shell);
            }
            ServerMessage::Error(problem) => self.on_refusal(problem, shell),
            _ => {}
        }

        let is_playing = self.seating.is_playing(self.room());
        if is_playing && was_lobby && shell.is_online() && !shell.shows_play() {
            shell.go_to(Screen::Play);
        }
        // A hidden tab gets no frames, and a seated player needs the very latest turn.
        if is_playing || shell.is_hidden {
            self.games.catch_up();
        }
        self.track_phase(shell);
    }

    pub(crate) fn receive_review(&mut self, game_id: &GameId, body: &[u8], shell: &mut Shell) {
        self.review.receive(game_id, body, shell.now());
        self.keep_result_in_view(shell);
    }

    pub(crate) fn receive_answer(&mut self, id: JobId, answer: &str, shell: &mut Shell) {
        if self.review.receive_answer(id, answer, shell.now()) {
            self.keep_result_in_view(shell);
        }
    }

    pub(crate) fn on_connection(&mut self, event: ConnectionEvent, shell: &mut Shell) {
        self.panels.on_connection(event, self.games.room(), shell);
        match event {
            ConnectionEvent::Connected => send_pace(shell),
            ConnectionEvent::Greeted => {
                if let Some((room, opening)) = self.on_greeting.take()
                    && room == shell.route.room
                {
                    self.open_when_greeted(opening, shell);
                }
            }
            ConnectionEvent::Answered(_) => {}
            ConnectionEvent::Lost => {
                self.games.disconnect();
                self.review.abandon_download();
            }
        }
        self.controls.on_connection(event);
        self.seating.on_connection(event, &self.games, shell);
    }

    /// Follows a setting that the shell has already changed.
    pub(crate) fn on_setting(&mut self, setting: &Setting, last_speed: Speed, shell: &mut Shell) {
        match *setting {
            Setting::Speed(_) => {
                // At the speed Step the snake stands still, and it may be facing a wall.
                if last_speed == Speed::Step {
                    self.games.live_mut().delay_next_step(shell.now());
                }
                send_pace(shell);
            }
            Setting::Side(side) => {
                self.games.preview(&shell.settings);
                if self.shown_id().is_some() {
                    shell.notify(Notice::NextBoard(side));
                }
            }
            Setting::Mode(mode) => {
                self.games.preview(&shell.settings);
                if self.shown_id().is_some() {
                    shell.notify(Notice::NextMode(mode));
                }
            }
            Setting::Name(_) => self.signature.on_typing(),
            Setting::ShowPlan(_) => self.panels.subscribe(self.games.room(), shell),
            _ => {}
        }
    }

    /// Takes the steps that are due, and asks the relay about whatever they have led to.
    pub(crate) fn tick(&mut self, shell: &mut Shell) {
        self.games.tick(shell);
        if let Some(ghost) = &mut self.ghost {
            ghost.follow(self.games.live().shown());
        }
        self.review.observe(&self.games, shell);
        self.standing.observe(&self.games, &self.seating, shell);
        self.track_phase(shell);
    }

    fn on_refusal(&mut self, problem: &Problem, shell: &mut Shell) {
        // Someone else has taken this room a moment sooner, so the duel moves to one's own.
        let is_taken =
            matches!(problem.code, RefusalCode::MatchInProgress | RefusalCode::NotDriver);
        let own_room = shell.connection.own_room();
        if let Some(duel @ (MatchAction::PlayBot(..) | MatchAction::Retry(_))) =
            self.seating.current_action(shell)
            && is_taken
            && own_room != self.room().room
        {
            return self.arrange_in(own_room, duel.clone(), shell);
        }
        let is_explained = self.seating.on_refusal(problem, self.games.room(), shell)
            || self.panels.ask.on_refusal(problem, shell);
        if !is_explained && shell.connection.should_report(problem) {
            shell.notify(Notice::Problem(problem.clone()));
        }
    }

    /// Scrolls to the result's card again, after an answer has made it taller.
    fn keep_result_in_view(&self, shell: &mut Shell) {
        if shell.shows_play() && self.is_result_new(shell) && self.has_played() {
            shell.perform(Effect::ShowBoard);
        }
    }
}

/// Tells the relay whether this page plays step by step, which the rankings show.
fn send_pace(shell: &mut Shell) {
    let step_by_step = shell.settings.speed == Speed::Step;
    shell.connection.send(ClientMessage::Pace { step_by_step });
}
