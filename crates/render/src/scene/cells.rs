//! What a cell can hold besides a snake. Every backend draws each [`CellKind`] listed here.

use std::f64::consts::TAU;

use snake_shared::engine::{Cell, Position};

use super::{Detail, Glide, Scene};
use crate::{
    colour::Colour,
    shape::{Point, Shape},
};

const APPLE: Colour = Colour::rgb(0xff5257);
const APPLE_UNDERSIDE: Colour = Colour::rgb(0xc62f3e);
const LEAF: Colour = Colour::rgb(0x4cc26b);
const WALL: Colour = Colour::rgb(0x6b7f7a);
const WALL_FACE: Colour = Colour::rgb(0x81958f);
const HAZARD: Colour = Colour::rgb(0xd9643a);
const PULSE_PERIOD_MS: f64 = 1100.0;

#[derive(Clone, Copy)]
pub(crate) enum CellKind {
    Wall,
    Hazard,
    Food,
}

impl CellKind {
    /// Every kind, in the order in which they are painted.
    pub const ALL: &[Self] = &[Self::Wall, Self::Hazard, Self::Food];

    /// The cells of this kind in `position`.
    pub fn cells(self, position: &Position) -> &[Cell] {
        match self {
            Self::Wall => position.board.walls(),
            Self::Hazard => position.board.hazards(),
            Self::Food => &position.food,
        }
    }

    /// The drawing of one such cell. Its `scale` is 1, except while it appears or disappears.
    pub fn shape(self, cell: Cell, scale: f64, scene: &Scene) -> Shape {
        let (name, shapes) = match self {
            Self::Wall => ("wall", wall()),
            Self::Hazard => ("hazard", hazard(scale, scene.detail)),
            Self::Food => ("food", apple(scale * pulse(scene.clock_ms), scene.detail)),
        };
        Shape::Group { name, origin: Point::centre_of(cell), shapes }
    }
}

/// Draws every kind of cell. During a glide, new ones grow and those that are gone shrink.
pub(super) fn shapes(scene: &Scene) -> Vec<Shape> {
    let mut shapes = Vec::new();
    for kind in CellKind::ALL {
        let cells = kind.cells(scene.position);
        let changing = scene.glide.filter(|glide| kind.cells(glide.before) != cells);
        let Some(Glide { before, progress }) = changing else {
            shapes.extend(cells.iter().map(|&cell| kind.shape(cell, 1.0, scene)));
            continue;
        };
        let cells_before = kind.cells(before);
        for &cell in cells {
            let scale = if cells_before.contains(&cell) { 1.0 } else { progress };
            shapes.push(kind.shape(cell, scale, scene));
        }
        if progress < 1.0 {
            let gone = cells_before.iter().filter(|cell| !cells.contains(cell));
            shapes.extend(gone.map(|&cell| kind.shape(cell, 1.0 - progress * progress, scene)));
        }
    }
    shapes
}

fn square(half_side: f64, colour: Colour) -> Shape {
    let to = Point::new(half_side, half_side);
    Shape::Rectangle { from: Point::ZERO - to, to, colour }
}

fn wall() -> Vec<Shape> {
    vec![square(0.5, WALL), square(0.4, WALL_FACE)]
}

/// A tint, with a stripe so that it does not depend on colour alone.
fn hazard(scale: f64, detail: Detail) -> Vec<Shape> {
    let mut shapes = vec![square(0.5, HAZARD.with_opacity(0.22 * scale))];
    if detail != Detail::Sketch {
        let stripe = [Point::new(-0.25, 0.25), Point::new(0.25, -0.25)];
        shapes.push(Shape::line(stripe, 0.06, HAZARD.with_opacity(0.4 * scale)));
    }
    shapes
}

fn pulse(clock_ms: f64) -> f64 {
    1.0 + 0.07 * (clock_ms / PULSE_PERIOD_MS * TAU).sin()
}

fn apple(scale: f64, detail: Detail) -> Vec<Shape> {
    let at = |x, y| Point::new(x, y) * scale;
    let mut shapes = match detail {
        Detail::Sketch => return vec![Shape::disc(Point::ZERO, 0.38 * scale, APPLE)],
        Detail::Shaded { .. } => Vec::new(),
        Detail::Full => {
            let colour = APPLE.with_opacity(0.45);
            vec![Shape::Glow { centre: at(0.0, 0.03), radius: 0.85 * scale, colour }]
        }
    };
    shapes.extend([
        Shape::disc(at(0.0, 0.07), 0.34 * scale, APPLE_UNDERSIDE),
        Shape::disc(at(0.0, 0.02), 0.33 * scale, APPLE),
        Shape::disc(at(-0.12, -0.09), 0.075 * scale, Colour::WHITE.with_opacity(0.6)),
        Shape::line([at(0.03, -0.3), at(0.17, -0.39)], 0.13 * scale, LEAF),
    ]);
    shapes
}
