//! Sending one request through the meter, and checking that its reply can be scored.

use std::{cell::Cell, time::Instant};

use anyhow::{anyhow, ensure};
use snake_llm::{ContextOverflow, Progress, Reply, Request};
use snake_models::AnswerForm;
use snake_shared::{text::one_line, wire::ModelFault};

use crate::{
    cost::{Budget, Meter, Usage},
    models::{TestedModel, View},
    runner::{FaultKind, RunContext, TaskError},
};

pub struct Requester<'a> {
    pub model: &'a TestedModel,
    pub run: &'a RunContext<'a>,
}

/// A reply that has not been validated yet.
pub struct Response {
    pub reply: Reply,
    pub reasoning: String,
    /// The duration of the attempt that succeeded.
    pub milliseconds: u64,
    overflow: Option<ContextOverflow>,
}

impl Requester<'_> {
    /// Sends `request`, retrying as the client does. The usage is returned beside the result,
    /// because failed and cancelled attempts can be billed too.
    pub async fn send(
        &self,
        request: &Request<'_>,
    ) -> (Option<Usage>, Result<Response, TaskError>) {
        let Self { model, run } = *self;
        let tokens = Cell::new(None);
        let meter = Meter {
            model,
            server_limits: &run.server_limits,
            spending: &run.bookkeeping.spending,
            budget: run.budget,
            total: &tokens,
        };
        let mut sent_at = Instant::now();
        let mut reasoning = String::new();
        let mut listener = |progress: Progress| match progress {
            // The wait for a slot, for the budget or for a retry is not the model's thinking time.
            Progress::Sending => {
                sent_at = Instant::now();
                reasoning.clear();
            }
            Progress::Retry { cause, wait } => {
                run.tell(&format!("{cause}; trying again in {:.1} s", wait.as_secs_f64()));
            }
            Progress::Warning(text) => run.tell(text),
            Progress::Reasoning(piece) => reasoning.push_str(piece),
            Progress::Text(_) => {}
        };
        let result = run.unless_stopped(model.client.reply(request, &meter, &mut listener)).await;
        match result.and_then(|reply| reply.map_err(|error| self.classify(error))) {
            Ok(reply) => {
                let usage = Usage::of_reply(&reply, tokens.get(), sent_at.elapsed());
                let overflow = ContextOverflow::detect(request, &reply);
                let milliseconds = usage.milliseconds;
                (Some(usage), Ok(Response { reply, reasoning, milliseconds, overflow }))
            }
            Err(error) => (tokens.get().map(Usage::of_failure), Err(error)),
        }
    }

    fn classify(&self, error: snake_llm::Error) -> TaskError {
        use snake_llm::{Error, Explanation};

        let player = self.model.name().to_owned();
        match error {
            Error::Request(Explanation { fault: ModelFault::NoTools, cause, .. })
            | Error::Provider(Explanation { fault: ModelFault::NoTools, cause, .. })
                if self.model.setup.variant.answers == AnswerForm::Tools =>
            {
                let cause = anyhow!(
                    "{}. For a model without tools, add --answers text",
                    cause.trim_end_matches('.')
                );
                TaskError::PlayerUnavailable { player, cause }
            }
            Error::Declined(_) => {
                TaskError::NoAnswer { player, kind: FaultKind::Declined, cause: error.into() }
            }
            Error::Request(_) => {
                TaskError::NoAnswer { player, kind: FaultKind::Outage, cause: error.into() }
            }
            Error::Provider(_) => TaskError::PlayerUnavailable { player, cause: error.into() },
            Error::NotAdmitted(_) if self.run.budget.is_some_and(Budget::is_reached) => {
                TaskError::RunStopped
            }
            Error::NotAdmitted(cause) => TaskError::Infrastructure(cause),
        }
    }

    /// Returns the reply, unless it shows that this model cannot be scored or kept to the budget.
    pub fn validate(&self, response: Response) -> Result<Reply, TaskError> {
        let Response { reply, overflow, .. } = response;
        match self.check(&reply, overflow) {
            Ok(()) => Ok(reply),
            Err(cause) => {
                Err(TaskError::PlayerUnavailable { player: self.model.name().to_owned(), cause })
            }
        }
    }

    fn check(&self, reply: &Reply, overflow: Option<ContextOverflow>) -> anyhow::Result<()> {
        let TestedModel { setup, client } = self.model;
        let bookkeeping = self.run.bookkeeping;
        if let Some(served) = &reply.served_model {
            let served = one_line(&client.redact_key(served), 200).unwrap_or_default();
            bookkeeping.identities.accept(&setup.player, &served)?;
        }
        if let Some(overflow) = overflow {
            return Err(overflow.into());
        }
        ensure!(
            setup.variant.view != View::Image || client.accepts_pictures(),
            "its provider takes no pictures, so it cannot play this view"
        );
        let is_free = setup.price.is_some_and(|price| price.is_free());
        if self.run.budget.is_some() && reply.tokens.is_none() && !is_free {
            // If the provider usually counts, this reply simply keeps its worst-case reservation.
            let spending = &bookkeeping.spending;
            ensure!(
                spending.history(spending.account(setup.holder())?).counted > 0,
                "its provider counts no tokens, so --budget cannot be kept"
            );
        }
        Ok(())
    }
}
