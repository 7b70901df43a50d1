//! The games that the model has left to the autopilot.

use std::collections::BTreeMap;

use anyhow::Context;
use serde_json::json;
use tokio::signal::ctrl_c;

use super::{outcome::Outcome, screen::Screen};
use crate::{Connection, ReportedState};

/// The games that are on autopilot: the last state of each, by server and room.
#[derive(Default)]
pub struct Games(BTreeMap<(usize, String), ReportedState>);

impl Games {
    pub fn saw(&mut self, server: usize, state: &ReportedState) {
        let key = (server, state.room.clone());
        match state.is_on_autopilot() {
            true => self.0.insert(key, state.clone()),
            false => self.0.remove(&key),
        };
    }

    /// Waits for each game whose relay stops with this process, and prints how it ended.
    /// After Ctrl-C, now or earlier, it ends them instead.
    pub async fn see_out(
        &mut self,
        servers: &[Connection],
        screen: &mut Screen,
        mut outcome: Outcome,
    ) -> Outcome {
        let mut interrupt = std::pin::pin!(ctrl_c());
        for ((server, _), state) in std::mem::take(&mut self.0) {
            let server = &servers[server];
            if !server.is_own {
                screen.note("The autopilot plays on in the relay.");
                continue;
            }
            let mut last = None;
            if outcome != Outcome::Interrupted {
                tokio::select! {
                    biased;
                    _ = &mut interrupt => outcome = Outcome::Interrupted,
                    ended = follow(server, &state, screen) => last = Some(ended),
                }
            }
            let last = match last {
                Some(last) => last,
                None => ask(server, "end_game", &state, json!({})).await,
            };
            match last {
                Ok(last) => screen.say(&format!("Result: {last}")),
                Err(error) => {
                    screen.warn(&format!("The game's result is not known: {error}"));
                    outcome =
                        if outcome == Outcome::Interrupted { outcome } else { Outcome::Failed };
                }
            }
        }
        outcome
    }
}

/// Returns when the game ends or someone takes the snake from the autopilot.
async fn follow(
    server: &Connection,
    game: &ReportedState,
    screen: &mut Screen,
) -> anyhow::Result<ReportedState> {
    screen.note("The autopilot is playing. Ctrl-C ends the game.");
    let mut state = game.clone();
    while state.is_on_autopilot() {
        screen.wait(&state.to_string());
        // Waking at each food keeps the score current without filling the room's traffic log.
        state = ask(server, "wait_for", game, json!({ "score": state.score + 1 })).await?;
    }
    Ok(state)
}

async fn ask(
    server: &Connection,
    tool: &str,
    game: &ReportedState,
    mut arguments: serde_json::Value,
) -> anyhow::Result<ReportedState> {
    arguments["room"] = json!(game.room);
    arguments["game_id"] = json!(game.game_id);
    let output = server.call_json(tool, arguments).await?;
    let cause = output.result.text.lines().next().unwrap_or_default().to_owned();
    output.state.filter(|_| !output.result.is_error).context(cause)
}
