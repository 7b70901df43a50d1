//! A report for the browser. Every name and note is escaped by `maud` as it is rendered.

use maud::{DOCTYPE, Markup, PreEscaped, Render, html};
use snake_system::terminal::printable;

use super::{Content, Report};

const CONTENT_SECURITY_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
const STYLE: PreEscaped<&str> = PreEscaped(include_str!("report.css"));

impl Report {
    pub fn html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(CONTENT_SECURITY_POLICY);
                title { (self.title) " · " (self.kind) }
                style { (STYLE) }
                main {
                    header {
                        p.note { (self.kind) }
                        h1 { (self.title) }
                        p.note { (self.description) ". " (self.provenance) }
                        @for warning in &self.warnings { p.warning { (warning) } }
                    }
                    @for section in &self.sections {
                        section {
                            h2 { (section.title) }
                            (section.content)
                            @if !section.note.is_empty() { p.note { (section.note) } }
                        }
                    }
                }
            }
        };
        // Control characters are not markup, so `maud` leaves them in.
        printable(&page.into_string())
    }
}

impl Render for Content {
    fn render(&self) -> Markup {
        html! {
            @match self {
                Self::Table(table) => (table),
                Self::Facts(facts) => dl {
                    @for (label, value) in facts { div { dt { (label) } dd { (value) } } }
                },
                Self::BarChart(chart) => (chart),
                Self::Plot(plot) => (plot),
                Self::Links(groups) => @for group in groups { (group) },
                Self::Replays(replays) => (replays),
                Self::Paper(table) => (table),
            }
        }
    }
}
