//! Turns shapes into pixels.

use snake_shared::engine::Size;
use tiny_skia::{
    Color, FillRule, GradientStop, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap,
    RadialGradient, Rect, SpreadMode, Stroke, Transform,
};

use crate::{
    colour::{Colour, Theme},
    shape::{Point, Shape},
};

/// The width of the board's border, in pixels.
const BORDER: i32 = 2;
/// In a cell of fewer pixels than this, a thick line is not anti-aliased. Such a line is a body,
/// which can be very long, and anti-aliasing would only blur it.
const MIN_SMOOTH_CELL: f32 = 14.0;

/// The space around a board, in pixels.
#[derive(Clone, Copy)]
pub struct Margins {
    pub top: u32,
    pub left: u32,
    pub bottom: u32,
    pub right: u32,
}

/// Where a board goes in its picture. Lengths are in pixels.
#[derive(Clone, Copy)]
pub struct Layout {
    pub size: Size,
    pub cell: u32,
    pub margins: Margins,
}

impl Layout {
    /// The largest cell with which a board fits in a square of `side`.
    pub fn cell_within(size: Size, side: u32) -> u32 {
        side / u32::from(size.width().max(size.height()))
    }

    /// The board in the middle of a picture of `width` by `height`.
    pub fn centred(size: Size, cell: u32, (width, height): (u32, u32)) -> Self {
        let across = width - u32::from(size.width()) * cell;
        let down = height - u32::from(size.height()) * cell;
        let margins = Margins {
            top: down / 2,
            left: across / 2,
            bottom: down.div_ceil(2),
            right: across.div_ceil(2),
        };
        Self { size, cell, margins }
    }

    pub fn width(self) -> u32 {
        self.margins.left + self.board_width() + self.margins.right
    }

    pub fn height(self) -> u32 {
        self.margins.top + self.board_height() + self.margins.bottom
    }

    /// Converts a length from pixels to cells.
    pub fn cells(self, pixels: i32) -> f64 {
        f64::from(pixels) / f64::from(self.cell)
    }

    fn board_width(self) -> u32 {
        u32::from(self.size.width()) * self.cell
    }

    fn board_height(self) -> u32 {
        u32::from(self.size.height()) * self.cell
    }

    /// The transform from cells to pixels.
    fn scale(self) -> Transform {
        Transform::from_scale(self.cell as f32, self.cell as f32)
    }
}

/// An opaque picture of a board with margins.
#[derive(Clone)]
pub struct Picture {
    pixels: Pixmap,
    layout: Layout,
}

impl Picture {
    /// A picture that has only its background and the board's border.
    pub fn new(layout: Layout, theme: Theme) -> Self {
        let mut pixels = Pixmap::new(layout.width(), layout.height()).expect("a board has cells");
        pixels.fill(skia_colour(theme.page()));
        let mut picture = Self { pixels, layout };
        let border = Point::new(1.0, 1.0) * layout.cells(BORDER);
        let from = Point::ZERO - border;
        let to = Point::far_corner(layout.size) + border;
        picture.annotate(&[Shape::Rectangle { from, to, colour: theme.line() }]);
        picture
    }

    pub fn pixels(&self) -> &Pixmap {
        &self.pixels
    }

    /// Replaces the board with the shapes of a scene that has a theme, clipped at its edges.
    pub fn draw_board(&mut self, shapes: &[Shape]) {
        let layout = self.layout;
        let mut board =
            Pixmap::new(layout.board_width(), layout.board_height()).expect("a board has cells");
        draw_all(&mut board, shapes, layout.scale());

        let left = layout.margins.left as usize;
        let rows = self.pixels.pixels_mut().chunks_mut(layout.width() as usize);
        let board_rows = board.pixels().chunks(layout.board_width() as usize);
        for (row, board_row) in rows.skip(layout.margins.top as usize).zip(board_rows) {
            row[left..][..board_row.len()].copy_from_slice(board_row);
        }
    }

    /// Draws shapes that may lie in the margins. They too are placed from the board's corner.
    pub fn annotate(&mut self, shapes: &[Shape]) {
        let Margins { left, top, .. } = self.layout.margins;
        let transform = self.layout.scale().post_translate(left as f32, top as f32);
        draw_all(&mut self.pixels, shapes, transform);
    }
}

fn draw_all(pixels: &mut Pixmap, shapes: &[Shape], transform: Transform) {
    for shape in shapes {
        draw(pixels, shape, transform);
    }
}

