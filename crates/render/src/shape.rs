//! What a drawing is made of.

use snake_shared::engine::{Cell, Size};

use crate::colour::Colour;

/// The side of a cell, in the drawing's units.
pub const CELL: i32 = 100;

pub type Point = (i32, i32);

pub enum Shape {
    Disc {
        centre: Point,
        radius: i32,
        colour: Colour,
    },
    /// With round ends and corners.
    Line {
        points: Vec<Point>,
        width: i32,
        colour: Colour,
    },
    /// Shapes that are placed from `origin`. In SVG, `name` is their class.
    Group {
        name: &'static str,
        origin: Point,
        shapes: Vec<Shape>,
    },
}

impl Shape {
    pub fn colours(&self) -> Vec<Colour> {
        match self {
            Self::Disc { colour, .. } | Self::Line { colour, .. } => vec![*colour],
            Self::Group { shapes, .. } => shapes.iter().flat_map(Self::colours).collect(),
        }
    }
}

pub fn disc(centre: Point, radius: i32, colour: Colour) -> Shape {
    Shape::Disc { centre, radius, colour }
}

pub fn line(points: impl IntoIterator<Item = Point>, width: i32, colour: Colour) -> Shape {
    Shape::Line { points: points.into_iter().collect(), width, colour }
}

pub fn extent(size: Size) -> Point {
    (i32::from(size.width()) * CELL, i32::from(size.height()) * CELL)
}

pub fn centre(cell: Cell) -> Point {
    (i32::from(cell.x) * CELL + CELL / 2, i32::from(cell.y) * CELL + CELL / 2)
}
