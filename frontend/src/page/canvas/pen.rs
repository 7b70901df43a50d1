//! Drawing in cells rather than pixels.

use std::f64::consts::TAU;

use crate::motion::Point;
use snake_shared::engine::Size;
use web_sys::CanvasRenderingContext2d;

pub struct Pen {
    context: CanvasRenderingContext2d,
    cell_px: f64,
}

impl Pen {
    /// Clears a canvas that is `width_px` wide, for a board of `size`.
    pub fn new(context: CanvasRenderingContext2d, width_px: u32, size: Size) -> Self {
        let cell_px = f64::from(width_px) / f64::from(size.width());
        let _ = context.set_transform(cell_px, 0.0, 0.0, cell_px, cell_px / 2.0, cell_px / 2.0);
        context.clear_rect(-1.0, -1.0, f64::from(size.width() + 1), f64::from(size.height() + 1));
        context.set_line_cap("round");
        context.set_line_join("round");
        Self { context, cell_px }
    }

    /// Each line is snapped to one whole pixel, or some would blur and others not.
    pub fn grid(&self, size: Size) {
        let pixel = 1.0 / self.cell_px;
        let edge = |index: u8| (f64::from(index) * self.cell_px).round() * pixel - 0.5;
        self.context.set_fill_style_str("#7f948f21");
        for x in 1..size.width() {
            self.context.fill_rect(edge(x), -0.5, pixel, size.height().into());
        }
        for y in 1..size.height() {
            self.context.fill_rect(-0.5, edge(y), size.width().into(), pixel);
        }
    }

    pub fn line(&self, colour: &str, width: f64, points: impl IntoIterator<Item = Point>) {
        self.context.begin_path();
        points.into_iter().for_each(|(x, y)| self.context.line_to(x, y));
        self.stroke(colour, width);
    }

    pub fn disc(&self, colour: &str, centre: Point, radius: f64) {
        self.circle(centre, radius);
        self.context.set_fill_style_str(colour);
        self.context.fill();
    }

    pub fn ring(&self, colour: &str, centre: Point, radius: f64, width: f64) {
        self.circle(centre, radius);
        self.stroke(colour, width);
    }

    /// A soft light, whose colour is given as `"R G B"`.
    pub fn glow(&self, rgb: &str, (x, y): Point, radius: f64) {
        let Ok(gradient) = self.context.create_radial_gradient(x, y, 0.0, x, y, radius) else {
            return;
        };
        let _ = gradient.add_color_stop(0.0, &format!("rgb({rgb} / 45%)"));
        let _ = gradient.add_color_stop(1.0, &format!("rgb({rgb} / 0%)"));
        self.circle((x, y), radius);
        self.context.set_fill_style_canvas_gradient(&gradient);
        self.context.fill();
    }

    fn circle(&self, (x, y): Point, radius: f64) {
        self.context.begin_path();
        let _ = self.context.arc(x, y, radius, 0.0, TAU);
    }

    fn stroke(&self, colour: &str, width: f64) {
        self.context.set_stroke_style_str(colour);
        self.context.set_line_width(width);
        self.context.stroke();
    }
}
