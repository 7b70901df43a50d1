//! Asking a model for its moves in one game. Each reply is paid for, counted and written down.

use std::{cell::Cell, time::Instant};

use anyhow::{anyhow, ensure};
use serde_json::{Value, json};
use snake_llm::{ContextOverflow, Progress, Reply, TRUNCATION_NOTICE, Tool, ToolCall, ToolResult};
use snake_mcp_client::Conversation;
use snake_shared::{
    engine::{Direction, Position},
    names::{self, MAX_NOTE_CHARS},
    text,
};

use super::{
    calls,
    effort::Effort,
    entrant::{Entrant, View},
    faults::FaultKind,
    metering::Meter,
    prompt::Prompt,
    run::{Job, Stop},
};

/// How many whole replies in a row may make no move, in a game.
pub const MAX_IDLE_REPLIES: u32 = 8;
/// Cut, empty and unended replies are not the model's choice, so this many leave the game unscored.
const MAX_LOST_REPLIES: u32 = 8;
const NUDGE: &str = "The game is still running. Make your next move with a tool.";

/// What a model is told before any position.
pub struct Briefing {
    pub system: String,
    pub tools: Vec<Tool>,
    /// After this many whole replies in a row without a move, it is asked no more.
    pub max_idle_replies: u32,
}

pub struct Dialogue<'a> {
    entrant: &'a Entrant,
    job: Job<'a>,
    briefing: Briefing,
    /// The fields that tell this game's lines of the transcript from the others.
    game: Value,
    conversation: Conversation,
    turn: u32,
    /// Why the model gave its latest reply: the end of what it said, or else of what it thought.
    remark: Option<String>,
    /// The note of that reply's first call.
    note: Option<String>,
    idle_replies: u32,
    lost_replies: u32,
    /// Of the whole game, earlier runs included. Absent until the model has replied or been billed.
    pub effort: Option<Effort>,
}

impl<'a> Dialogue<'a> {
    pub fn begin(
        entrant: &'a Entrant,
        job: Job<'a>,
        briefing: Briefing,
        game: Value,
        turn: u32,
        effort: Option<Effort>,
    ) -> Result<Self, Stop> {
        let dialogue = Self {
            conversation: Conversation::new(entrant.setup.profile.history_kib),
            remark: None,
            note: None,
            idle_replies: 0,
            lost_replies: 0,
            entrant,
            job,
            briefing,
            game,
            turn,
            effort,
        };
        let Briefing { system, tools, .. } = &dialogue.briefing;
        dialogue.write_down("system", json!({ "text": system, "tools": tools }))?;
        Ok(dialogue)
    }

    pub fn tools(&self) -> &[Tool] {
        &self.briefing.tools
    }

    pub fn show(&mut self, Prompt { text, picture }: Prompt) -> Result<(), Stop> {
        self.write_down("user", json!({ "text": text }))?;
        self.conversation.push_user(text);
        picture.into_iter().for_each(|picture| self.conversation.push_picture(picture));
        Ok(())
    }

    fn say(&mut self, text: String) -> Result<(), Stop> {
        self.show(Prompt { text, picture: None })
    }

    /// Shows the model a position, with nothing before it, and returns its moves, which have no
    /// reversal. There are none if it will not move.
    pub async fn choose(
        &mut self,
        turn: u32,
        prompt: Prompt,
        position: &Position,
        seat: usize,
    ) -> Result<Vec<Direction>, Stop> {
        self.conversation.begin_standalone();
        (self.turn, self.idle_replies, self.lost_replies) = (turn, 0, 0);
        self.show(prompt)?;
        while !self.has_stalled() {
            let reply = self.ask().await?;
            let refusals = match moves_of(&reply, self.tools(), position, seat) {
                Ok(moves) if !moves.is_empty() => return Ok(moves),
                Ok(_) => Vec::new(),
                Err(refusal) => vec![ToolResult::error(refusal); reply.calls.len()],
            };
            self.answer(reply, refusals, turn)?;
        }
        Ok(Vec::new())
    }

