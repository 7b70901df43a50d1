//! Ways drawn from the snake's head: a route, an escape, a mistake, and a puzzle's choices.

use crate::{
    model::Marks,
    motion::{Point, centre},
};
use snake_shared::engine::{Direction, Game};

use super::pen::Pen;

const ROUTE: &str = "hsl(205 90% 58% / 55%)";
const ESCAPE: &str = "hsl(212 95% 58%)";
const MISTAKE: &str = "#f0323f";
const CHOICE: &str = "#e0a012";
/// Keeps a mark apart from the snake below it.
const OUTLINE: &str = "#ffffffcc";
/// How far from the head's centre a mark begins, which leaves the face in view.
const CLEARANCE: f64 = 0.45;

pub fn draw_below(pen: &Pen, game: &Game, marks: &Marks) {
    if !marks.route.is_empty() && !game.is_over() {
        pen.line(ROUTE, 0.11, way(centre(game.snakes[0].head()), &marks.route));
    }
}

/// An escape leads through cells that the body has yet to leave, so it goes over the snake.
pub fn draw_above(pen: &Pen, game: &Game, marks: &Marks) {
    let head = centre(game.snakes[0].head());
    let outlined = |colour, points: &[Point]| {
        pen.line(OUTLINE, 0.22, points.iter().copied());
        pen.line(colour, 0.13, points.iter().copied());
    };
    if let Some(&first) = marks.escape.first() {
        let mut points = way(head, &marks.escape);
        points[0] = toward(head, first, CLEARANCE);
        outlined(ESCAPE, &points);
        pen.disc(ESCAPE, points[points.len() - 1], 0.17);
    }
    if let Some(step) = marks.mistake {
        // A wall has no cell, so its cross goes on the board's edge.
        let is_wall = game.size.step(game.snakes[0].head(), step).is_none();
        let (x, y) = toward(head, step, if is_wall { 0.3 } else { 1.0 });
        let arm = if is_wall { 0.16 } else { 0.25 };
        let (left, right, top, bottom) = (x - arm, x + arm, y - arm, y + arm);
        outlined(MISTAKE, &[(left, top), (right, bottom), (x, y), (right, top), (left, bottom)]);
    }
    for &step in &marks.choices {
        pen.ring(CHOICE, toward(head, step, 1.0), 0.3, 0.08);
    }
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
