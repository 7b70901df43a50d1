//! The shapes that a scene is made of, and that every backend can write.

use std::ops::{Add, Mul, Sub};

use snake_shared::engine::{Cell, Direction, Size};

use crate::colour::Colour;

/// A point or an offset, measured in cells from the board's top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const ZERO: Self = Self::new(0.0, 0.0);

    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub(crate) fn centre_of(cell: Cell) -> Self {
        Self::new(f64::from(cell.x) + 0.5, f64::from(cell.y) + 0.5)
    }

    /// The bottom right corner of a board.
    pub(crate) fn far_corner(size: Size) -> Self {
        Self::new(size.width().into(), size.height().into())
    }

    /// The offset of one step in `direction`.
    pub(crate) fn unit(direction: Direction) -> Self {
        let (x, y) = direction.offset();
        Self::new(x.into(), y.into())
    }

    /// This offset after a quarter turn clockwise.
    pub(crate) fn perpendicular(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Linear interpolation: this point when `fraction` is 0, and `other` when it is 1.
    pub(crate) fn lerp(self, other: Self, fraction: f64) -> Self {
        self + (other - self) * fraction
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// One drawing operation. Lengths are in cells, and a backend clips at the board's edges.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// The lines between the cells of a board, each one pixel wide at any scale.
    Grid { size: Size, colour: Colour },
    /// A filled rectangle, from its top left corner to its bottom right one.
    Rectangle { from: Point, to: Point, colour: Colour },
    /// A filled circle.
    Disc { centre: Point, radius: f64, colour: Colour },
    /// The outline of a circle.
    Ring { centre: Point, radius: f64, width: f64, colour: Colour },
    /// A disc that fades from `colour` at its centre to transparent at its rim.
    Glow { centre: Point, radius: f64, colour: Colour },
    /// A polyline with round ends and joins.
    Line { points: Vec<Point>, width: f64, colour: Colour },
    /// Shapes whose points are relative to `origin`. In SVG, `name` is their class.
    Group { name: &'static str, origin: Point, shapes: Vec<Shape> },
}

impl Shape {
    pub(crate) fn disc(centre: Point, radius: f64, colour: Colour) -> Self {
        Self::Disc { centre, radius, colour }
    }

    pub(crate) fn line(points: impl Into<Vec<Point>>, width: f64, colour: Colour) -> Self {
        Self::Line { points: points.into(), width, colour }
    }
}

/// One shape of each kind on a 6×6 board, for the tests of the backends.
#[cfg(test)]
pub(crate) fn one_of_each(colour: Colour) -> Vec<Shape> {
    let centre = |x| Point::centre_of(Cell::new(x, 0));
    let inner = Shape::disc(Point::ZERO, 0.4, colour);
    vec![
        Shape::Rectangle { from: Point::ZERO, to: Point::new(1.0, 1.0), colour },
        Shape::disc(centre(1), 0.4, colour),
        Shape::Ring { centre: centre(2), radius: 0.3, width: 0.2, colour },
        Shape::Glow { centre: centre(3), radius: 0.5, colour },
        Shape::line([centre(4), Point::new(4.5, 1.5)], 0.3, colour),
        Shape::Group { name: "food", origin: centre(5), shapes: vec![inner] },
        Shape::Grid { size: Size::new(6, 6).unwrap(), colour },
    ]
}
