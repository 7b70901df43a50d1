//! Shapes as pixels.

use snake_shared::engine::Size;
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform,
};

use crate::{
    board::GRID,
    colour::{Colour, Theme},
    shape::{CELL, Shape},
};

/// The width of the line round the board, in pixels.
const EDGE: f32 = 2.0;
/// With fewer pixels to a cell a body is not smoothed: it can be very long, and would only blur.
const SMOOTH_CELL: f32 = 14.0;

/// A picture with a board in it. Shapes are placed from the board's top left corner.
#[derive(Clone)]
pub struct Canvas {
    pub pixels: Pixmap,
    transform: Transform,
}

/// Where a board goes in its picture, in pixels.
#[derive(Clone, Copy)]
pub struct Layout {
    pub cell: u32,
    pub corner: (u32, u32),
    pub picture: (u32, u32),
}

impl Layout {
    /// A picture that is the board and margins: above, left, and on the other two sides.
    pub fn with_margins(size: Size, cell: u32, [top, left, other]: [u32; 3]) -> Self {
        let (width, height) = board_pixels(size, cell);
        Self { cell, corner: (left, top), picture: (left + width + other, top + height + other) }
    }

    pub fn centred(size: Size, cell: u32, picture: (u32, u32)) -> Self {
        let (width, height) = board_pixels(size, cell);
        Self { cell, corner: ((picture.0 - width) / 2, (picture.1 - height) / 2), picture }
    }

    /// A length in pixels, in the drawing's units.
    pub fn units(self, pixels: i32) -> i32 {
        pixels * CELL / self.cell as i32
    }
}

fn board_pixels(size: Size, cell: u32) -> (u32, u32) {
    (u32::from(size.width()) * cell, u32::from(size.height()) * cell)
}

/// The most pixels that a cell can have if the board is to fit a square of `side`.
pub fn cell_within(size: Size, side: u32) -> u32 {
    side / u32::from(size.width().max(size.height()))
}

impl Canvas {
    /// The empty board.
    pub fn new(size: Size, Layout { cell, corner, picture }: Layout, theme: Theme) -> Self {
        let mut pixels = Pixmap::new(picture.0, picture.1).expect("a board has cells");
        pixels.fill(colour_of(theme.page()));
        let (width, height) = board_pixels(size, cell);
        let [left, top, width, height, cell] =
            [corner.0, corner.1, width, height, cell].map(|length| length as f32);
        let mut fill = |colour, [x, y, width, height]: [f32; 4]| {
            if let Some(area) = Rect::from_xywh(left + x, top + y, width, height) {
                pixels.fill_rect(area, &paint(colour), Transform::identity(), None);
            }
        };
        fill(theme.edge(), [-EDGE, -EDGE, width + 2.0 * EDGE, height + 2.0 * EDGE]);
        fill(theme.board(), [0.0, 0.0, width, height]);
        (1..size.width()).for_each(|x| fill(GRID, [f32::from(x) * cell, 0.0, 1.0, height]));
        (1..size.height()).for_each(|y| fill(GRID, [0.0, f32::from(y) * cell, width, 1.0]));
        let scale = cell / CELL as f32;
        Self { pixels, transform: Transform::from_row(scale, 0.0, 0.0, scale, left, top) }
    }

    pub fn draw(&mut self, shapes: impl IntoIterator<Item = Shape>) {
        shapes.into_iter().for_each(|shape| _ = self.draw_shape(&shape, self.transform));
    }

    fn draw_shape(&mut self, shape: &Shape, transform: Transform) -> Option<()> {
        let pixels = &mut self.pixels;
        match *shape {
            Shape::Disc { centre: (x, y), radius, colour } => {
                let path = PathBuilder::from_circle(x as f32, y as f32, radius as f32)?;
                pixels.fill_path(&path, &paint(colour), FillRule::Winding, transform, None);
            }
            Shape::Line { ref points, width, colour } => {
                let (&(x, y), rest) = points.split_first()?;
                let mut path = PathBuilder::new();
                path.move_to(x as f32, y as f32);
                rest.iter().for_each(|&(x, y)| path.line_to(x as f32, y as f32));
                let stroke = Stroke {
                    width: width as f32,
                    line_cap: LineCap::Round,
                    line_join: LineJoin::Round,
                    ..Stroke::default()
                };
                let is_small_body = width > CELL / 2 && transform.sx * (CELL as f32) < SMOOTH_CELL;
                let paint = Paint { anti_alias: !is_small_body, ..paint(colour) };
                pixels.stroke_path(&path.finish()?, &paint, &stroke, transform, None);
            }
            Shape::Group { origin: (x, y), ref shapes, .. } => {
                let transform = transform.pre_translate(x as f32, y as f32);
                shapes.iter().for_each(|shape| _ = self.draw_shape(shape, transform));
            }
        }
        Some(())
    }

    pub fn png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.pixels.width(), self.pixels.height());
        encoder.set_color(png::ColorType::Rgba);
        // The default is for speed, and makes a flat drawing ten times as large.
        encoder.set_compression(png::Compression::Default);
        let written =
            encoder.write_header().and_then(|mut it| it.write_image_data(self.pixels.data()));
        written.expect("writing to a vector cannot fail");
        file
    }
}

fn colour_of(colour: Colour) -> Color {
    let [red, green, blue, opacity] = colour.0.to_be_bytes();
    Color::from_rgba8(red, green, blue, opacity)
}

fn paint(colour: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(colour_of(colour));
    paint
}
