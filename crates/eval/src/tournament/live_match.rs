//! Playing one match to its end: each turn is played both on the relay and locally.

use std::{sync::Arc, time::Duration};

use futures_util::future::join;
use snake_battlesnake::MatchEvent;
use snake_shared::wire::{Arena, Game, Player, PlayerKind, RoomState, Seat, Status};
use tokio::time::{Instant, sleep_until};

use super::{
    competitor::Competitor,
    local_match::{LocalMatch, SeatMove},
    log::{MatchLog, SeatLog},
    relay_match::RelayMatch,
    report,
    seat::SeatDriver,
};
use crate::runner::{Room, TaskError, Worker};

pub struct LiveMatch<'a> {
    local: LocalMatch,
    drivers: [SeatDriver<'a>; 2],
    worker: Worker<'a>,
    save: &'a dyn Fn(&MatchLog),
}

impl<'a> LiveMatch<'a> {
    /// `competitors` are in seat order. `save` is given the log after every turn.
    pub fn new(
        local: LocalMatch,
        competitors: [&'a Competitor<'a>; 2],
        worker: Worker<'a>,
        save: &'a dyn Fn(&MatchLog),
    ) -> anyhow::Result<Self> {
        let driver = |seat: usize| SeatDriver::new(seat, competitors[seat], &local.log, worker);
        let drivers = [driver(0)?, driver(1)?];
        Ok(Self { local, drivers, worker, save })
    }

    /// Plays the match, and returns its result with a link to its replay.
    pub async fn play(mut self, min_turn_time: Duration) -> Result<String, TaskError> {
        let room = self.worker.room()?;
        let result = self.play_in(&room, min_turn_time).await;
        self.save();
        room.end_game().await;
        result
    }

    async fn play_in(
        &mut self,
        room: &Room<'_>,
        min_turn_time: Duration,
    ) -> Result<String, TaskError> {
        let relay = RelayMatch::start(room, &self.local).await?;
        self.local.log.game_id = Some(relay.game_id.clone());
        self.notify(MatchEvent::Start, room).await;
        while !self.local.position.is_over() {
            let earliest_end = Instant::now() + min_turn_time;
            let moves = self.ask_both(room).await?;
            relay.play_turn(&self.local.position, &moves).await?;
            self.local.step(moves).map_err(anyhow::Error::from)?;
            self.save();
            if !min_turn_time.is_zero() {
                let _ = self.worker.run.unless_stopped(sleep_until(earliest_end)).await;
            }
        }
        self.notify(MatchEvent::End, room).await;
        Ok(format!("{} {}", report::verdict(&self.local.log), room.replay_url(&relay.game_id)))
    }

    /// A bot is asked before a model, so that nothing is paid for a turn on which the bot is down.
    /// Two of a kind are asked at once.
    async fn ask_both(&mut self, room: &Room<'_>) -> Result<[SeatMove; 2], TaskError> {
        let state = Arc::new(self.room_state(room));
        let latencies = self.drivers.each_ref().map(SeatDriver::latency_ms);
        let are_models = self.drivers.each_ref().map(SeatDriver::is_model);
        let [first, second] =
            self.drivers.each_mut().map(|driver| driver.choose(&state, latencies));
        match are_models {
            [false, true] => Ok([first.await?, second.await?]),
            [true, false] => {
                let second = second.await?;
                Ok([first.await?, second])
            }
            _ => {
                let (first, second) = join(first, second).await;
                Ok([first?, second?])
            }
        }
    }

    async fn notify(&self, event: MatchEvent, room: &Room<'_>) {
        let state = self.room_state(room);
        let [first, second] = &self.drivers;
        join(first.notify(event, &state), second.notify(event, &state)).await;
    }

    /// The match as a viewer would have it, which is what a webhook's request is made from.
    fn room_state(&self, room: &Room) -> RoomState {
        let seat = |log: &SeatLog| Seat {
            player: Some(Player::new(PlayerKind::Client, log.player.clone())),
            note: log.note.clone(),
            ..Seat::default()
        };
        let seats = self.local.log.seats.iter().map(seat).collect();
        RoomState {
            game_id: self.local.log.game_id.clone(),
            status: Status::Running,
            position: self.local.position.clone(),
            game: Game::Match(Arena { seats, turn_timeout_s: 0, pace_ms: None }),
            ..RoomState::empty(&room.name)
        }
    }

    fn save(&mut self) {
        for (log, driver) in self.local.log.seats.iter_mut().zip(&self.drivers) {
            log.usage = driver.usage();
        }
        (self.save)(&self.local.log);
    }
}
