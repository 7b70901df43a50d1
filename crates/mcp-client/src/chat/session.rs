//! A chat in the terminal: the user's commands, Ctrl-C and the exit code.

use std::process::ExitCode;

use snake_llm::Unmetered;
use snake_system::exit_code;
use tokio::signal::ctrl_c;

use super::{
    autopilot::AutopilotGames,
    input::{Input, Line},
    screen::Screen,
};
use crate::{ChatEvent, ChatLoop};

const HELP: &str = "\
Try: Start a game of snake, move automatically, and stop at 100 points.
Ctrl-C stops a turn. /tools lists the tools, /clear forgets the conversation, quit leaves.";

/// How a turn, or a whole chat, ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChatStatus {
    Succeeded,
    Failed,
    Interrupted,
}

impl From<ChatStatus> for ExitCode {
    fn from(status: ChatStatus) -> Self {
        match status {
            ChatStatus::Succeeded => Self::SUCCESS,
            ChatStatus::Failed => Self::FAILURE,
            ChatStatus::Interrupted => exit_code::INTERRUPTED.into(),
        }
    }
}

/// A chat loop, and the terminal that shows it.
pub struct Session {
    chat: ChatLoop,
    screen: Screen,
    autopilot_games: AutopilotGames,
}

impl Session {
    pub fn new(chat: ChatLoop, screen: Screen) -> Self {
        Self { chat, screen, autopilot_games: AutopilotGames::default() }
    }

    /// Answers a prompt from the command line, and waits for the games that it started.
    pub async fn answer_once(&mut self, prompt: &str) -> ChatStatus {
        let status = self.run_turn(prompt).await;
        self.finish_games(status).await
    }

    /// Reads messages and commands from the standard input until it ends or the user quits.
    pub async fn converse(&mut self) -> anyhow::Result<ChatStatus> {
        let mut input = Input::open()?;
        let is_interactive = input.is_interactive();
        if is_interactive {
            self.screen.note(HELP);
        }
        let mut status = ChatStatus::Succeeded;
        loop {
            let line = match input.read().await? {
                Line::Text(line) => line,
                Line::Interrupted if is_interactive => {
                    self.screen.note("Type quit, or press Ctrl-D, to leave.");
                    continue;
                }
                Line::Interrupted => return Ok(ChatStatus::Interrupted),
                Line::End if is_interactive => return Ok(status),
                Line::End => return Ok(self.finish_games(status).await),
            };
            match line.trim().to_lowercase().as_str() {
                "" => {}
                "quit" | "exit" | "/quit" | "/exit" | "退出" => return Ok(status),
                "/help" => self.screen.note(HELP),
                "/tools" => self.screen.list_tools(self.chat.toolbox().tools()),
                "/clear" => {
                    self.chat.clear();
                    self.screen.note("The conversation is forgotten.");
                }
                _ => {
                    // A script that pipes its messages in learns of a failure from the exit code.
                    if self.run_turn(line.trim()).await == ChatStatus::Failed && !is_interactive {
                        status = ChatStatus::Failed;
                    }
                }
            }
        }
    }

    pub async fn close(self) {
        self.chat.close().await;
    }

    /// Runs one turn, which Ctrl-C stops.
    async fn run_turn(&mut self, message: &str) -> ChatStatus {
        let mut on_event = |event: ChatEvent| {
            if let ChatEvent::CallFinished { server: Some(server), output, .. } = &event
                && let Some(state) = &output.state
            {
                self.autopilot_games.observe(*server, state);
            }
            self.screen.show(event);
        };
        let result = tokio::select! {
            // Polling Ctrl-C first installs its handler before anything is sent.
            biased;
            _ = ctrl_c() => None,
            result = self.chat.run_turn(message, &Unmetered, &mut on_event) => Some(result),
        };
        self.screen.finish_line();
        match result {
            Some(Ok(())) => ChatStatus::Succeeded,
            Some(Err(error)) => {
                self.screen.warn(&format!("{:#}", anyhow::Error::from(error)));
                ChatStatus::Failed
            }
            None => {
                self.screen.note("Stopped.");
                ChatStatus::Interrupted
            }
        }
    }

    async fn finish_games(&mut self, status: ChatStatus) -> ChatStatus {
        let games = std::mem::take(&mut self.autopilot_games);
        games.finish(self.chat.toolbox().servers(), &mut self.screen, status).await
    }
}
