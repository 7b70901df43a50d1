//! A chart of one figure against another.

use maud::{Markup, Render, html};

use super::axis::Axis;
use crate::contest::stats::Estimate;

/// As many as the style sheet has.
const COLOURS: usize = 6;

pub struct Plot {
    x: Axis,
    x_label: &'static str,
    series: Vec<Series>,
    /// Figures to compare with, which hold for any x, by name.
    levels: Vec<(String, f64)>,
}

/// Points that are joined by a line.
pub struct Series {
    pub name: String,
    pub points: Vec<(f64, Estimate)>,
    /// It is drawn faintly, and without marks.
    pub is_reference: bool,
}

impl Plot {
    pub fn new(x: Axis, x_label: &'static str, series: Vec<Series>) -> Self {
        Self { x, x_label, series, levels: Vec::new() }
    }

    /// Each player's figure against its cost, which is `x_label`. `None` if there is no player.
    pub fn against_cost(
        x_label: &'static str,
        players: impl Iterator<Item = (String, f64, Estimate)>,
        levels: Vec<(String, f64)>,
    ) -> Option<Self> {
        let point = |(name, x, y)| Series { name, points: vec![(x, y)], is_reference: false };
        let series = Vec::from_iter(players.map(point));
        let x = Axis::logarithmic(&Vec::from_iter(series.iter().map(|it| it.points[0].0)));
        (!series.is_empty()).then_some(Self { x, x_label, series, levels })
    }

    fn y_axis(&self) -> Axis {
        let points = self.series.iter().flat_map(|series| &series.points);
        let values = points.flat_map(|(_, y)| y.ci95.unwrap_or([y.mean; 2]));
        Axis::linear(values.chain(self.levels.iter().map(|level| level.1)))
    }

    fn draw(&self, series: &Series, number: usize, y: &Axis) -> Markup {
        let Series { name, points, is_reference } = series;
        let x = &self.x;
        html! {
            @for (from, to) in points.iter().zip(points.iter().skip(1)) {
                line x1=(x.x(from.0)) y1=(y.y(from.1.mean)) x2=(x.x(to.0)) y2=(y.y(to.1.mean)) {}
            }
            @for (at, estimate) in points.iter().filter(|_| !is_reference) {
                @if let Some([low, high]) = estimate.ci95 {
                    line x1=(x.x(*at)) x2=(x.x(*at)) y1=(y.y(low)) y2=(y.y(high)) {}
                }
                // Colours repeat, and not everyone can tell them apart, so the last point is numbered.
                @let is_last = points.last().is_some_and(|last| last.0 == *at);
                circle cx=(x.x(*at)) cy=(y.y(estimate.mean)) r=(if is_last { 9 } else { 3 }) {
                    title { (name) ": " (format!("{:.1}", estimate.mean)) }
                }
                @if is_last {
                    text.number x=(x.x(*at)) y=(y.y(estimate.mean)) { (number) }
                }
            }
        }
    }
}

impl Render for Plot {
    fn render(&self) -> Markup {
        let (x, y) = (&self.x, &self.y_axis());
        let class = |place: usize| match self.series[place].is_reference {
            true => "reference".to_owned(),
            false => format!("colour-{}", place % COLOURS),
        };
        html! {
            svg.chart.plot role="img" aria-label=(self.x_label) {
                @for &tick in &x.ticks {
                    line.grid x1=(x.x(tick)) x2=(x.x(tick)) y1="0" y2="100%" {}
                    text.tick x=(x.x(tick)) y="100%" dy="22" { (tick as f32) }
                }
                @for &tick in &y.ticks {
                    line.grid x1="0" x2="100%" y1=(y.y(tick)) y2=(y.y(tick)) {}
                    text.tick.beside x="-12" y=(y.y(tick)) { (tick) }
                }
                text.tick x="50%" y="100%" dy="42" { (self.x_label) }
                @for (place, (name, level)) in self.levels.iter().enumerate() {
                    g.reference {
                        line x1="0" x2="100%" y1=(y.y(*level)) y2=(y.y(*level)) {}
                        // Staggered, since two levels may be close.
                        text.tick x={ (85 - place % 4 * 23) "%" } y=(y.y(*level)) dy="-5" { (name) }
                    }
                }
                @for (place, series) in self.series.iter().enumerate().rev() {
                    g class=(class(place)) { (self.draw(series, place + 1, y)) }
                }
            }
            ul.legend {
                @for (place, series) in self.series.iter().enumerate() {
                    li {
                        b class=(class(place)) { @if !series.is_reference { span { (place + 1) } } }
                        (series.name)
                    }
                }
            }
        }
    }
}
