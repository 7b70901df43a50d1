//! Which panels this page has, and what it lets an AI do in the room.

use snake_shared::{
    ids::GameId,
    wire::{RoomState, Seat, ServerMessage, Status},
};

use super::{MatchAction, Panel, PanelAction, PlayScreen, TrafficAction, traffic::is_log_file};
use crate::{
    connection::McpClient,
    route::Screen,
    shell::{Effect, Shell},
};

impl PlayScreen {
    /// Whether a model or the console may act in this room for this page. The operator gets neither
    /// in a player's room, where they would bypass the question that the page's buttons ask first.
    pub fn may_call_tools(&self, shell: &Shell) -> bool {
        shell.connection.can_drive() && self.other_owner(shell).is_none()
    }

    /// The page as an MCP client called `name`, with its own rights and in its own room.
    pub fn mcp_client(&self, name: &'static str, shell: &Shell) -> Option<McpClient> {
        let connection = &shell.connection;
        if !connection.is_greeted() || !self.may_call_tools(shell) {
            return None;
        }
        let acts_as_player = connection.membership.owns(self.room()) || !connection.is_operator();
        let token = match connection.membership.key() {
            Some(key) if acts_as_player => Some(key.as_str()),
            _ => connection.token().filter(|_| connection.is_relay_shared()),
        };
        Some(McpClient { name, room: self.room().room.clone(), token: token.map(str::to_owned) })
    }

    /// The panels that have a tab, in order.
    pub fn tabs(&self, shell: &Shell) -> Vec<Panel> {
        let can_drive = shell.connection.can_drive();
        let tabs = [
            (Panel::Ask, self.may_call_tools(shell) || self.panels.ask.shown.is_some()),
            (Panel::Moves, !self.shown(shell).room.is_match()),
            (Panel::Arena, can_drive),
            (Panel::Connect, can_drive),
            (Panel::Traffic, can_drive || self.panels.traffic.shows_a_file()),
        ];
        tabs.into_iter().filter_map(|(panel, has_tab)| has_tab.then_some(panel)).collect()
    }

    /// The panel that the user chose, or else the first that has something to offer. An empty Ask
    /// panel gives way to a match's seats, and to the notes of an AI that plays from elsewhere.
    pub fn open_panel(&self, shell: &Shell) -> Option<Panel> {
        let tabs = self.tabs(shell);
        let ask = &self.panels.ask;
        let room = self.room();
        let has_more_to_show = room.is_match() || room.recent().iter().any(|it| it.note.is_some());
        let has_conversation = !ask.own.entries.is_empty() || ask.shown.is_some();
        let is_idle = |panel| {
            panel == Panel::Ask && !has_conversation && (has_more_to_show || ask.is_unavailable())
        };
        let chosen = self.panels.chosen.filter(|panel| tabs.contains(panel));
        chosen.or_else(|| tabs.into_iter().find(|&panel| !is_idle(panel)))
    }

    /// The message that would bring the model into this page's match, or back to it, if the model
    /// is idle and the match is waiting.
    pub fn request_to_play(&self, shell: &Shell) -> Option<String> {
        let (room, ask) = (self.room(), &self.panels.ask);
        let model =
            ask.model().filter(|_| self.may_call_tools(shell) && !ask.own.status.is_busy)?;
        if !self.is_in_match() {
            None
        } else if ask.has_played_in(room) {
            Some(shell.phrases().ask.play_on_request.to_owned())
        } else {
            let has_seat = room.status == Status::Ready && room.seats().iter().any(Seat::is_open);
            has_seat.then(|| duel_request(model, room, shell))
        }
    }

    pub(super) fn is_duel_with_model(&self) -> bool {
        self.room().seats().len() == 2 && self.panels.ask.has_played_in(self.room())
    }

    /// Opens `bytes` in the protocol view if they are a log of messages, and returns whether they
    /// are.
    pub(crate) fn open_if_log(&mut self, bytes: &[u8], shell: &mut Shell) -> bool {
        if !is_log_file(bytes) {
            return false;
        }
        self.panels.traffic.update(TrafficAction::OpenFile(bytes.to_vec()), shell);
        if self.panels.traffic.shows_a_file() {
            self.panels.update(PanelAction::JumpTo(Panel::Traffic), self.games.room(), shell);
            if !shell.shows_play() {
                shell.go_to(Screen::Play);
            }
        }
        true
    }

    /// Follows the messages that concern the Ask panel and the protocol view.
    pub(super) fn receive_for_panels(&mut self, message: &ServerMessage, shell: &mut Shell) {
        // Only a `chat` message can report a failure, so a game's steps skip the search for the
        // panel.
        let is_ask_in_view = matches!(message, ServerMessage::Chat(_))
            && shell.shows_play()
            && !shell.is_compact
            && self.open_panel(shell) == Some(Panel::Ask);
        let ask = &mut self.panels.ask;
        ask.receive(message, is_ask_in_view, shell);
        match message {
            ServerMessage::Protocol { exchanges } => self.panels.traffic.record_all(exchanges),
            // Only now is the lobby known to be this page's own.
            ServerMessage::Hosting { .. }
                if matches!(
                    self.seating.current_action(shell),
                    Some(MatchAction::PlayModel(_))
                ) =>
            {
                let model = ask.model().unwrap_or_default();
                ask.say(duel_request(model, self.games.room(), shell), shell);
            }
            // On a phone the panel is below the board, where the model's game would go unseen.
            ServerMessage::Start(_) if shell.is_compact && ask.is_answering_this_page => {
                shell.perform(Effect::ShowBoard);
            }
            _ => {}
        }
    }
}

/// The request names the match, because a small model fills in every argument, and guesses if it
/// must.
fn duel_request(model: &str, room: &RoomState, shell: &Shell) -> String {
    (shell.phrases().ask.duel_request)(model, room.game_id.as_ref().map_or("", GameId::as_str))
}
