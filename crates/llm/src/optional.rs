//! The parts of a request that it can do without, and finding out which a provider refuses.
//!
//! No list of providers could say that, since any may stand behind a gateway that rewords its
//! errors. So a refused request is sent again without a part: first those that the refusal seems
//! to name, then the cheap ones. What worked is kept for later requests.

use serde_json::Value;

use super::{failure::Failure, message::Exchange};

/// The most forms of one request that are sent.
const MAX_TRIALS: usize = 12;

/// An optional part of a request, in the order of what leaving it out costs, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    EmptyContent,
    ItemIds,
    /// Without it, the limit on tokens goes by its other name.
    TokenLimitName,
    StrictFlag,
    ReasoningSummary,
    CacheMarks,
    /// Reasoning from before an edit to the history, to which a signature may bind it.
    OldReasoning,
    UsageOption,
    ReasoningField,
    ReasoningContentField,
    SignedReasoning,
    StoreFlag,
    SchemaLimits,
    SystemRole,
    Streaming,
    Pictures,
}

struct Entry {
    part: Part,
    /// As the user is told of it.
    label: &'static str,
    /// Words by which a refusal points to it.
    signs: &'static [&'static str],
    /// Whether it is worth a try when nothing points to it.
    is_guessed: bool,
}

const fn guessed(part: Part, label: &'static str, signs: &'static [&'static str]) -> Entry {
    Entry { part, label, signs, is_guessed: true }
}

const fn if_named(part: Part, label: &'static str, signs: &'static [&'static str]) -> Entry {
    Entry { part, label, signs, is_guessed: false }
}

const SIGNED: &[&str] =
    &["reasoning", "thinking", "thought", "signature", "encrypted", "include", "extra_content"];
const ENTRIES: [Entry; 16] = [
    guessed(Part::EmptyContent, "an empty `content`", &["content", "empty"]),
    guessed(Part::ItemIds, "the ids of earlier items", &["item", "input[", "status"]),
    if_named(Part::TokenLimitName, "one name of the token limit", &["max_completion_tokens"]),
    if_named(Part::StrictFlag, "`strict`", &["strict"]),
    guessed(
        Part::ReasoningSummary,
        "a summary of the reasoning",
        &["summar", "reasoning", "display"],
    ),
    guessed(Part::CacheMarks, "`cache_control`", &["cache"]),
    guessed(Part::OldReasoning, "reasoning from before a trim of the history", SIGNED),
    guessed(Part::UsageOption, "`stream_options`", &["stream_options", "include_usage"]),
    guessed(Part::ReasoningField, "earlier `reasoning`", &["reasoning"]),
    guessed(Part::ReasoningContentField, "earlier `reasoning_content`", &["reasoning"]),
    guessed(Part::SignedReasoning, "signed reasoning", SIGNED),
    if_named(Part::StoreFlag, "`store: false`", &["store"]),
    if_named(Part::SchemaLimits, "limits in the tools' schemas", &["schema", "parameters"]),
    if_named(Part::SystemRole, "a system message", &["system", "instruction"]),
    if_named(Part::Streaming, "streaming", &["stream"]),
    if_named(Part::Pictures, "pictures", &["image", "vision", "modal", "string"]),
];

/// The parts that a request leaves out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Omitted(u32);

impl Omitted {
    pub fn keeps(self, part: Part) -> bool {
        self.0 & (1 << part as u16) == 0
    }

    /// Whether `step`'s reasoning of that `kind` goes back.
    pub fn keeps_reasoning(self, kind: Part, step: &Exchange) -> bool {
        self.keeps(kind) && (!step.follows_edit || self.keeps(Part::OldReasoning))
    }

    #[must_use]
    pub fn toggled(self, part: Part) -> Self {
        Self(self.0 ^ (1 << part as u16))
    }

    /// What this leaves out and `before` did not, in words.
    pub fn news_since(self, before: Self) -> Option<String> {
        let new = ENTRIES.iter().filter(|it| before.keeps(it.part) && !self.keeps(it.part));
        let labels: Vec<_> = new.map(|entry| entry.label).collect();
        (!labels.is_empty()).then(|| labels.join(", "))
    }
}

/// The search for a form of one request that the provider takes.
pub struct Search {
    /// The form to send next.
    pub trial: Omitted,
    /// The best form so far, and its refusal, which is the one to report if no other is taken.
    best: Option<(Omitted, Failure)>,
    tried: Vec<Omitted>,
}

impl Search {
    pub fn starting_at(trial: Omitted) -> Self {
        Self { trial, best: None, tried: Vec::new() }
    }

    /// Goes on after the trial has failed, or gives up. `body` writes the request in any form.
    pub fn after(
        mut self,
        failure: Failure,
        body: impl Fn(Omitted) -> Value,
    ) -> Result<Self, Failure> {
        if !failure.may_be_about_a_part() {
            return Err(failure);
        }
        self.tried.push(self.trial);
        let (best, refusal) = match self.best {
            Some((best, refusal)) if !is_progress(best, &refusal, self.trial, &failure) => {
                (best, refusal)
            }
            _ => (self.trial, failure),
        };
        let next = trials(best, &refusal, body).into_iter().find(|it| !self.tried.contains(it));
        // A vague refusal may be a passing one, and a part must not get the blame for that.
        let next = next.map(|next| {
            if self.tried.len() == 1 && !refusal.blames_the_request() { best } else { next }
        });
        match next.filter(|_| self.tried.len() < MAX_TRIALS) {
            Some(trial) => Ok(Self { trial, best: Some((best, refusal)), tried: self.tried }),
            None => Err(refusal),
        }
    }
}

/// Whether the provider has stopped objecting to a part that it named, and now objects to more.
fn is_progress(best: Omitted, before: &Failure, trial: Omitted, now: &Failure) -> bool {
    let words = |failure: &Failure| failure.message.replace(char::is_numeric, "");
    let left_out = ENTRIES.iter().find(|it| best.keeps(it.part) && best.toggled(it.part) == trial);
    left_out.is_some_and(|entry| before.mentions(entry.signs)) && words(before) != words(now)
}

/// One change at a time, which may also put a part back, and then all the guesses at once.
fn trials(best: Omitted, refusal: &Failure, body: impl Fn(Omitted) -> Value) -> Vec<Omitted> {
    let sent = body(best);
    let present = ENTRIES.iter().filter(|entry| body(best.toggled(entry.part)) != sent);
    let (named, mut guesses): (Vec<_>, Vec<_>) = present.partition(|it| refusal.mentions(it.signs));
    guesses.retain(|entry| entry.is_guessed && refusal.is_bad_request());
    let candidates = || named.iter().chain(&guesses);
    let together = candidates()
        .filter(|entry| entry.is_guessed && best.keeps(entry.part))
        .fold(best, |omitted, entry| omitted.toggled(entry.part));
    candidates().map(|entry| best.toggled(entry.part)).chain([together]).collect()
}

#[cfg(test)]
mod tests {
    use reqwest::{StatusCode, header::HeaderMap};
    use serde_json::json;

    use super::{Part::*, *};

    const SENT: [Part; 5] = [EmptyContent, UsageOption, ReasoningField, SystemRole, Streaming];

    /// What is left out in the end or what is reported, and how many requests that took.
    fn search(
        provider: impl Fn(Omitted) -> Option<&'static str>,
    ) -> (Result<Vec<Part>, String>, u8) {
        let mut search = Search::starting_at(Omitted::default());
        for requests in 1.. {
            let trial = search.trial;
            let Some(refusal) = provider(trial) else {
                return (
                    Ok(SENT.into_iter().filter(|&part| !trial.keeps(part)).collect()),
                    requests,
                );
            };
            let failure = Failure::refusal(StatusCode::BAD_REQUEST, &HeaderMap::new(), refusal);
            match search.after(failure, |omitted| json!(SENT.map(|part| omitted.keeps(part)))) {
                Ok(next) => search = next,
                Err(failure) => return (Err(failure.message), requests),
            }
        }
        unreachable!()
    }

    #[test]
    fn parts_that_are_named_go_one_after_another() {
        let provider = |sent: Omitted| {
            let reasoning = sent.keeps(ReasoningField).then_some("'reasoning' is unsupported");
            reasoning.or(sent.keeps(SystemRole).then_some("the system role is not supported"))
        };
        assert_eq!(search(provider), (Ok(vec![ReasoningField, SystemRole]), 3));
    }

    #[test]
    fn a_part_is_found_without_a_hint_and_one_that_is_needed_stays() {
        let provider = |sent: Omitted| {
            (sent.keeps(UsageOption) || !sent.keeps(ReasoningField)).then_some("Invalid request")
        };
        assert_eq!(search(provider), (Ok(vec![UsageOption]), 3));
        let wants_two =
            |it: Omitted| (it.keeps(UsageOption) || it.keeps(EmptyContent)).then_some("No");
        assert!(search(wants_two).0.is_ok());
    }

    #[test]
    fn a_refusal_that_does_not_come_again_costs_no_part() {
        for message in ["Upstream error", "System busy", "The reasoning model is unavailable"] {
            let once = std::cell::Cell::new(Some(message));
            assert_eq!(search(|_| once.take()), (Ok(Vec::new()), 2), "{message}");
        }
    }

    #[test]
    fn a_refusal_that_no_part_explains_is_reported_as_it_came() {
        let (outcome, requests) = search(|_| Some("No such model"));
        assert_eq!((outcome, requests), (Err("HTTP 400 Bad Request: No such model".into()), 6));
        assert_eq!(search(|_| Some("The content exceeds the context length")).1, 1);
    }
}
