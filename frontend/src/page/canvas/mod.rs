//! The board on a canvas. `snake_render` decides what it looks like, and this module when to paint
//! it. The canvas is transparent, so the style sheet supplies its background in either theme.

mod backend;
mod fit;

use snake_render::{Detail, Marks, Scene};
use snake_shared::engine::Position;
use web_sys::{HtmlCanvasElement, MediaQueryList};

use self::fit::Fit;
use super::browser;
use crate::motion::{Bursts, GlideTimer};

/// The time between frames while nothing moves but the pulsing food.
const IDLE_FRAME_MS: f64 = 30.0;

/// What the board shows on one animation frame.
pub struct BoardFrame<'a> {
    pub position: &'a Position,
    pub marks: Marks,
    /// The seat that this page plays in a match.
    pub own_snake: Option<usize>,
    /// How long the glide into a new turn takes.
    pub step_ms: f64,
}

/// Paints an animated board at full detail, and skips the frames on which it would not change.
pub struct Painter {
    fit: Fit,
    reduced_motion: MediaQueryList,
    glide: GlideTimer,
    bursts: Bursts,
    painted_at: f64,
    painted_marks: Marks,
    painted_own_snake: Option<usize>,
}

impl Painter {
    pub fn new() -> Self {
        Self {
            fit: Fit::new(),
            reduced_motion: browser::media("(prefers-reduced-motion: reduce)"),
            glide: GlideTimer::default(),
            bursts: Bursts::default(),
            painted_at: 0.0,
            painted_marks: Marks::default(),
            painted_own_snake: None,
        }
    }

    /// Call this on every animation frame.
    pub fn paint(&mut self, canvas: &HtmlCanvasElement, frame: BoardFrame, now: f64) {
        let BoardFrame { position, marks, own_snake, step_ms } = frame;
        let is_animated = !self.reduced_motion.matches();
        let has_moved = self.glide.observe(position, step_ms, now);
        let is_cleared = self.fit.apply(canvas, position.board.size());
        let is_stale = has_moved
            || is_cleared
            || self.painted_marks != marks
            || self.painted_own_snake != own_snake
            || is_animated && self.is_frame_due(now);
        if !is_stale {
            return;
        }

        let glide = if is_animated { self.glide.at(now) } else { None };
        let mut shapes = Scene {
            glide,
            clock_ms: if is_animated { now } else { 0.0 },
            marks: Some(&marks),
            own_snake,
            ..Scene::new(position, Detail::Full)
        }
        .shapes();
        match glide {
            Some(glide) => self.bursts.start(glide.before, position, now),
            None => self.bursts.clear(),
        }
        shapes.extend(self.bursts.advance(now));
        backend::draw(canvas, position.board.size(), &shapes);

        self.painted_at = now;
        self.painted_marks = marks;
        self.painted_own_snake = own_snake;
    }

    /// Whether an animation needs another frame.
    fn is_frame_due(&self, now: f64) -> bool {
        let was_gliding = self.glide.at(self.painted_at).is_some_and(|glide| glide.progress < 1.0);
        was_gliding || self.bursts.is_flying() || now - self.painted_at >= IDLE_FRAME_MS
    }
}

/// Draws a small board that does not move. The canvas's longer side gets at least `side` pixels.
pub fn sketch(canvas: &HtmlCanvasElement, position: &Position, side: u32) {
    let size = position.board.size();
    let cell_px = side.div_ceil(size.width().max(size.height()).into());
    fit::resize(canvas, size, cell_px.into());
    backend::draw(canvas, size, &Scene::new(position, Detail::Sketch).shapes());
}
