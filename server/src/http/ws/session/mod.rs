//! One viewer's session in a room. It acts on each message that the viewer sends.

mod chat;
mod events;
mod identity;
mod seats;

use std::sync::Arc;

use futures_util::{StreamExt, future::OptionFuture};
use snake_game::{
    CommandOutcome, RoomGame,
    permission::{Attempt, Clearance, Purpose, Role, authorize},
    refusal::{Refusal, error_excerpt},
};
use snake_shared::{
    ids::SeatKey,
    names::RoomName,
    wire::{ClientMessage, PageStanding, ServerMessage, Subscriptions},
};
use snake_system::encoding::decode_json;

use super::{
    absence::AttendedSeat,
    feeds::{self, Feeds},
    player::PlayerEvent,
    requests,
    viewer::Viewer,
};
use crate::{
    ask::Assistant,
    relay::{Links, Relay},
    room::{AudienceMessage, Request, RoomHandle, SocketWriter, frames},
};

/// Where a viewer has connected.
pub struct Site {
    pub room: RoomName,
    /// The links that work from the viewer's address.
    pub links: Links,
    pub assistant: Arc<Assistant>,
}

/// The viewer is in the room's audience until this is dropped.
pub struct Session<'a> {
    relay: &'a Arc<Relay>,
    site: &'a Site,
    room: RoomHandle,
    viewer: Viewer,
    /// The seat of a browser that has no key. This is boxed, because most sockets only watch.
    attended_seat: Option<Box<AttendedSeat>>,
    feeds: Option<Box<Feeds>>,
}

/// Something that a session must act on, other than a message from its viewer.
pub enum SessionEvent {
    Player(PlayerEvent),
    Feed(Box<ServerMessage>),
}

impl<'a> Session<'a> {
    pub fn join(relay: &'a Arc<Relay>, site: &'a Site, writer: &Arc<SocketWriter>) -> Self {
        let room = relay.rooms.open(&site.room);
        room.join(Arc::clone(writer));
        Self {
            relay,
            site,
            room,
            viewer: Viewer::new(writer.viewer, relay.classify(None).role()),
            attended_seat: None,
            feeds: None,
        }
    }

    /// Waits for news of the viewer's player or, if it `has_capacity` for more, for a message of
    /// its feeds. This is cancel safe.
    pub async fn next_event(&mut self, has_capacity: bool) -> SessionEvent {
        let of_player =
            OptionFuture::from(self.viewer.player.as_mut().map(|it| Box::pin(it.next_event())));
        let of_feeds = OptionFuture::from(self.feeds.as_mut().map(|feeds| feeds.next()));
        tokio::select! {
            biased;
            Some(event) = of_player => SessionEvent::Player(event),
            Some(Some(message)) = of_feeds, if has_capacity => {
                SessionEvent::Feed(Box::new(message))
            }
            else => std::future::pending().await,
        }
    }

    /// Passes `event` on to the viewer, or closes its socket if its key is no longer valid.
    pub async fn react(&mut self, event: SessionEvent, writer: &SocketWriter) {
        match event {
            SessionEvent::Player(PlayerEvent::Revoked) => writer.refuse(&Refusal::RevokedKey),
            SessionEvent::Player(PlayerEvent::Renamed) => self.welcome().await,
            SessionEvent::Player(PlayerEvent::Seats(seats)) => {
                self.send(ServerMessage::OwnSeats { seats });
            }
            SessionEvent::Feed(message) => self.send(*message),
        }
    }

    /// Acts on one message, and sends the viewer any refusal. `text` is `None` for a binary
    /// message.
    pub async fn receive(&mut self, text: Option<&str>) {
        // A flood of messages must not keep a revocation from taking effect.
        if self.viewer.player.as_ref().is_some_and(|player| player.is_revoked()) {
            return self.report(Err(Refusal::RevokedKey));
        }
        let handled = match parse(text) {
            Ok(message) => self.handle(message).await,
            Err(refusal) => Err(refusal),
        };
        self.report(handled);
    }

    /// Has the room send the viewer its whole state.
    pub fn resync(&self) {
        self.room.notify(AudienceMessage::Resync(self.viewer.number));
    }

    /// Sends a message through the room, which keeps it in order with the room's broadcasts.
    fn send(&self, message: ServerMessage) {
        self.room.notify(AudienceMessage::Tell(self.viewer.number, frames::of([message])));
    }

    fn report(&self, result: Result<(), Refusal>) {
        if let Err(refusal) = result {
            self.send(ServerMessage::Error(refusal.problem()));
        }
    }

