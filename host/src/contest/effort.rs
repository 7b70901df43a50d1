//! What playing takes a model: requests, tokens, time and money.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    entrant::Setup,
    price::{Price, money},
    report::{figure, shown},
    stats::per,
};
use crate::model::{Reply, Tokens};

/// What one game took. Failed requests are no part of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effort {
    pub replies: u32,
    pub refused: u32,
    /// The replies that ran into the limit on tokens.
    #[serde(default)]
    pub cut_replies: u32,
    pub milliseconds: u64,
    /// Absent unless the provider counted them for every reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tokens: Option<Tokens>,
}

impl Effort {
    const NONE: Self = Self {
        replies: 0,
        refused: 0,
        cut_replies: 0,
        milliseconds: 0,
        tokens: Some(Tokens::NONE),
    };

    pub fn of_reply(reply: &Reply, took: Duration) -> Self {
        Self {
            replies: 1,
            refused: 0,
            cut_replies: reply.is_cut_short.into(),
            milliseconds: took.as_millis() as u64,
            tokens: reply.tokens,
        }
    }

    pub fn cost(&self, price: Option<Price>) -> Option<f64> {
        Some(price?.of(self.tokens?))
    }
}

impl std::iter::Sum for Effort {
    fn sum<I: Iterator<Item = Self>>(efforts: I) -> Self {
        efforts.fold(Self::NONE, |sum, more| Self {
            replies: sum.replies.saturating_add(more.replies),
            refused: sum.refused.saturating_add(more.refused),
            cut_replies: sum.cut_replies.saturating_add(more.cut_replies),
            milliseconds: sum.milliseconds.saturating_add(more.milliseconds),
            tokens: sum.tokens.zip(more.tokens).map(|(sum, more)| sum + more),
        })
    }
}

/// What a model's finished games took, in all and for each move.
#[derive(Debug, Serialize)]
pub struct Usage {
    requests: u32,
    refused_moves: u32,
    cut_replies: u32,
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
    pub fn of(games: impl Iterator<Item = (Option<Effort>, u32)>, price: Option<Price>) -> Self {
        let games = Vec::from_iter(games);
        let total: Effort = games.iter().filter_map(|game| game.0).sum();
        let moves = games.iter().map(|game| f64::from(game.1)).sum();
        let cost = total.cost(price);
        Self {
            requests: total.replies,
            refused_moves: total.refused,
            cut_replies: total.cut_replies,
            tokens: total.tokens,
            input_tokens_per_move: total.tokens.and_then(|it| per(it.input as f64, moves)),
            output_tokens_per_move: total.tokens.and_then(|it| per(it.output as f64, moves)),
            seconds_per_move: per(total.milliseconds as f64 / 1000.0, moves),
            cost,
            cost_per_game: cost.and_then(|cost| per(cost, games.len() as f64)),
        }
    }

    /// Says why a model with a price has no cost.
    pub fn warning(&self, setup: &Setup) -> Option<String> {
        let cause = "its provider did not count the tokens of every reply";
        (setup.price.is_some() && self.cost.is_none())
            .then(|| format!("{} has no cost: {cause}.", shown(&setup.player)))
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
