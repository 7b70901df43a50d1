//! A chart of one figure against another.

use maud::{Markup, Render, html};

use super::axis::Axis;
use crate::stats::Estimate;

/// The number of `colour-N` classes in `report.css`.
const COLOURS: usize = 6;

pub struct Plot {
    x_axis: Axis,
    x_label: &'static str,
    series: Vec<Series>,
    /// Horizontal reference lines, each with its label.
    levels: Vec<(String, f64)>,
}

/// Points that are joined by a line.
pub struct Series {
    pub name: String,
    pub points: Vec<(f64, Estimate)>,
    /// A reference series is drawn faintly, and without marks.
    pub is_reference: bool,
}

impl Plot {
    pub fn new(x_axis: Axis, x_label: &'static str, series: Vec<Series>) -> Self {
        Self { x_axis, x_label, series, levels: Vec::new() }
    }

    /// Plots a point for each player's name, cost and figure, on a logarithmic axis of cost.
    /// Returns `None` if there are no players.
    pub fn against_cost(
        x_label: &'static str,
        players: impl Iterator<Item = (String, f64, Estimate)>,
        levels: Vec<(String, f64)>,
    ) -> Option<Self> {
        let mut series = Vec::new();
        let mut costs = Vec::new();
        for (name, cost, figure) in players {
            series.push(Series { name, points: vec![(cost, figure)], is_reference: false });
            costs.push(cost);
        }
        let x_axis = Axis::logarithmic(&costs);
        (!series.is_empty()).then_some(Self { x_axis, x_label, series, levels })
    }

    fn y_axis(&self) -> Axis {
        let points = self.series.iter().flat_map(|series| &series.points);
        let values = points.flat_map(|(_, y)| y.ci95.unwrap_or([y.mean; 2]));
        Axis::linear(values.chain(self.levels.iter().map(|&(_, level)| level)))
    }

    fn draw(&self, series: &Series, number: usize, y_axis: &Axis) -> Markup {
        let Series { name, points, is_reference } = series;
        let x_axis = &self.x_axis;
        let marked_points = if *is_reference { &[] } else { &points[..] };
        html! {
            @for (from, to) in points.iter().zip(points.iter().skip(1)) {
                line x1=(x_axis.x(from.0)) y1=(y_axis.y(from.1.mean))
                    x2=(x_axis.x(to.0)) y2=(y_axis.y(to.1.mean)) {}
            }
            @for (at, estimate) in marked_points {
                @let x = x_axis.x(*at);
                @let y = y_axis.y(estimate.mean);
                @if let Some([low, high]) = estimate.ci95 {
                    line x1=(x) x2=(x) y1=(y_axis.y(low)) y2=(y_axis.y(high)) {}
                }
                // Colours repeat, and not everyone can tell them apart, so the last point is
                // numbered.
                @let is_last = points.last().is_some_and(|last| last.0 == *at);
                circle cx=(x) cy=(y) r=(if is_last { 9 } else { 3 }) {
                    title { (name) ": " (format!("{:.1}", estimate.mean)) }
                }
                @if is_last {
                    text.number x=(x) y=(y) { (number) }
                }
            }
        }
    }
}

impl Render for Plot {
    fn render(&self) -> Markup {
        let x_axis = &self.x_axis;
        let y_axis = &self.y_axis();
        let class = |index: usize| {
            if self.series[index].is_reference {
                "reference".to_owned()
            } else {
                format!("colour-{}", index % COLOURS)
            }
        };
        html! {
            svg.chart.plot role="img" aria-label=(self.x_label) {
                @for &tick in &x_axis.ticks {
                    line.grid x1=(x_axis.x(tick)) x2=(x_axis.x(tick)) y1="0" y2="100%" {}
                    text.tick x=(x_axis.x(tick)) y="100%" dy="22" { (tick as f32) }
                }
                @for &tick in &y_axis.ticks {
                    line.grid x1="0" x2="100%" y1=(y_axis.y(tick)) y2=(y_axis.y(tick)) {}
                    text.tick.beside x="-12" y=(y_axis.y(tick)) { (tick) }
                }
                text.tick x="50%" y="100%" dy="42" { (self.x_label) }
                @for (index, (name, level)) in self.levels.iter().enumerate() {
                    g.reference {
                        line x1="0" x2="100%" y1=(y_axis.y(*level)) y2=(y_axis.y(*level)) {}
                        // The labels are staggered, because two levels may be close.
                        @let x = format!("{}%", 85 - index % 4 * 23);
                        text.tick x=(x) y=(y_axis.y(*level)) dy="-5" { (name) }
                    }
                }
                @for (index, series) in self.series.iter().enumerate().rev() {
                    g class=(class(index)) { (self.draw(series, index + 1, y_axis)) }
                }
            }
            ul.legend {
                @for (index, series) in self.series.iter().enumerate() {
                    li {
                        b class=(class(index)) { @if !series.is_reference { span { (index + 1) } } }
                        (series.name)
                    }
                }
            }
        }
    }
}
