//! A horizontal bar chart, with a row for each player.

use maud::{Markup, Render, html};

use super::axis::Axis;
use crate::stats::Estimate;

const ROW_HEIGHT: usize = 64;

pub struct BarChart {
    pub bars: Vec<Bar>,
    /// Whether the scale has a true zero. A rating has none, so it is drawn as a point and not as a
    /// bar.
    pub starts_at_zero: bool,
    /// The decimals with which each mean is labelled.
    pub decimals: usize,
}

pub struct Bar {
    pub name: String,
    pub is_highlighted: bool,
    pub estimate: Estimate,
    /// The value and the tooltip of each single game.
    pub dots: Vec<(f64, String)>,
}

impl Render for BarChart {
    fn render(&self) -> Markup {
        let values = self.bars.iter().flat_map(|Bar { estimate, dots, .. }| {
            let interval = estimate.ci95.into_iter().flatten();
            dots.iter().map(|&(value, _)| value).chain(interval).chain([estimate.mean])
        });
        let axis = Axis::linear(values.chain(self.starts_at_zero.then_some(0.0)));
        let bottom = self.bars.len() * ROW_HEIGHT;
        html! {
            svg.chart.bars height=(bottom + 24) role="img"
                aria-label="A chart of the table's figures" {
                @for &tick in &axis.ticks {
                    line.grid x1=(axis.x(tick)) x2=(axis.x(tick)) y1="0" y2=(bottom) {}
                    text.tick x=(axis.x(tick)) y=(bottom + 18) { (tick) }
                }
                @for (index, bar) in self.bars.iter().enumerate() {
                    g class=(if bar.is_highlighted { "model" } else { "baseline" })
                        transform={ "translate(0 " (index * ROW_HEIGHT) ")" } {
                        (self.row(bar, &axis))
                    }
                }
            }
        }
    }
}

impl BarChart {
    fn row(&self, bar: &Bar, axis: &Axis) -> Markup {
        let Estimate { mean, ci95 } = bar.estimate;
        html! {
            // The figure goes first, because a narrow screen cuts off the end of a long name.
            text x="6" y="16" { tspan { (format!("{mean:.0$}", self.decimals)) } " " (bar.name) }
            @if self.starts_at_zero {
                rect y="24" width=(axis.x(mean)) height="30" rx="3" {}
            }
            @for (index, (value, title)) in bar.dots.iter().enumerate() {
                // The dots are spread vertically, so that equal scores do not hide each other.
                circle cx=(axis.x(*value)) cy=(29 + index * 8 % 21) r="3" { title { (title) } }
            }
            @if let Some([low, high]) = ci95.map(|ends| ends.map(|end| axis.x(end))) {
                line x1=(low) x2=(high) y1="39" y2="39" {}
                @for end in [low, high] { line x1=(end) x2=(end) y1="33" y2="45" {} }
            }
            @if !self.starts_at_zero {
                circle.mark cx=(axis.x(mean)) cy="39" r="6" {}
            }
        }
    }
}
