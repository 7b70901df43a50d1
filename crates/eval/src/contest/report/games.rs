//! Every game's result, and the board on which `replay.js` plays it back.

use maud::{Markup, PreEscaped, Render, html};
use serde_json::json;

use super::replay::Replay;

const SCRIPT: PreEscaped<&str> = PreEscaped(include_str!("replay.js"));

pub struct Games {
    /// Of the rows' names, and then of each column of games.
    pub headings: Vec<String>,
    pub rows: Vec<(String, Vec<Option<Played>>)>,
}

/// One game in the table.
pub struct Played {
    pub result: String,
    pub detail: String,
    pub replay: Replay,
}

impl Render for Games {
    fn render(&self) -> Markup {
        html! {
            .games {
                (board(self.rows.iter().flat_map(|(_, games)| games).flatten().next()))
                .scroll {
                    table style={ "--columns: " (self.headings.len()) } {
                        tr { @for heading in &self.headings { th scope="col" { (heading) } } }
                        @for (name, games) in &self.rows {
                            tr {
                                td { (name) }
                                @for game in games { td { @if let Some(game) = game { (game) } } }
                            }
                        }
                    }
                }
            }
            script type="module" { (SCRIPT) }
        }
    }
}

impl Render for Played {
    fn render(&self) -> Markup {
        html! {
            button data-replay=(json!(self.replay)) { (self.result) " " small { (self.detail) } }
        }
    }
}

/// The board and its controls. Every game of a report can be shown on the stage of `any_game`.
fn board(any_game: Option<&Played>) -> Markup {
    html! {
        figure {
            #board role="img" aria-label="Replay" {
                @if let Some(game) = any_game { (PreEscaped(game.replay.flipbook.stage())) }
            }
            .controls {
                button #play { "Play" }
                input #step type="range" min="0" value="0" aria-label="Step";
            }
            figcaption {
                p #caption .note {}
                p #verdict {}
                blockquote #words dir="auto" {}
            }
        }
    }
}