/// Returns `None` if the shape has no area, and so nothing to draw.
fn draw(pixels: &mut Pixmap, shape: &Shape, transform: Transform) -> Option<()> {
    let to_pixels = |point| {
        let mut point = skia_point(point);
        transform.map_point(&mut point);
        (point.x.round(), point.y.round())
    };
    match *shape {
        Shape::Grid { size, colour } => {
            let (left, top) = to_pixels(Point::ZERO);
            let (right, bottom) = to_pixels(Point::far_corner(size));
            for column in 1..size.width() {
                let (x, _) = to_pixels(Point::new(column.into(), 0.0));
                fill_pixels(pixels, Rect::from_ltrb(x, top, x + 1.0, bottom)?, colour);
            }
            for row in 1..size.height() {
                let (_, y) = to_pixels(Point::new(0.0, row.into()));
                fill_pixels(pixels, Rect::from_ltrb(left, y, right, y + 1.0)?, colour);
            }
        }
        Shape::Rectangle { from, to, colour } => {
            let (left, top) = to_pixels(from);
            let (right, bottom) = to_pixels(to);
            fill_pixels(pixels, Rect::from_ltrb(left, top, right, bottom)?, colour);
        }
        Shape::Disc { centre, radius, colour } => {
            let path = circle(centre, radius)?;
            pixels.fill_path(&path, &paint(colour), FillRule::Winding, transform, None);
        }
        Shape::Ring { centre, radius, width, colour } => {
            let path = circle(centre, radius)?;
            pixels.stroke_path(&path, &paint(colour), &stroke(width), transform, None);
        }
        Shape::Glow { centre, radius, colour } => {
            let path = circle(centre, radius)?;
            let paint = glow(centre, radius, colour)?;
            pixels.fill_path(&path, &paint, FillRule::Winding, transform, None);
        }
        Shape::Line { ref points, width, colour } => {
            let anti_alias = width <= 0.5 || transform.sx >= MIN_SMOOTH_CELL;
            let paint = Paint { anti_alias, ..paint(colour) };
            pixels.stroke_path(&polyline(points)?, &paint, &stroke(width), transform, None);
        }
        Shape::Group { origin, ref shapes, .. } => {
            draw_all(pixels, shapes, transform.pre_translate(origin.x as f32, origin.y as f32));
        }
    }
    Some(())
}

fn fill_pixels(pixels: &mut Pixmap, area: Rect, colour: Colour) {
    let paint = Paint { anti_alias: false, ..paint(colour) };
    pixels.fill_rect(area, &paint, Transform::identity(), None);
}

fn circle(centre: Point, radius: f64) -> Option<Path> {
    PathBuilder::from_circle(centre.x as f32, centre.y as f32, radius as f32)
}

fn polyline(points: &[Point]) -> Option<Path> {
    let (first, rest) = points.split_first()?;
    let mut path = PathBuilder::new();
    path.move_to(first.x as f32, first.y as f32);
    for point in rest {
        path.line_to(point.x as f32, point.y as f32);
    }
    path.finish()
}

fn stroke(width: f64) -> Stroke {
    Stroke {
        width: width as f32,
        line_cap: LineCap::Round,
        line_join: LineJoin::Round,
        ..Stroke::default()
    }
}

fn paint(colour: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(skia_colour(colour));
    paint
}

fn glow(centre: Point, radius: f64, colour: Colour) -> Option<Paint<'static>> {
    let centre = skia_point(centre);
    let stops = vec![
        GradientStop::new(0.0, skia_colour(colour)),
        GradientStop::new(1.0, skia_colour(colour.with_opacity(0.0))),
    ];
    let identity = Transform::identity();
    let shader =
        RadialGradient::new(centre, centre, radius as f32, stops, SpreadMode::Pad, identity)?;
    Some(Paint { shader, ..Paint::default() })
}

fn skia_point(point: Point) -> tiny_skia::Point {
    tiny_skia::Point::from_xy(point.x as f32, point.y as f32)
}

fn skia_colour(Colour([red, green, blue, alpha]): Colour) -> Color {
    Color::from_rgba8(red, green, blue, alpha)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::one_of_each;

    /// Draws white `shapes` on a black 6×6 board with cells of 20 pixels and margins of 10. Returns
    /// the brightness of a pixel, given its place relative to the board's corner.
    fn brightness(shapes: &[Shape]) -> impl Fn(i32, i32) -> u8 + use<> {
        let layout = Layout::centred(Size::new(6, 6).unwrap(), 20, (140, 140));
        let mut picture = Picture::new(layout, Theme::Dark);
        let to = Point::far_corner(layout.size);
        let black = Shape::Rectangle { from: Point::ZERO, to, colour: Colour::rgb(0) };
        picture.draw_board(&[&[black], shapes].concat());
        move |x, y| picture.pixels().pixel((x + 10) as u32, (y + 10) as u32).unwrap().red()
    }

    #[test]
    fn each_kind_of_shape_covers_its_pixels() {
        let at = brightness(&one_of_each(Colour::WHITE));
        let cases = [
            ("rectangle", (1, 1), (1, 21)),
            ("disc", (30, 10), (22, 2)),
            ("ring", (55, 10), (50, 10)),
            ("glow", (70, 10), (62, 2)),
            ("line", (90, 25), (85, 25)),
            ("group", (110, 10), (102, 2)),
            ("grid", (40, 110), (41, 110)),
        ];
        for (name, inside, outside) in cases {
            assert!(at(inside.0, inside.1) > 200 && at(outside.0, outside.1) == 0, "{name}");
        }
    }

    #[test]
    fn a_shape_is_clipped_at_the_edge_of_the_board() {
        let at = brightness(&[Shape::disc(Point::new(0.0, 3.0), 0.4, Colour::WHITE)]);
        let expected = [Theme::Dark.page(), Theme::Dark.line(), Colour::WHITE];
        assert_eq!([-3, -1, 0].map(|x| at(x, 60)), expected.map(|colour| colour.0[0]));
    }
}
