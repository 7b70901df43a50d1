//! The one game that TV or an embed shows, which is a room's or a replay.

use snake_shared::{
    ids::GameId,
    record::Record,
    wire::{Game, Gap, Player, Problem, RoomState, ServerMessage, Status},
};

use super::{Replay, summary};
use crate::{connection::refusal, language::Phrases, live::LiveGame};

/// How long TV shows a result before it moves on.
pub const RESULT_MS: f64 = 4000.0;
/// How long a replay shows its result before it starts again. TV has moved on by then.
const LOOP_DELAY_MS: f64 = 1.5 * RESULT_MS;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Room(String),
    /// A replay plays from the turn `from`, and loops once its game is over.
    Replay {
        game_id: GameId,
        from: u32,
    },
}

#[derive(Default)]
pub struct Feed {
    content: Content,
    is_offline: bool,
    /// Whether anything has arrived since the last frame.
    has_news: bool,
    /// A classic game loses its driver when it ends, so the feed remembers whose game it was.
    last_driver: Option<Player>,
    /// The game that `last_driver` belongs to.
    game_id: Option<GameId>,
}

#[derive(Default)]
enum Content {
    #[default]
    Loading,
    Failed(Problem),
    Live(Box<LiveGame>),
    Replay {
        replay: Box<Replay>,
        from: u32,
        ended_at: Option<f64>,
    },
}

impl Feed {
    pub fn state(&self) -> Option<&RoomState> {
        match &self.content {
            Content::Live(live) => Some(live.shown()),
            Content::Replay { replay, .. } => Some(replay.state()),
            Content::Loading | Content::Failed(_) => None,
        }
    }

    /// How long the current step takes.
    pub fn step_ms(&self) -> f64 {
        match &self.content {
            Content::Live(live) => live.playback_step_ms(),
            Content::Replay { replay, .. } => replay.step_ms(),
            Content::Loading | Content::Failed(_) => 0.0,
        }
    }

    /// Whether the feed has nothing more to show.
    pub fn has_ended(&self) -> bool {
        matches!(self.content, Content::Failed(_))
            || self.state().is_some_and(|state| state.status == Status::Over)
    }

    /// The player of each snake.
    pub fn players(&self) -> Vec<Option<&Player>> {
        let Some(state) = self.state() else { return Vec::new() };
        match &state.game {
            Game::Match(arena) => arena.seats.iter().map(|seat| seat.player.as_ref()).collect(),
            Game::Classic(_) => vec![state.control().driver.as_ref().or(self.last_driver.as_ref())],
        }
    }

    /// What to write over the board, if anything.
    pub fn caption(&self, say: &Phrases) -> Option<String> {
        if let Content::Failed(problem) = &self.content {
            return Some(say.problem(problem));
        }
        let text = match self.state() {
            _ if self.is_offline => say.offline,
            None => say.loading,
            Some(state) if state.game_id.is_none() => say.no_game_yet,
            Some(state) if state.has_live_match() && self.players().contains(&None) => {
                say.waiting_for_players
            }
            Some(state) => {
                return summary::result(
                    &state.position,
                    &summary::names(&self.players(), say),
                    say,
                );
            }
        };
        Some(text.to_owned())
    }

