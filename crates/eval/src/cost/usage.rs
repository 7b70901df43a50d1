//! The requests, tokens, time and money that a model uses to play.

use std::{iter::Sum, ops::Add, time::Duration};

use serde::{Deserialize, Serialize};
use snake_llm::{Reply, Tokens};
use snake_models::{Price, Spending};
use snake_shared::text::format_money;

use crate::{
    models::ModelSetup,
    report::{display_name, number_or_dash},
    stats::ratio,
};

/// What a model used in one task. `results.json` calls it `effort`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub replies: u32,
    /// The tool calls that were refused.
    pub refused: u32,
    /// The replies that were truncated at the token limit.
    #[serde(default)]
    pub cut_replies: u32,
    /// The replies for which the provider counted no tokens. Read it with [`Self::uncounted`].
    #[serde(default, skip_serializing_if = "is_zero")]
    uncounted_replies: u32,
    /// The time spent in requests that succeeded.
    pub milliseconds: u64,
    /// Every token that the provider counted, including those of failed requests.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tokens: Option<Tokens>,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

impl Usage {
    /// The usage of one reply. `tokens` is the sum over every attempt that the reply took.
    pub fn of_reply(reply: &Reply, tokens: Option<Tokens>, elapsed: Duration) -> Self {
        Self {
            replies: 1,
            refused: 0,
            cut_replies: reply.is_truncated.into(),
            uncounted_replies: reply.tokens.is_none().into(),
            milliseconds: elapsed.as_millis() as u64,
            tokens,
        }
    }

    /// The usage of attempts that were billed but brought no reply.
    pub fn of_failure(tokens: Tokens) -> Self {
        Self { tokens: Some(tokens), ..Self::default() }
    }

    /// How many replies had no token count. Older results say so only by having no `tokens`.
    pub(super) fn uncounted(&self) -> u32 {
        if self.tokens.is_some() { self.uncounted_replies } else { self.replies }
    }

    pub fn cost(&self, price: Option<Price>) -> Option<f64> {
        Some(price?.cost(self.tokens?))
    }
}

impl Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            replies: self.replies.saturating_add(other.replies),
            refused: self.refused.saturating_add(other.refused),
            cut_replies: self.cut_replies.saturating_add(other.cut_replies),
            uncounted_replies: self.uncounted().saturating_add(other.uncounted()),
            milliseconds: self.milliseconds.saturating_add(other.milliseconds),
            tokens: Tokens::total([self.tokens, other.tokens]),
        }
    }
}

impl Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(usages: I) -> Self {
        usages.fold(Self::default(), Add::add)
    }
}

/// A model's total spending, and the part of it that went on tasks which are not scored yet.
pub struct ModelCosts<'a> {
    price: Option<Price>,
    total: Option<&'a Spending>,
    pub unscored: Usage,
}

impl<'a> ModelCosts<'a> {
    /// Picks the model's own entry from `spending`, which lists every player.
    pub fn new(setup: &ModelSetup, spending: &'a [Spending], unscored: Usage) -> Self {
        let total = spending.iter().find(|total| total.player == setup.player);
        Self { price: setup.price, total, unscored }
    }

    /// The cost that no figure includes, if there is any. That is the whole cost if the model has
    /// no scored task.
    pub fn unscored_cost(&self, has_scored_tasks: bool) -> Option<f64> {
        let cost = if has_scored_tasks { self.unscored.cost(self.price) } else { self.total?.cost };
        cost.filter(|&cost| cost > 0.0)
    }
}

/// What a model used in its scored tasks, in total and for each move.
#[derive(Debug, Serialize)]
pub struct UsageSummary {
    requests: u32,
    refused_moves: u32,
    cut_replies: u32,
    #[serde(skip_serializing_if = "is_zero")]
    uncounted_replies: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    tokens: Option<Tokens>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_tokens_per_move: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_tokens_per_move: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds_per_move: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_per_game: Option<f64>,
}

impl UsageSummary {
    /// Summarises scored tasks, each given as its usage and its number of moves.
    ///
    /// The totals come from the spending log, so they include requests whose moves were lost to a
    /// crash or a change of settings. The figures for each move and each game leave those out.
    pub fn of(tasks: impl Iterator<Item = (Option<Usage>, u32)>, costs: &ModelCosts) -> Self {
        let mut scored = Usage::default();
        let mut moves = 0.0;
        let mut task_count = 0.0;
        for (usage, task_moves) in tasks {
            scored = scored + usage.unwrap_or_default();
            moves += f64::from(task_moves);
            task_count += 1.0;
        }
        let total = if scored.tokens.is_some() { costs.total } else { None };
        let unscored_tokens = costs.unscored.tokens.unwrap_or_default();
        let unscored_cost = costs.unscored.cost(costs.price).unwrap_or_default();
        let per_move = |count: u64| ratio(count as f64, moves);
        Self {
            requests: scored.replies,
            refused_moves: scored.refused,
            cut_replies: scored.cut_replies,
            uncounted_replies: scored.uncounted(),
            tokens: total.map(|total| total.tokens.saturating_sub(unscored_tokens)),
            input_tokens_per_move: scored.tokens.and_then(|tokens| per_move(tokens.input)),
            output_tokens_per_move: scored.tokens.and_then(|tokens| per_move(tokens.output)),
            seconds_per_move: ratio(scored.milliseconds as f64 / 1000.0, moves),
            cost: total.and_then(|total| total.cost).map(|cost| cost - unscored_cost),
            cost_per_game: scored.cost(costs.price).and_then(|cost| ratio(cost, task_count)),
        }
    }

    /// A warning if the model has a price, and its cost leaves out replies that had no token count.
    pub fn uncounted_warning(&self, setup: &ModelSetup) -> Option<String> {
        if setup.price.is_none() || self.uncounted_replies == 0 {
            return None;
        }
        let name = display_name(&setup.player);
        Some(match self.cost {
            None => format!("{name} has no cost: its provider did not count any tokens."),
            Some(_) => format!(
                "{name} has cost more than is shown: its provider did not count the tokens of {} \
                 of its {} replies.",
                self.uncounted_replies, self.requests
            ),
        })
    }

    /// The figures as labels and values, for the report.
    pub fn facts(&self) -> Vec<(String, String)> {
        let mut facts = vec![
            ("Requests", self.requests.to_string()),
            ("Refused moves", self.refused_moves.to_string()),
            ("Tokens in per move", number_or_dash(self.input_tokens_per_move, 0)),
            ("Tokens out per move", number_or_dash(self.output_tokens_per_move, 0)),
            ("Seconds per move", number_or_dash(self.seconds_per_move, 2)),
        ];
        if self.cut_replies > 0 {
            facts.push(("Replies cut short", self.cut_replies.to_string()));
        }
        if let Some(cost) = self.cost {
            facts.push(("Cost", format_money(cost)));
        }
        facts.into_iter().map(|(label, value)| (label.to_owned(), value)).collect()
    }
}