    /// The model's next reply, to which [`Self::answer`] then gives the results.
    pub async fn ask(&mut self) -> Result<Reply, Stop> {
        let Self { entrant, job, .. } = *self;
        let run = job.run;
        let request = self.conversation.request(&self.briefing.system, &self.briefing.tools);
        let tokens = Cell::new(None);
        let meter = Meter {
            entrant,
            servers: &run.servers,
            spending: &run.records.spending,
            budget: run.budget,
            tokens: &tokens,
        };
        let mut started = Instant::now();
        let mut reasoning = String::new();
        let mut listener = |progress: Progress| match progress {
            // Waiting for the server's queue, the budget or a retry is not thinking.
            Progress::Sending => {
                started = Instant::now();
                reasoning.clear();
            }
            Progress::Retry { cause, wait } => {
                run.tell(&format!("{cause}; trying again in {:.1} s", wait.as_secs_f64()));
            }
            Progress::Warning(text) => run.tell(text),
            Progress::Reasoning(piece) => reasoning.push_str(piece),
            Progress::Text(_) => {}
        };
        let outcome =
            job.unless_stopped(entrant.model.reply(&request, &meter, &mut listener)).await;
        let reply = match outcome
            .and_then(|reply| reply.map_err(|error| stop_for(error, entrant, job)))
        {
            Ok(reply) => reply,
            Err(stop) => {
                tokens.get().into_iter().for_each(|tokens| self.add(Effort::of_failure(tokens)));
                return Err(stop);
            }
        };
        let overflow = snake_llm::ContextOverflow::detect(&request, &reply);
        let effort = Effort::of_reply(&reply, tokens.get(), started.elapsed());
        self.add(effort);
        self.remark = self.end_of(&reply.text).or_else(|| self.end_of(&reasoning));
        self.note = reply.calls.first().and_then(|call| self.note_of(call));
        let describe = |call: &ToolCall| json!({ "name": call.name, "arguments": call.arguments });
        let line = json!({
            "text": reply.text,
            "reasoning": reasoning,
            "calls": Value::from_iter(reply.calls.iter().map(describe)),
            "is_cut_short": reply.is_truncated,
            "tokens": reply.tokens,
            "milliseconds": effort.milliseconds,
        });
        self.write_down("assistant", line)?;
        self.check(&reply, overflow).map_err(|cause| Stop::Player(entrant.name().into(), cause))?;
        Ok(reply)
    }

    /// Rejects a reply that would not measure this player, or after which it must not be asked again.
    fn check(&self, reply: &Reply, overflow: Option<ContextOverflow>) -> anyhow::Result<()> {
        let Entrant { setup, model, .. } = self.entrant;
        let run = self.job.run;
        if let Some(served) = &reply.served_model {
            let served = text::one_line(&model.redact_key(served), 200).unwrap_or_default();
            run.records.identities.credit(&setup.player, &served)?;
        }
        if let Some(overflow) = overflow {
            return Err(overflow.into());
        }
        ensure!(
            setup.view != View::Image || model.accepts_pictures(),
            "its provider takes no pictures, so it cannot play this view"
        );
        if run.budget.is_some()
            && reply.tokens.is_none()
            && !setup.price.is_some_and(|it| it.is_free())
        {
            let spending = &run.records.spending;
            // An occasional reply without a count is charged at its worst case instead.
            ensure!(
                spending.history(spending.account(setup)?).counted > 0,
                "its provider counts no tokens, so --budget cannot be kept"
            );
        }
        Ok(())
    }

    fn add(&mut self, effort: Effort) {
        self.effort = Some(self.effort.into_iter().chain([effort]).sum());
    }

