//! The tool-call loop.

use anyhow::ensure;
use snake_llm::{Model, TRUNCATION_NOTICE, ToolCall, ToolResult, Unmetered};
use tokio::signal::ctrl_c;

use super::{games::Games, outcome::Outcome, screen::Screen};
use crate::{Conversation, ToolOutput, Toolbox, unknown_tool_message};

const SYSTEM_PROMPT: &str = "\
You are an assistant in a terminal, and you act only through your tools. If a request is beyond \
them, say so briefly. Never claim an action or a result that no tool has reported.
Answer in the language that the user writes in, briefly and in plain text.
Carry a request through to its end. When you play a game, keep moving until the goal is reached \
or the game is over, without asking after each step.
If a tool refuses a call, read why and correct the call. Old boards are left out of this \
conversation; the latest is the true one.";

/// How often in a row a model is asked again after a reply that was cut before any call.
const MAX_CUT_RETRIES: u32 = 2;
const MAY_HAVE_RUN: &str = "It may have taken effect, so check before you repeat it.";

/// One chat: a model, its tools, and what has been said.
pub struct Session {
    pub toolbox: Toolbox,
    pub conversation: Conversation,
    pub screen: Screen,
    model: Model,
    system: String,
    games: Games,
    max_tool_calls: u32,
    has_overflowed: bool,
}

impl Session {
    pub fn new(model: Model, toolbox: Toolbox, screen: Screen, max_tool_calls: u32) -> Self {
        let mut system = SYSTEM_PROMPT.to_owned();
        for server in toolbox.servers() {
            if let Some(instructions) = server.instructions() {
                system += &format!("\n\nThe server \"{}\" says:\n{instructions}", server.name);
            }
        }
        let conversation = Conversation::new(model.profile.history_kib);
        Self {
            toolbox,
            conversation,
            screen,
            model,
            system,
            games: Games::default(),
            max_tool_calls,
            has_overflowed: false,
        }
    }

    /// Runs one turn. However that ends, the conversation can go on.
    pub async fn answer(&mut self, message: &str) -> Outcome {
        self.conversation.push_user(message);
        let outcome = tokio::select! {
            // The handler is in place before anything is sent.
            biased;
            _ = ctrl_c() => None,
            outcome = self.turn(message) => Some(outcome),
        };
        self.screen.settle();
        match outcome {
            Some(Ok(())) => Outcome::Answered,
            Some(Err(error)) => {
                self.screen.warn(&format!("{error:#}"));
                Outcome::Failed
            }
            None => {
                self.screen.note("Stopped.");
                Outcome::Interrupted
            }
        }
    }

    /// Waits for the games on autopilot that would otherwise end with this process.
    pub async fn see_games_out(&mut self, so_far: Outcome) -> Outcome {
        self.games.see_out(self.toolbox.servers(), &mut self.screen, so_far).await
    }

    async fn turn(&mut self, message: &str) -> anyhow::Result<()> {
        let Self { toolbox, conversation, screen, model, games, .. } = self;
        toolbox.revive(|warning| screen.warn(&warning)).await;
        let (mut calls_left, mut cut_retries) = (self.max_tool_calls, 0);
        loop {
            if toolbox.refresh(|warning| screen.warn(&warning)).await {
                conversation.mark_edited();
            }
            screen.wait(&model.profile.name);
            let request = conversation.request(&self.system, toolbox.tools());
            let reply = model.reply(&request, &Unmetered, &mut |it| screen.progress(it)).await?;
            if let Some(overflow) = snake_llm::ContextOverflow::detect(&request, &reply) {
                if !std::mem::replace(&mut self.has_overflowed, true) {
                    screen.warn(&format!("Sending less of the conversation, because {overflow}."));
                }
                // The server drops the user's request first, and our own trim never does.
                conversation.shrink();
            }
            if reply.is_truncated {
                screen.warn("The reply was cut at its limit; --max-tokens raises that.");
            } else if reply.is_empty() {
                screen.note("The model had nothing to say.");
            }
            if reply.is_truncated && reply.calls.is_empty() && cut_retries < MAX_CUT_RETRIES {
                cut_retries += 1;
                conversation.push_reply(reply);
                // A trim spares only the user's latest message.
                conversation.push_user(format!("{TRUNCATION_NOTICE}\nThe request was: {message}"));
                continue;
            }
            ensure!(
                !(reply.is_truncated && reply.is_empty()),
                "The model never got to its answer."
            );
            cut_retries = 0;
            let calls = reply.calls.clone();
            // Calls run in order, not at once: each move depends on the last.
            for (call, result) in calls.iter().zip(conversation.push_reply(reply)) {
                ensure!(
                    calls_left > 0,
                    "Stopped after {} tool calls; --max-tool-calls raises the limit.",
                    self.max_tool_calls
                );
                calls_left -= 1;
                *result = ToolResult::error(format!("The user stopped this call. {MAY_HAVE_RUN}"));
                screen.wait(&call.name);
                let output = run(call, toolbox, games).await;
                screen.call(call, &output);
                *result = output.result;
            }
            if calls.is_empty() {
                return Ok(());
            }
        }
    }
}

async fn run(call: &ToolCall, toolbox: &Toolbox, games: &mut Games) -> ToolOutput {
    let Some((place, tool)) = toolbox.find(&call.name) else {
        return ToolOutput::error(unknown_tool_message(&call.name, toolbox.tools()));
    };
    let arguments = match call.parse_arguments() {
        Ok(arguments) => arguments,
        Err(fault) => return ToolOutput::error(fault),
    };
    let server = &toolbox.servers()[place];
    if server.is_down() {
        return ToolOutput::error(format!(
            "The server \"{}\" is down; nothing was done.",
            server.name
        ));
    }
    let mut output = server.call(tool, arguments).await.unwrap_or_else(|error| {
        ToolOutput::error(format!("The server \"{}\" failed: {error}. {MAY_HAVE_RUN}", server.name))
    });
    if let Some(state) = &output.state {
        games.saw(place, state);
        // Two relays each have a room "main".
        output.result.board_of = Some(format!("{place}/{}", state.room));
    }
    output
}
