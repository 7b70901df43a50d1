//! A position as a model under test reads it.
//!
//! The wording is that of the relay's tool results, without their ids, links and names. So a
//! position gives the same request in every run, and no rival's note reaches the model.

use std::fmt::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use snake_llm::Picture;
use snake_render::text::{letter, list, write_board, write_cells, write_terrain};
use snake_shared::engine::{GameKind, Position, Ruleset};

use super::View;

pub const CLASSIC_RULES: &str = "Cell (0,0) is top left; up is y - 1. Food scores 10 and grows the \
    snake. A wall or any cell of the body kills, even the one that the tail is about to leave. The \
    snake cannot reverse.";

/// The sentences that follow the rules of a kind of game, if `mode` is not that kind's default.
pub fn mode_rules(mode: Ruleset) -> String {
    if mode.is_default() {
        String::new()
    } else {
        format!(" This mode differs: {}", mode.description())
    }
}

/// One user message.
pub struct Prompt {
    pub text: String,
    pub picture: Option<Picture>,
}

impl Prompt {
    /// `text`, to which the image view adds a picture of `position` and its legend.
    pub fn illustrated(text: String, position: &Position, view: View) -> Self {
        if view != View::Image {
            return Self { text, picture: None };
        }
        let base64 = BASE64_STANDARD.encode(snake_render::labelled_png(position));
        Self {
            text: format!("{text}\n{}", snake_render::legend(position)),
            picture: Some(Picture { mime_type: "image/png".into(), base64 }),
        }
    }
}

/// A position in which a model is asked to move one snake.
pub struct Question<'a> {
    pub position: &'a Position,
    pub seat: usize,
    pub shows_safe_moves: bool,
    /// The steps within which the snake must reach the food, if they are limited.
    pub steps_left: Option<u32>,
}

impl Question<'_> {
    pub fn prompt(&self, view: View) -> Prompt {
        let mut text = String::new();
        self.write(&mut text, view).expect("writing to a string cannot fail");
        let mut prompt = Prompt::illustrated(text.trim_end().to_owned(), self.position, view);
        if let Some(steps) = self.steps_left {
            prompt.text += &format!("\nSteps left to reach the food: {steps}.");
        }
        prompt
    }

    fn write(&self, text: &mut String, view: View) -> fmt::Result {
        let Self { position, seat, .. } = *self;
        let own = &position.snakes[seat];
        let width = position.board.width();
        let height = position.board.height();
        writeln!(
            text,
            "Turn {}, score {}, on a {width}x{height} board.",
            position.turn, own.score
        )?;
        let head =
            format!("Head {}, heading {}, length {}.", own.head(), own.direction, own.body.len());
        match position.rules.kind() {
            GameKind::Classic => {
                writeln!(text, "{head}")?;
                write_cells(text, "Body:", own.body.iter().skip(1))?;
            }
            GameKind::Match => {
                self.write_living_snakes(text)?;
                writeln!(text, "{head}")?;
            }
        }
        write_cells(text, "Food:", &position.food)?;
        write_terrain(text, position)?;
        if self.shows_safe_moves {
            writeln!(text, "Safe moves: {}", list(&position.safe_moves(seat)))?;
            let risky = position.risky_moves(seat);
            if !risky.is_empty() {
                writeln!(text, "Risky moves: {}", list(&risky))?;
            }
        }
        match view {
            View::Full => write_board(text, position),
            View::Brief | View::Image => Ok(()),
        }
    }

    fn write_living_snakes(&self, text: &mut String) -> fmt::Result {
        for (seat, snake) in self.position.living() {
            let you = if seat == self.seat { " (you)" } else { "" };
            let length = snake.body.len();
            write!(
                text,
                "Snake {}{you}: health {}, length {length}, ",
                letter(seat),
                snake.health
            )?;
            write_cells(text, "head first:", &snake.body)?;
        }
        Ok(())
    }
}
