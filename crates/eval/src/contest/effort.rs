//! What playing takes a model: requests, tokens, time and money.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use snake_llm::{Reply, Tokens};

use super::{
    entrant::Setup,
    price::{Price, money},
    report::{figure, shown},
    spending::Spent,
    stats::per,
};

/// What one game took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    pub replies: u32,
    pub refused: u32,
    /// The replies that ran into the limit on tokens.
    #[serde(default)]
    pub cut_replies: u32,
    /// The replies for which the provider counted no tokens.
    #[serde(default, skip_serializing_if = "is_zero")]
    uncounted_replies: u32,
    /// The time in requests that succeeded.
    pub milliseconds: u64,
    /// All that the provider counted, including those of failed requests.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tokens: Option<Tokens>,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

impl Effort {
    /// A reply, and the `tokens` of every attempt that it took.
    pub fn of_reply(reply: &Reply, tokens: Option<Tokens>, took: Duration) -> Self {
        Self {
            replies: 1,
            refused: 0,
            cut_replies: reply.is_truncated.into(),
            uncounted_replies: reply.tokens.is_none().into(),
            milliseconds: took.as_millis() as u64,
            tokens,
        }
    }

    /// Attempts that were billed and brought no reply.
    pub fn of_failure(tokens: Tokens) -> Self {
        Self { tokens: Some(tokens), ..Self::default() }
    }

    fn uncounted(&self) -> u32 {
        if self.tokens.is_some() { self.uncounted_replies } else { self.replies }
    }

    pub fn cost(&self, price: Option<Price>) -> Option<f64> {
        Some(price?.of(self.tokens?))
    }
}

impl std::iter::Sum for Effort {
    fn sum<I: Iterator<Item = Self>>(efforts: I) -> Self {
        efforts.fold(Self::default(), |sum, more| Self {
            replies: sum.replies.saturating_add(more.replies),
            refused: sum.refused.saturating_add(more.refused),
            cut_replies: sum.cut_replies.saturating_add(more.cut_replies),
            uncounted_replies: sum.uncounted().saturating_add(more.uncounted()),
            milliseconds: sum.milliseconds.saturating_add(more.milliseconds),
            tokens: Tokens::total([sum.tokens, more.tokens]),
        })
    }
}

/// A model's spending, and the part of it that went on games which do not count yet.
pub struct Expenses<'a> {
    setup: &'a Setup,
    spent: Option<&'a Spent>,
    pub pending: Effort,
}

impl<'a> Expenses<'a> {
    pub fn new(
        setup: &'a Setup,
        spending: &'a [Spent],
        pending: impl Iterator<Item = Effort>,
    ) -> Self {
        let spent = spending.iter().find(|spent| spent.player == setup.player);
        Self { setup, spent, pending: pending.sum() }
    }

    /// The cost that no figure includes. That is all of it, if none of the model's games counts.
    pub fn pending_cost(&self, has_counted_games: bool) -> Option<f64> {
        let cost =
            if has_counted_games { self.pending.cost(self.setup.price) } else { self.spent?.cost };
        cost.filter(|&cost| cost > 0.0)
    }
}

/// What a model's counted games took, in all and for each move.
#[derive(Debug, Serialize)]
pub struct Usage {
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

impl Usage {
    /// From the effort and the number of moves of each game.
    ///
    /// The totals come from the spending record, which also has the requests whose moves a crash or
    /// a change of settings discarded. The figures for each move and game leave those out.
    pub fn of(games: impl Iterator<Item = (Option<Effort>, u32)>, expenses: &Expenses) -> Self {
        let games = Vec::from_iter(games);
        let own: Effort = games.iter().filter_map(|game| game.0).sum();
        let moves = games.iter().map(|game| f64::from(game.1)).sum();
        let Expenses { setup, spent, pending } = expenses;
        let spent = if own.tokens.is_some() { *spent } else { None };
        let pending_cost = pending.cost(setup.price).unwrap_or_default();
        Self {
            requests: own.replies,
            refused_moves: own.refused,
            cut_replies: own.cut_replies,
            uncounted_replies: own.uncounted(),
            tokens: spent
                .map(|spent| spent.tokens.saturating_sub(pending.tokens.unwrap_or_default())),
            input_tokens_per_move: own.tokens.and_then(|it| per(it.input as f64, moves)),
            output_tokens_per_move: own.tokens.and_then(|it| per(it.output as f64, moves)),
            seconds_per_move: per(own.milliseconds as f64 / 1000.0, moves),
            cost: spent.and_then(|spent| spent.cost).map(|cost| cost - pending_cost),
            cost_per_game: own.cost(setup.price).and_then(|cost| per(cost, games.len() as f64)),
        }
    }

    /// Says what the cost of a model with a price leaves out.
    pub fn warning(&self, setup: &Setup) -> Option<String> {
        if setup.price.is_none() || self.uncounted_replies == 0 {
            return None;
        }
        let name = shown(&setup.player);
        Some(match self.cost {
            None => format!("{name} has no cost: its provider did not count any tokens."),
            Some(_) => format!(
                "{name} has cost more than is shown: its provider did not count the tokens of {} of \
                 its {} replies.",
                self.uncounted_replies, self.requests
            ),
        })
    }

    /// As labels and values.
    pub fn facts(&self) -> Vec<(String, String)> {
        let facts = [
            ("Requests", Some(self.requests.to_string())),
            ("Refused moves", Some(self.refused_moves.to_string())),
            ("Tokens in per move", Some(figure(self.input_tokens_per_move, 0))),
            ("Tokens out per move", Some(figure(self.output_tokens_per_move, 0))),
            ("Seconds per move", Some(figure(self.seconds_per_move, 2))),
            ("Replies cut short", (self.cut_replies > 0).then(|| self.cut_replies.to_string())),
            ("Cost", self.cost.map(money)),
        ];
        facts.into_iter().filter_map(|(label, value)| Some((label.to_owned(), value?))).collect()
    }
}
