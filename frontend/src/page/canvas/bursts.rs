//! The sparks that fly where food is eaten and where a snake dies.

use std::f64::consts::TAU;

use crate::motion::{Point, centre};
use js_sys::Math::{cos, sin};
use snake_shared::engine::Position;

use super::pen::Pen;

/// How one kind of burst looks. Lengths are in cells.
struct Style {
    duration_ms: f64,
    sparks: u32,
    spark_radius: f64,
    reach: f64,
    has_ring: bool,
}

const BITE: Style =
    Style { duration_ms: 420.0, sparks: 8, spark_radius: 0.11, reach: 0.8, has_ring: false };
const DEATH: Style =
    Style { duration_ms: 750.0, sparks: 14, spark_radius: 0.2, reach: 2.2, has_ring: true };

struct Burst {
    style: &'static Style,
    at: Point,
    colour: String,
    began: f64,
}

#[derive(Default)]
pub struct Bursts {
    flying: Vec<Burst>,
    /// The turn whose bursts have been started, since new food or an end draws it again.
    turn: u32,
}

impl Bursts {
    /// Starts those of the step from `before` to `game`. `hues` has each seat's.
    pub fn start(&mut self, before: &Position, game: &Position, hues: &[i32], now: f64) {
        if std::mem::replace(&mut self.turn, game.turn) == game.turn {
            return;
        }
        let mut add = |style, cell, colour| {
            self.flying.push(Burst { style, at: centre(cell), colour, began: now });
        };
        for &eaten in before.food.iter().filter(|food| !game.food.contains(food)) {
            add(&BITE, eaten, "#ff6b6b".to_owned());
        }
        for (seat, _) in before.living().filter(|&(seat, _)| !game.snakes[seat].is_alive()) {
            let hue = hues.get(seat).copied().unwrap_or_default();
            add(&DEATH, game.snakes[seat].head(), format!("hsl({hue} 68% 52%)"));
        }
    }

    pub fn is_flying(&self) -> bool {
        !self.flying.is_empty()
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub fn draw(&mut self, pen: &Pen, now: f64) {
        self.flying.retain(|burst| now - burst.began < burst.style.duration_ms);
        for Burst { style, at: (x, y), colour, began } in &self.flying {
            let age = (now - began) / style.duration_ms;
            let reach = 0.4 + style.reach * age * (2.0 - age);
            if style.has_ring {
                pen.ring("#ff5257", (*x, *y), reach * 0.7, 0.2 * (1.0 - age));
            }
            for spark in 0..style.sparks {
                let angle = f64::from(spark) / f64::from(style.sparks) * TAU;
                let at = (x + cos(angle) * reach, y + sin(angle) * reach);
                let colour = if spark % 2 == 0 { colour } else { "#ffc94d" };
                pen.disc(colour, at, style.spark_radius * (1.0 - age));
            }
        }
    }
}
