//! A running relay, as every transport sees it.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use snake_game::{refusal::Refusal, secret};
use snake_shared::{ids::SeatKey, names::RoomName};
use snake_store::{Fault, Reader};
use snake_system::random;
use tokio::sync::{Semaphore, SemaphorePermit};
use url::Url;

use super::{
    links::Links,
    painters::Painters,
    reviews::ReviewCache,
    seat_holders::SeatHolders,
    settings::{ListenAddress, Settings},
};
use crate::room::{RoomHandle, Rooms, Services};

/// The largest request body or socket message.
pub const MAX_MESSAGE_BYTES: usize = 64 * 1024;

/// The rooms of one data folder, with the settings and secrets under which they are served.
pub struct Relay {
    pub rooms: Rooms,
    pub settings: Settings,
    /// The page, as a person should be told it.
    pub url: Url,
    /// What driving needs, if the relay is shared.
    pub token: Option<String>,
    /// What other snake-mcp processes of this user present, having read it in the data folder.
    pub peer_secret: String,
    pub seat_holders: SeatHolders,
    pub(super) reviews: ReviewCache,
    pub(super) painters: Painters,
    socket_slots: Semaphore,
    serial: AtomicU64,
}

impl Relay {
    pub fn new(rooms: Rooms, settings: Settings, url: Url, token: Option<String>) -> Arc<Self> {
        let socket_slots = Semaphore::new(settings.max_sockets());
        let (peer_secret, serial) = (random::secret(), AtomicU64::new(1));
        let seat_holders = SeatHolders::default();
        Arc::new(Self {
            rooms,
            settings,
            url,
            token,
            peer_secret,
            seat_holders,
            reviews: ReviewCache::default(),
            painters: Painters::default(),
            socket_slots,
            serial,
        })
    }

    pub fn services(&self) -> &Services {
        self.rooms.services()
    }

    /// Whether someone who offers this token may drive.
    pub fn admits(&self, offered: Option<&str>) -> bool {
        let is_offered = |token: &String| offered.is_some_and(|it| secret::matches(token, it));
        self.token.as_ref().is_none_or(is_offered)
    }

    /// A number that this relay has not given out before.
    pub fn next_serial(&self) -> u64 {
        self.serial.fetch_add(1, Ordering::Relaxed)
    }

    pub fn socket_slot(&self) -> Result<SemaphorePermit<'_>, Refusal> {
        self.socket_slots.try_acquire().or(Err(Refusal::SocketLimit(self.settings.max_sockets())))
    }

    pub fn sockets(&self) -> usize {
        self.settings.max_sockets() - self.socket_slots.available_permits()
    }

    /// The links for a caller: its own if it came over HTTP, or else those for this machine.
    pub fn links(&self, of_caller: Option<&Links>) -> Links {
        of_caller.cloned().unwrap_or_else(|| Links::under(&self.url))
    }

    /// Where others on this machine's networks reach a relay that listens on all of them.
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

    /// The page with the token, in the fragment, which browsers send to no server.
    pub fn play_url(&self) -> String {
        let Some(token) = &self.token else { return self.url.to_string() };
        let token: String = url::form_urlencoded::byte_serialize(token.as_bytes()).collect();
        format!("{}#token={token}", self.url)
    }

    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(Reader<'_>) -> Result<T, Fault> + Send + 'static,
    ) -> Result<T, Refusal> {
        Ok(self.services().store.reads.run(query).await?)
    }

    /// The room of the match that issued `key`. The room itself checks the rest of the key.
    pub async fn room_of_key(&self, key: &str) -> Result<RoomHandle, Refusal> {
        let game_id = SeatKey::from(key).game_id().ok_or(Refusal::BadSeat)?;
        let room = self.read(move |store| store.room_of_game(&game_id)).await?;
        Ok(self.rooms.open(&RoomName::parse(&room.ok_or(Refusal::BadSeat)?)?))
    }
}
