//! A position as text, for a model or a terminal.
//!
//! Tool results, reviews, puzzles and evaluations all show the board that [`rows`] draws.

use std::fmt::{self, Write};

use snake_shared::engine::{Cell, Direction, GameKind, Position};

const EMPTY: char = '.';
const FOOD: char = '*';
const WALL: char = '#';
const HAZARD: char = '~';

/// The lines of the board: a ruler that numbers the columns, and then each row after its number.
///
/// A cell is a space and a mark, which is one token for a model. That leaves room for only one
/// digit above a column, so a board that is over ten cells wide has the tens on a line of their
/// own.
///
/// ```
/// use snake_shared::engine::{Position, Size};
///
/// let rows = snake_render::text::rows(&Position::classic(Size::new(6, 6)?));
/// assert_eq!(rows[0], "   0 1 2 3 4 5");
/// assert_eq!(rows[4], "03 . T o H . .");
/// # Ok::<(), snake_shared::engine::SizeError>(())
/// ```
pub fn rows(position: &Position) -> Vec<String> {
    let width = usize::from(position.board.width());
    let mut rows = Vec::new();
    if width > 10 {
        let tens: String = (0..width).step_by(10).map(|x| format!("{x:<20}")).collect();
        rows.push(format!("   {}", tens.trim_end()));
    }
    let units: Vec<char> = ('0'..='9').cycle().take(width).collect();
    rows.push(row("  ", &units));
    for (y, marks) in marks(position).chunks(width).enumerate() {
        rows.push(row(&format!("{y:02}"), marks));
    }
    rows
}

/// The [`rows`] of the board as one string, with no newline at the end.
pub fn board(position: &Position) -> String {
    rows(position).join("\n")
}

/// What each mark on the board means.
pub fn legend(position: &Position) -> String {
    let snakes = match position.rules.kind() {
        GameKind::Classic => "H head, o body, T tail",
        GameKind::Match => "capital letter head, its small letter body, + tail",
    };
    let walls = if position.board.walls().is_empty() { "" } else { " # wall," };
    let hazards = if position.board.hazards().is_empty() { "" } else { " ~ hazard," };
    format!("{snakes}, * food,{walls}{hazards} . empty")
}

/// The letter that stands for the snake at this index in a match.
pub fn letter(snake: usize) -> char {
    char::from(b'A' + snake as u8)
}

/// The directions with commas between them, or "none".
pub fn list(directions: &[Direction]) -> String {
    let names: Vec<_> = directions.iter().map(|direction| direction.name()).collect();
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}

/// Writes the legend, and then the board in a Markdown code fence.
///
/// # Errors
///
/// Fails only if `out` does.
pub fn write_board(out: &mut impl Write, position: &Position) -> fmt::Result {
    writeln!(out, "Board (x across, y down; {}):\n```", legend(position))?;
    for row in rows(position) {
        writeln!(out, "{row}")?;
    }
    writeln!(out, "```")
}

