//! What the board looks like: a position becomes a list of shapes.

mod burst;
mod cells;
mod marks;
mod snake;
mod spine;
#[cfg(test)]
mod tests;

use snake_shared::engine::{Position, Size, Topology};

pub use self::{burst::Burst, marks::Marks};
pub(crate) use self::{
    cells::CellKind,
    snake::{Look, is_on_board},
    spine::{Spine, is_seam},
};
use crate::{
    colour::{Colour, Theme},
    shape::{Point, Shape},
};

/// The grid is translucent, so that it suits any background.
const GRID: Colour = Colour::rgb(0x7f948f).with_opacity(0.14);

const OPEN_EDGE: Colour = Colour::rgb(0x34a4f4).with_opacity(0.8);

/// The level of detail, which trades looks against the cost of drawing and the size of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// One flat line for each body, and no grid. Dozens of boards can be drawn in one frame.
    Sketch,
    /// Bodies taper, and are shaded in at most this many `bands`, of which there must be one.
    Shaded { bands: u32 },
    /// Bodies are shaded smoothly and have curved bends, a sheen and a tongue. Food glows.
    Full,
}

impl Detail {
    /// The level for a picture that does not move. This many bands look smooth.
    pub const STILL: Self = Self::Shaded { bands: 24 };
}

/// A moment between two turns.
#[derive(Clone, Copy, Debug)]
pub struct Glide<'a> {
    /// The same game, one turn earlier.
    pub before: &'a Position,
    /// How much of the step has been made, from 0 to 1.
    pub progress: f64,
}

/// A position, and the options for drawing it.
#[derive(Clone, Copy, Debug)]
pub struct Scene<'a> {
    pub position: &'a Position,
    pub detail: Detail,
    /// Without a theme the background is transparent, for a style sheet to supply.
    pub theme: Option<Theme>,
    /// Without a glide each snake stands on its cells.
    pub glide: Option<Glide<'a>>,
    /// The time in milliseconds, which makes the food pulse.
    pub clock_ms: f64,
    pub marks: Option<&'a Marks>,
    /// The seat of the viewer's own snake, whose head gets a ring.
    pub own_snake: Option<usize>,
}

impl<'a> Scene<'a> {
    /// The position at rest, with no background and no marks.
    pub fn new(position: &'a Position, detail: Detail) -> Self {
        Self {
            position,
            detail,
            theme: None,
            glide: None,
            clock_ms: 0.0,
            marks: None,
            own_snake: None,
        }
    }

    /// The shapes, in the order in which to paint them.
    pub fn shapes(&self) -> Vec<Shape> {
        let mut shapes = self.backdrop();
        if let Some(marks) = self.marks {
            shapes.extend(marks.below_snakes(self.position));
        }
        shapes.extend(cells::shapes(self));
        shapes.extend(snake::shapes(self));
        if let Some(marks) = self.marks {
            shapes.extend(marks.above_snakes(self.position));
        }
        shapes
    }

    /// The empty board, with which [`Self::shapes`] begins.
    pub(crate) fn backdrop(&self) -> Vec<Shape> {
        let size = self.position.board.size();
        let mut shapes = Vec::new();
        if let Some(theme) = self.theme {
            let to = Point::far_corner(size);
            shapes.push(Shape::Rectangle { from: Point::ZERO, to, colour: theme.board() });
        }
        if self.detail != Detail::Sketch {
            shapes.push(Shape::Grid { size, colour: GRID });
        }
        if self.position.board.topology() == Topology::Wrapped {
            shapes.push(open_edges(size));
        }
        shapes
    }
}

/// A dashed line along each edge, which shows that a snake can pass through it.
fn open_edges(size: Size) -> Shape {
    let far = Point::far_corner(size);
    let dash = |centre: Point, half: Point| Shape::Rectangle {
        from: centre - half,
        to: centre + half,
        colour: OPEN_EDGE,
    };
    let mut shapes = Vec::new();
    for x in (0..size.width()).map(|x| f64::from(x) + 0.5) {
        shapes.extend([0.0, far.y].map(|y| dash(Point::new(x, y), Point::new(0.22, 0.1))));
    }
    for y in (0..size.height()).map(|y| f64::from(y) + 0.5) {
        shapes.extend([0.0, far.x].map(|x| dash(Point::new(x, y), Point::new(0.1, 0.22))));
    }
    Shape::Group { name: "open-edges", origin: Point::ZERO, shapes }
}
