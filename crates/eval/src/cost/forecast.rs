//! `--estimate`: the range of what a model's remaining tasks will take.
//!
//! Before a model has played, the range is wide, because nobody knows how long it will survive or
//! how much it will write. Once it has finished a few tasks, those predict the rest.

use serde::Serialize;
use snake_llm::Tokens;
use snake_models::Price;
use snake_shared::text::format_money;
use snake_system::terminal::printable;

use super::Usage;
use crate::{
    models::{ModelSetup, TaskOutline, View},
    report::{DASH, Table, display_name},
    runner::Repeat,
    stats::predict_sum,
};

/// The least and the most that something comes to.
type Range<T> = [T; 2];

/// The bytes of a prompt for each token, with a tokenizer that suits it well and one that does not.
const BYTES_PER_TOKEN: Range<f64> = [5.0, 2.0];
/// What a provider's chat template can add to a request, as it does to explain tools.
const TEMPLATE_TOKENS: Range<u64> = [0, 400];
const PICTURE_TOKENS: Range<u64> = [60, 1600];
/// What listing one more cell of a snake adds to a prompt.
const BYTES_PER_CELL: usize = 8;
/// The tokens of a bare move, and the mean of a model that reasons at length.
const REPLY_TOKENS: Range<u64> = [3, 8000];
/// The longest mean reply of a model that does not reason.
const SHORT_REPLY_TOKENS: u64 = 100;

#[derive(Serialize)]
pub struct Forecast {
    pub player: String,
    /// The games, puzzles or matches that the model has left.
    tasks: usize,
    /// Whether the ranges come from the model's own finished tasks.
    is_measured: bool,
    requests: Range<u64>,
    input_tokens: Range<u64>,
    output_tokens: Range<u64>,
    /// Absent if the model has no price.
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<Range<f64>>,
    /// The most that it costs if its replies are short. Absent once they have been measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    cost_without_reasoning: Option<f64>,
    /// How many of the model's tasks are already scored.
    #[serde(skip)]
    pub(super) finished: usize,
    /// The most that one task is assumed to cost.
    #[serde(skip)]
    pub(super) worst_task_cost: f64,
}

impl Forecast {
    /// The forecast for `tasks` more tasks like `outline`. `scored` has the repeat and the usage of
    /// each task that counts towards the model's score. Its other finished tasks are likely to be
    /// short ones.
    pub fn new(
        setup: &ModelSetup,
        outline: &TaskOutline,
        tasks: usize,
        scored: &[(Repeat, Usage)],
    ) -> Self {
        let assumed = Self::assumed(setup, outline, tasks);
        // The repeats of a seed are too alike to show how much tasks vary.
        let is_sampled =
            |(repeat, usage): &&(Repeat, Usage)| repeat.is_first() && usage.uncounted() == 0;
        let counted = Vec::from_iter(scored.iter().filter(is_sampled).map(|(_, usage)| usage));
        let forecast = if counted.len() >= outline.fair_sample {
            assumed.measured(&counted, setup.price)
        } else {
            assumed
        };
        Self { finished: scored.len(), ..forecast }
    }

    fn assumed(setup: &ModelSetup, outline: &TaskOutline, tasks: usize) -> Self {
        let [least_input, most_input] = input_tokens(setup, outline);
        let limit = setup.profile.token_limit().map_or(REPLY_TOKENS[1], u64::from);
        let [least_output, most_output] = REPLY_TOKENS.map(|tokens| tokens.min(limit));
        let least = tasks as u64;
        let most = least * u64::from(outline.most_requests);

        let least_cost = |price: Price| {
            let input = least * least_input;
            let tokens = Tokens { input, output: least * least_output, ..Tokens::default() };
            price.cost(tokens).min(price.cost(Tokens { cached_input: input, ..tokens }))
        };
        let most_cost = |price: Price, requests: u64, reply: u64| {
            let input = requests * most_input;
            price.worst_case_cost(Tokens { input, output: requests * reply, ..Tokens::default() })
        };
        let price = setup.price;
        let worst_task_cost = |price| most_cost(price, outline.most_requests.into(), most_output);
        Self {
            player: setup.player.clone(),
            tasks,
            is_measured: false,
            requests: [least, most],
            input_tokens: [least * least_input, most * most_input],
            output_tokens: [least * least_output, most * most_output],
            cost: price.map(|price| [least_cost(price), most_cost(price, most, most_output)]),
            cost_without_reasoning: price
                .map(|price| most_cost(price, most, most_output.min(SHORT_REPLY_TOKENS))),
            finished: 0,
            worst_task_cost: price.map_or(0.0, worst_task_cost),
        }
    }

