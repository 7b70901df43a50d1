//! Annotations of a position: a route, an escape, a mistake, a puzzle's choices and a ghost.

use snake_shared::engine::{Cell, Direction, Position};

use super::Spine;
use crate::{
    colour::Colour,
    shape::{Point, Shape},
};

const ROUTE: Colour = Colour::rgb(0x34a4f4).with_opacity(0.55);
const ESCAPE: Colour = Colour::rgb(0x2e8dfa);
const MISTAKE: Colour = Colour::rgb(0xf0323f);
const CHOICE: Colour = Colour::rgb(0xe0a012);
const GHOST: Colour = Colour::rgb(0x8d93c9).with_opacity(0.4);
/// An outline in this colour sets a mark apart from a snake below it.
const OUTLINE: Colour = Colour::WHITE.with_opacity(0.8);
/// More of an escape than this would draw the eye away from its first move.
const ESCAPE_STEPS: usize = 6;

/// What to show on the board besides the position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// The snake at whose head the moves start.
    pub seat: usize,
    /// The moves that the autopilot plans.
    pub route: Vec<Direction>,
    /// The moves that would have saved the snake. Only the first few are drawn.
    pub escape: Vec<Direction>,
    /// The move that lost the game.
    pub mistake: Option<Direction>,
    /// The moves that a puzzle offers.
    pub choices: Vec<Direction>,
    /// The body of an earlier game's snake, head first.
    pub ghost: Vec<Cell>,
}

impl Marks {
    pub(super) fn below_snakes(&self, position: &Position) -> Vec<Shape> {
        let mut shapes = ghost(position, &self.ghost);
        if self.route.is_empty() || position.is_over() {
            return shapes;
        }
        let head = position.snakes[self.seat].head();
        let cells = std::iter::once(head).chain(walk(position, self.seat, &self.route));
        let spine = Spine::through(&position.board, cells);
        let runs = spine.runs(0.0, spine.length());
        shapes.extend(runs.into_iter().map(|run| Shape::line(run, 0.11, ROUTE)));
        shapes
    }

    /// These marks cover the snakes, because a move can lead into a cell of a body.
    pub(crate) fn above_snakes(&self, position: &Position) -> Vec<Shape> {
        if position.snakes.is_empty() {
            return Vec::new();
        }
        let mut shapes = escape(position, self.seat, &self.escape);
        if let Some(direction) = self.mistake {
            shapes.extend(mistake(position, self.seat, direction));
        }
        for cell in self.choices.iter().filter_map(|&choice| position.next_cell(self.seat, choice))
        {
            let centre = Point::centre_of(cell);
            shapes.push(Shape::Ring { centre, radius: 0.3, width: 0.08, colour: CHOICE });
        }
        shapes
    }
}

/// A translucent snake, which nothing collides with.
fn ghost(position: &Position, body: &[Cell]) -> Vec<Shape> {
    let Some(&head) = body.first() else { return Vec::new() };
    let spine = Spine::through(&position.board, body.iter().copied());
    let runs = spine.runs(0.0, spine.length()).into_iter().map(|run| Shape::line(run, 0.6, GHOST));
    runs.chain([Shape::disc(Point::centre_of(head), 0.44, GHOST)]).collect()
}

/// The cells that the head of `seat` enters with `moves`, until it would hit a wall.
fn walk(position: &Position, seat: usize, moves: &[Direction]) -> impl Iterator<Item = Cell> {
    moves.iter().scan(position.snakes[seat].head(), |cell, &direction| {
        *cell = position.board.step(*cell, direction)?;
        Some(*cell)
    })
}

/// The cell of an escape's first move, and the next few until they cross the body or each other.
fn start_of_escape(position: &Position, seat: usize, moves: &[Direction]) -> Vec<Cell> {
    let mut cells = Vec::new();
    for cell in walk(position, seat, moves).take(ESCAPE_STEPS) {
        let is_crossing = position.snakes[seat].body.contains(&cell) || cells.contains(&cell);
        if is_crossing && !cells.is_empty() {
            break;
        }
        cells.push(cell);
    }
    cells
}

/// A bold arrow for the first move, and a small, fainter chevron in each cell after it.
fn escape(position: &Position, seat: usize, moves: &[Direction]) -> Vec<Shape> {
    let mut shapes = Vec::new();
    for (index, cell) in start_of_escape(position, seat, moves).into_iter().enumerate().rev() {
        let centre = Point::centre_of(cell);
        let forward = Point::unit(moves[index]);
        if index == 0 {
            let [left, tip, right] = chevron(centre + forward * 0.36, forward, 0.32);
            // The shaft stops short of the head's cell, which leaves the face in view.
            shapes.extend(outlined([centre - forward * 0.45, tip, left, tip, right], 0.22, ESCAPE));
        } else {
            let colour = ESCAPE.with_opacity(0.95 - 0.1 * index as f64);
            shapes.push(Shape::line(chevron(centre + forward * 0.08, forward, 0.16), 0.09, colour));
        }
    }
    shapes
}

/// A cross on the cell that the move enters. A wall has no cell, so its cross is on the head's
/// edge.
fn mistake(position: &Position, seat: usize, direction: Direction) -> [Shape; 2] {
    let head = Point::centre_of(position.snakes[seat].head());
    let (centre, arm) = match position.next_cell(seat, direction) {
        Some(cell) => (Point::centre_of(cell), 0.25),
        None => (head + Point::unit(direction) * 0.3, 0.16),
    };
    let falling = Point::new(arm, arm);
    let rising = Point::new(arm, -arm);
    let cross = [centre - falling, centre + falling, centre, centre + rising, centre - rising];
    outlined(cross, 0.13, MISTAKE)
}

/// The three points of an arrowhead whose arms reach `size` back and `size` to each side.
fn chevron(tip: Point, forward: Point, size: f64) -> [Point; 3] {
    let base = tip - forward * size;
    let side = forward.perpendicular() * size;
    [base + side, tip, base - side]
}

fn outlined(points: [Point; 5], width: f64, colour: Colour) -> [Shape; 2] {
    [Shape::line(points, width + 0.09, OUTLINE), Shape::line(points, width, colour)]
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{Direction::*, Size};

    use super::*;

    #[test]
    fn an_escape_is_drawn_only_until_it_would_cross_something() {
        let position = Position::classic(Size::STANDARD);
        let cases: [(&[Direction], usize); 5] = [
            (&[], 0),
            (&[Right; 10], ESCAPE_STEPS),
            // The third move enters the cell behind the head.
            (&[Up, Left, Down, Down], 2),
            // The fifth move returns to the first cell.
            (&[Right, Right, Up, Left, Down], 4),
            // The sixth move hits the wall.
            (&[Up; 6], 5),
        ];
        for (escape, drawn) in cases {
            assert_eq!(start_of_escape(&position, 0, escape).len(), drawn, "{escape:?}");
        }
    }
}
