//! Every game's score, and the board on which `replay.js` plays it back.

use maud::{Markup, html};
use serde_json::{Value, json};
use snake_shared::engine::{Cell, Size};

use crate::eval::{
    attempt::{Attempt, Ending, GameLog},
    results::{Player, Results},
    settings::Settings,
    table,
};

pub fn section(results: &Results) -> anyhow::Result<Markup> {
    let Results { players, settings, .. } = results;
    let seeds = players.iter().take(1).flat_map(|player| &player.games).map(|game| game.seed);
    Ok(html! {
        section {
            h2 { "Games" }
            .games {
                (board(settings.size))
                .scroll {
                    table {
                        tr { th { "Seed" } @for player in players { th { (table::name(player)) } } }
                        @for (row, seed) in seeds.enumerate() {
                            tr {
                                td { (seed) }
                                @for player in players {
                                    td { (button(player, &player.games[row], settings)?) }
                                }
                            }
                        }
                    }
                }
            }
            p.note { "Choose a score to replay its game." }
        }
    })
}

fn board(size: Size) -> Markup {
    html! {
        figure {
            svg #board viewBox={ "0 0 " (size.width()) " " (size.height()) } role="img" aria-label="Replay" {
                pattern #cells width="2" height="2" patternUnits="userSpaceOnUse" {
                    path d="M0 0h1v2h1V1H0z" {}
                }
                rect width="100%" height="100%" fill="url(#cells)" {}
                g transform="translate(.5 .5)" { path #food {} path #snake {} path #head {} }
            }
            .controls {
                button #play { "Play" }
                input #step type="range" min="0" value="0" aria-label="Step";
            }
            figcaption #caption .note {}
        }
    }
}

fn button(player: &Player, game: &GameLog, settings: &Settings) -> anyhow::Result<Markup> {
    let ending = game.ending.map_or("", Ending::label);
    let mut replay = replay(game, settings)?;
    replay["title"] = format!("{}, seed {}", table::name(player), game.seed).into();
    replay["ending"] = ending.into();
    Ok(html! { button data-replay=(replay) { (game.score) " " small { (ending) } } })
}

/// A game in a form that needs no rules to draw: the cells that the snake passed through, and
/// the step, length, score and food after each meal.
fn replay(log: &GameLog, settings: &Settings) -> anyhow::Result<Value> {
    let mut attempt = Attempt::new(log.seed, settings.size, settings.max_steps);
    let index = |cell: &Cell| settings.size.index(*cell);
    let stage = |Attempt { game, .. }: &Attempt| {
        json!([game.turn, game.snakes[0].body.len(), game.score(), game.food.first().map(index)])
    };
    let mut trail: Vec<_> = attempt.game.snakes[0].body.iter().rev().map(index).collect();
    let mut stages = vec![stage(&attempt)];
    for direction in log.directions() {
        attempt.step(direction)?;
        let snake = &attempt.game.snakes[0];
        trail.extend(snake.is_alive().then(|| index(&snake.head())));
        stages.extend((attempt.log.food_steps == attempt.log.steps).then(|| stage(&attempt)));
    }
    Ok(json!({ "steps": log.steps, "trail": trail, "stages": stages }))
}
