//! The sparks that fly where food is eaten and where a snake dies.

use std::f64::consts::TAU;

use snake_shared::engine::Position;

use crate::{
    colour::{Colour, Skin},
    shape::{Point, Shape},
};

const BITE_SPARK: Colour = Colour::rgb(0xff6b6b);
/// Every second spark has this colour.
const GOLD: Colour = Colour::rgb(0xffc94d);
const SHOCK_WAVE: Colour = Colour::rgb(0xff5257);

/// How one kind of burst looks. Lengths are in cells.
#[derive(Debug)]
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

/// A short animation that is painted over a [`Scene`](super::Scene). It can outlast several turns.
#[derive(Debug)]
pub struct Burst {
    style: &'static Style,
    centre: Point,
    colour: Colour,
}

impl Burst {
    /// The bursts that the step from `before` to `after` sets off.
    pub fn of_step(before: &Position, after: &Position) -> Vec<Self> {
        let mut bursts = Vec::new();
        for &eaten in before.food.iter().filter(|food| !after.food.contains(food)) {
            bursts.push(Self { style: &BITE, centre: Point::centre_of(eaten), colour: BITE_SPARK });
        }
        for (seat, _) in before.living().filter(|&(seat, _)| !after.snakes[seat].is_alive()) {
            let centre = Point::centre_of(after.snakes[seat].head());
            bursts.push(Self { style: &DEATH, centre, colour: Skin::living(seat).main() });
        }
        bursts
    }

    pub fn duration_ms(&self) -> f64 {
        self.style.duration_ms
    }

    /// The shapes at `elapsed_ms` after the burst began. They shrink to nothing by its end.
    pub fn shapes(&self, elapsed_ms: f64) -> Vec<Shape> {
        let Self { style, centre, colour } = *self;
        let age = (elapsed_ms / style.duration_ms).clamp(0.0, 1.0);
        let reach = 0.4 + style.reach * age * (2.0 - age);
        let mut shapes = Vec::new();
        if style.has_ring {
            let width = 0.2 * (1.0 - age);
            shapes.push(Shape::Ring { centre, radius: reach * 0.7, width, colour: SHOCK_WAVE });
        }
        for spark in 0..style.sparks {
            let (sin, cos) = (f64::from(spark) / f64::from(style.sparks) * TAU).sin_cos();
            let colour = if spark % 2 == 0 { colour } else { GOLD };
            let radius = style.spark_radius * (1.0 - age);
            shapes.push(Shape::disc(centre + Point::new(cos, sin) * reach, radius, colour));
        }
        shapes
    }
}
