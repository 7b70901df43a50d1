//! A table of every game's result, beside the board on which `replay.js` plays back the chosen one.

use maud::{Markup, PreEscaped, Render, html};
use serde_json::json;

use super::replay::Replay;

const SCRIPT: PreEscaped<&str> = PreEscaped(include_str!("replay.js"));

pub struct ReplayTable {
    /// The heading above the rows' names, and then one for each column of games.
    pub headings: Vec<String>,
    /// Each row's name and cells. A cell is empty if its game is not scored.
    pub rows: Vec<(String, Vec<Option<ReplayCell>>)>,
}

/// The button that replays one game.
pub struct ReplayCell {
    /// The number by which a [`Link`] refers to the game.
    pub number: Option<usize>,
    /// The button's label, such as a score.
    pub result: String,
    /// The small print under the label, such as the cause of death.
    pub detail: String,
    pub replay: Replay,
}

/// Links into the replays, under one title.
pub struct LinkGroup {
    pub title: String,
    pub links: Vec<Link>,
}

/// A link that opens the replay of the game with this number, on `step`.
pub struct Link {
    pub label: String,
    pub game: usize,
    pub step: u32,
}

impl Render for LinkGroup {
    fn render(&self) -> Markup {
        html! {
            details.links {
                summary { (self.title) " (" (self.links.len()) ")" }
                @for link in &self.links {
                    a href={ "#" (anchor(link.game)) } data-step=(link.step) { (link.label) } " "
                }
            }
        }
    }
}

fn anchor(number: usize) -> String {
    format!("game-{number}")
}

impl Render for ReplayTable {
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

impl Render for ReplayCell {
    fn render(&self) -> Markup {
        html! {
            button id=[self.number.map(anchor)] data-replay=(json!(self.replay)) {
                (self.result) " " small { (self.detail) }
            }
        }
    }
}

/// The board and its controls. Every game of a report can be shown on the stage of `any_game`.
fn board(any_game: Option<&ReplayCell>) -> Markup {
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
