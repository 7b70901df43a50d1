//! Playing one match to its end in this process, while the relay is kept up to date.
//!
//! A webhook sees every match as the API prescribes: `/start` on turn 0, a `/move` for each turn in
//! order, and `/end`. So a match that is interrupted is ended for it. When that match is resumed it
//! has a new id, and the webhook is taken through the earlier turns again.

use std::time::Duration;

use futures_util::future::{join, join_all};
use snake_battlesnake::MatchEvent;
use snake_shared::wire::Step;
use tokio::{
    sync::mpsc::{self, UnboundedSender},
    task::spawn_blocking,
    time::{Instant, sleep_until},
};

use super::{
    competitor::Competitor,
    local_match::{LocalMatch, Miss, SeatMove},
    log::MatchLog,
    relay_match::{RelayMatch, TurnSink},
    report,
    schedule::TournamentSettings,
    seat::SeatDriver,
    timed_webhook::CORES,
};
use crate::{
    report::display_name,
    runner::{Room, TaskError, Worker},
};

/// What all the matches of a run have in common.
pub struct MatchContext<'a> {
    pub settings: TournamentSettings,
    pub min_turn_time: Duration,
    pub sink: &'a dyn TurnSink,
}

pub struct LiveMatch<'a> {
    local: LocalMatch,
    drivers: Vec<SeatDriver<'a>>,
    context: &'a MatchContext<'a>,
    worker: Worker<'a>,
    save: &'a dyn Fn(&MatchLog),
    /// What was wrong with the match's first bad answer, in words.
    first_bad_answer: Option<String>,
}

impl<'a> LiveMatch<'a> {
    /// `competitors` are in seat order. `save` is given the log after every turn.
    pub fn new(
        local: LocalMatch,
        competitors: &[&'a Competitor<'a>],
        context: &'a MatchContext<'a>,
        worker: Worker<'a>,
        save: &'a dyn Fn(&MatchLog),
    ) -> anyhow::Result<Self> {
        let driver = |(seat, competitor): (usize, &&'a Competitor<'a>)| {
            SeatDriver::new(seat, competitor, &local.log, &context.settings, worker)
        };
        let drivers = competitors.iter().enumerate().map(driver).collect::<Result<_, _>>()?;
        Ok(Self { local, drivers, context, worker, save, first_bad_answer: None })
    }

    /// Plays the match, and returns its result with a link to its replay.
    pub async fn play(mut self) -> Result<String, TaskError> {
        let room = self.worker.room()?;
        // An earlier run may have been killed, or have found a webhook down.
        self.notify_of_end().await;
        let result = self.play_in(&room).await;
        self.notify_of_end().await;
        if self.local.log.is_finished() {
            self.review().await;
        }
        self.save();
        room.end_game().await;
        result
    }

    async fn play_in(&mut self, room: &Room<'_>) -> Result<String, TaskError> {
        let looks = join_all(self.drivers.iter().map(SeatDriver::customizations));
        let looks = self.worker.run.unless_stopped(looks).await?;
        let relay =
            RelayMatch::start(room, &self.context.settings, &self.local.log, &looks).await?;
        let replay_url = room.replay_url(relay.game_id());
        let earlier = match self.local.log.game_id.clone() {
            Some(game_id) => self.context.sink.saved_turns(game_id).await,
            None => Vec::new(),
        };
        self.local.restart(relay.game_id().clone(), looks);

        let (sender, receiver) = mpsc::unbounded_channel();
        let mirroring = relay.mirror(receiver, self.context.sink);
        let (played, mirrored) = join(self.play_turns(earlier, sender), mirroring).await;
        played?;
        let mut verdict = report::verdict(&self.local.log);
        if let Some(bad_answer) = &self.first_bad_answer {
            verdict += &format!(" {bad_answer}");
        }
        match mirrored {
            Ok(()) => Ok(format!("{verdict} {replay_url}")),
            // The result was reached here, so it stands without the relay's copy.
            Err(cause) if self.local.log.is_finished() => {
                Ok(format!("{verdict} It has no replay: {cause:#}"))
            }
            Err(cause) => Err(cause.into()),
        }
    }