    /// Replaces each range with the one that `sample` predicts. A prediction can reach below zero,
    /// so the assumed low end is its floor, unless the sample's own mean is lower still.
    fn measured(self, sample: &[&Usage], price: Option<Price>) -> Self {
        let predict = |floor: f64, value: &dyn Fn(&Usage) -> f64| {
            let values = Vec::from_iter(sample.iter().map(|usage| value(usage)));
            let [low, high] = predict_sum(&values, self.tasks).unwrap_or_default();
            [low.max(floor.min(low.midpoint(high))), high]
        };
        let predict_count = |assumed: Range<u64>, count: fn(&Usage) -> u64| {
            let [low, high] = predict(assumed[0] as f64, &|usage| count(usage) as f64);
            [low.floor() as u64, high.ceil() as u64]
        };
        let cost = |usage: &Usage| usage.cost(price).unwrap_or_default();
        Self {
            is_measured: true,
            requests: predict_count(self.requests, |usage| usage.replies.into()),
            input_tokens: predict_count(self.input_tokens, |it| {
                it.tokens.unwrap_or_default().input
            }),
            output_tokens: predict_count(self.output_tokens, |it| {
                it.tokens.unwrap_or_default().output
            }),
            cost: self.cost.map(|[floor, _]| predict(floor, &cost)),
            cost_without_reasoning: None,
            ..self
        }
    }

    pub fn has_tasks(&self) -> bool {
        self.tasks > 0
    }
}

/// The input tokens of one request.
fn input_tokens(setup: &ModelSetup, outline: &TaskOutline) -> Range<u64> {
    let shortest = outline.first_request(&setup.variant).concat().len();
    let board = &outline.start.board;
    // Over a game the snakes cover at most half of the board, on average.
    let mut longest = shortest + BYTES_PER_CELL * board.area() / 2;
    let mut pictures = u64::from(setup.variant.view == View::Image);
    let least_pictures = pictures;
    if outline.is_conversation {
        let history = usize::from(setup.profile.history_kib) << 10;
        longest += history.min(longest * outline.most_requests as usize / 2);
        pictures *= u64::from(outline.most_requests).min(4);
    }
    let tokens = |end: usize, bytes: usize, pictures: u64| {
        (bytes as f64 / BYTES_PER_TOKEN[end]) as u64
            + TEMPLATE_TOKENS[end]
            + pictures * PICTURE_TOKENS[end]
    };
    [tokens(0, shortest, least_pictures), tokens(1, longest, pictures)]
}

/// The forecasts as a table with a note. `task_noun` is plural, such as "games".
pub fn describe_forecasts(forecasts: &[Forecast], task_noun: &str) -> String {
    let row = |forecast: &Forecast| {
        let cost = forecast.cost.map(|range| format_range(range.map(format_money)));
        let short = forecast.cost_without_reasoning.map(format_money);
        vec![
            display_name(&forecast.player),
            forecast.tasks.to_string(),
            format_counts(forecast.requests),
            format_counts(forecast.input_tokens),
            format_counts(forecast.output_tokens),
            cost.unwrap_or(DASH.into()),
            short.map_or(DASH.into(), |cost| format!("at most {cost}")),
        ]
    };
    let tasks = format!("{}{}", task_noun[..1].to_uppercase(), &task_noun[1..]);
    let headings = [
        "Estimate",
        &tasks,
        "Requests",
        "Input tokens",
        "Output tokens",
        "Cost",
        "Without reasoning",
    ];
    let mut lines = Table::new(headings, forecasts.iter().map(row)).without_empty_columns().lines();
    let costs = Vec::from_iter(forecasts.iter().filter_map(|forecast| forecast.cost));
    if costs.len() < forecasts.len() {
        lines.push("For a model's cost, give it a price in a --models file.".into());
    } else if costs.len() > 1 {
        let total = [0, 1].map(|end| format_money(costs.iter().map(|cost| cost[end]).sum()));
        lines.push(format!("The total cost is {}.", format_range(total)));
    }
    if forecasts.iter().any(|forecast| forecast.has_tasks() && !forecast.is_measured) {
        lines.push(format!(
            "A range narrows once its model has finished a few {task_noun} in this folder, so try \
             a low --games first."
        ));
    }
    printable(&lines.join("\n"))
}

fn format_range([low, high]: Range<String>) -> String {
    if low == high { low } else { format!("{low} to {high}") }
}

/// A range such as "950 to 12k". It is rounded outwards.
fn format_counts([low, high]: Range<u64>) -> String {
    let format = |count: u64, round: fn(f64) -> f64| match count {
        ..10_000 => count.to_string(),
        10_000..10_000_000 => format!("{}k", round(count as f64 / 1e3)),
        _ => format!("{}M", round(count as f64 / 1e6)),
    };
    format_range([format(low, f64::floor), format(high, f64::ceil)])
}
