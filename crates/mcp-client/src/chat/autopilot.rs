//! Waiting, at the end of a chat, for the games that the model has left to the autopilot.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tokio::signal::ctrl_c;

use super::{screen::Screen, session::ChatStatus};
use crate::{Connection, ReportedState};

/// The latest state of each game that is on autopilot, by the index of its server and its room.
#[derive(Default)]
pub struct AutopilotGames(BTreeMap<(usize, String), ReportedState>);

impl AutopilotGames {
    /// Records the state that a tool of `server` has reported.
    pub fn observe(&mut self, server: usize, state: &ReportedState) {
        let key = (server, state.room.clone());
        if state.is_on_autopilot() {
            self.0.insert(key, state.clone());
        } else {
            self.0.remove(&key);
        }
    }

    /// Waits for each game whose relay stops with this process, and prints how it ended. After
    /// Ctrl-C, whether it came during the chat or comes now, those games are ended instead.
    ///
    /// `status` is the chat's status so far, and the result is its final status.
    pub async fn finish(
        self,
        servers: &[Connection],
        screen: &mut Screen,
        mut status: ChatStatus,
    ) -> ChatStatus {
        let mut interrupt = std::pin::pin!(ctrl_c());
        for ((index, _), state) in self.0 {
            let server = &servers[index];
            if !server.stops_with_this_process() {
                screen.note("The autopilot plays on in the relay.");
                continue;
            }
            let mut ending = None;
            if status != ChatStatus::Interrupted {
                tokio::select! {
                    biased;
                    _ = &mut interrupt => status = ChatStatus::Interrupted,
                    result = wait_for_end(server, &state, screen) => ending = Some(result),
                }
            }
            let ending = match ending {
                Some(ending) => ending,
                None => call_on_game(server, "end_game", &state, json!({})).await,
            };
            match ending {
                Ok(final_state) => screen.say(&format!("Result: {final_state}")),
                Err(error) => {
                    screen.warn(&format!("The game's result is not known: {error}"));
                    if status != ChatStatus::Interrupted {
                        status = ChatStatus::Failed;
                    }
                }
            }
        }
        status
    }
}

/// Returns when the game ends or someone takes the snake from the autopilot.
async fn wait_for_end(
    server: &Connection,
    initial: &ReportedState,
    screen: &mut Screen,
) -> anyhow::Result<ReportedState> {
    screen.note("The autopilot is playing. Ctrl-C ends the game.");
    let mut state = initial.clone();
    while state.is_on_autopilot() {
        screen.show_spinner(&state.to_string());
        // Waking at each food keeps the score current without filling the room's traffic log.
        let condition = json!({ "score": state.score + 1 });
        state = call_on_game(server, "wait_for", initial, condition).await?;
    }
    Ok(state)
}

/// Calls `tool` on the room and the game of `target`, and returns the state that it reports.
async fn call_on_game(
    server: &Connection,
    tool: &str,
    target: &ReportedState,
    mut arguments: Value,
) -> anyhow::Result<ReportedState> {
    arguments["room"] = json!(target.room);
    arguments["game_id"] = json!(target.game_id);
    Ok(server.call_json(tool, arguments).await?.accepted()?.clone())
}
