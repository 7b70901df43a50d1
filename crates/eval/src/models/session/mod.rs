//! One model's conversation in one task. Every reply is metered, checked and written to the
//! transcript.

mod request;
mod stall;
mod transcript;

use anyhow::anyhow;
use snake_llm::{Reply, Tool, ToolCall, ToolResult};
use snake_mcp_client::Conversation;
use snake_models::AnswerForm;
use snake_shared::{
    engine::Direction,
    names::{self, MAX_NOTE_CHARS},
};

use self::{
    request::Requester,
    stall::{FollowUp, StallDetector},
    transcript::Entry,
};
pub use self::{
    stall::MAX_IDLE_REPLIES,
    transcript::{TaskLabel, Transcript},
};
use super::{
    Instructions, TestedModel,
    prompt::{Prompt, Question},
    text_answer, tools,
};
use crate::{
    cost::Usage,
    runner::{FaultKind, TaskError, Worker},
};

pub struct ModelSession<'a> {
    model: &'a TestedModel,
    worker: Worker<'a>,
    instructions: Instructions,
    system_prompt: String,
    label: TaskLabel,
    conversation: Conversation,
    turn: u32,
    stall: StallDetector,
    /// The end of the latest reply's text, or of its reasoning if it had no text.
    latest_remark: Option<String>,
    /// The `note` argument of the latest reply's first call.
    latest_note: Option<String>,
    usage: Option<Usage>,
}

impl<'a> ModelSession<'a> {
    /// Begins a conversation on `turn`. `usage` is what earlier runs spent on the same task.
    ///
    /// # Errors
    ///
    /// Fails if the transcript cannot be written.
    pub fn begin(
        model: &'a TestedModel,
        worker: Worker<'a>,
        instructions: Instructions,
        label: TaskLabel,
        turn: u32,
        usage: Option<Usage>,
    ) -> anyhow::Result<Self> {
        let variant = &model.setup.variant;
        let session = Self {
            system_prompt: instructions.system_prompt(variant),
            conversation: Conversation::new(model.setup.profile.history_kib),
            stall: StallDetector::new(instructions.max_idle_replies, variant.answers),
            latest_remark: None,
            latest_note: None,
            model,
            worker,
            instructions,
            label,
            turn,
            usage,
        };
        let tools = session.instructions.offered_tools(variant);
        session.transcribe(Entry::System { text: &session.system_prompt, tools })?;
        Ok(session)
    }

