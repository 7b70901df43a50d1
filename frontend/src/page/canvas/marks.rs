//! Ways drawn from the snake's head: a route, an escape, a mistake, and a puzzle's choices.

use crate::{
    model::Marks,
    motion::{Point, centre},
};
use snake_shared::engine::{Direction, Position};

use super::pen::Pen;

const ROUTE: &str = "hsl(205 90% 58% / 55%)";
const ESCAPE_HSL: &str = "212 95% 58%";
const MISTAKE: &str = "#f0323f";
const CHOICE: &str = "#e0a012";
/// Keeps a mark apart from the snake below it.
const OUTLINE: &str = "#ffffffcc";
/// How far from the head's centre a mark begins, which leaves the face in view.
const CLEARANCE: f64 = 0.55;

pub fn draw_below(pen: &Pen, game: &Position, marks: &Marks) {
    if !marks.route.is_empty() && !game.is_over() {
        pen.line(ROUTE, 0.11, way(centre(game.snakes[0].head()), &marks.route));
    }
}

/// A move can lead into the cell that the tail is leaving, so these marks go over the snake.
pub fn draw_above(pen: &Pen, game: &Position, marks: &Marks) {
    let head = centre(game.snakes[0].head());
    draw_escape(pen, head, &marks.escape);
    if let Some(step) = marks.mistake {
        // A wall has no cell, so its cross goes on the board's edge.
        let is_wall = game.board.step(game.snakes[0].head(), step).is_none();
        let (x, y) = toward(head, step, if is_wall { 0.3 } else { 1.0 });
        let arm = if is_wall { 0.16 } else { 0.25 };
        let (left, right, top, bottom) = (x - arm, x + arm, y - arm, y + arm);
        let cross = [(left, top), (right, bottom), (x, y), (right, top), (left, bottom)];
        outlined(pen, MISTAKE, 0.13, &cross);
    }
    for &step in &marks.choices {
        pen.ring(CHOICE, toward(head, step, 1.0), 0.3, 0.08);
    }
}

/// A bold arrow for the first move, and a small, fainter chevron in each cell after it.
fn draw_escape(pen: &Pen, head: Point, moves: &[Direction]) {
    let Some(&first) = moves.first() else { return };
    let cells = way(head, moves);
    for (index, &step) in moves.iter().enumerate().skip(1) {
        let colour = format!("hsl({ESCAPE_HSL} / {}%)", 95 - 10 * index.min(8));
        let tip = toward(cells[index + 1], step, 0.08);
        pen.line(&colour, 0.09, chevron(tip, step, 0.16));
    }
    let tip = toward(head, first, 1.36);
    let [left, _, right] = chevron(tip, first, 0.32);
    let arrow = [toward(head, first, CLEARANCE), tip, left, tip, right];
    outlined(pen, &format!("hsl({ESCAPE_HSL})"), 0.22, &arrow);
}

/// The three points of an arrowhead whose arms reach `size` back and `size` to each side.
fn chevron(tip: Point, direction: Direction, size: f64) -> [Point; 3] {
    let (x, y) = toward(tip, direction, -size);
    let (dx, dy) = toward((0.0, 0.0), direction, size);
    [(x - dy, y + dx), tip, (x + dy, y - dx)]
}

fn outlined(pen: &Pen, colour: &str, width: f64, points: &[Point]) {
    pen.line(OUTLINE, width + 0.09, points.iter().copied());
    pen.line(colour, width, points.iter().copied());
}

fn way(start: Point, moves: &[Direction]) -> Vec<Point> {
    let points = moves.iter().scan(start, |point, &step| {
        *point = toward(*point, step, 1.0);
        Some(*point)
    });
    [start].into_iter().chain(points).collect()
}

fn toward((x, y): Point, step: Direction, distance: f64) -> Point {
    let (dx, dy) = step.offset();
    (x + f64::from(dx) * distance, y + f64::from(dy) * distance)
}
