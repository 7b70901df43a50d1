//! What a model remembers.
//!
//! The history is trimmed now and then, not at every step: in between it only grows, which is
//! what providers' prompt caches need.

use std::collections::HashSet;

use serde_json::Value;
use snake_llm::{Exchange, Message, Picture, Reply, Request, Tool, ToolResult};

/// How many boards, or pictures, may gather before the old ones are dropped.
const MAX_BOARDS: usize = 4;
/// Roughly what an API's JSON adds to a message or a call.
const FRAMING_BYTES: usize = 100;
/// As much text as takes about the tokens of a picture.
const PICTURE_BYTES: usize = 2000;

/// The messages that a model is sent with each request.
pub struct Conversation {
    messages: Vec<Message>,
    budget_bytes: usize,
    /// Whether later requests will build on these messages, so that caching them pays.
    is_continued: bool,
}

impl Conversation {
    pub fn new(budget_kib: u16) -> Self {
        Self {
            messages: Vec::new(),
            budget_bytes: usize::from(budget_kib) << 10,
            is_continued: true,
        }
    }

    /// Forgets everything, for a question that stands alone and is not worth caching.
    pub fn begin_standalone(&mut self) {
        self.clear();
        self.is_continued = false;
    }

    /// Keeps the history a quarter shorter than it is, from now on.
    pub fn shrink(&mut self) {
        self.budget_bytes = self.budget_bytes.min(self.bytes() * 3 / 4);
    }

    pub fn clear(&mut self) {
        self.messages.clear();
    }

    pub fn push_user(&mut self, text: impl Into<String>) {
        self.messages.push(Message::User(text.into()));
    }

    pub fn push_picture(&mut self, picture: Picture) {
        self.messages.push(Message::Picture(picture));
    }

    /// Adds a reply, and returns the results of its calls to be filled in. Each starts as
    /// "not run", so the history is valid wherever the turn is stopped.
    pub fn push_reply(&mut self, reply: Reply) -> &mut [ToolResult] {
        if reply.is_empty() {
            return &mut [];
        }
        let results = vec![ToolResult::error("Not run: the turn was stopped."); reply.calls.len()];
        self.messages.push(Message::Exchange(Exchange { reply, results, follows_edit: false }));
        self.steps().next_back().map_or(&mut [], |step| &mut step.results)
    }

    /// Notes that something before the replies so far has changed, such as the list of tools.
    pub fn mark_edited(&mut self) {
        self.steps().for_each(|step| step.follows_edit = true);
    }

    /// Trims the history if it is due, and returns the next request.
    pub fn request<'a>(&'a mut self, system: &'a str, tools: &'a [Tool]) -> Request<'a> {
        self.trim();
        let cached_prefixes = if self.is_continued { self.stable_prefixes() } else { [None; 2] };
        Request { system, tools, messages: &self.messages, cached_prefixes }
    }

    /// The messages before the oldest board or picture, which the next trim will not edit; and all
    /// of the messages, unless one more step is likely to bring that trim.
    fn stable_prefixes(&self) -> [Option<usize>; 2] {
        let will_be_edited = |message: &Message| boards(message) + message.pictures().len() > 0;
        let all = self.messages.len();
        let unedited = self.messages.iter().position(will_be_edited).unwrap_or(all);
        let next_bytes = self.bytes() + self.messages.last().map_or(0, bytes);
        let is_trim_next = self.gathered() >= MAX_BOARDS || next_bytes > self.budget_bytes;
        [Some(unedited), (!is_trim_next).then_some(all)]
    }

    /// How many boards or pictures the steps hold.
    fn gathered(&self) -> usize {
        let steps =
            || self.messages.iter().filter(|message| matches!(message, Message::Exchange(_)));
        steps().map(boards).sum::<usize>().max(steps().flat_map(Message::pictures).count())
    }

    fn trim(&mut self) {
        let before = self.bytes();
        if self.gathered() > MAX_BOARDS || before > self.budget_bytes {
            self.drop_old_pictures();
            self.drop_old_boards();
            if self.bytes() > self.budget_bytes * 3 / 4 {
                self.drop_old_messages();
            }
        }
        if self.bytes() != before {
            self.mark_edited();
        }
    }

    fn steps(&mut self) -> impl DoubleEndedIterator<Item = &mut Exchange> {
        self.messages.iter_mut().filter_map(|message| match message {
            Message::Exchange(step) => Some(step),
            Message::User(_) | Message::Picture(_) => None,
        })
    }

    fn bytes(&self) -> usize {
        self.messages.iter().map(bytes).sum()
    }

    /// Keeps those of the last step that has any.
    fn drop_old_pictures(&mut self) {
        let mut shown = self.steps().rev().filter(|step| step.pictures().next().is_some());
        if shown.next().is_some() {
            shown.flat_map(|step| &mut step.results).for_each(ToolResult::drop_pictures);
            self.messages.retain(|message| !matches!(message, Message::Picture(_)));
        }
    }

    /// Keeps one board for each room of the last step that has any.
    fn drop_old_boards(&mut self) {
        let mut rooms = HashSet::new();
        for step in self.steps().rev() {
            let is_latest = rooms.is_empty();
            for result in step.results.iter_mut().rev() {
                let Some(room) = result.board_of.clone() else { continue };
                if !(is_latest && rooms.insert(room)) {
                    (result.text, result.board_of) = (without_board(&result.text), None);
                }
            }
        }
    }

    /// Halves the history. Tool calls go before what was said, and the oldest first.
    fn drop_old_messages(&mut self) {
        let is_user = |message: &Message| matches!(message, Message::User(_));
        let has_calls =
            |message: &Message| matches!(message, Message::Exchange(s) if !s.results.is_empty());
        let mut excess = self.bytes().saturating_sub(self.budget_bytes / 2);
        let mut drop = |messages: &mut Vec<Message>, place| {
            excess = excess.saturating_sub(bytes(&messages.remove(place)));
            excess > 0
        };
        let messages = &mut self.messages;
        loop {
            // The request stays, and the step after it, which often holds a seat or a key.
            let request = messages.iter().rposition(is_user).unwrap_or(0);
            let last_calls = messages.iter().rposition(has_calls);
            let is_spare = |&place: &usize| place != request + 1 && Some(place) != last_calls;
            let call = (0..messages.len()).filter(is_spare).find(|&i| has_calls(&messages[i]));
            match call.or((request > 0).then_some(0)) {
                Some(place) if drop(messages, place) => {}
                _ => break,
            }
        }
        // A history must start with the user.
        messages.drain(..messages.iter().position(is_user).unwrap_or(0));
    }
}

