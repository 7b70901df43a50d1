//! The tabbed panels beside the board. Their choices last until the page closes.

use snake_shared::{
    connect::Application,
    engine::Size,
    wire::{ClientMessage, RoomState},
};

use super::Traffic;
use crate::shell::{Effect, Shell};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    Moves,
    Arena,
    Connect,
    Traffic,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PanelAction {
    Open(Panel),
    /// Opens the panel from a button that may be far from it, and scrolls to it.
    JumpTo(Panel),
    MatchSeats(usize),
    MatchSide(u8),
    Client(Application),
    OverHttp(bool),
    /// Opens or closes the tool call with this id.
    ToggleCall(u64),
    CloseCalls,
}

#[derive(Debug)]
pub struct Panels {
    pub open: Panel,
    pub match_seats: usize,
    pub match_side: u8,
    /// The MCP client whose settings the Connect panel shows.
    pub client: Application,
    pub over_http: bool,
    pub traffic: Traffic,
}

impl Default for Panels {
    fn default() -> Self {
        Self {
            open: Panel::Moves,
            match_seats: 2,
            match_side: Size::ARENA.width(),
            client: Application::ClaudeDesktop,
            over_http: false,
            traffic: Traffic::default(),
        }
    }
}

impl Panels {
    pub(crate) fn update(&mut self, action: PanelAction, room: &RoomState, shell: &mut Shell) {
        match action {
            PanelAction::Open(panel) => {
                self.open = panel;
                self.subscribe(room, shell);
            }
            PanelAction::JumpTo(panel) => {
                self.update(PanelAction::Open(panel), room, shell);
                shell.perform(Effect::ShowPanel);
            }
            PanelAction::MatchSeats(seats) => self.match_seats = seats,
            PanelAction::MatchSide(side) => self.match_side = side,
            PanelAction::Client(client) => self.client = client,
            PanelAction::OverHttp(over_http) => self.over_http = over_http,
            PanelAction::ToggleCall(id) => self.traffic.toggle(id),
            PanelAction::CloseCalls => self.traffic.close_all(),
        }
    }

    /// Tells the relay which optional streams the page shows: the autopilot's route, and tool
    /// calls.
    pub(super) fn subscribe(&self, room: &RoomState, shell: &mut Shell) {
        let connection = &mut shell.connection;
        let is_owner = connection.membership.owns(room);
        let may_see_traffic = (connection.is_operator() || is_owner) && connection.is_greeted();
        connection.send(ClientMessage::Follow {
            plan: shell.settings.show_plan,
            traffic: may_see_traffic && self.open == Panel::Traffic,
        });
    }
}
