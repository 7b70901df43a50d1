//! The page's connection to the relay: the room's socket, the greeting, and HTTP requests.

mod credentials;
mod fetch;
mod http;
mod mcp;
mod membership;
mod requests;
mod retry;
#[cfg(test)]
mod tests;
mod watchdog;

use snake_shared::{
    ids::PlayerKey,
    wire::{ClientMessage, OwnAccount, Problem, RefusalCode, RelayInfo, ServerMessage},
};

use self::requests::Requests;
pub use self::{
    credentials::Credentials,
    fetch::{Fetch, OnReturn},
    http::{Load, Resource, failure, game_url, parse, refusal},
    mcp::McpClient,
    membership::{Login, Membership},
    watchdog::{Alarm, Watchdog},
};
pub(crate) use self::{
    requests::{Pending, Ticket},
    retry::Retry,
};
use crate::shell::{Effect, Settings};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConnectionStatus {
    /// The page has not joined a room, because its screen has no use for one.
    Closed,
    Connecting,
    Online,
    Offline,
    /// The relay rejected the room's name, so retrying is pointless.
    Refused(Problem),
}

/// A change in the connection that a screen may have to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ConnectionEvent {
    /// The room's state has arrived on a new socket.
    Connected,
    /// The relay has said what this page may do.
    Greeted,
    /// The relay has sent everything that follows from this request.
    Answered(Ticket),
    /// The page has stopped being online. No pending request will be answered.
    Lost,
}

#[derive(Debug)]
pub struct Connection {
    status: ConnectionStatus,
    credentials: Credentials,
    pub membership: Membership,
    /// The token that is presented, followed by those still to try.
    tokens: Vec<String>,
    /// The `hello` that the relay has yet to answer.
    greeting: Option<Ticket>,
    can_drive: bool,
    is_operator: bool,
    requests: Requests,
    watchdog: Watchdog,
    /// The number of components that are waiting for an HTTP response.
    waiting_components: usize,
    info: Option<RelayInfo>,
    info_retry: Retry,
    effects: Vec<Effect>,
}

impl Connection {
    pub(crate) fn new(credentials: Credentials, login: Option<Login>) -> Self {
        Self {
            status: ConnectionStatus::Closed,
            membership: Membership::of(login),
            credentials,
            tokens: Vec::new(),
            greeting: None,
            can_drive: true,
            is_operator: true,
            requests: Requests::default(),
            watchdog: Watchdog::default(),
            waiting_components: 0,
            info: None,
            info_retry: Retry::default(),
            effects: Vec::new(),
        }
    }

    pub fn status(&self) -> &ConnectionStatus {
        &self.status
    }

    pub fn is_online(&self) -> bool {
        self.status == ConnectionStatus::Online
    }

    /// Whether the relay has said what this page may do.
    pub fn is_greeted(&self) -> bool {
        self.is_online() && self.greeting.is_none()
    }

    /// False once a shared relay has said that this page may not drive its room.
    pub fn can_drive(&self) -> bool {
        self.can_drive
    }

    pub fn is_operator(&self) -> bool {
        self.is_operator
    }

    /// Whether this page may take a seat that is open.
    pub fn may_sit(&self) -> bool {
        self.can_drive || self.membership.account.is_some()
    }

    /// The last token that the relay accepted from this browser. Unlike [`Self::token`], it is
    /// known without a socket.
    pub fn stored_token(&self) -> Option<&str> {
        self.credentials.token.as_deref()
    }

    /// The bearer token with which `resource` is fetched, if its content depends on who asks.
    pub fn bearer_for(&self, resource: &Resource) -> Option<&str> {
        match resource {
            Resource::Info => self.token(),
            Resource::OwnAccount => self.membership.key().map(PlayerKey::as_str),
            Resource::Game(_) | Resource::Review(_) => None,
        }
    }

    /// The token that the page presents to the relay.
    pub fn token(&self) -> Option<&str> {
        self.tokens.first().map(String::as_str)
    }

