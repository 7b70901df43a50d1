//! The chat loop: ask the model, run its tool calls, and repeat until it answers in words.
//!
//! The loop prints nothing and handles no signal. A front end shows its [`ChatEvent`]s, and stops a
//! turn by dropping the turn's future.

use std::sync::Arc;

use snake_llm::{
    ContextOverflow, Meter, Model, Progress, Reply, TRUNCATION_NOTICE, ToolCall, ToolResult,
};

use crate::{Conversation, ToolOutput, Toolbox, unknown_tool_message};

const SYSTEM_PROMPT: &str = "\
You act only through your tools. If a request is beyond them, say so briefly. \
Never claim an action or a result that no tool has reported.
Answer in the language that the user writes in, briefly and in plain text.
Carry a request through to its end. When you play a game, keep moving until the goal is reached \
or the game is over, without asking after each step.
If a tool refuses a call, read why and correct the call. Old boards are left out of this \
conversation; the latest is the true one.";

/// How many times in a row a model is asked again after a reply was truncated before any call.
const MAX_TRUNCATION_RETRIES: u32 = 2;
const MAY_HAVE_RUN: &str = "It may have taken effect, so check before you repeat it.";

/// What happens during a turn, for a front end to show. Its text comes from models and servers, so
/// the front end must escape it.
pub enum ChatEvent<'a> {
    /// The model with this name is being asked for its next reply.
    Asking(&'a str),
    /// The reply is streaming, or its request is being retried.
    Progress(Progress<'a>),
    /// The reply is complete. Its text lacks any tool calls that were streamed as text.
    Replied(&'a Reply),
    CallStarted(&'a ToolCall),
    CallFinished {
        call: &'a ToolCall,
        /// The index in [`Toolbox::servers`] of the tool's server, or `None` for an unknown tool.
        server: Option<usize>,
        output: &'a ToolOutput,
    },
    /// Something that explains the turn to the user.
    Note(&'a str),
    /// Something has gone wrong, but the turn goes on.
    Warning(&'a str),
}

/// Why a turn ended before the model had answered in words.
#[derive(Debug, thiserror::Error)]
pub enum TurnError {
    #[error(transparent)]
    NoReply(#[from] snake_llm::Error),
    /// Its replies kept being truncated before they said anything.
    #[error("The model never got to its answer.")]
    Truncated,
    #[error("Stopped after {0} tool calls; --max-tool-calls raises the limit.")]
    TooManyCalls(u32),
}

/// One chat: a model, its tools, and the conversation so far.
pub struct ChatLoop {
    model: Arc<Model>,
    toolbox: Toolbox,
    system_prompt: String,
    conversation: Conversation,
    max_tool_calls: u32,
    has_warned_of_overflow: bool,
}

impl ChatLoop {
    /// Starts an empty chat, in which one turn may make at most `max_tool_calls` calls.
    ///
    /// `setting` begins the system prompt, and tells the model where it is talking to the user.
    pub fn new(model: Arc<Model>, toolbox: Toolbox, setting: &str, max_tool_calls: u32) -> Self {
        let mut system_prompt = format!("{setting}\n{SYSTEM_PROMPT}");
        for server in toolbox.servers() {
            if let Some(instructions) = server.instructions() {
                let name = server.name();
                system_prompt += &format!("\n\nThe server \"{name}\" says:\n{instructions}");
            }
        }
        Self {
            conversation: Conversation::new(model.profile.history_kib),
            model,
            toolbox,
            system_prompt,
            max_tool_calls,
            has_warned_of_overflow: false,
        }
    }

    pub fn toolbox(&self) -> &Toolbox {
        &self.toolbox
    }

    /// Forgets the conversation.
    pub fn clear(&mut self) {
        self.conversation.clear();
    }

    /// Closes the connections, which stops the servers that this process started.
    pub async fn close(self) {
        self.toolbox.close().await;
    }

    /// Answers one message from the user, with as many replies and tool calls as that takes.
    ///
    /// The future is cancel-safe: whether the turn succeeds, fails or is dropped, the conversation
    /// stays valid and can go on. It is `Send` if `meter` is thread-safe.
    ///
    /// # Errors
    ///
    /// Fails if the model gives no reply, if its replies keep being truncated before they say
    /// anything, or if it makes too many tool calls. A tool's error is told to the model instead.
    pub async fn run_turn(
        &mut self,
        message: &str,
        meter: &impl Meter,
        on_event: &mut (impl FnMut(ChatEvent) + Send),
    ) -> Result<(), TurnError> {
        self.conversation.push_user(message);
        self.toolbox.reconnect_stopped(|warning| on_event(ChatEvent::Warning(warning))).await;
        let mut calls_made = 0;
        let mut truncation_retries = 0;
        loop {
            let reply = self.next_reply(meter, on_event).await?;
            if reply.is_truncated
                && reply.calls.is_empty()
                && truncation_retries < MAX_TRUNCATION_RETRIES
            {
                truncation_retries += 1;
                self.conversation.push_reply(reply);
                // The request is repeated, because a trim spares only the user's latest message.
                let reminder = format!("{TRUNCATION_NOTICE}\nThe request was: {message}");
                self.conversation.push_user(reminder);
                continue;
            }
            if reply.is_truncated && reply.is_empty() {
                return Err(TurnError::Truncated);
            }
            truncation_retries = 0;

            let calls = reply.calls.clone();
            let results = self.conversation.push_reply(reply);
            if calls.is_empty() {
                return Ok(());
            }
            // The calls run one after another, because each move depends on the last.
            for (call, result) in calls.iter().zip(results) {
                if calls_made == self.max_tool_calls {
                    return Err(TurnError::TooManyCalls(calls_made));
                }
                calls_made += 1;
                // This result stays in the history if the turn is dropped during the call.
                *result = ToolResult::error(format!("The user stopped this call. {MAY_HAVE_RUN}"));
                on_event(ChatEvent::CallStarted(call));
                let (server, output) = run_call(&self.toolbox, call).await;
                on_event(ChatEvent::CallFinished { call, server, output: &output });
                *result = output.result;
            }
        }
    }

    /// Asks the model with the current tools and history, and reports what is odd about its reply.
    async fn next_reply(
        &mut self,
        meter: &impl Meter,
        on_event: &mut (impl FnMut(ChatEvent) + Send),
    ) -> Result<Reply, snake_llm::Error> {
        if self.toolbox.refresh(|warning| on_event(ChatEvent::Warning(warning))).await {
            self.conversation.mark_edited();
        }
        on_event(ChatEvent::Asking(&self.model.profile.name));
        let request = self.conversation.request(&self.system_prompt, self.toolbox.tools());
        let mut on_progress = |progress: Progress| on_event(ChatEvent::Progress(progress));
        let mut reply = self.model.reply(&request, meter, &mut on_progress).await?;
        // A gateway may repeat its key anywhere, and arguments such as a note are saved and shown.
        for call in &mut reply.calls {
            call.name = self.model.redact_key(&call.name);
            call.arguments = self.model.redact_key(&call.arguments);
        }
        on_event(ChatEvent::Replied(&reply));

        if let Some(overflow) = ContextOverflow::detect(&request, &reply) {
            if !self.has_warned_of_overflow {
                self.has_warned_of_overflow = true;
                let warning = format!("Sending less of the conversation, because {overflow}.");
                on_event(ChatEvent::Warning(&warning));
            }
            // The server would drop the user's request first, whereas a trim always keeps it.
            self.conversation.shrink();
        }
        if reply.is_truncated {
            on_event(ChatEvent::Warning(
                "The reply was cut at its limit; --max-tokens raises that.",
            ));
        } else if reply.is_empty() {
            on_event(ChatEvent::Note("The model had nothing to say."));
        }
        Ok(reply)
    }
}

/// Runs `call` at most once, and returns the index of its server with its output. Every failure
/// becomes an error result for the model.
async fn run_call(toolbox: &Toolbox, call: &ToolCall) -> (Option<usize>, ToolOutput) {
    let Some((index, tool)) = toolbox.find(&call.name) else {
        return (None, ToolOutput::error(unknown_tool_message(&call.name, toolbox.tools())));
    };
    let server = &toolbox.servers()[index];
    let name = server.name();
    let mut output = match call.parse_arguments() {
        Err(message) => ToolOutput::error(message),
        Ok(_) if server.is_down() => {
            ToolOutput::error(format!("The server \"{name}\" is down; nothing was done."))
        }
        Ok(arguments) => server.call(tool, arguments).await.unwrap_or_else(|error| {
            ToolOutput::error(format!("The server \"{name}\" failed: {error}. {MAY_HAVE_RUN}"))
        }),
    };
    if let Some(state) = &output.state {
        // The server is part of the key, because every relay has a room called "main".
        output.result.board_of = Some(format!("{index}/{}", state.room));
    }
    (Some(index), output)
}