    /// Gives `reply` the results of those of its calls that ran, after which the game is on `turn`.
    pub fn answer(
        &mut self,
        reply: Reply,
        results: Vec<ToolResult>,
        turn: u32,
    ) -> Result<(), Stop> {
        let is_silent = reply.calls.is_empty();
        let was_cut = is_silent && reply.is_truncated;
        let is_lost = was_cut || reply.is_empty() || (is_silent && reply.is_unconfirmed);
        for ToolResult { text, is_error, .. } in &results {
            self.write_down("tool", json!({ "text": text, "is_error": is_error }))?;
            self.effort.iter_mut().for_each(|effort| effort.refused += u32::from(*is_error));
        }
        for (place, result) in self.conversation.push_reply(reply).iter_mut().zip(results) {
            *place = result;
        }
        if std::mem::replace(&mut self.turn, turn) < turn {
            (self.idle_replies, self.lost_replies) = (0, 0);
        } else if is_lost {
            self.lost_replies += 1;
        } else {
            self.idle_replies += 1;
        }
        if was_cut {
            self.job.run.tell("A reply was cut at the token limit, before its move.");
        }
        let entrant = self.entrant;
        let lost = |cause: &'static str| {
            Err(Stop::Position(entrant.name().to_owned(), FaultKind::Unanswered, anyhow!(cause)))
        };
        match (self.lost_replies == MAX_LOST_REPLIES, was_cut) {
            (true, true) => lost(
                "its replies are cut at the token limit before they make a move. Raise \
                 --max-tokens, with another --out if the model has moved in this one",
            ),
            (true, false) => {
                lost("the provider sends only empty replies, or ones that it never ends")
            }
            (false, true) => self.say(format!("{TRUNCATION_NOTICE} {NUDGE}")),
            (false, false) if is_silent && !self.has_stalled() => self.say(NUDGE.into()),
            (false, false) => Ok(()),
        }
    }

    pub fn has_stalled(&self) -> bool {
        self.idle_replies >= self.briefing.max_idle_replies
    }

    /// The model's own words for its latest reply.
    pub fn latest_words(&self) -> Option<String> {
        self.note.clone().or_else(|| self.remark.clone())
    }

    /// Its own words for one call of that reply.
    pub fn words_for(&self, call: &ToolCall) -> Option<String> {
        self.note_of(call).or_else(|| self.remark.clone())
    }

    fn note_of(&self, call: &ToolCall) -> Option<String> {
        names::note(&self.entrant.model.redact_key(call.valid_arguments()["note"].as_str()?))
    }

    /// As much as a note holds. A conclusion comes last.
    fn end_of(&self, text: &str) -> Option<String> {
        let text = self.entrant.model.redact_key(text.trim());
        let start = text.char_indices().rev().nth(MAX_NOTE_CHARS - 2).map_or(0, |(place, _)| place);
        names::note(&format!("{}{}", if start > 0 { "…" } else { "" }, &text[start..]))
    }

    fn write_down(&self, role: &str, content: Value) -> anyhow::Result<()> {
        let mut line = json!({ "type": role, "player": self.entrant.name(), "turn": self.turn });
        for (name, value) in
            [&self.game, &content].into_iter().filter_map(Value::as_object).flatten()
        {
            line[name] = value.clone();
        }
        self.job.run.transcript.add(&self.entrant.model.redact_key(&line.to_string()))
    }
}

fn stop_for(error: snake_llm::Error, entrant: &Entrant, job: Job) -> Stop {
    let player = entrant.name().to_owned();
    match error {
        snake_llm::Error::Declined(_) => Stop::Position(player, FaultKind::Declined, error.into()),
        snake_llm::Error::Request(_) => Stop::Position(player, FaultKind::Outage, error.into()),
        snake_llm::Error::Provider(_) => Stop::Player(player, error.into()),
        snake_llm::Error::NotAdmitted(_) if job.run.budget.is_some_and(|it| it.is_reached()) => {
            Stop::Run
        }
        snake_llm::Error::NotAdmitted(cause) => Stop::Other(cause),
    }
}

/// The moves of all of a reply's calls, in order. One bad call refuses them all.
fn moves_of(
    reply: &Reply,
    tools: &[Tool],
    game: &Position,
    seat: usize,
) -> Result<Vec<Direction>, String> {
    let mut moves = Vec::new();
    for call in &reply.calls {
        let (_, more) = calls::read(call, tools)?;
        if more.is_empty() {
            return Err(format!("Nothing moved: {} needs a direction.", call.name));
        }
        moves.extend(more);
    }
    let turns_back = moves.windows(2).any(|pair| pair[1] == pair[0].opposite());
    if turns_back || moves.first().is_some_and(|&first| game.is_reversal(seat, first)) {
        return Err("Nothing moved: the snake cannot reverse into its own neck.".into());
    }
    Ok(moves)
}
