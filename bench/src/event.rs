//! The load of an event: a projector, and entrants who do what their pages would.

use std::{net::SocketAddr, sync::atomic::AtomicUsize, time::Duration};

use anyhow::{Context, Result};
use futures_util::future::try_join_all;
use serde_json::json;
use snake_shared::wire::{ClientMessage, EventFormat};
use tokio::time::{interval, sleep};

use crate::{
    moves::circling,
    server::Http,
    socket::{MessageType, Socket},
};

pub const ENTRANTS: u32 = 200;
const NAME: &str = "contest";
/// The page's speed Normal.
const TICK: Duration = Duration::from_millis(150);
/// A page asks for standings of 200 rows this often.
const POLL: Duration = Duration::from_secs(3);

/// Makes an event, and plays it until this future is dropped.
pub async fn play(relay: &Http, format: EventFormat) -> Result<()> {
    relay.post("api/events", &json!({"name": NAME, "format": format}).to_string())?;
    let address = relay.address;
    let open = async |number| Page::open(address, number, &format!("home-{number}")).await;
    let mut pages = try_join_all((0..ENTRANTS).map(open)).await?;
    let boards = AtomicUsize::new(0);
    let route = format!("ws/live?event={NAME}");
    let projector = Socket::watch_wall(address, &route, &boards);
    let entrants = async {
        if format == EventFormat::Race {
            return try_join_all(pages.into_iter().map(Page::race)).await;
        }
        try_join_all(pages.iter_mut().map(Page::enter)).await?;
        relay.post(&format!("api/events/{NAME}/start"), "")?;
        try_join_all(pages.into_iter().map(|page| page.play_duels(address))).await
    };
    tokio::try_join!(projector, entrants).map(drop)
}

struct Page {
    number: u32,
    socket: Socket,
}

impl Page {
    async fn open(address: SocketAddr, number: u32, room: &str) -> Result<Self> {
        let mut socket = Socket::join(address, room).await?;
        let id = format!("entrant-{number}");
        socket.send(&ClientMessage::Tab { id: id.clone(), browser: Some(id.clone()) }).await?;
        socket.send(&ClientMessage::Hello { token: None, key: None, player: Some(id) }).await?;
        Ok(Self { number, socket })
    }

    /// Circles in one attempt. It also asks for the standings, which a page does only afterwards.
    async fn race(mut self) -> Result<()> {
        sleep(POLL * self.number / ENTRANTS).await;
        let start = ClientMessage::StartAttempt { event: NAME.into(), take_over: false };
        self.socket.send(&start).await?;
        let game_id = self.socket.next_of(MessageType::Start).await?.game_id.context("no id")?;
        let (mut ticks, mut polls) = (interval(TICK), interval(POLL));
        let mut turn = 0;
        loop {
            let message = tokio::select! {
                _ = ticks.tick() => {
                    turn += 1;
                    let direction = circling(turn);
                    ClientMessage::Step { game_id: game_id.clone(), turn, direction }
                }
                _ = polls.tick() => ClientMessage::GetEvent { event: NAME.into() },
                received = self.socket.next() => {
                    received?;
                    continue;
                }
            };
            self.socket.send(&message).await?;
        }
    }

    async fn enter(&mut self) -> Result<()> {
        self.socket.send(&ClientMessage::EnterLeague { event: NAME.into() }).await?;
        self.socket.next_of(MessageType::Event).await.map(drop)
    }

    /// Takes each seat and never steers, so that rounds begin and end as often as they can.
    async fn play_duels(mut self, address: SocketAddr) -> Result<()> {
        loop {
            self.socket.send(&ClientMessage::GetEvent { event: NAME.into() }).await?;
            let Some(room) = self.socket.next_of(MessageType::Event).await?.you.room else {
                sleep(POLL / 3).await;
                continue;
            };
            self = Self::open(address, self.number, &room).await?;
            self.socket.send(&ClientMessage::JoinMatch { seat: None }).await?;
            self.socket.next_of(MessageType::End).await?;
        }
    }
}
