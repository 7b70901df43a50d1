//! A position as SVG. It has no background, so that it suits both a light chat and a dark one.

use std::fmt::{Result, Write};

use html_escape::encode_quoted_attribute;
use snake_shared::{
    engine::{Cell, Size},
    text::one_line,
    wire::RoomState,
};

use crate::{
    board::{self, GRID},
    shape::{CELL, Shape, centre, extent},
};

const MAX_LABEL_CHARS: usize = 12;

/// The board, with the names of a match's players.
pub fn svg(state: &RoomState) -> String {
    let mut svg = String::with_capacity(4096);
    write_position(&mut svg, state).ok();
    svg
}

fn write_position(svg: &mut String, state: &RoomState) -> Result {
    let game = &state.position;
    let (width, height) = extent(game.board.size());
    write!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" fill="none" stroke-linecap="round" stroke-linejoin="round">"#
    )?;
    write_grid(svg, game.board.size())?;
    board::shapes(game, board::SMOOTH).iter().try_for_each(|shape| write_shape(svg, shape))?;
    for (seat, snake) in game.living() {
        if let Some(player) = state.player_of(seat) {
            write_label(svg, &player.name, snake.head(), game.board.size())?;
        }
    }
    svg.write_str("</svg>")
}

fn write_grid(svg: &mut String, size: Size) -> Result {
    let (width, height) = extent(size);
    write!(svg, r#"<path stroke="{GRID}" vector-effect="non-scaling-stroke" d=""#)?;
    (1..size.width()).try_for_each(|x| write!(svg, "M{} 0V{height}", i32::from(x) * CELL))?;
    (1..size.height()).try_for_each(|y| write!(svg, "M0 {}H{width}", i32::from(y) * CELL))?;
    svg.write_str(r#""/>"#)
}

fn write_shape(svg: &mut String, shape: &Shape) -> Result {
    match shape {
        Shape::Disc { centre: (x, y), radius, colour } => {
            write!(svg, r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{colour}"/>"#)
        }
        Shape::Line { points, width, colour } => {
            write!(svg, r#"<path stroke="{colour}" stroke-width="{width}" d="M"#)?;
            points.iter().try_for_each(|(x, y)| write!(svg, " {x} {y}"))?;
            svg.write_str(r#""/>"#)
        }
        Shape::Group { name, origin: (x, y), shapes } => {
            write!(svg, r#"<g class="{name}" transform="translate({x} {y})">"#)?;
            shapes.iter().try_for_each(|shape| write_shape(svg, shape))?;
            svg.write_str("</g>")
        }
    }
}

/// Beside the head, and turned inwards near an edge so that it stays on the board.
fn write_label(svg: &mut String, name: &str, head: Cell, size: Size) -> Result {
    let ((x, y), (width, _)) = (centre(head), extent(size));
    let font_size = width / 30;
    let y =
        if y < CELL + font_size { y + CELL / 2 + font_size } else { y - CELL / 2 - font_size / 3 };
    let (anchor, x) = match x * 5 / width {
        0 => ("start", x - CELL / 3),
        4 => ("end", x + CELL / 3),
        _ => ("middle", x),
    };
    let name = one_line(name, MAX_LABEL_CHARS).unwrap_or_default();
    let name = encode_quoted_attribute(&name);
    write!(
        svg,
        r#"<text x="{x}" y="{y}" font-size="{font_size}" text-anchor="{anchor}" fill="currentColor">{name}</text>"#
    )
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{Direction, Position, Snake};

    use super::*;

    #[test]
    fn the_largest_snake_makes_a_small_drawing() {
        let size = Size::new(40, 40).unwrap();
        let winding = Position::classic(size)
            .board
            .cells()
            .map(|at| Cell::new(if at.y % 2 == 0 { at.x } else { 39 - at.x }, at.y));
        let snakes = vec![Snake::new(winding, Direction::Left)];
        let game = Position { snakes, ..Position::classic(size) };
        let svg = svg(&RoomState { position: game, ..RoomState::empty("main") });
        assert!(svg.contains(" 50 3950\"/>"), "the tail is missing from {svg}");
        assert!(svg.len() < 10_000, "{} bytes", svg.len());
    }
}