    /// Plays until the match is over, or the relay has stopped taking its turns.
    ///
    /// The log of a resumed match has only its moves. The notes and latencies of those come from
    /// `earlier`, the turns of its interrupted copy on the relay.
    async fn play_turns(
        &mut self,
        earlier: Vec<Step>,
        relay: UnboundedSender<Step>,
    ) -> Result<(), TaskError> {
        self.notify_of_start().await?;
        let mut earlier = earlier.into_iter();
        for moves in Vec::from_iter(self.local.log.moves()) {
            self.ask(&[SeatDriver::is_webhook]).await?;
            let saved = earlier.next().filter(|step| step.moves == moves).unwrap_or_default();
            let _ =
                relay.send(self.local.play(Step { moves, ..saved }).map_err(anyhow::Error::from)?);
        }

        let min_turn_time = self.context.min_turn_time;
        while !self.local.state.position.is_over() && !relay.is_closed() {
            let began = Instant::now();
            // Nothing is paid to a model for a turn on which a bot is down.
            let moves = self.ask(&[|driver| !driver.is_model(), SeatDriver::is_model]).await?;
            if self.first_bad_answer.is_none() {
                self.first_bad_answer = self.bad_answer_in(&moves);
            }
            let step = self.local.step(moves).map_err(anyhow::Error::from)?;
            // A finished match is saved only once the relay has it too.
            if !self.local.log.is_finished() {
                self.save();
            }
            let ms = u32::try_from(began.elapsed().max(min_turn_time).as_millis()).ok();
            let _ = relay.send(Step { ms, ..step });
            if !min_turn_time.is_zero() {
                let _ = self.worker.run.unless_stopped(sleep_until(began + min_turn_time)).await;
            }
        }
        Ok(())
    }

    /// Adds why each snake died to the log. This takes a core, as a bot that thinks does.
    async fn review(&mut self) {
        let _core = CORES.acquire().await;
        for death in spawn_blocking(self.local.review()).await.unwrap_or_default() {
            self.local.log.seats[death.snake].review = Some((&death).into());
        }
    }

    fn bad_answer_in(&self, moves: &[Option<SeatMove>]) -> Option<String> {
        let LocalMatch { log, state, .. } = &self.local;
        log.seats.iter().zip(moves).find_map(|(seat, made)| {
            let note =
                made.as_ref().filter(|made| made.miss == Some(Miss::BadAnswer))?.note.as_ref()?;
            Some(format!("{} on turn {}: {note}.", display_name(&seat.player), state.position.turn))
        })
    }

    /// Asks the players of living snakes for their moves, in waves. Those whom one of `waves`
    /// selects are asked at once.
    async fn ask(
        &mut self,
        waves: &[fn(&SeatDriver<'a>) -> bool],
    ) -> Result<Vec<Option<SeatMove>>, TaskError> {
        let state = &self.local.state;
        let mut moves = Vec::from_iter(self.drivers.iter().map(|_| None));
        for is_in_wave in waves {
            let asked = self.drivers.iter_mut().enumerate().filter(|(seat, driver)| {
                is_in_wave(driver) && state.position.snakes[*seat].is_alive()
            });
            let answers = asked.map(async |(seat, driver)| (seat, driver.choose(state).await));
            for (seat, answer) in join_all(answers).await {
                moves[seat] = Some(answer?);
            }
        }
        Ok(moves)
    }

    async fn notify_of_start(&mut self) -> Result<(), TaskError> {
        for (seat, driver) in self.local.log.seats.iter_mut().zip(&self.drivers) {
            seat.awaits_end = driver.is_webhook();
        }
        let notices = self.drivers.iter().map(|it| it.notify(MatchEvent::Start, &self.local.state));
        self.worker.run.unless_stopped(join_all(notices)).await.map(drop)
    }

    async fn notify_of_end(&mut self) {
        let LocalMatch { state, log, .. } = &mut self.local;
        let is_finished = log.is_finished();
        let run = self.worker.run;
        let seats = log.seats.iter_mut().zip(&self.drivers).filter(|(seat, _)| seat.awaits_end);
        let notices = seats.map(async |(seat, driver)| {
            let notice = run.with_grace(driver.notify(MatchEvent::End, state)).await;
            seat.awaits_end = notice != Some(true) && !is_finished;
        });
        join_all(notices).await;
    }

    fn save(&mut self) {
        for (log, driver) in self.local.log.seats.iter_mut().zip(&self.drivers) {
            log.usage = driver.usage();
        }
        (self.save)(&self.local.log);
    }
}