    pub fn model(&self) -> &'a TestedModel {
        self.model
    }

    /// The tools that the calls of a reply may name. A text answer is read as a call of one.
    pub fn tools(&self) -> &[Tool] {
        &self.instructions.tools
    }

    /// The usage of the whole task, including earlier runs. It is `None` until the model has
    /// replied or been billed.
    pub fn usage(&self) -> Option<Usage> {
        self.usage
    }

    pub fn has_stalled(&self) -> bool {
        self.stall.has_stalled()
    }

    /// Asks `question` with no history before it, until the model moves or stalls. Returns moves
    /// that contain no reversal, or no moves if it has stalled.
    ///
    /// # Errors
    ///
    /// Fails as [`Self::next_reply`] and [`Self::push_results`] do.
    pub async fn choose_moves(
        &mut self,
        question: &Question<'_>,
    ) -> Result<Vec<Direction>, TaskError> {
        let Question { position, seat, .. } = *question;
        self.conversation.begin_standalone();
        self.turn = position.turn;
        self.stall.reset();
        self.push_prompt(question.prompt(self.model.setup.variant.view))?;
        while !self.has_stalled() {
            let reply = self.next_reply().await?;
            let refusals = match tools::parse_moves(&reply.calls, self.tools(), position, seat) {
                Ok(moves) if !moves.is_empty() => return Ok(moves),
                Ok(_) => Vec::new(),
                Err(refusal) => vec![ToolResult::error(refusal); reply.calls.len()],
            };
            self.push_results(reply, refusals, position.turn)?;
        }
        Ok(Vec::new())
    }

    /// Adds a user message to the conversation.
    ///
    /// # Errors
    ///
    /// Fails if the transcript cannot be written.
    pub fn push_prompt(&mut self, prompt: Prompt) -> anyhow::Result<()> {
        self.transcribe(Entry::User { text: &prompt.text })?;
        self.conversation.push_user(prompt.text);
        if let Some(picture) = prompt.picture {
            self.conversation.push_picture(picture);
        }
        Ok(())
    }

    /// Requests the model's next reply. To go on with the conversation, pass it to
    /// [`Self::push_results`].
    ///
    /// # Errors
    ///
    /// Fails if the request fails, the run stops, or the reply would not measure this model. Any
    /// tokens that were billed are still added to the usage.
    pub async fn next_reply(&mut self) -> Result<Reply, TaskError> {
        let requester = Requester { model: self.model, run: self.worker.run };
        let tools = self.instructions.offered_tools(&self.model.setup.variant);
        let request = self.conversation.request(&self.system_prompt, tools);
        let (usage, response) = requester.send(&request).await;
        if let Some(usage) = usage {
            self.usage = Some(self.usage.unwrap_or_default() + usage);
        }
        let response = response?;
        let reply = &response.reply;
        self.latest_remark =
            self.tail_of(&reply.text).or_else(|| self.tail_of(&response.reasoning));
        self.latest_note = reply.calls.first().and_then(|call| self.note_of(call));
        self.transcribe(Entry::assistant(&response))?;
        let mut reply = requester.validate(response)?;
        if self.answers_in_text() {
            reply.calls = Vec::from_iter(text_answer::as_call(&reply, self.tools()));
        }
        Ok(reply)
    }

    /// Adds `reply` to the conversation, with the results of those of its calls that ran. `turn` is
    /// the game's turn after them. A reply without a call is followed by a reminder to move.
    ///
    /// # Errors
    ///
    /// Fails if too many replies have been lost, or the transcript cannot be written.
    pub fn push_results(
        &mut self,
        reply: Reply,
        results: Vec<ToolResult>,
        turn: u32,
    ) -> Result<(), TaskError> {
        if let Some(usage) = &mut self.usage {
            usage.refused += results.iter().filter(|result| result.is_error).count() as u32;
        }
        let has_moved = turn > self.turn;
        self.turn = turn;
        let follow_up = self.stall.observe(&reply, has_moved);
        if stall::was_truncated_before_a_call(&reply) {
            self.worker.run.tell("A reply was cut at the token limit, before its move.");
        }
        self.push_exchange(reply, results)?;
        match follow_up {
            FollowUp::Nothing => Ok(()),
            FollowUp::Remind(text) => Ok(self.push_prompt(Prompt { text, picture: None })?),
            FollowUp::GiveUp(cause) => Err(TaskError::NoAnswer {
                player: self.model.name().to_owned(),
                kind: FaultKind::Unanswered,
                cause: anyhow!(cause),
            }),
        }
    }

    fn answers_in_text(&self) -> bool {
        self.model.setup.variant.answers == AnswerForm::Text
    }

    /// A model that answers in text made no real call, so it gets its results as user messages.
    fn push_exchange(&mut self, reply: Reply, results: Vec<ToolResult>) -> anyhow::Result<()> {
        if self.answers_in_text() {
            self.conversation.push_reply(Reply { calls: Vec::new(), ..reply });
            for ToolResult { text, mut pictures, .. } in results {
                self.push_prompt(Prompt { text, picture: pictures.pop() })?;
            }
            return Ok(());
        }
        for result in &results {
            self.transcribe(Entry::Tool { text: &result.text, is_error: result.is_error })?;
        }
        for (slot, result) in self.conversation.push_reply(reply).iter_mut().zip(results) {
            *slot = result;
        }
        Ok(())
    }

    /// The model's reason for its latest reply: its first call's note, or else its remark.
    pub fn latest_reason(&self) -> Option<String> {
        self.latest_note.clone().or_else(|| self.latest_remark.clone())
    }

    /// The model's reason for one call of its latest reply: the call's note, or else its remark.
    pub fn reason_for(&self, call: &ToolCall) -> Option<String> {
        self.note_of(call).or_else(|| self.latest_remark.clone())
    }

    fn note_of(&self, call: &ToolCall) -> Option<String> {
        names::note(&self.model.client.redact_key(call.valid_arguments()["note"].as_str()?))
    }

    /// As much of the end of `text` as fits in a note. The end is where a model concludes.
    fn tail_of(&self, text: &str) -> Option<String> {
        let text = self.model.client.redact_key(text.trim());
        match text.char_indices().rev().nth(MAX_NOTE_CHARS - 2) {
            Some((start, _)) if start > 0 => names::note(&format!("…{}", &text[start..])),
            _ => names::note(&text),
        }
    }

    fn transcribe(&self, entry: Entry) -> anyhow::Result<()> {
        self.worker.run.transcript.append(self.model, &self.label, self.turn, entry)
    }
}
