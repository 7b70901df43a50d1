//! One snake: a shaded, tapering body and a face.

use crate::motion::{Point, Spine};
use snake_shared::engine::{Direction, Snake};

use super::pen::Pen;

/// The body is shaded in at most this many lengths, so a long snake costs little more to draw.
const BANDS: f64 = 48.0;
const HEAD_RADIUS: f64 = 0.45;
/// How far the dark underside shows below the body.
const DEPTH: f64 = 0.07;
const INK: &str = "#12201c";

pub struct Look {
    pub hue: i32,
    pub is_faded: bool,
    /// Rings the head of this page's own snake in a match.
    pub is_marked: bool,
    pub is_hungry: bool,
}

impl Look {
    /// The colour at `along` the body, from 0 at the head to 1 at the tail.
    fn colour(&self, along: f64, lightness: i32) -> String {
        let saturation = if self.is_faded { 12 } else { 68 };
        // Warm hues drift towards red, since the other way they turn muddy.
        let drift = if self.hue < 90 { -16.0 } else { 28.0 };
        // In tenths, since whole steps show as bands.
        let hue = self.hue * 10 + (drift * 10.0 * along) as i32;
        let lightness = lightness * 10 - (90.0 * along) as i32;
        format!("hsl({hue}e-1 {saturation}% {lightness}e-1%)")
    }
}

pub fn draw(pen: &Pen, snake: &Snake, before: Option<&Snake>, progress: f64, look: &Look) {
    let spine = Spine::new(snake, before, progress);
    let head = spine.at(0.0);
    let facing = facing(before.unwrap_or(snake).direction, snake.direction, progress);
    // Coordinates in the head's own frame: forward, and to the side.
    let at = |forward: f64, side: f64| {
        (
            head.0 + facing.0 * forward - facing.1 * side,
            head.1 + facing.1 * forward + facing.0 * side,
        )
    };
    if look.is_marked {
        pen.ring(&look.colour(0.0, 60), head, 0.64, 0.06);
    }
    if look.is_hungry && snake.is_alive() {
        pen.line("#ff5d7a", 0.06, [at(0.3, 0.0), at(0.6, 0.0), at(0.71, 0.08)]);
        pen.line("#ff5d7a", 0.06, [at(0.6, 0.0), at(0.71, -0.08)]);
    }
    for (drop, lightness) in [(DEPTH, 33), (0.0, 52)] {
        body(pen, &spine, look, drop, lightness);
    }
    let sheen = spine.line(0.0, spine.length).map(|(x, y)| (x - 0.06, y - 0.1));
    pen.line("#ffffff30", 0.16, sheen);
    pen.disc(&look.colour(0.0, 54), head, HEAD_RADIUS);
    for side in [-0.21, 0.21] {
        pen.disc("#fff", at(0.08, side), 0.165);
        if snake.is_alive() {
            pen.disc(INK, at(0.14, side), 0.09);
        } else {
            pen.line(INK, 0.055, [at(0.0, side - 0.08), at(0.16, side + 0.08)]);
            pen.line(INK, 0.055, [at(0.0, side + 0.08), at(0.16, side - 0.08)]);
        }
    }
}

fn body(pen: &Pen, spine: &Spine, look: &Look, drop: f64, lightness: i32) {
    let lowered = |(x, y): Point| (x, y + drop);
    let bands = (spine.length * 12.0).ceil().min(BANDS);
    for band in (0..bands as u32).rev().map(f64::from) {
        let (from, to) = (band / bands, (band + 1.0) / bands);
        let width = 0.78 - 0.24 * from * (1.0 + from) / 2.0;
        let line = spine.line(from * spine.length, to * spine.length).map(lowered);
        pen.line(&look.colour(from, lightness), width, line);
    }
    pen.disc(&look.colour(0.0, lightness), lowered(spine.at(0.0)), HEAD_RADIUS);
}

/// The unit vector along which the head points, swinging round early in a turn.
fn facing(from: Direction, to: Direction, progress: f64) -> Point {
    let swing = if from == to.opposite() { 1.0 } else { (progress * 2.5).min(1.0) };
    let mix = |from: i16, to: i16| f64::from(from) + f64::from(to - from) * swing;
    let (x, y) = (mix(from.offset().0, to.offset().0), mix(from.offset().1, to.offset().1));
    let length = (x * x + y * y).sqrt();
    (x / length, y / length)
}
