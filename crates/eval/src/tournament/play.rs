//! Playing one match to its end.

use std::{sync::Arc, time::Duration};

use futures_util::future::join;
use snake_battlesnake::MatchEvent;
use snake_shared::wire::{self, Arena, Game, PlayerKind, RoomState, Status};
use tokio::time::{Instant, sleep_until};

use super::{
    duel::{Duel, MatchLog, Move, Side},
    player::Player,
    relay_match::RelayMatch,
    seat::Seat,
};
use crate::contest::{Job, Stop};

pub struct Match<'a> {
    duel: Duel,
    seats: [Seat<'a>; 2],
    relay: RelayMatch<'a>,
    job: Job<'a>,
    save: &'a dyn Fn(&MatchLog),
}

impl<'a> Match<'a> {
    pub async fn open(
        mut duel: Duel,
        players: [&'a Player<'a>; 2],
        job: Job<'a>,
        save: &'a dyn Fn(&MatchLog),
    ) -> Result<Self, Stop> {
        let [first, second] = [0, 1].map(|seat| Seat::new(seat, players[seat], &duel.log, job));
        let seats = [first?, second?];
        let relay = RelayMatch::open(job.room()?, &duel).await?;
        duel.log.game_id = Some(relay.game_id.clone());
        Ok(Self { duel, seats, relay, job, save })
    }

    /// Returns its log and the link to its replay. No turn takes less than `pace`.
    pub async fn play(mut self, pace: Duration) -> Result<(MatchLog, String), Stop> {
        let outcome = self.play_turns(pace).await;
        self.save();
        self.relay.room.end_game().await;
        outcome.map(|()| (self.duel.log, self.relay.room.replay_url(&self.relay.game_id)))
    }

    async fn play_turns(&mut self, pace: Duration) -> Result<(), Stop> {
        self.relay.begin(&self.duel).await?;
        self.notify(MatchEvent::Start).await;
        while !self.duel.game.is_over() {
            let due = Instant::now() + pace;
            let moves = self.ask_both().await?;
            let noted = moves.each_ref().map(|it| (it.direction, it.words.as_deref()));
            self.relay.play_turn(&self.duel.game, noted).await?;
            self.duel.step(moves).map_err(anyhow::Error::from)?;
            self.save();
            if !pace.is_zero() {
                self.job.unless_stopped(sleep_until(due)).await.ok();
            }
        }
        self.notify(MatchEvent::End).await;
        Ok(())
    }

    async fn ask_both(&mut self) -> Result<[Move; 2], Stop> {
        let (state, latencies) = (self.state(), self.seats.each_ref().map(|seat| seat.latency_ms));
        let [first, second] = &mut self.seats;
        let models = [first.is_model(), second.is_model()];
        let (first, second) = (first.choose(&state, latencies), second.choose(&state, latencies));
        // A bot goes before a model, so that nothing is paid for a turn at which the bot is down.
        match models {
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

    async fn notify(&self, event: MatchEvent) {
        let state = self.state();
        join(self.seats[0].notify(event, &state), self.seats[1].notify(event, &state)).await;
    }

    /// The match as a viewer has it, which is what a webhook's request is made from.
    fn state(&self) -> Arc<RoomState> {
        let seat = |side: &Side| wire::Seat {
            player: Some(wire::Player { kind: PlayerKind::Client, name: side.player.clone() }),
            note: side.words.clone(),
            ..wire::Seat::default()
        };
        let seats = self.duel.log.seats.iter().map(seat).collect();
        Arc::new(RoomState {
            game_id: self.duel.log.game_id.clone(),
            status: Status::Running,
            position: self.duel.game.clone(),
            game: Game::Match(Arena { seats, turn_timeout_s: 0, pace_ms: None }),
            ..RoomState::empty(&self.relay.room.name)
        })
    }

    fn save(&mut self) {
        for (side, seat) in self.duel.log.seats.iter_mut().zip(&self.seats) {
            side.effort = seat.effort();
        }
        (self.save)(&self.duel.log);
    }
}