/// Writes a line for the walls and a line for the hazards, if there are any. Cells that are side by
/// side are written as one run, such as `(0-10,3)`.
///
/// # Errors
///
/// Fails only if `out` does.
pub fn write_terrain(out: &mut impl Write, position: &Position) -> fmt::Result {
    let layers = [("Walls:", position.board.walls()), ("Hazards:", position.board.hazards())];
    for (label, cells) in layers.into_iter().filter(|(_, cells)| !cells.is_empty()) {
        out.write_str(label)?;
        for run in cells.chunk_by(|left, right| *right == Cell::new(left.x + 1, left.y)) {
            match run {
                [first, .., last] => write!(out, " ({}-{},{})", first.x, last.x, first.y)?,
                _ => write!(out, " {}", run[0])?,
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Writes one line with `label` and the coordinates of the cells, or "none" if there are none.
///
/// # Errors
///
/// Fails only if `out` does.
pub fn write_cells<'a>(
    out: &mut impl Write,
    label: &str,
    cells: impl IntoIterator<Item = &'a Cell>,
) -> fmt::Result {
    let mut cells = cells.into_iter().peekable();
    out.write_str(label)?;
    if cells.peek().is_none() {
        out.write_str(" none")?;
    }
    for cell in cells {
        write!(out, " {cell}")?;
    }
    writeln!(out)
}

fn row(label: &str, marks: &[char]) -> String {
    let mut row = String::with_capacity(label.len() + 2 * marks.len());
    row.push_str(label);
    for &mark in marks {
        row.push(' ');
        row.push(mark);
    }
    row
}

/// The marks for the parts of one snake.
struct SnakeMarks {
    head: char,
    body: char,
    tail: char,
}

/// The mark of each cell, in the order of [`Board::cells`](snake_shared::engine::Board::cells).
fn marks(position: &Position) -> Vec<char> {
    let mut marks = vec![EMPTY; position.board.area()];
    let mut put = |cell, mark| {
        if let Some(place) = marks.get_mut(position.board.index(cell)) {
            *place = mark;
        }
    };
    let layers = [
        (position.board.walls(), WALL),
        (position.board.hazards(), HAZARD),
        (&position.food, FOOD),
    ];
    for (cells, mark) in layers {
        for &cell in cells {
            put(cell, mark);
        }
    }
    for (index, snake) in position.snakes.iter().enumerate() {
        let SnakeMarks { head, body, tail } = match position.rules.kind() {
            GameKind::Classic => SnakeMarks { head: 'H', body: 'o', tail: 'T' },
            GameKind::Match if snake.is_alive() => {
                let head = letter(index);
                SnakeMarks { head, body: head.to_ascii_lowercase(), tail: '+' }
            }
            GameKind::Match => continue,
        };
        // The body is drawn over the tail, because a doubled tail does not vacate its cell.
        put(snake.tail(), tail);
        for &cell in snake.body.iter().rev().skip(1) {
            put(cell, body);
        }
        put(snake.head(), head);
    }
    marks
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{Cause, Death, Ruleset, Size, Snake};

    use super::*;

    #[test]
    fn each_mark_stands_under_its_column_number() {
        let mut position = Position::classic(Size::new(12, 6).unwrap());
        position.food.push(Cell::new(11, 0));
        let expected = [
            "   0                   10",
            "   0 1 2 3 4 5 6 7 8 9 0 1",
            "00 . . . . . . . . . . . *",
            "01 . . . . . . . . . . . .",
            "02 . . . . . . . . . . . .",
            "03 . . . T o H . . . . . .",
            "04 . . . . . . . . . . . .",
            "05 . . . . . . . . . . . .",
        ];
        assert_eq!(rows(&position), expected);
    }

    #[test]
    fn terrain_is_marked_named_in_the_legend_and_listed_in_runs() {
        let mut position = Position::classic(Size::new(6, 6).unwrap());
        position.board.set_walls(&[
            Cell::new(0, 0),
            Cell::new(1, 0),
            Cell::new(5, 0),
            Cell::new(0, 1),
        ]);
        position.board.set_hazards(&[Cell::new(3, 0)]);
        assert_eq!(rows(&position)[1], "00 # # . ~ . #");
        assert!(legend(&position).ends_with("* food, # wall, ~ hazard, . empty"));
        let mut text = String::new();
        write_terrain(&mut text, &position).unwrap();
        assert_eq!(text, "Walls: (0-1,0) (5,0) (0,1)\nHazards: (3,0)\n");
    }

    #[test]
    fn a_match_shows_living_snakes_by_letter_and_a_doubled_tail_as_body() {
        let snake = |y, xs: [u8; 3]| Snake::new(xs.map(|x| Cell::new(x, y)), Direction::Right);
        let death = Some(Death { cause: Cause::Starved, turn: 1, by: None });
        let snakes =
            vec![snake(0, [2, 1, 0]), Snake { death, ..snake(1, [2, 1, 0]) }, snake(2, [2, 1, 1])];
        let position = Position::new(Ruleset::ARENA, Size::new(7, 7).unwrap(), snakes, Vec::new());
        let expected = ["00 + a A . . . .", "01 . . . . . . .", "02 . c C . . . ."];
        assert_eq!(rows(&position)[1..4], expected);
    }
}
