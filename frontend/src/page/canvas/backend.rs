//! Writes the shapes of a scene to a canvas.

use std::f64::consts::TAU;

use snake_render::{Colour, Point, Shape};
use snake_shared::engine::Size;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

/// Replaces what `canvas` shows with `shapes`, scaled so that a board of `size` fills it.
pub fn draw(canvas: &HtmlCanvasElement, size: Size, shapes: &[Shape]) {
    let Ok(Some(context)) = canvas.get_context("2d") else { return };
    let cell_px = f64::from(canvas.width()) / f64::from(size.width());
    let pen = Pen { context: context.unchecked_into(), cell_px };
    // A canvas throws only for a length that is negative or not finite, which no scene has.
    pen.clear(size).and_then(|()| pen.draw_all(shapes, Point::ZERO)).ok();
}

/// A drawing context whose unit is one cell.
struct Pen {
    context: CanvasRenderingContext2d,
    cell_px: f64,
}

impl Pen {
    fn clear(&self, size: Size) -> Result<(), JsValue> {
        let context = &self.context;
        context.set_transform(self.cell_px, 0.0, 0.0, self.cell_px, 0.0, 0.0)?;
        // The canvas's height is rounded to whole pixels, so it can exceed the board's.
        context.clear_rect(0.0, 0.0, size.width().into(), f64::from(size.height()) + 1.0);
        context.set_line_cap("round");
        context.set_line_join("round");
        Ok(())
    }

    fn draw_all(&self, shapes: &[Shape], origin: Point) -> Result<(), JsValue> {
        shapes.iter().try_for_each(|shape| self.draw(shape, origin))
    }

    fn draw(&self, shape: &Shape, origin: Point) -> Result<(), JsValue> {
        let context = &self.context;
        match *shape {
            Shape::Grid { size, colour } => self.grid(size, colour),
            Shape::Rectangle { from, to, colour } => {
                let corner = origin + from;
                context.set_fill_style_str(&colour.to_string());
                context.fill_rect(corner.x, corner.y, to.x - from.x, to.y - from.y);
            }
            Shape::Disc { centre, radius, colour } => {
                self.circle(origin + centre, radius)?;
                context.set_fill_style_str(&colour.to_string());
                context.fill();
            }
            Shape::Ring { centre, radius, width, colour } => {
                self.circle(origin + centre, radius)?;
                self.stroke(width, colour);
            }
            Shape::Glow { centre, radius, colour } => {
                let Point { x, y } = origin + centre;
                let gradient = context.create_radial_gradient(x, y, 0.0, x, y, radius)?;
                gradient.add_color_stop(0.0, &colour.to_string())?;
                gradient.add_color_stop(1.0, &colour.with_opacity(0.0).to_string())?;
                self.circle(origin + centre, radius)?;
                context.set_fill_style_canvas_gradient(&gradient);
                context.fill();
            }
            Shape::Line { ref points, width, colour } => {
                context.begin_path();
                for point in points {
                    context.line_to(origin.x + point.x, origin.y + point.y);
                }
                self.stroke(width, colour);
            }
            Shape::Group { origin: offset, ref shapes, .. } => {
                self.draw_all(shapes, origin + offset)?;
            }
        }
        Ok(())
    }

    /// Each line is snapped to a whole pixel, or some would blur and others not.
    fn grid(&self, size: Size, colour: Colour) {
        let pixel = 1.0 / self.cell_px;
        let snapped = |index: u8| (f64::from(index) * self.cell_px).round() * pixel;
        self.context.set_fill_style_str(&colour.to_string());
        for column in 1..size.width() {
            self.context.fill_rect(snapped(column), 0.0, pixel, size.height().into());
        }
        for row in 1..size.height() {
            self.context.fill_rect(0.0, snapped(row), size.width().into(), pixel);
        }
    }

    fn circle(&self, centre: Point, radius: f64) -> Result<(), JsValue> {
        self.context.begin_path();
        self.context.arc(centre.x, centre.y, radius, 0.0, TAU)
    }

    fn stroke(&self, width: f64, colour: Colour) {
        // A canvas ignores a width of zero, and would use that of the previous line.
        if width > 0.0 {
            self.context.set_stroke_style_str(&colour.to_string());
            self.context.set_line_width(width);
            self.context.stroke();
        }
    }
}
