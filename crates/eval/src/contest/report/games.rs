//! Every game's result, and the board on which `replay.js` plays it back.

use maud::{Markup, PreEscaped, Render, html};
use serde_json::json;
use snake_shared::engine::Size;

use super::replay::Replay;

const SCRIPT: PreEscaped<&str> = PreEscaped(include_str!("replay.js"));

pub struct Games {
    pub size: Size,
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
                (board(self.size))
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

fn board(size: Size) -> Markup {
    html! {
        figure {
            svg #board viewBox={ "0 0 " (size.width()) " " (size.height()) } role="img" aria-label="Replay" {
                pattern #cells width="2" height="2" patternUnits="userSpaceOnUse" {
                    path d="M0 0h1v2h1V1H0z" {}
                }
                rect width="100%" height="100%" fill="url(#cells)" {}
                g transform="translate(.5 .5)" {
                    @for id in ["food", "rival", "snake", "escape", "played", "rival-head", "head"] {
                        path id=(id) {}
                    }
                }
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