    pub fn info(&self) -> Option<&RelayInfo> {
        self.info.as_ref()
    }

    /// Whether the relay is known to require a token.
    pub fn is_relay_shared(&self) -> bool {
        self.info().is_some_and(|info| info.protected)
    }

    /// This browser's own room. It never changes, so an AI that was set up for it keeps working.
    pub fn own_room(&self) -> String {
        if let Some(home) = self.membership.home() {
            return home.to_owned();
        }
        // The id is a long random number, whose first and last digits are the least uniform.
        let id = &self.credentials.browser;
        format!("room-{}", id.get(2..8).unwrap_or(id))
    }

    pub(crate) fn open(&mut self) {
        if self.status == ConnectionStatus::Closed {
            self.status = ConnectionStatus::Connecting;
            self.effects.push(Effect::OpenSocket);
        }
    }

    pub(crate) fn close(&mut self) -> Option<ConnectionEvent> {
        if self.status != ConnectionStatus::Closed {
            self.effects.push(Effect::CloseSocket);
        }
        self.stop(ConnectionStatus::Closed)
    }

    /// Records that the socket has failed. The browser keeps trying to reconnect.
    pub(crate) fn disconnect(&mut self) -> Option<ConnectionEvent> {
        match self.status {
            ConnectionStatus::Closed | ConnectionStatus::Refused(_) => None,
            _ => self.stop(ConnectionStatus::Offline),
        }
    }

    fn stop(&mut self, status: ConnectionStatus) -> Option<ConnectionEvent> {
        let was_online = self.is_online();
        self.status = status;
        self.requests.abandon();
        was_online.then_some(ConnectionEvent::Lost)
    }

    pub(crate) fn send(&mut self, message: ClientMessage) {
        self.effects.push(Effect::Send(message));
    }

    /// Marks the end of a request's messages. Offline, no answer can come, so there is no ticket.
    pub(crate) fn await_answer(&mut self) -> Option<Ticket> {
        if !self.is_online() {
            return None;
        }
        self.send(ClientMessage::Ping);
        Some(self.requests.issue())
    }

    /// The request that the relay's messages are answering.
    pub(crate) fn current_request(&self) -> Option<Ticket> {
        self.requests.oldest()
    }

    /// Records a refusal, and returns whether the user should be told of it.
    pub(crate) fn should_report(&mut self, problem: &Problem) -> bool {
        use RefusalCode::*;
        match problem.code {
            // The board explains a bad room. The others refuse steps that a game has outrun.
            BadRoom | WrongTurn | StaleGame | GameOver | AlreadyMoved | Eliminated => false,
            // A refused key is reported once, and not on every connection.
            Unauthorized if self.greeting.is_some() || self.membership.is_player() => false,
            _ => self.requests.record_refusal(),
        }
    }

    /// Tells the relay this page's token, and its player's key or name.
    pub(crate) fn introduce(&mut self, settings: &Settings) {
        self.say_hello(self.membership.key().cloned(), settings);
    }

    fn say_hello(&mut self, key: Option<PlayerKey>, settings: &Settings) {
        let token = self.token().map(str::to_owned);
        self.send(ClientMessage::Hello { token, key, player: settings.player() });
    }

    pub(crate) fn receive(
        &mut self,
        message: &ServerMessage,
        settings: &Settings,
        now: f64,
    ) -> Option<ConnectionEvent> {
        self.watchdog.hear(now);
        match message {
            ServerMessage::State(_) if !self.is_online() => {
                self.connect(settings);
                return Some(ConnectionEvent::Connected);
            }
            ServerMessage::Pong => {
                let ticket = self.requests.finish()?;
                if self.greeting == Some(ticket) {
                    return self.finish_greeting(settings);
                }
                return Some(ConnectionEvent::Answered(ticket));
            }
            ServerMessage::Welcome { can_drive, is_operator, player, .. } => {
                self.can_drive = *can_drive;
                self.is_operator = *is_operator;
                if let Some(login) = self.membership.welcome(player.clone()) {
                    self.effects.push(Effect::SaveLogin(Some(login)));
                }
            }
            // Another player may have claimed a room that was free at the greeting.
            ServerMessage::Start(room) if !self.is_operator => {
                self.can_drive = self.membership.owns(room);
            }
            ServerMessage::Error(problem) if problem.code == RefusalCode::BadRoom => {
                self.effects.push(Effect::CloseSocket);
                return self.stop(ConnectionStatus::Refused(problem.clone()));
            }
            _ => {}
        }
        None
    }

