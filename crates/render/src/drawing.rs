//! A position as text, for a model to read.

use std::fmt::{Result, Write};

use snake_shared::engine::{Cell, Direction, GameKind, Position, Ruleset};

/// What each mark on the board means.
pub fn legend(rules: Ruleset) -> &'static str {
    match rules.kind() {
        GameKind::Classic => "H head, o body, T tail, * food, . empty",
        GameKind::Match => "capital letter head, its small letter body, + tail, * food, . empty",
    }
}

/// The board in a code fence, after its legend.
pub fn write_board(text: &mut impl Write, game: &Position) -> Result {
    let legend = legend(game.rules);
    writeln!(text, "Board (x across, y down; {legend}):\n```\n{}\n```", board(game))
}

/// One line: `label`, and then the cells or "none".
pub fn write_cells<'a>(
    text: &mut String,
    label: &str,
    cells: impl IntoIterator<Item = &'a Cell>,
) -> Result {
    text.push_str(label);
    let before = text.len();
    cells.into_iter().try_for_each(|cell| write!(text, " {cell}"))?;
    writeln!(text, "{}", if text.len() == before { " none" } else { "" })
}

/// "up, left", or "none".
pub fn list(moves: &[Direction]) -> String {
    let names: Vec<_> = moves.iter().map(|direction| direction.name()).collect();
    if names.is_empty() { "none".into() } else { names.join(", ") }
}

/// The letter of a snake in a match.
pub fn letter(snake: usize) -> char {
    char::from(b'A' + snake as u8)
}

/// The board of a result's fields: the column numbers, then each row after its own number.
pub fn rows(game: &Position) -> Vec<String> {
    let width = usize::from(game.board.width());
    // Marks must stay under their numbers, which past 9 have two digits.
    let gap = if width > 10 { 2 } else { 1 };
    let mut header = "  ".to_owned();
    for x in 0..game.board.width() {
        header.extend(std::iter::repeat_n(' ', gap - 1).chain(two_digits(x, b' ').map(char::from)));
    }
    let marks = marks(game);
    let rows = (0..).zip(marks.chunks(width)).map(|(y, it)| row(two_digits(y, b' '), gap, it));
    std::iter::once(header).chain(rows).collect()
}

/// The board of a result's text. A second space would be a second token for every cell, so the
/// columns are numbered as on a ruler: the tens above, the units below.
pub fn board(game: &Position) -> String {
    let width = usize::from(game.board.width());
    let mut lines = Vec::new();
    if width > 10 {
        let tens: String = (0..width).step_by(10).map(|x| format!("{x:<20}")).collect();
        lines.push(format!("   {}", tens.trim_end()));
    }
    lines.push(row(*b"  ", 1, &Vec::from_iter((b'0'..=b'9').cycle().take(width))));
    let marks = marks(game);
    lines.extend((0..).zip(marks.chunks(width)).map(|(y, it)| row(two_digits(y, b'0'), 1, it)));
    lines.join("\n")
}

/// Every move draws two boards, and formatting their numbers took longer than playing it.
fn two_digits(number: u8, padding: u8) -> [u8; 2] {
    [if number < 10 { padding } else { b'0' + number / 10 }, b'0' + number % 10]
}

/// `label`, and then each mark after `gap` spaces.
fn row(label: [u8; 2], gap: usize, marks: &[u8]) -> String {
    let mut row = vec![b' '; label.len() + marks.len() * (gap + 1)];
    row[..label.len()].copy_from_slice(&label);
    for (cell, &mark) in row[label.len()..].chunks_exact_mut(gap + 1).zip(marks) {
        cell[gap] = mark;
    }
    String::from_utf8(row).unwrap_or_default()
}

/// Each cell's mark, in ASCII.
fn marks(game: &Position) -> Vec<u8> {
    let mut marks = vec![b'.'; game.board.area()];
    let mut mark = |cell, with| marks.get_mut(game.board.index(cell)).map(|mark| *mark = with);
    for &food in &game.food {
        mark(food, b'*');
    }
    for (index, snake) in game.snakes.iter().enumerate() {
        let (head, body, tail) = match game.rules.kind() {
            GameKind::Classic => (b'H', b'o', b'T'),
            GameKind::Match if snake.is_alive() => {
                (letter(index) as u8, letter(index).to_ascii_lowercase() as u8, b'+')
            }
            GameKind::Match => continue,
        };
        // From the tail up, so that a doubled tail, which does not vacate, shows as body.
        for (from_tail, &cell) in snake.body.iter().rev().enumerate() {
            mark(cell, if from_tail == 0 { tail } else { body });
        }
        mark(snake.head(), head);
    }
    marks
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::Size;

    use super::*;

    #[test]
    fn each_mark_stands_under_its_column_number() {
        let mut game = Position::classic(Size::new(12, 6).unwrap());
        game.food.push(Cell::new(11, 0));
        let expected = [
            "    0  1  2  3  4  5  6  7  8  9 10 11",
            " 0  .  .  .  .  .  .  .  .  .  .  .  *",
            " 1  .  .  .  .  .  .  .  .  .  .  .  .",
            " 2  .  .  .  .  .  .  .  .  .  .  .  .",
            " 3  .  .  .  T  o  H  .  .  .  .  .  .",
        ];
        assert_eq!(rows(&game)[..5], expected);
        let expected = [
            "   0                   10",
            "   0 1 2 3 4 5 6 7 8 9 0 1",
            "00 . . . . . . . . . . . *",
            "01 . . . . . . . . . . . .",
            "02 . . . . . . . . . . . .",
            "03 . . . T o H . . . . . .",
        ];
        assert_eq!(Vec::from_iter(board(&game).lines().take(6)), expected);
    }
}