    async fn handle(&mut self, message: ClientMessage) -> Result<(), Refusal> {
        match message {
            ClientMessage::Hello { token, key, player } => self.greet(token, key, player).await,
            ClientMessage::Sign { game_id } => self.sign(game_id).await?,
            ClientMessage::Tab { id, browser } => self.identify(&id, browser.as_deref()).await?,
            ClientMessage::Pace { step_by_step } => self.viewer.step_by_step = step_by_step,
            ClientMessage::Ping => self.send(ServerMessage::Pong),
            ClientMessage::GetState => self.resync(),
            ClientMessage::Follow(subscriptions) => self.follow(subscriptions).await?,
            ClientMessage::Ask { text, model } => self.ask_model(&text, model.as_deref()).await?,
            ClientMessage::StopAnswer => self.stop_answer()?,
            ClientMessage::ClearChat => self.clear_chat().await?,
            ClientMessage::ShowChat { shown } => self.show_chat(shown).await?,
            ClientMessage::SetModel(settings) => self.set_model(settings)?,
            ClientMessage::GetStanding { seat } => {
                let standing = self.standing(seat).await?;
                self.send(ServerMessage::Standing(standing));
            }
            ClientMessage::GetKeptSeats => {
                let seats = self.inspect_as(Clearance::Owner, RoomGame::kept_seats).await?;
                self.send(ServerMessage::KeptSeats { seats });
            }
            ClientMessage::ResumeSeat { seat } => self.resume_seat(seat).await?,
            ClientMessage::FindSeat => self.find_seat().await?,
            ClientMessage::Challenge { player_id, mode } => self.challenge(player_id, mode).await?,
            ClientMessage::LeaveMatch { game_id, seat } => self.leave_match(game_id, seat).await?,
            ClientMessage::StartAttempt { event, take_over } => {
                self.start_attempt(&event, take_over).await?
            }
            ClientMessage::GetEvent { event } => self.send_event(&event).await?,
            ClientMessage::EnterLeague { event } => self.enter_league(&event).await?,
            ClientMessage::LeaveLeague { event } => self.leave_league(&event).await?,
            command => {
                let takes_a_seat = matches!(
                    command,
                    ClientMessage::StartMatch { join: true, .. } | ClientMessage::RetryMatch { .. }
                );
                if let Some(request) = requests::translate(command, self.viewer.request())? {
                    self.run_command(request).await?;
                }
                if takes_a_seat {
                    self.find_seat().await?;
                }
            }
        }
        Ok(())
    }

    /// Runs `read` on the room's game, if the viewer has `clearance` there.
    async fn inspect_as<T: Send + 'static>(
        &mut self,
        clearance: Clearance,
        read: impl FnOnce(&RoomGame) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        self.inspect_in_role(self.viewer.role, clearance, read).await
    }

    async fn inspect_in_role<T: Send + 'static>(
        &mut self,
        role: Role,
        clearance: Clearance,
        read: impl FnOnce(&RoomGame) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let accounts = self.relay.services().players.accounts();
        let sender = self.viewer.sender();
        let checked_read = move |game: &RoomGame| {
            let purpose = Purpose::Read(clearance);
            authorize(game, &accounts, Attempt { sender: &sender, role, snake: None, purpose })?;
            Ok(read(game))
        };
        self.room.inspect(checked_read).await?
    }

    /// A viewer who is refused the room's MCP messages still gets the rest.
    async fn follow(&mut self, wanted: Subscriptions) -> Result<(), Refusal> {
        let Site { room, assistant, .. } = self.site;
        self.room.notify(AudienceMessage::FollowPlan(self.viewer.number, wanted.plan));
        let mut feeds = Feeds::new();
        if wanted.chat {
            let asker = self.asker().ok();
            let own = asker.as_ref().map(|asker| assistant.conversation_of(asker));
            feeds.extend(asker.map(|asker| feeds::models(assistant, &asker)));
            feeds.extend(own.clone().map(feeds::own_chat));
            feeds.push(feeds::shown_chats(self.relay, assistant, room, own));
        }
        let mut permission = Ok(());
        if wanted.traffic || wanted.protocol {
            permission = self.inspect_as(Clearance::Owner, |_| ()).await;
        }
        if permission.is_ok() {
            feeds.extend(wanted.traffic.then(|| feeds::traffic(self.relay, room)));
            feeds.extend(wanted.protocol.then(|| feeds::protocol(self.relay, room)));
        }
        self.feeds = (!feeds.is_empty()).then(|| Box::new(feeds));
        permission
    }

    /// The viewer's share in the room's game and, once that is over, its place in the rankings.
    async fn standing(&mut self, seat_key: Option<SeatKey>) -> Result<PageStanding, Refusal> {
        let identity = self.viewer.identity();
        let read = move |game: &RoomGame| {
            let snake = seat_key.and_then(|key| game.snake_of(&key).ok());
            let player = snake.and_then(|snake| game.state().player_of(snake)).cloned();
            let finished = game.position().is_over().then_some(game.position().rules);
            let is_loss = snake.is_some_and(|snake| game.is_lost_by(snake));
            (PageStanding { is_loss, ..game.standing_of(&identity) }, finished, player)
        };
        let (mut standing, finished, player) = self.room.inspect(read).await?;
        let Some(game_id) = standing.game_id.clone() else { return Ok(standing) };
        standing.place = match (finished, player) {
            (Some(rules), _) if rules.is_classic() => {
                self.relay.read(move |store| store.place_of_game(&game_id)).await?
            }
            (Some(rules), Some(player)) if !standing.is_unrated => {
                self.relay.read(move |store| store.place_of_player(&player, rules)).await?
            }
            _ => None,
        };
        Ok(standing)
    }

    /// Runs a command, and sends the viewer any key that it issues. The room broadcasts the rest.
    async fn run_command(&mut self, request: Request) -> Result<(), Refusal> {
        match self.room.try_ask(request).await?.outcome {
            Some(CommandOutcome::LobbyOpened { host_key, .. }) => {
                self.send(ServerMessage::Hosting { host_key });
            }
            Some(CommandOutcome::Joined { snake, seat_key }) => {
                self.seat(seat_key, snake);
            }
            Some(CommandOutcome::Invited { seat_key }) => {
                self.send(ServerMessage::Invitation { seat: seat_key });
            }
            _ => {}
        }
        Ok(())
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.room.leave(self.viewer.number);
    }
}

fn parse(text: Option<&str>) -> Result<ClientMessage, Refusal> {
    let unreadable = |cause: &str| {
        Refusal::BadMessage(format!(
            "A message is a JSON object with a `type`, sent as text: {cause}."
        ))
    };
    let text = text.ok_or_else(|| unreadable("this one is binary"))?;
    serde_json::from_str(&decode_json(text.as_bytes()))
        .map_err(|error| unreadable(&error_excerpt(&error)))
}
