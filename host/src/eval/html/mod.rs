//! The report: one HTML file that loads nothing.

mod chart;
mod games;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::json;

use super::{results::Results, settings::Settings, table};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
const STYLE: PreEscaped<&str> = PreEscaped(include_str!("report.css"));
const SCRIPT: PreEscaped<&str> = PreEscaped(include_str!("replay.js"));

pub fn report(results: &Results) -> anyhow::Result<String> {
    let title = results.settings.model.as_ref().map_or("Baselines", |model| &model.name);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content=(POLICY);
            title { (title) " · Snake evaluation" }
            style { (STYLE) }
            main {
                header {
                    p.note { "Snake evaluation" }
                    h1 { (title) }
                    p.note { (describe(&results.settings)) }
                    @if let Some(shortfall) = results.shortfall() {
                        p.warning { (shortfall) }
                    }
                }
                (chart::section(results))
                (figures(results))
                (games::section(results)?)
            }
            script type="module" { (SCRIPT) }
        }
    };
    Ok(page.into_string())
}

fn describe(settings: &Settings) -> String {
    let Some(model) = &settings.model else { return format!("{settings}.") };
    let mut text = format!(
        "{settings}. Served by {}, with {} KiB of history",
        model.hostname, model.history_kib
    );
    if let Some(tokens) = model.max_tokens {
        text += &format!(", replies of up to {tokens} tokens");
    }
    if !model.extra_body.is_empty() {
        text += &format!(", and {}", json!(model.extra_body));
    }
    text + "."
}

fn figures(results: &Results) -> Markup {
    html! {
        section {
            h2 { "Figures" }
            .scroll tabindex="0" {
                table.summary {
                    tr { @for heading in table::HEADINGS { th { (heading) } } }
                    @for row in results.summaries().map(table::row) {
                        tr {
                            @for (heading, text) in table::HEADINGS.iter().zip(row) {
                                td data-label=(heading) { (text) }
                            }
                        }
                    }
                }
            }
            dl {
                @for (label, value) in table::model_facts(results) {
                    div { dt { (label) } dd { (value) } }
                }
            }
            p.note {
                "Steps/food counts up to the last food eaten; Shortest is the fewest steps in which "
                "the same foods could have been reached. A lead is the model's score less a "
                "baseline's, paired by seed, with its 95% interval: one that spans 0 shows no "
                "difference."
            }
        }
    }
}
