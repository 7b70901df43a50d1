//! The one drawing of a position: its food and its snakes, as the page has them.

use snake_shared::engine::{Position, Snake};

use crate::{
    colour::{Colour, Skin},
    shape::{Point, Shape, centre, disc, line},
};

/// Translucent, so that it suits any background.
pub const GRID: Colour = Colour(0x7f94_8f29);
const INK: Colour = Colour(0x1220_1cff);
const WHITE: Colour = Colour(0xffff_ffff);
/// A body that is shaded in this many lengths looks smooth.
pub const SMOOTH: usize = 24;
/// How far the dark underside shows below the body.
const DEPTH: i32 = 7;
const HEAD_RADIUS: i32 = 45;

/// The shapes of `game`, from the bottom up. A body is shaded in at most `bands` lengths.
pub fn shapes(game: &Position, bands: usize) -> Vec<Shape> {
    let mut shapes = Vec::from_iter(game.food.iter().map(|&food| apple(centre(food))));
    for (seat, snake) in game.snakes.iter().enumerate() {
        // The fallen leave an arena, but for those whose fall ended the match.
        if snake.death.is_none_or(|death| death.turn == game.turn) {
            let skin = Skin { seat, is_faded: !snake.is_alive() && game.rules.is_match() };
            let spine = spine(snake);
            let lowered = Vec::from_iter(spine.iter().map(|&(x, y)| (x, y + DEPTH)));
            let mut parts = body(&lowered, bands, |along| skin.underside(along));
            parts.extend(body(&spine, bands, |along| skin.top(along)));
            parts.push(face(snake));
            shapes.push(Shape::Group { name: "snake", origin: (0, 0), shapes: parts });
        }
    }
    shapes
}

fn apple(origin: Point) -> Shape {
    let shapes = vec![
        disc((0, 8), 35, Colour(0xc62f_3eff)),
        disc((0, 3), 34, Colour(0xff52_57ff)),
        disc((-12, -8), 8, Colour(0xffff_ff99)),
        line([(3, -30), (17, -39)], 13, Colour(0x4cc2_6bff)),
    ];
    Shape::Group { name: "food", origin, shapes }
}

/// Points down the middle of the body, close enough that a short one is shaded smoothly too.
fn spine(snake: &Snake) -> Vec<Point> {
    let centres = || snake.body.iter().copied().map(centre);
    let between = centres().zip(centres().skip(1)).flat_map(|((x, y), (to_x, to_y))| {
        (1..=4).map(move |quarter| (x + (to_x - x) * quarter / 4, y + (to_y - y) * quarter / 4))
    });
    centres().take(1).chain(between).collect()
}

/// From the tail forwards, each length a little wider and lighter than the last.
fn body(spine: &[Point], bands: usize, colour: impl Fn(f32) -> Colour) -> Vec<Shape> {
    let links = spine.len() - 1;
    let bands = links.min(bands);
    let band = |band: usize| {
        let along = band as f32 / bands as f32;
        let points = &spine[band * links / bands..=(band + 1) * links / bands];
        line(corners(points), 78 - (20.0 * along * along) as i32, colour(along))
    };
    (0..bands).rev().map(band).chain([disc(spine[0], HEAD_RADIUS, colour(0.0))]).collect()
}

/// The ends of a line, and the points where it turns.
fn corners(line: &[Point]) -> impl Iterator<Item = Point> {
    let stride = |from: Point, to: Point| (to.0 - from.0, to.1 - from.1);
    let turns = line.windows(3).filter(move |it| stride(it[0], it[1]) != stride(it[1], it[2]));
    line.first().into_iter().chain(turns.map(|it| &it[1])).chain(line.last()).copied()
}

fn face(snake: &Snake) -> Shape {
    let (dx, dy) = snake.direction.offset();
    let (dx, dy) = (i32::from(dx), i32::from(dy));
    let at = |forward, side| (dx * forward - dy * side, dy * forward + dx * side);
    let mut shapes = Vec::new();
    for side in [-21, 21] {
        shapes.push(disc(at(8, side), 17, WHITE));
        if snake.is_alive() {
            shapes.push(disc(at(14, side), 9, INK));
        } else {
            shapes.extend([-8, 8].map(|it| line([at(0, side - it), at(16, side + it)], 6, INK)));
        }
    }
    Shape::Group { name: "head", origin: centre(snake.head()), shapes }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_straight_run_is_drawn_by_its_ends() {
        let line = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2)];
        assert_eq!(corners(&line).collect::<Vec<_>>(), [line[0], line[2], line[4]]);
    }
}
