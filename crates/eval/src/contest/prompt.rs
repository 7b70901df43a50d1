//! A position as a model under test reads it.
//!
//! It is worded as the relay's results are, without their ids, links and names, so that a position
//! gives the same request in every run, and no rival's note reaches the model.

use std::fmt::{Result, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use snake_llm::Picture;
use snake_render::text::{letter, list, write_board, write_cells};
use snake_shared::engine::Position;

use super::entrant::View;

pub const CLASSIC_RULES: &str = "Cell (0,0) is top left; up is y - 1. Food scores 10 and grows the \
    snake. A wall or any cell of the body kills, even the one that the tail is about to leave. The \
    snake cannot reverse.";

/// What a model is shown of a position.
pub struct Prompt {
    pub text: String,
    pub picture: Option<Picture>,
}

/// The position of `game` for the snake in `seat`.
pub fn position(game: &Position, seat: usize, view: View, shows_safe_moves: bool) -> Prompt {
    let mut text = String::new();
    write_position(&mut text, game, seat, view, shows_safe_moves).ok();
    illustrated(text.trim_end().to_owned(), game, view)
}

/// `text`, with a picture of `game` if the view has one.
pub fn illustrated(text: String, game: &Position, view: View) -> Prompt {
    if view != View::Image {
        return Prompt { text, picture: None };
    }
    let base64 = BASE64_STANDARD.encode(snake_render::labelled_png(game));
    Prompt {
        text: format!("{text}\n{}", snake_render::legend(game)),
        picture: Some(Picture { mime_type: "image/png".into(), base64 }),
    }
}

fn write_position(
    text: &mut String,
    game: &Position,
    seat: usize,
    view: View,
    shows_safe_moves: bool,
) -> Result {
    let (own, width, height) = (&game.snakes[seat], game.board.width(), game.board.height());
    writeln!(text, "Turn {}, score {}, on a {width}x{height} board.", game.turn, own.score)?;
    for (index, snake) in game.living().filter(|_| game.rules.is_match()) {
        let (letter, you) = (letter(index), if index == seat { " (you)" } else { "" });
        write!(
            text,
            "Snake {letter}{you}: health {}, length {}, ",
            snake.health,
            snake.body.len()
        )?;
        write_cells(text, "head first:", &snake.body)?;
    }
    writeln!(text, "Head {}, heading {}, length {}.", own.head(), own.direction, own.body.len())?;
    if game.rules.is_classic() {
        write_cells(text, "Body:", own.body.iter().skip(1))?;
    }
    write_cells(text, "Food:", &game.food)?;
    if shows_safe_moves {
        writeln!(text, "Safe moves: {}", list(&game.safe_moves(seat)))?;
        if let risky @ [_, ..] = &game.risky_moves(seat)[..] {
            writeln!(text, "Risky moves: {}", list(risky))?;
        }
    }
    match view {
        View::Full => write_board(text, game),
        View::Brief | View::Image => Ok(()),
    }
}
