//! The figures in words, for the terminal and the report alike.

use snake_shared::text::one_line;

use super::{
    results::{Player, Results},
    stats::{Estimate, Summary},
};
use crate::columns;

pub const HEADINGS: [&str; 6] = ["Player", "Score", "95% CI", "Steps/food", "Shortest", "Endings"];

pub fn name(player: &Player) -> String {
    one_line(&player.name, 60).unwrap_or_default()
}

fn figure(value: Option<f64>, decimals: usize) -> String {
    value.map_or("–".into(), |value| format!("{value:.decimals$}"))
}

pub fn interval(estimate: Estimate) -> String {
    estimate.ci95.map_or("–".into(), |[low, high]| format!("{low:.1} to {high:.1}"))
}

pub fn row((player, summary): (&Player, &Summary)) -> [String; 6] {
    let endings =
        summary.endings.iter().map(|(ending, count)| format!("{} {count}", ending.label()));
    [
        name(player),
        figure(Some(summary.score.mean), 1),
        interval(summary.score),
        figure(summary.steps_per_food, 1),
        figure(summary.shortest_per_food, 1),
        endings.collect::<Vec<_>>().join(", "),
    ]
}

/// What only a model has, as labels and values.
pub fn model_facts(results: &Results) -> Vec<(String, String)> {
    let costs = results.summaries().filter_map(|(_, summary)| summary.cost.as_ref());
    let costs = costs.flat_map(|cost| {
        let cut =
            (cost.cut_replies > 0).then(|| ("Replies cut short", cost.cut_replies.to_string()));
        let usual = [
            ("Refused moves", cost.refused_moves.to_string()),
            ("Tokens in per move", figure(cost.input_tokens_per_move, 0)),
            ("Tokens out per move", figure(cost.output_tokens_per_move, 0)),
            ("Seconds per move", figure(cost.seconds_per_move, 2)),
        ];
        usual.into_iter().chain(cut)
    });
    let leads = results.summaries().filter_map(|(player, summary)| {
        let lead = summary.model_lead?;
        let range = lead.ci95.map(|_| format!(" ({})", interval(lead))).unwrap_or_default();
        Some((format!("Lead over {}", player.name), format!("{:+.1}{range}", lead.mean)))
    });
    costs.map(|(label, value)| (label.to_owned(), value)).chain(leads).collect()
}

pub fn text(results: &Results) -> String {
    let rows: Vec<_> =
        [HEADINGS.map(String::from)].into_iter().chain(results.summaries().map(row)).collect();
    let mut lines = vec![results.settings.to_string()];
    lines.extend(results.shortfall());
    lines.push(String::new());
    let is_figure = |column| column != 0 && column != HEADINGS.len() - 1;
    lines.extend(columns::lines(&rows, is_figure));
    let facts = model_facts(results);
    lines.extend(facts.first().map(|_| String::new()));
    lines.extend(facts.iter().map(|(label, value)| format!("{label:21}{value}")));
    lines.join("\n") + "\n"
}
