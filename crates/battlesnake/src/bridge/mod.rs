//! `snake-mcp bot`: plays a local webhook on a relay, as a player.
//!
//! Both connections are made from here, so the bot can be behind NAT, and the relay never calls an
//! address that a player gave. The room's socket tells when it is the bot's move. The seat is taken
//! and moved through the relay's tools, so the match waits for the bot as it does for an MCP
//! client.

mod event;
mod relay;
mod seat;

use std::{io::Write, time::Duration};

use anyhow::{Context, bail};
use reqwest::Url;
use snake_http_client::parse_url;
use snake_shared::{
    ids::{GameId, PlayerKey},
    names::RoomName,
    wire::{RoomState, WEBHOOK_TIMEOUT_MS},
};
use snake_system::terminal::printable;
use tokio::time::sleep;

use self::{
    event::EventPlayer,
    relay::{RelayError, RemoteRoom, RoomSocket},
    seat::Seat,
};
use crate::{Webhook, WebhookFactory};

const RECONNECT_DELAY: Duration = Duration::from_secs(1);

/// The flags of `snake-mcp bot`.
#[derive(clap::Args)]
pub struct Options {
    /// The bot's own address, such as http://localhost:8000
    #[arg(value_name = "URL", value_parser = parse_url)]
    url: Url,
    /// The relay's address, your personal link, or a link to a room
    #[arg(long, value_name = "URL", value_parser = parse_url)]
    relay: Url,
    /// The bot's name, which follows its player's
    #[arg(long, default_value = "bot")]
    name: String,

    /// Play every duel of this league, or one attempt at this race, and then exit
    #[arg(long, value_name = "NAME")]
    event: Option<String>,
}

/// Takes a seat in each match that opens in one room, and plays it. The room is `room`, or else
/// that of the relay's link, or else the home of the player who has `key`. When `stop` completes,
/// it gives up any seat in a lobby. With `--event`, or an event's link, it plays that instead.
///
/// # Errors
///
/// Fails if the bot or the relay cannot be reached at first, or if the relay refuses the key. Later
/// outages are reported and waited out.
pub async fn run(
    options: Options,
    key: Option<PlayerKey>,
    room: Option<RoomName>,
    stop: impl Future<Output = ()>,
) -> anyhow::Result<()> {
    let timeout = Duration::from_millis(WEBHOOK_TIMEOUT_MS.into());
    let webhook = WebhookFactory::for_occasional_requests(timeout).add(&options.url)?;
    // A bot need not answer `GET /`, but something must be listening.
    if let Err(cause) = webhook.probe().await {
        bail!("the bot cannot be reached: {cause}. Start it first");
    }
    let linked = options.relay.query_pairs().find(|(name, _)| name == "event");
    let event = options.event.or(linked.map(|(_, event)| event.into_owned()));
    let room = RemoteRoom::find(options.relay, key, room).await.context("cannot use the relay")?;
    if let Some(event) = event {
        let player = EventPlayer { webhook, home: room, name: options.name, event };
        return tokio::select! {
            played = player.play() => Ok(played?),
            () = stop => Ok(()),
        };
    }
    let mut socket = room.watch().await.context("cannot use the relay")?;
    tell(&format!("{} will take a seat in each match at {}", options.name, room.watch_url()));

    let mut bridge =
        Bridge { webhook, room, name: options.name, seat: None, refused: None, left: None };
    tokio::select! {
        error = bridge.play(&mut socket) => return Err(error.into()),
        () = stop => {}
    }
    if let Some(seat) = bridge.seat {
        bridge.room.leave_match(socket, seat.game_id, seat.key).await;
    }
    Ok(())
}

struct Bridge {
    webhook: Webhook,
    room: RemoteRoom,
    name: String,
    seat: Option<Seat>,
    /// The lobby in which the bot last got no seat. It tries again only once that has changed.
    refused: Option<LobbyView>,
    /// The match that the bot last left. It stays out of that, since a host may have freed its
    /// seat.
    left: Option<GameId>,
}

/// A match's id, and which of its seats are taken and which are kept.
type LobbyView = (Option<GameId>, Vec<(bool, bool)>);

impl Bridge {
    /// Follows the room through outages, until the relay refuses the bot for good.
    async fn play(&mut self, socket: &mut RoomSocket) -> RelayError {
        loop {
            let handled = match socket.next_state().await {
                Ok(state) => self.follow(state).await,
                Err(error) => Err(error),
            };
            match handled {
                Ok(()) => {}
                Err(error) if error.is_transient() => {
                    tell(&format!("Lost the relay: {error}. Trying again."));
                    *socket = self.reconnect().await;
                    tell("Connected again.");
                }
                Err(error) => return error,
            }
        }
    }

    async fn reconnect(&self) -> RoomSocket {
        loop {
            sleep(RECONNECT_DELAY).await;
            if let Ok(socket) = self.room.watch().await {
                return socket;
            }
        }
    }

    /// Does whatever the room's `state` calls for.
    async fn follow(&mut self, state: &RoomState) -> Result<(), RelayError> {
        if let Some(seat) = self.seat.take_if(|seat| seat.is_gone_from(state)) {
            self.left = Some(seat.game_id.clone());
            seat.leave(state, &self.webhook).await;
        }
        if let Some(seat) = &mut self.seat {
            return seat.play(state, &self.webhook, &self.room).await;
        }

        let seats = state.seats().iter().map(|seat| (seat.player.is_some(), seat.reserved));
        let lobby = Some((state.game_id.clone(), seats.collect()));
        if state.has_live_match() && state.game_id != self.left && lobby != self.refused {
            // A match that has begun is tried too, since a player gets back the seat that they
            // have.
            self.seat = Seat::take(state, &self.name, &self.webhook, &self.room).await?;
            match &mut self.seat {
                Some(seat) => return seat.play(state, &self.webhook, &self.room).await,
                None => self.refused = lobby,
            }
        }
        Ok(())
    }
}

/// Prints a line, without any control characters that a name may hold.
fn tell(text: &str) {
    let _ = writeln!(std::io::stdout(), "{}", printable(text));
}