fn boards(message: &Message) -> usize {
    let Message::Exchange(step) = message else { return 0 };
    step.results.iter().filter(|result| result.board_of.is_some()).count()
}

fn bytes(message: &Message) -> usize {
    let Exchange { reply, results, .. } = match message {
        Message::User(text) => return FRAMING_BYTES + text.len(),
        Message::Picture(_) => return PICTURE_BYTES,
        Message::Exchange(step) => step,
    };
    let echo = |value: &Value| value.to_string().len();
    let calls = reply.calls.iter().zip(results).map(|(call, result)| {
        let signature: usize = call.echo.values().map(echo).sum();
        let pictures = result.pictures.len() * PICTURE_BYTES;
        FRAMING_BYTES + call.arguments.len() + signature + result.text.len() + pictures
    });
    FRAMING_BYTES + reply.text.len() + reply.echo.values().map(echo).chain(calls).sum::<usize>()
}

/// The lines up to the room's, which hold any refusal or key, the turn and the score.
fn without_board(text: &str) -> String {
    let mut lines: Vec<_> = text.lines().take_while(|line| !line.starts_with("```")).collect();
    if let Some(room) = lines.iter().position(|line| line.starts_with("Room ")) {
        lines.truncate(room + 1);
    }
    lines.push("[old board left out]");
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use snake_llm::ToolCall;

    use super::*;

    fn step(conversation: &mut Conversation, label: &str, rooms: &[&str]) {
        let reply = Reply { calls: vec![ToolCall::default(); rooms.len()], ..Reply::default() };
        for (result, room) in conversation.push_reply(reply).iter_mut().zip(rooms) {
            let text = format!("{label}\n```\n{}\n```\nafter", ". ".repeat(400));
            *result =
                ToolResult { text, board_of: Some((*room).to_owned()), ..ToolResult::default() };
        }
    }

    fn texts(conversation: &mut Conversation) -> Vec<String> {
        let texts =
            conversation.request("", &[]).messages.iter().flat_map(|message| match message {
                Message::User(text) => vec![text.clone()],
                Message::Picture(_) => Vec::new(),
                Message::Exchange(step) => {
                    step.results.iter().map(|result| result.text.clone()).collect()
                }
            });
        texts.collect()
    }

    #[test]
    fn a_long_game_keeps_what_was_asked_and_the_latest_board() {
        let mut conversation = Conversation::new(8);
        conversation.push_user("my name is Li");
        conversation.push_user("play");
        step(&mut conversation, "seat key", &["main"]);
        for turn in 0..1000 {
            step(&mut conversation, &format!("turn {turn}"), &["main"]);
            let texts = texts(&mut conversation);
            assert!(conversation.bytes() <= 8 << 10);
            assert_eq!(texts[..2], ["my name is Li", "play"]);
            assert!(texts[2].starts_with("seat key"));
            assert!(texts.last().unwrap().starts_with(&format!("turn {turn}\n```")));
            assert!(texts.iter().filter(|text| text.contains("```")).count() <= MAX_BOARDS);
        }
    }

    #[test]
    fn each_room_of_the_last_step_keeps_its_board() {
        let mut conversation = Conversation::new(32);
        conversation.push_user("look");
        step(&mut conversation, "old", &["c"]);
        step(&mut conversation, "new", &["a", "b", "a", "a"]);
        let texts = texts(&mut conversation);
        let boards: Vec<_> = texts[1..].iter().map(|text| text.contains("```")).collect();
        assert_eq!(boards, [false, false, true, false, true]);
        assert_eq!(texts[1], "old\n[old board left out]");
        assert!(conversation.steps().all(|step| step.follows_edit));
    }

    #[test]
    fn a_long_talk_loses_its_start_but_never_the_request() {
        let mut conversation = Conversation::new(1);
        for number in 0..50 {
            let request = format!("{number} {}", "x".repeat(number * 40));
            conversation.push_user(&request);
            assert_eq!(texts(&mut conversation).last(), Some(&request));
            assert!(matches!(conversation.messages[0], Message::User(_)));
            conversation.push_reply(Reply { text: "yes".into(), ..Reply::default() });
        }
        assert_eq!(conversation.messages.len(), 2);
    }
}
