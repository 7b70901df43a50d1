//! Playing a bot in an event: every duel of a league, or one attempt at a race.

use serde_json::json;
use snake_shared::{
    battlesnake::Request,
    wire::{EventFormat, MAX_STEPS_WITHOUT_FOOD, Problem, RefusalCode, Status},
};
use tokio::time::sleep;

use super::{
    RECONNECT_DELAY,
    relay::{RelayError, RemoteRoom, ToolContent},
    seat::{Seat, join_arguments},
    tell,
};
use crate::{MatchEvent, Webhook};

/// A bot that plays in one event.
pub struct EventPlayer {
    pub webhook: Webhook,
    /// The room in which attempts are played.
    pub home: RemoteRoom,
    pub name: String,
    pub event: String,
}

impl EventPlayer {
    /// Plays until the event has nothing more for the bot.
    pub async fn play(&self) -> Result<(), RelayError> {
        let event = self.home.event(&self.event).await?;
        tell(&format!("{} plays in {}", self.name, self.home.event_url(&event.name)));
        match event.format {
            EventFormat::Race => self.make_attempt().await,
            EventFormat::League => self.play_league().await,
        }
    }

    async fn play_league(&self) -> Result<(), RelayError> {
        let mut has_entered = false;
        let mut seat = None;
        loop {
            match self.play_next_duel(&mut seat).await {
                Ok(()) => has_entered = true,
                Err(RelayError::Refused(problem)) if is_final(&problem) => {
                    if !has_entered {
                        return Err(RelayError::Refused(problem));
                    }
                    tell("The bot has no more duels in this league.");
                    return Ok(());
                }
                Err(error) => wait_out(error).await?,
            }
        }
    }

    /// `seat` outlasts an outage, so that the bot is told of each match only once.
    async fn play_next_duel(&self, seat: &mut Option<Seat>) -> Result<(), RelayError> {
        let mut arguments = join_arguments(&self.name, &self.webhook).await;
        arguments["event"] = json!(self.event);
        let joined = self.home.call("join_match", arguments).await?;
        let (Some(room), Some(_)) = (joined.room.clone(), &joined.seat) else {
            return joined.error.filter(is_final).map_or(Ok(()), |it| Err(RelayError::Refused(it)));
        };
        let room = self.home.other_room(room);
        if seat.as_ref().map(|seat| &seat.game_id) != joined.game_id.as_ref() {
            *seat = Seat::granted(joined, &room);
        }
        let mut socket = room.watch().await?;
        loop {
            let state = socket.next_state().await?;
            if let Some(seat) = seat.take_if(|seat| seat.is_gone_from(state)) {
                seat.leave(state, &self.webhook).await;
            }
            let Some(seat) = seat else { return Ok(()) };
            seat.play(state, &self.webhook, &room).await?;
        }
    }

    /// The start is not retried, because a second start would use up another attempt.
    async fn make_attempt(&self) -> Result<(), RelayError> {
        let start = json!({"event": self.event, "player": self.name});
        let started = self.home.call("start_game", start).await?;
        if let Some(problem) = started.error {
            return Err(RelayError::Refused(problem));
        }
        let mut progress = Progress::default();
        while let Err(error) = self.play_attempt(&started, &mut progress).await {
            wait_out(error).await?;
        }
        let ended = self.home.call("end_game", json!({"game_id": started.game_id})).await?;
        ended.notices.iter().for_each(|notice| tell(notice));
        if let Some(request) = progress.latest {
            let _ = self.webhook.notify(MatchEvent::End, &request).await;
        }
        Ok(())
    }

    async fn play_attempt(
        &self,
        started: &ToolContent,
        progress: &mut Progress,
    ) -> Result<(), RelayError> {
        let mut socket = self.home.watch().await?;
        let mut moved_on = None;
        loop {
            let state = socket.next_state().await?;
            let position = &state.position;
            if position.score() > progress.score {
                (progress.score, progress.ate_on) = (position.score(), position.turn);
            }
            let hunger = position.turn.saturating_sub(progress.ate_on);
            let is_running = state.game_id == started.game_id && state.status == Status::Running;
            if !is_running || hunger >= MAX_STEPS_WITHOUT_FOOD {
                return Ok(());
            }
            if moved_on.replace(position.turn) == Some(position.turn) {
                continue;
            }
            let request = Request::of_classic(state, hunger);
            if progress.latest.is_none() {
                let _ = self.webhook.notify(MatchEvent::Start, &request).await;
            }
            let straight_on = position.snakes[0].direction;
            let direction = match self.webhook.request_move(&request).await {
                Ok(answer) if !position.is_reversal(0, answer.direction) => answer.direction,
                Ok(_) => straight_on,
                Err(cause) => {
                    let turn = position.turn;
                    tell(&format!("Turn {turn}: the bot gave no move ({cause}), so it goes on."));
                    straight_on
                }
            };
            progress.latest = Some(request);
            let step = json!({
                "game_id": started.game_id,
                "direction": direction,
                "expect_turn": position.turn,
            });
            self.home.call("move_step", step).await?;
        }
    }
}

/// How far an attempt has come.
#[derive(Default)]
struct Progress {
    score: u32,
    ate_on: u32,
    /// The latest request. It is absent until the bot has been told of the game.
    latest: Option<Request>,
}

/// Whether `join_match` was refused by the league, and not by a duel that has just ended.
fn is_final(problem: &Problem) -> bool {
    use RefusalCode::{AlreadyEntered, Eliminated, EventClosed, EventFull, EventStarted, NotFound};
    matches!(
        problem.code,
        AlreadyEntered | Eliminated | EventClosed | EventFull | EventStarted | NotFound
    )
}

/// Pauses after a transient error, and returns any other.
async fn wait_out(error: RelayError) -> Result<(), RelayError> {
    if !error.is_transient() {
        return Err(error);
    }
    tell(&format!("Lost the relay: {error}. Trying again."));
    sleep(RECONNECT_DELAY).await;
    Ok(())
}