    /// Follows a message from a room's socket.
    ///
    /// # Errors
    ///
    /// Returns a [`Gap`] if a step was missed. A new socket then brings the whole state.
    pub fn receive(&mut self, message: &ServerMessage, now: f64) -> Result<(), Gap> {
        self.is_offline = false;
        self.has_news = true;
        match (&mut self.content, message) {
            (Content::Live(live), _) => return live.receive(message, now),
            (_, ServerMessage::Error(problem)) => self.content = Content::Failed(problem.clone()),
            (_, ServerMessage::State(_)) => {
                self.content = Content::Live(Box::default());
                return self.receive(message, now);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn disconnect(&mut self) {
        self.is_offline = true;
        self.has_news = true;
    }

    /// Whether a replay's export should be downloaded: at first, and whenever a game that was still
    /// running has been shown to the end of what was downloaded.
    pub fn needs_export(&self) -> bool {
        match &self.content {
            Content::Loading => true,
            Content::Replay { replay, .. } => {
                !replay.is_complete() && replay.turn() == replay.last_turn()
            }
            Content::Failed(_) | Content::Live(_) => false,
        }
    }

    /// Shows the export in `body`. It starts on `from`, or goes on from an earlier download.
    pub fn receive_export(&mut self, body: &[u8], from: u32, now: f64) {
        let turn = self.state().map_or(from, |state| state.position.turn);
        self.content = match Replay::open(body) {
            Ok(mut replay) => {
                replay.play_from(turn, now);
                Content::Replay { replay: replay.into(), from, ended_at: None }
            }
            Err(_) => match refusal(body) {
                Some(problem) if !problem.code.is_outage() => Content::Failed(problem),
                _ => return self.disconnect(),
            },
        };
        self.is_offline = false;
        self.has_news = true;
    }

    /// Shows the steps that are due, and returns whether the text around the board may differ.
    pub fn advance(&mut self, now: f64) -> bool {
        let progress = |state: &RoomState| (state.position.turn, state.status);
        let before = self.state().map(progress);
        match &mut self.content {
            Content::Live(live) => live.play_back(now),
            Content::Replay { replay, ended_at, .. } if replay.turn() < replay.last_turn() => {
                *ended_at = None;
                replay.advance(now);
            }
            Content::Replay { replay, from, ended_at } => {
                if replay.is_complete() && now - *ended_at.get_or_insert(now) > LOOP_DELAY_MS {
                    replay.play_from(*from, now);
                }
            }
            Content::Loading | Content::Failed(_) => {}
        }
        std::mem::take(&mut self.has_news) || before != self.state().map(progress)
    }

    /// Remembers the driver. Returns the id of a live classic game that was first seen without one,
    /// whose export should be passed to [`Self::learn_driver`].
    pub fn track_driver(&mut self) -> Option<GameId> {
        let state = self.state()?;
        let driver = state.control().driver.clone();
        if self.game_id == state.game_id {
            self.last_driver = driver.or(self.last_driver.take());
            return None;
        }
        let is_unknown = driver.is_none() && !state.is_match();
        self.game_id = state.game_id.clone();
        self.last_driver = driver;
        match &self.content {
            _ if !is_unknown => None,
            Content::Replay { replay, .. } => {
                let steps = replay.turn() - replay.first_turn();
                self.last_driver = driver_after(&replay.record, steps as usize);
                None
            }
            _ => self.game_id.clone(),
        }
    }

    pub fn learn_driver(&mut self, export: &[u8]) {
        if let Ok(record) = Record::read_utf8(export)
            && self.game_id.as_ref() == Some(&record.game_id)
            && self.last_driver.is_none()
        {
            self.last_driver = driver_after(&record, record.turns.len());
            self.has_news = true;
        }
    }
}

/// Who drove a classic game after its first `steps` steps.
fn driver_after(record: &Record, steps: usize) -> Option<Player> {
    let driver = record.turns.iter().take(steps).rev().find_map(|step| step.driver.as_ref());
    driver.or(record.players.first()).cloned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{language::Language, testing::recorded};

    #[test]
    fn an_export_is_requested_again_only_after_a_transient_failure() {
        let say = Language::default().phrases();
        let export = serde_json::to_string(&recorded(5).0).unwrap();
        let cases = [
            (export.as_str(), false, None),
            ("", true, Some(say.offline)),
            (r#"{"error":{"code":"unavailable","message":""}}"#, true, Some(say.offline)),
            (r#"{"error":{"code":"not_found","message":""}}"#, false, Some(say.refusals.not_found)),
        ];
        for (body, needs_export, caption) in cases {
            let mut feed = Feed::default();
            feed.receive_export(body.as_bytes(), 0, 0.0);
            assert_eq!(feed.needs_export(), needs_export, "{body}");
            assert_eq!(feed.caption(say).as_deref(), caption, "{body}");
        }
    }
}
