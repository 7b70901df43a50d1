//! Numbers drawn as lines, so that no font has to be shipped or found.

use crate::{
    colour::Colour,
    shape::{Point, Shape},
};

/// The box in which each digit is designed, in font units.
const WIDTH: f64 = 50.0;
const HEIGHT: f64 = 90.0;
/// The distance from one digit to the next, in font units.
const ADVANCE: f64 = 72.0;
const STROKE_WIDTH: f64 = 14.0;

/// A polyline in font units.
type Stroke = Vec<(f64, f64)>;

/// The size and colour in which numbers are written.
#[derive(Clone, Copy)]
pub struct Lettering {
    /// The height of a digit, in cells.
    pub height: f64,
    pub colour: Colour,
}

impl Lettering {
    /// The width of `number`, in cells.
    pub fn width_of(self, number: u32) -> f64 {
        let digits = number.to_string().len() as f64;
        ((digits - 1.0) * ADVANCE + WIDTH) * self.scale()
    }

    /// Draws `number` with the middle of its left side at `start`.
    pub fn write(self, number: u32, start: Point) -> Vec<Shape> {
        let shape = |(place, digit): (usize, char)| {
            let offset = Point::new(place as f64 * ADVANCE, -HEIGHT / 2.0);
            let on_board = |(x, y)| start + (offset + Point::new(x, y)) * self.scale();
            let points: Vec<_> = stroke(digit).into_iter().map(on_board).collect();
            Shape::line(points, STROKE_WIDTH * self.scale(), self.colour)
        };
        number.to_string().chars().enumerate().map(shape).collect()
    }

    /// The size of a font unit, in cells.
    fn scale(self) -> f64 {
        self.height / HEIGHT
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
    const SEGMENTS: i16 = 20;
    let point = |segment: i16| {
        let (sin, cos) = f64::from(from + (to - from) * segment / SEGMENTS).to_radians().sin_cos();
        let x = f64::from(centre.0) + f64::from(radii.0) * cos;
        let y = f64::from(centre.1) + f64::from(radii.1) * sin;
        (x, y)
    };
    (0..=SEGMENTS).map(point).collect()
}
