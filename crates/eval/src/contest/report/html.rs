//! A report for the browser.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use snake_system::terminal::printable;

use super::section::{Body, Report, Table};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
const STYLE: PreEscaped<&str> = PreEscaped(include_str!("report.css"));

impl Report {
    pub fn html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (self.title) " · " (self.kind) }
                style { (STYLE) }
                main {
                    header {
                        p.note { (self.kind) }
                        h1 { (self.title) }
                        p.note { (self.description) "." }
                        @for warning in &self.warnings { p.warning { (warning) } }
                    }
                    @for section in &self.sections {
                        section {
                            h2 { (section.title) }
                            (body(&section.body))
                            @if !section.note.is_empty() { p.note { (section.note) } }
                        }
                    }
                }
            }
        };
        printable(&page.into_string())
    }
}

fn body(body: &Body) -> Markup {
    html! {
        @match body {
            Body::Table(rows) => (table(rows)),
            Body::Facts(facts) => dl {
                @for (label, value) in facts { div { dt { (label) } dd { (value) } } }
            },
            Body::Bars(bars) => (bars),
            Body::Plot(plot) => (plot),
            Body::Games(games) => (games),
        }
    }
}

fn table(table: &Table) -> Markup {
    let headings = &table.rows[0];
    html! {
        .scroll tabindex="0" {
            table.figures.wordy[table.ends_in_words].lists[!table.is_grid] {
                tr { @for heading in headings { th scope="col" { (heading) } } }
                @for row in &table.rows[1..] {
                    tr {
                        @for (heading, text) in headings.iter().zip(row) {
                            td data-label=[(!table.is_grid).then_some(heading)] { (text) }
                        }
                    }
                }
            }
        }
    }
}