    fn connect(&mut self, settings: &Settings) {
        self.status = ConnectionStatus::Online;
        let Credentials { tab, browser, .. } = &self.credentials;
        self.send(ClientMessage::Tab { id: tab.clone(), browser: Some(browser.clone()) });
        self.tokens = self.credentials.tokens();
        self.greet(settings);
    }

    fn greet(&mut self, settings: &Settings) {
        // A key that has been refused is offered again only here, where a refusal is not shown.
        self.say_hello(self.membership.login.as_ref().map(|login| login.key.clone()), settings);
        self.greeting = self.await_answer();
    }

    /// Tries the next token if this one was refused. Otherwise the greeting is complete.
    fn finish_greeting(&mut self, settings: &Settings) -> Option<ConnectionEvent> {
        if !self.is_operator && self.tokens.len() > 1 {
            self.tokens.remove(0);
            self.greet(settings);
            return None;
        }
        self.greeting = None;
        if self.is_operator
            && let Some(token) = self.tokens.first()
        {
            self.credentials.accept(token);
            self.effects.push(Effect::SaveToken(token.clone()));
        }
        self.effects.push(Effect::Fetch(Resource::Info));
        if self.membership.is_player() && self.membership.bests.is_empty() {
            self.effects.push(Effect::Fetch(Resource::OwnAccount));
        }
        Some(ConnectionEvent::Greeted)
    }

    /// Takes the best scores from the answer of `api/me`. After an error, the next greeting asks
    /// again.
    pub(crate) fn receive_own_account(&mut self, body: &[u8]) {
        if let Ok(OwnAccount { account, bests }) = parse(body)
            && self.membership.is(&account)
        {
            for best in bests {
                self.membership.bests.record(best);
            }
        }
    }

    pub(crate) fn receive_info(&mut self, body: &[u8], now: f64) {
        match parse::<RelayInfo>(body) {
            Ok(info) => {
                // The operator's links must name their room as soon as a first player has joined.
                if info.join_link.is_some() && !info.has_players {
                    self.info_retry.schedule(now);
                } else {
                    self.info_retry = Retry::default();
                }
                self.info = Some(info);
            }
            Err(_) => self.info_retry.schedule(now),
        }
    }

    /// Counts a component that starts or stops waiting for an HTTP response.
    pub(crate) fn count_waiting(&mut self, is_waiting: bool) {
        let change = if is_waiting { 1 } else { -1 };
        self.waiting_components = self.waiting_components.saturating_add_signed(change);
    }

    /// Runs the timers. `is_user_waiting` makes the watchdog notice a silent relay sooner.
    pub(crate) fn tick(&mut self, is_user_waiting: bool, now: f64) -> Option<ConnectionEvent> {
        if !self.is_online() {
            return None;
        }
        if self.info_retry.take_if_due(now) {
            self.effects.push(Effect::Fetch(Resource::Info));
        }
        let expects_answer =
            is_user_waiting || self.waiting_components > 0 || self.current_request().is_some();
        match self.watchdog.check(expects_answer, now)? {
            Alarm::Probe => {
                self.await_answer();
                None
            }
            Alarm::Dead => {
                self.effects.push(Effect::Reconnect);
                self.disconnect()
            }
        }
    }

    pub(crate) fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }
}
