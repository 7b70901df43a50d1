//! The board. Its background comes from the style sheet, so the drawing suits either theme.

mod bursts;
mod fit;
mod marks;
mod pen;
mod sketch;
mod snake;

use std::f64::consts::TAU;

use snake_shared::engine::Position;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::{HtmlCanvasElement, MediaQueryList};

use crate::{
    model::Marks,
    motion::{Glide, Point, centre},
};

pub use self::sketch::sketch;
use self::{bursts::Bursts, fit::Fit, pen::Pen};
use super::browser;

/// With only the food pulsing, half the frames are enough.
const IDLE_FRAME_MS: f64 = 30.0;

/// What the board shows.
pub struct Scene<'a> {
    pub game: &'a Position,
    pub marks: Marks,
    pub own_snake: Option<usize>,
    pub step_ms: f64,
}

/// Each seat's, from the style sheet.
pub fn hues() -> Vec<i32> {
    let root = browser::document().document_element().unwrap_throw();
    let style = browser::window().get_computed_style(&root).unwrap_throw().unwrap_throw();
    let hue = |seat| style.get_property_value(&format!("--hue-{seat}")).ok()?.trim().parse().ok();
    (0..).map_while(hue).collect()
}

pub struct Painter {
    fit: Fit,
    glide: Glide,
    reduced_motion: MediaQueryList,
    hues: Vec<i32>,
    bursts: Bursts,
    painted_at: f64,
    painted_marks: Marks,
    painted_own_snake: Option<usize>,
}

impl Painter {
    pub fn new() -> Self {
        Self {
            fit: Fit::new(),
            glide: Glide::default(),
            reduced_motion: browser::media("(prefers-reduced-motion: reduce)"),
            hues: hues(),
            bursts: Bursts::default(),
            painted_at: 0.0,
            painted_marks: Marks::default(),
            painted_own_snake: None,
        }
    }

    pub fn paint(&mut self, canvas: &HtmlCanvasElement, scene: Scene, now: f64) {
        let Scene { game, marks, own_snake, step_ms } = scene;
        let is_calm = self.reduced_motion.matches();
        let has_moved = self.glide.observe(game, step_ms, now);
        let is_stale = self.fit.apply(canvas, game.board.size())
            || has_moved
            || self.painted_marks != marks
            || self.painted_own_snake != own_snake;
        let is_gliding = self.glide.progress(self.painted_at) < 1.0 || self.bursts.is_flying();
        if !is_stale && (is_calm || !is_gliding && now - self.painted_at < IDLE_FRAME_MS) {
            return;
        }
        (self.painted_at, self.painted_marks, self.painted_own_snake) = (now, marks, own_snake);
        let Ok(Some(context)) = canvas.get_context("2d") else { return };
        let pen = Pen::new(context.unchecked_into(), canvas.width(), game.board.size());
        let before = self.glide.before().filter(|_| !is_calm);
        let progress = if before.is_some() { self.glide.progress(now) } else { 1.0 };
        let clock = if is_calm { 0.0 } else { now };

        pen.grid(game.board.size());
        marks::draw_below(&pen, game, &self.painted_marks);
        for &food in &game.food {
            let is_new = before.is_some_and(|before| !before.food.contains(&food));
            let pulse = 1.0 + 0.07 * js_sys::Math::sin(clock / 1100.0 * TAU);
            apple(&pen, centre(food), pulse * if is_new { progress } else { 1.0 });
        }
        for &eaten in before.iter().flat_map(|before| &before.food) {
            if !game.food.contains(&eaten) {
                apple(&pen, centre(eaten), 1.0 - progress * progress);
            }
        }
        for (index, body) in game.snakes.iter().enumerate() {
            // The fallen leave an arena, but for those whose fall ended the match.
            if body.death.is_some_and(|death| death.turn < game.turn) {
                continue;
            }
            let look = snake::Look {
                hue: self.hue(index),
                is_faded: !body.is_alive() && game.rules.is_match(),
                is_marked: own_snake == Some(index),
                is_hungry: game
                    .food
                    .iter()
                    .any(|food| game.board.distance(*food, body.head()) <= 2),
            };
            snake::draw(&pen, body, before.map(|before| &before.snakes[index]), progress, &look);
        }
        marks::draw_above(&pen, game, &self.painted_marks);
        match before {
            Some(before) => self.bursts.start(before, game, &self.hues, now),
            None => self.bursts.clear(),
        }
        self.bursts.draw(&pen, now);
    }

    fn hue(&self, seat: usize) -> i32 {
        self.hues.get(seat).copied().unwrap_or_default()
    }
}

fn apple(pen: &Pen, (x, y): Point, scale: f64) {
    let at = |dx: f64, dy: f64| (x + dx * scale, y + dy * scale);
    pen.glow("255 82 82", at(0.0, 0.03), 0.85 * scale);
    pen.disc("#c62f3e", at(0.0, 0.07), 0.34 * scale);
    pen.disc("#ff5257", at(0.0, 0.02), 0.33 * scale);
    pen.disc("#ffffff99", at(-0.12, -0.09), 0.075 * scale);
    pen.line("#4cc26b", 0.13 * scale, [at(0.03, -0.3), at(0.17, -0.39)]);
}
