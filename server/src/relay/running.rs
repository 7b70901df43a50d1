//! The state that every transport shares while this process runs the relay.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use snake_game::{refusal::Refusal, secret};
use snake_shared::{
    ids::{GameId, SeatKey},
    names::RoomName,
};
use snake_store::{Reader, StoreError};
use snake_system::random;
use tokio::sync::{Semaphore, SemaphorePermit};
use url::Url;

use super::{
    links::Links,
    protocol_logs::ProtocolLogs,
    registration::Throttles,
    seat_holders::SeatHolders,
    settings::{ListenAddress, Settings},
};
use crate::{
    events::Events,
    pictures::Pictures,
    room::{RoomHandle, Rooms, Services},
    saved_games::SavedGames,
};

/// The largest request body or socket message.
pub const MAX_MESSAGE_BYTES: usize = 64 * 1024;

/// The rooms of one data folder, with the settings and secrets under which they are served.
pub struct Relay {
    pub rooms: Rooms,
    pub saved_games: SavedGames,
    pub pictures: Pictures,
    pub events: Events,
    pub settings: Settings,
    /// The address of the page, as it is given to people.
    pub url: Url,
    /// The operator's token, if the relay is shared.
    pub token: Option<String>,
    /// The bearer token of forwarded requests. This user's other processes read it in `relay.json`.
    pub peer_secret: String,
    pub seat_holders: SeatHolders,
    pub protocol_logs: ProtocolLogs,
    pub(super) throttles: Throttles,
    socket_slots: Semaphore,
    serial: AtomicU64,
}

impl Relay {
    pub fn new(rooms: Rooms, settings: Settings, url: Url, token: Option<String>) -> Arc<Self> {
        let saved_games = SavedGames::new(rooms.clone());
        let registry = rooms.clone();
        Arc::new(Self {
            pictures: Pictures::new(rooms.clone(), saved_games.clone()),
            events: Events::new(rooms.clone()),
            socket_slots: Semaphore::new(settings.max_sockets()),
            peer_secret: random::secret(),
            seat_holders: SeatHolders::default(),
            protocol_logs: ProtocolLogs::new(move |room| registry.is_in_memory(room)),
            throttles: Throttles::default(),
            serial: AtomicU64::new(1),
            rooms,
            saved_games,
            settings,
            url,
            token,
        })
    }

    pub fn services(&self) -> &Services {
        self.rooms.services()
    }

    /// A number that this relay has not given out before, to identify a viewer.
    pub fn next_serial(&self) -> u64 {
        self.serial.fetch_add(1, Ordering::Relaxed)
    }

    /// Reserves one of the `--max-sockets` slots until the permit is dropped.
    pub fn socket_slot(&self) -> Result<SemaphorePermit<'_>, Refusal> {
        self.socket_slots.try_acquire().or(Err(Refusal::SocketLimit(self.settings.max_sockets())))
    }

    /// How many sockets are open.
    pub fn sockets(&self) -> usize {
        self.settings.max_sockets() - self.socket_slots.available_permits()
    }

    /// The links to give a caller: those for the address by which it reached the relay over HTTP,
    /// or else those for the relay's own address.
    pub fn links(&self, of_caller: Option<&Links>) -> Links {
        let mut links = of_caller.cloned().unwrap_or_else(|| Links::under(&self.url));
        links.has_players = self.has_players();
        links
    }

    pub fn has_players(&self) -> bool {
        self.services().players.accounts().count() > 0
    }

    /// The page's address on each of this machine's IPv4 networks, if the relay listens on all of
    /// them and has no public URL.
    pub fn network_links(&self) -> Vec<Url> {
        let is_everywhere =
            matches!(self.settings.listen_on, Some(ListenAddress::Ip(ip)) if ip.is_unspecified());
        if !is_everywhere || self.settings.public_url.is_some() {
            return Vec::new();
        }
        let addresses =
            if_addrs::get_if_addrs().into_iter().flatten().map(|interface| interface.ip());
        let link = |address| {
            let mut link = self.url.clone();
            link.set_ip_host(address).ok().map(|()| link)
        };
        addresses
            .filter(|address| address.is_ipv4() && !address.is_loopback())
            .filter_map(link)
            .collect()
    }

    /// The page's address with the token in its fragment, which browsers send to no server.
    pub fn play_url(&self) -> String {
        let Some(token) = &self.token else { return self.url.to_string() };
        let token: String = url::form_urlencoded::byte_serialize(token.as_bytes()).collect();
        format!("{}#token={token}", self.url)
    }

    /// `text` with the token and any key hidden, wherever in it a model may have pasted them.
    pub fn without_secrets(&self, mut text: String) -> String {
        if let Some(token) = &self.token {
            text = text.replace(token, secret::HIDDEN);
        }
        secret::redact(&mut text);
        text
    }

    /// Runs a quick query. A slow one belongs in [`SavedGames`], because rooms load through this
    /// queue.
    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, Refusal> {
        Ok(self.services().store.reads.run(query).await?)
    }

    /// The room of the match that issued `key`. The room itself checks the rest of the key.
    pub async fn room_of_key(&self, key: &SeatKey) -> Result<RoomHandle, Refusal> {
        self.room_of_match(key.game_id().ok_or(Refusal::BadSeat)?).await
    }

    /// The room of the match that a seat key or a host key claims to belong to.
    pub async fn room_of_match(&self, game_id: GameId) -> Result<RoomHandle, Refusal> {
        let room = self.read(move |store| store.room_of_game(&game_id)).await?;
        Ok(self.rooms.open(&RoomName::parse(&room.ok_or(Refusal::BadSeat)?)?))
    }
}
