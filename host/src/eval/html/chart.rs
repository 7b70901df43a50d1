//! The chart of scores. Positions are percentages, so it fills any width and its text keeps its size.

use maud::{Markup, html};

use crate::eval::{
    results::{Player, Results},
    stats::Estimate,
    table,
};

const ROW_HEIGHT: usize = 64;

pub fn section(results: &Results) -> Markup {
    let axis = Axis::of(results);
    let bottom = results.players.len() * ROW_HEIGHT;
    html! {
        section {
            h2 { "Score" }
            svg.chart height=(bottom + 24) role="img" aria-label="Scores" {
                @for score in axis.ticks() {
                    line.grid x1=(axis.x(score)) x2=(axis.x(score)) y1="0" y2=(bottom) {}
                    text.tick x=(axis.x(score)) y=(bottom + 18) { (score) }
                }
                @for (place, (player, summary)) in results.summaries().enumerate() {
                    g class=(if player.is_model { "model" } else { "baseline" })
                        transform={ "translate(0 " (place * ROW_HEIGHT) ")" } {
                        (row(player, summary.score, &axis))
                    }
                }
            }
            p.note { "A bar is the mean, a line its 95% confidence interval, and a dot one game." }
        }
    }
}

fn row(player: &Player, score: Estimate, axis: &Axis) -> Markup {
    html! {
        text x="6" y="16" { (table::name(player)) " " tspan { (format!("{:.1}", score.mean)) } }
        rect y="24" width=(axis.x(score.mean)) height="30" rx="3" {}
        @for (place, game) in player.games.iter().enumerate() {
            // Spread out, so that equal scores do not hide each other.
            circle cx=(axis.x(game.score.into())) cy=(29 + place * 8 % 21) r="3" {
                title { "Seed " (game.seed) ": " (game.score) }
            }
        }
        @if let Some([low, high]) = score.ci95.map(|ends| ends.map(|end| axis.x(end))) {
            line x1=(low) x2=(high) y1="39" y2="39" {}
            @for end in [low, high] { line x1=(end) x2=(end) y1="33" y2="45" {} }
        }
    }
}

/// The scores from 0 to the highest that is drawn, in at most five round steps.
struct Axis {
    step: f64,
    steps: u32,
}

impl Axis {
    fn of(results: &Results) -> Self {
        let games = results.players.iter().flat_map(|player| &player.games);
        let highs = results.summaries().filter_map(|(_, summary)| Some(summary.score.ci95?[1]));
        let top = games.map(|game| game.score.into()).chain(highs).fold(10.0, f64::max);
        let mut round = (1..9).flat_map(|power| [1.0, 2.0, 5.0].map(|it| it * 10_f64.powi(power)));
        let step = round.find(|step| step * 5.0 >= top).unwrap_or(top);
        Self { step, steps: (top / step).ceil() as u32 }
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        (0..=self.steps).map(|tick| f64::from(tick) * self.step)
    }

    fn x(&self, score: f64) -> String {
        format!("{:.2}%", score / (f64::from(self.steps) * self.step) * 100.0)
    }
}
