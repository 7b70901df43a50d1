//! Numbers as lines, so that no font has to be shipped or found.

use crate::{
    colour::Colour,
    shape::{Point, Shape, line},
};

/// The box in which each digit is designed, and the distance from one to the next.
const WIDTH: f32 = 50.0;
const HEIGHT: f32 = 90.0;
const ADVANCE: f32 = 72.0;

type Stroke = Vec<(f32, f32)>;

/// How one number is written.
#[derive(Clone, Copy)]
pub struct Lettering {
    pub height: i32,
    pub colour: Colour,
}

impl Lettering {
    pub fn width_of(self, number: u32) -> i32 {
        ((number.to_string().len() as f32 * ADVANCE - (ADVANCE - WIDTH)) * self.scale()) as i32
    }

    /// `number`, beginning at `left`, and centred on `middle` from top to bottom.
    pub fn write(self, number: u32, (left, middle): Point) -> Vec<Shape> {
        let scaled = |length: f32| (length * self.scale()).round() as i32;
        let shape = |(place, digit): (usize, char)| {
            let points = stroke(digit).into_iter().map(|(x, y)| {
                (left + scaled(x + place as f32 * ADVANCE), middle + scaled(y - HEIGHT / 2.0))
            });
            line(points, scaled(14.0), self.colour)
        };
        number.to_string().chars().enumerate().map(shape).collect()
    }

    fn scale(self) -> f32 {
        self.height as f32 / HEIGHT
    }
}

fn stroke(digit: char) -> Stroke {
    match digit {
        '1' => vec![(8.0, 18.0), (30.0, 0.0), (30.0, 90.0)],
        '2' => [arc((25, 24), (23, 24), 190, 400), vec![(2.0, 90.0), (50.0, 90.0)]].concat(),
        '3' => [arc((23, 21), (21, 21), 200, 450), arc((23, 66), (25, 24), 270, 520)].concat(),
        '4' => vec![(38.0, 90.0), (38.0, 0.0), (0.0, 64.0), (52.0, 64.0)],
        '5' => [vec![(46.0, 0.0), (9.0, 0.0)], arc((23, 62), (26, 28), 225, 510)].concat(),
        '6' => [arc((40, 60), (39, 60), 270, 180), arc((25, 63), (24, 27), 180, 540)].concat(),
        '7' => vec![(0.0, 0.0), (50.0, 0.0), (18.0, 90.0)],
        '8' => [arc((25, 21), (20, 21), 90, 450), arc((25, 66), (24, 24), 270, 630)].concat(),
        '9' => stroke('6').into_iter().map(|(x, y)| (WIDTH - x, HEIGHT - y)).collect(),
        _ => arc((25, 45), (24, 45), 0, 360),
    }
}

/// Part of an ellipse. The angles are in degrees, clockwise from three o'clock.
fn arc(centre: (i16, i16), radii: (i16, i16), from: i16, to: i16) -> Stroke {
    const PIECES: i16 = 20;
    let point = |piece: i16| {
        let angle = f32::from(from + (to - from) * piece / PIECES).to_radians();
        let along = |centre: i16, radius: i16, share| f32::from(centre) + f32::from(radius) * share;
        (along(centre.0, radii.0, angle.cos()), along(centre.1, radii.1, angle.sin()))
    };
    (0..=PIECES).map(point).collect()
}
