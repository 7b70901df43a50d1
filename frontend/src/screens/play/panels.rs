//! The tabbed panels beside the board. Their choices last until the page closes.

use snake_shared::{
    connect::Application,
    engine::{Ruleset, Size},
    wire::{ClientMessage, RoomState, Subscriptions},
};

use super::{Ask, AskAction, Traffic, TrafficAction};
use crate::{
    connection::ConnectionEvent,
    shell::{Effect, Shell},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    Ask,
    Moves,
    Arena,
    Connect,
    Traffic,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PanelAction {
    Open(Panel),
    /// Opens the panel from a button that may be far from it, and scrolls to it.
    JumpTo(Panel),
    /// Gives the panels the whole height of their column, or takes it back.
    Enlarge(bool),
    MatchMode(Ruleset),
    MatchSeats(usize),
    MatchSide(u8),
    Client(Application),
    OverHttp(bool),
    Ask(AskAction),
    Traffic(TrafficAction),
}

#[derive(Debug)]
pub struct Panels {
    /// The panel that the user has chosen, if they have.
    pub chosen: Option<Panel>,
    pub is_enlarged: bool,
    pub match_mode: Ruleset,
    pub match_seats: usize,
    pub match_side: u8,
    /// The MCP client whose settings the Connect panel shows.
    pub client: Application,
    pub over_http: bool,
    pub ask: Ask,
    pub traffic: Traffic,
    /// What the socket has asked for. Asking again makes the relay repeat all that it has kept.
    subscriptions: Option<Subscriptions>,
}

impl Panel {
    /// The panel that `?panel=NAME` opens.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "ask" => Self::Ask,
            "moves" => Self::Moves,
            "arena" => Self::Arena,
            "connect" => Self::Connect,
            "traffic" => Self::Traffic,
            _ => return None,
        })
    }
}

impl Default for Panels {
    fn default() -> Self {
        Self {
            chosen: None,
            is_enlarged: false,
            match_mode: Ruleset::ARENA,
            match_seats: 2,
            match_side: Size::ARENA.width(),
            client: Application::ClaudeDesktop,
            over_http: false,
            ask: Ask::default(),
            traffic: Traffic::default(),
            subscriptions: None,
        }
    }
}

impl Panels {
    pub(crate) fn update(&mut self, action: PanelAction, room: &RoomState, shell: &mut Shell) {
        match action {
            PanelAction::Open(panel) => {
                self.chosen = Some(panel);
                self.subscribe(room, shell);
            }
            PanelAction::JumpTo(panel) => {
                self.update(PanelAction::Open(panel), room, shell);
                shell.perform(Effect::ShowPanel);
            }
            PanelAction::Enlarge(is_enlarged) => self.is_enlarged = is_enlarged,
            PanelAction::MatchMode(mode) => {
                // Solo is usually played alone, and no other mode can be.
                if mode.min_seats() != self.match_mode.min_seats() {
                    self.match_seats = mode.min_seats();
                }
                self.match_mode = mode;
            }
            PanelAction::MatchSeats(seats) => self.match_seats = seats,
            PanelAction::MatchSide(side) => self.match_side = side,
            PanelAction::Client(client) => self.client = client,
            PanelAction::OverHttp(over_http) => self.over_http = over_http,
            PanelAction::Ask(action) => {
                self.chosen = Some(Panel::Ask);
                self.ask.update(action, room, shell);
            }
            PanelAction::Traffic(action) => self.traffic.update(action, shell),
        }
    }

    pub(super) fn on_connection(
        &mut self,
        event: ConnectionEvent,
        room: &RoomState,
        shell: &mut Shell,
    ) {
        self.ask.on_connection(event);
        match event {
            ConnectionEvent::Connected => self.traffic.forget_live_messages(),
            ConnectionEvent::Greeted => {
                self.subscriptions = None;
                self.subscribe(room, shell);
            }
            ConnectionEvent::Answered(_) | ConnectionEvent::Lost => {}
        }
    }

    /// Tells the relay which optional streams the page shows, if that has changed.
    pub(super) fn subscribe(&mut self, room: &RoomState, shell: &mut Shell) {
        let connection = &mut shell.connection;
        let may_see_traffic = connection.is_operator() || connection.membership.owns(room);
        let wanted = Subscriptions {
            plan: shell.settings.show_plan,
            traffic: false,
            protocol: may_see_traffic && self.chosen == Some(Panel::Traffic),
            chat: true,
        };
        if connection.is_greeted() && self.subscriptions.replace(wanted) != Some(wanted) {
            connection.send(ClientMessage::Follow(wanted));
        }
    }
}
