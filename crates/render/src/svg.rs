//! The SVG backend. Its pictures have no background, so that they suit a light page and a dark one.

use std::fmt::{self, Display, Formatter};

use html_escape::encode_quoted_attribute;
use snake_shared::{
    engine::{Cell, Size},
    text::one_line,
    wire::RoomState,
};

use crate::{
    scene::{Detail, Scene},
    shape::{Point, Shape},
};

/// The side of a cell in SVG user units. Lengths are rounded to whole units, which are short to
/// write.
pub(crate) const CELL: i32 = 100;
/// The attributes that every shape inherits from the `svg` element.
pub(crate) const ROOT_ATTRIBUTES: &str = r#"xmlns="http://www.w3.org/2000/svg" fill="none" stroke-linecap="round" stroke-linejoin="round""#;
const MAX_LABEL_CHARS: usize = 12;

/// The board of a room as an SVG document, with the names of a match's players.
pub fn svg(state: &RoomState) -> String {
    let position = &state.position;
    let size = position.board.size();
    let (width, height) = coordinates(Point::far_corner(size));
    let shapes = Scene::new(position, Detail::STILL).shapes();
    let labels: String = position
        .living()
        .filter_map(|(seat, snake)| Some(label(&state.player_of(seat)?.name, snake.head(), size)))
        .collect();
    let elements = Elements(&shapes);
    format!(r#"<svg {ROOT_ATTRIBUTES} viewBox="0 0 {width} {height}">{elements}{labels}</svg>"#)
}

/// Displays shapes as SVG elements.
pub(crate) struct Elements<'a>(pub &'a [Shape]);

impl Display for Elements<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|shape| write_shape(f, shape))
    }
}

fn write_shape(f: &mut Formatter<'_>, shape: &Shape) -> fmt::Result {
    match *shape {
        Shape::Grid { size, colour } => {
            let (width, height) = coordinates(Point::far_corner(size));
            write!(f, r#"<path stroke="{colour}" vector-effect="non-scaling-stroke" d=""#)?;
            for column in 1..size.width() {
                write!(f, "M{} 0V{height}", units(column.into()))?;
            }
            for row in 1..size.height() {
                write!(f, "M0 {}H{width}", units(row.into()))?;
            }
            f.write_str(r#""/>"#)
        }
        Shape::Rectangle { from, to, colour } => {
            let (x, y) = coordinates(from);
            let (width, height) = coordinates(to - from);
            write!(
                f,
                r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>"#
            )
        }
        Shape::Disc { centre, radius, colour } => {
            write_circle(f, centre, radius, format_args!(r#"fill="{colour}""#))
        }
        Shape::Ring { centre, radius, width, colour } => {
            let width = units(width);
            let paint = format_args!(r#"stroke="{colour}" stroke-width="{width}""#);
            write_circle(f, centre, radius, paint)
        }
        Shape::Glow { centre, radius, colour } => {
            let id = colour.to_string().replace('#', "glow-");
            let rim = colour.with_opacity(0.0);
            write!(f, r#"<radialGradient id="{id}"><stop stop-color="{colour}"/>"#)?;
            write!(f, r#"<stop offset="1" stop-color="{rim}"/></radialGradient>"#)?;
            write_circle(f, centre, radius, format_args!(r#"fill="url(#{id})""#))
        }
        Shape::Line { ref points, width, colour } => {
            write!(f, r#"<path stroke="{colour}" stroke-width="{}" d="M"#, units(width))?;
            for (x, y) in points.iter().copied().map(coordinates) {
                write!(f, " {x} {y}")?;
            }
            f.write_str(r#""/>"#)
        }
        Shape::Group { name, origin, ref shapes } => {
            let (x, y) = coordinates(origin);
            let elements = Elements(shapes);
            write!(f, r#"<g class="{name}" transform="translate({x} {y})">{elements}</g>"#)
        }
    }
}

fn write_circle(
    f: &mut Formatter<'_>,
    centre: Point,
    radius: f64,
    paint: fmt::Arguments<'_>,
) -> fmt::Result {
    let (x, y) = coordinates(centre);
    write!(f, r#"<circle cx="{x}" cy="{y}" r="{}" {paint}/>"#, units(radius))
}

/// A player's name above their snake's head. Near an edge it moves inwards to stay on the board.
///
/// Names are not shapes, because no other backend has a font.
fn label(name: &str, head: Cell, size: Size) -> String {
    let (x, y) = coordinates(Point::centre_of(head));
    let width = units(size.width().into());
    let font_size = width / 30;
    let has_room_above = y >= CELL + font_size;
    let y = if has_room_above { y - CELL / 2 - font_size / 3 } else { y + CELL / 2 + font_size };
    let fifth_of_board = x * 5 / width;
    let (anchor, x) = match fifth_of_board {
        0 => ("start", x - CELL / 3),
        4 => ("end", x + CELL / 3),
        _ => ("middle", x),
    };
    let name = one_line(name, MAX_LABEL_CHARS).unwrap_or_default();
    let name = encode_quoted_attribute(&name);
    format!(
        r#"<text x="{x}" y="{y}" font-size="{font_size}" text-anchor="{anchor}" fill="currentColor">{name}</text>"#
    )
}

fn units(cells: f64) -> i32 {
    (cells * f64::from(CELL)).round() as i32
}

fn coordinates(point: Point) -> (i32, i32) {
    (units(point.x), units(point.y))
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{Direction, Position, Snake};

    use super::*;
    use crate::{colour::Colour, shape::one_of_each};

    #[test]
    fn each_kind_of_shape_has_its_element() {
        let expected = [
            r##"<rect x="0" y="0" width="100" height="100" fill="#ffffffff"/>"##,
            r##"<circle cx="150" cy="50" r="40" fill="#ffffffff"/>"##,
            r##"<circle cx="250" cy="50" r="30" stroke="#ffffffff" stroke-width="20"/>"##,
            r##"</radialGradient><circle cx="350" cy="50" r="50" fill="url(#glow-ffffffff)"/>"##,
            r##"<path stroke="#ffffffff" stroke-width="30" d="M 450 50 450 150"/>"##,
            r##"<g class="food" transform="translate(550 50)"><circle cx="0" cy="0""##,
            r##"M500 0V600M0 100H600"##,
        ];
        let svg = Elements(&one_of_each(Colour::WHITE)).to_string();
        for element in expected {
            assert!(svg.contains(element), "{element} is missing from {svg}");
        }
    }

    #[test]
    fn a_label_is_escaped_and_stays_on_the_board() {
        let cases = [
            (Cell::new(5, 5), r#"x="550" y="488" font-size="36" text-anchor="middle""#),
            (Cell::new(0, 0), r#"x="17" y="136" font-size="36" text-anchor="start""#),
            (Cell::new(10, 5), r#"x="1083" y="488" font-size="36" text-anchor="end""#),
        ];
        for (head, placement) in cases {
            let label = label("<b>", head, Size::ARENA);
            assert!(label.contains(placement) && label.contains(">&lt;b&gt;<"), "{label}");
        }
    }

    #[test]
    fn the_largest_snake_makes_a_small_drawing() {
        let mut position = Position::classic(Size::new(40, 40).unwrap());
        let winding = |Cell { x, y }| Cell::new(if y % 2 == 0 { x } else { 39 - x }, y);
        position.snakes = vec![Snake::new(position.board.cells().map(winding), Direction::Left)];
        let svg = svg(&RoomState { position, ..RoomState::empty("main") });
        assert!(svg.contains(" 50 3950\"/>"), "the tail is missing from {svg}");
        assert!(svg.len() < 10_000, "{} bytes", svg.len());
    }
}
