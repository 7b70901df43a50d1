//! The snakes: each has a shaded, tapering body and a face.

use snake_shared::engine::{Direction, Position, Snake};

use super::{Detail, Glide, Scene, Spine};
use crate::{
    colour::{Colour, Skin},
    shape::{Point, Shape},
};

const HEAD_RADIUS: f64 = 0.45;
/// A dark copy of the body is drawn at this offset, which gives it depth.
const UNDERSIDE_OFFSET: Point = Point::new(0.0, 0.07);
const SHEEN_OFFSET: Point = Point::new(-0.06, -0.1);
/// The limit on the bands of a body at full detail, so that a long snake costs little more to draw.
const MAX_BANDS: u32 = 48;
/// A snake shows its tongue when food is at most this many steps away.
const SCENT_RANGE: u32 = 2;
const PUPIL: Colour = Colour::rgb(0x12201c);
const TONGUE: Colour = Colour::rgb(0xff5d7a);

/// Whether `snake` is drawn. A dead snake is shown on the turn of its death and then leaves the
/// board, so one whose death ended the game stays.
pub(crate) fn is_on_board(snake: &Snake, position: &Position) -> bool {
    snake.death.is_none_or(|death| death.turn >= position.turn)
}

/// Draws every snake that is on the board.
pub(super) fn shapes(scene: &Scene) -> Vec<Shape> {
    let mut shapes = Vec::new();
    for (seat, snake) in scene.position.snakes.iter().enumerate() {
        if is_on_board(snake, scene.position) {
            shapes.extend(one_snake(scene, seat, snake));
        }
    }
    shapes
}

fn one_snake(scene: &Scene, seat: usize, snake: &Snake) -> Vec<Shape> {
    let Position { board, food, rules, .. } = scene.position;
    let is_alive = snake.is_alive();
    let look = Look { skin: Skin::new(seat, is_alive, *rules), is_alive, detail: scene.detail };
    let (mut spine, facing) = match scene.glide {
        Some(Glide { before, progress }) => {
            let before = &before.snakes[seat];
            let facing = swing(before.direction, snake.direction, progress);
            (Spine::gliding(board, before, snake, progress), facing)
        }
        None => (Spine::through(board, snake.body.iter().copied()), Point::unit(snake.direction)),
    };
    if scene.detail == Detail::Full {
        spine = spine.curved();
    }

    let head = spine.head();
    let mut shapes = Vec::new();
    if scene.own_snake == Some(seat) {
        let colour = look.skin.shade(0.0, 0.6);
        shapes.push(Shape::Ring { centre: head, radius: 0.64, width: 0.06, colour });
    }
    let is_near = |&cell| board.distance(cell, snake.head()) <= SCENT_RANGE;
    if scene.detail == Detail::Full && is_alive && food.iter().any(is_near) {
        shapes.push(tongue(head, facing));
    }
    shapes.extend(look.body(&spine));
    shapes.push(look.head(head, facing));
    shapes
}

/// The unit offset in which a head points. It swings to the new direction early in the step.
fn swing(from: Direction, to: Direction, progress: f64) -> Point {
    let fraction = if from == to.opposite() { 1.0 } else { (progress * 2.5).min(1.0) };
    let facing = Point::unit(from).lerp(Point::unit(to), fraction);
    facing * facing.x.hypot(facing.y).recip()
}

/// The offset from the centre of a head to a point `forward` of it and to one `side`.
fn on_head(facing: Point, forward: f64, side: f64) -> Point {
    facing * forward + facing.perpendicular() * side
}

fn tongue(origin: Point, facing: Point) -> Shape {
    let fork = [(0.3, 0.0), (0.6, 0.0), (0.71, 0.08), (0.6, 0.0), (0.71, -0.08)];
    let points = fork.map(|(forward, side)| on_head(facing, forward, side));
    Shape::Group { name: "tongue", origin, shapes: vec![Shape::line(points, 0.06, TONGUE)] }
}

/// How one snake is drawn, wherever it is.
pub(crate) struct Look {
    pub skin: Skin,
    pub is_alive: bool,
    pub detail: Detail,
}

impl Look {
    /// The layers of a body, from the bottom up.
    pub fn body(&self, spine: &Spine) -> Vec<Shape> {
        let layer = |name, origin, shapes| Shape::Group { name, origin, shapes };
        let whole = |width, colour| {
            let runs = spine.runs(0.0, spine.length());
            runs.into_iter().map(|run| Shape::line(run, width, colour)).collect()
        };
        let (bands_per_cell, max_bands) = match self.detail {
            Detail::Sketch => {
                return vec![layer("body", Point::ZERO, whole(0.72, self.skin.shade(0.0, 0.46)))];
            }
            Detail::Shaded { bands } => (4.0, bands),
            Detail::Full => (12.0, MAX_BANDS),
        };
        let count = max_bands.min((spine.length() * bands_per_cell).ceil() as u32);
        let mut underside = self.bands(spine, count, 0.33);
        underside.push(Shape::disc(spine.head(), HEAD_RADIUS, self.skin.shade(0.0, 0.33)));
        let mut layers = vec![
            layer("underside", UNDERSIDE_OFFSET, underside),
            layer("body", Point::ZERO, self.bands(spine, count, 0.52)),
        ];
        if self.detail == Detail::Full {
            let sheen = whole(0.16, Colour::WHITE.with_opacity(0.19));
            layers.push(layer("sheen", SHEEN_OFFSET, sheen));
        }
        layers
    }

    /// Cuts the body into `count` bands. From the tail forwards, each is wider and lighter.
    fn bands(&self, spine: &Spine, count: u32, lightness: f64) -> Vec<Shape> {
        let mut shapes = Vec::new();
        for band in (0..count).rev() {
            let from = f64::from(band) / f64::from(count);
            let to = f64::from(band + 1) / f64::from(count);
            let width = 0.78 - 0.12 * from * (1.0 + from);
            let colour = self.skin.shade(from, lightness);
            for run in spine.runs(from * spine.length(), to * spine.length()) {
                shapes.push(Shape::line(run, width, colour));
            }
        }
        shapes
    }

    /// A head that is centred on `origin`, and looks along the unit offset `facing`.
    pub fn head(&self, origin: Point, facing: Point) -> Shape {
        let at = |forward, side| on_head(facing, forward, side);
        let mut shapes = vec![match self.detail {
            // A sketch has no shading to show which end is the head, so that is larger and darker.
            Detail::Sketch => Shape::disc(Point::ZERO, 0.5, self.skin.shade(0.0, 0.34)),
            _ => Shape::disc(Point::ZERO, HEAD_RADIUS, self.skin.shade(0.0, 0.54)),
        }];
        for side in [-0.21, 0.21] {
            shapes.push(Shape::disc(at(0.08, side), 0.165, Colour::WHITE));
            if self.is_alive {
                shapes.push(Shape::disc(at(0.14, side), 0.09, PUPIL));
            } else {
                for slant in [-0.08, 0.08] {
                    let stroke = [at(0.0, side - slant), at(0.16, side + slant)];
                    shapes.push(Shape::line(stroke, 0.055, PUPIL));
                }
            }
        }
        Shape::Group { name: "head", origin, shapes }
    }
}
