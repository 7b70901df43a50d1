//! A position as SVG. It has no background and its greys are translucent, so that one drawing
//! suits both a light chat and a dark one.

use std::fmt::{Result, Write};

use snake_shared::{
    engine::{Cell, Direction, Size, Snake},
    text::{escape_markup, one_line},
    wire::RoomState,
};

/// The side of a cell, in the drawing's units.
const CELL: i32 = 100;
/// Each seat's hue, as on the page.
const HUES: [usize; 8] = [148, 270, 26, 204, 318, 56, 178, 352];
/// A body is shaded in at most this many lengths, which keeps a long snake's drawing small.
const MAX_BANDS: usize = 32;
const MAX_LABEL_CHARS: usize = 12;
const INK: &str = "#12201c";

type Point = (i32, i32);

pub fn draw(state: &RoomState) -> String {
    let mut svg = String::with_capacity(4096);
    write_position(&mut svg, state).ok();
    svg
}

pub fn head_colour(seat: usize) -> String {
    Skin { seat, is_faded: false }.colour(0, 52)
}

struct Skin {
    seat: usize,
    is_faded: bool,
}

impl Skin {
    /// The colour at `percent` of the way from the head to the tail.
    fn colour(&self, percent: usize, lightness: usize) -> String {
        let hue = HUES[self.seat % HUES.len()] + percent * 28 / 100;
        let saturation = if self.is_faded { 12 } else { 68 };
        format!("hsl({hue},{saturation}%,{}%)", lightness - percent * 9 / 100)
    }
}

fn write_position(svg: &mut String, state: &RoomState) -> Result {
    let game = &state.game;
    let (width, height) = extent(game.size);
    write!(
        svg,
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" fill="none" stroke-linecap="round" stroke-linejoin="round">"#
    )?;
    write_grid(svg, game.size)?;
    game.food.iter().try_for_each(|&food| write_apple(svg, food))?;
    // The eliminated lie under the living, who may have crawled over them since.
    for (seat, snake) in game.snakes.iter().enumerate().filter(|(_, snake)| !snake.is_alive()) {
        let is_faded = state.arena.is_some();
        write_snake(svg, snake, &Skin { seat, is_faded })?;
    }
    for (seat, snake) in game.living() {
        write_snake(svg, snake, &Skin { seat, is_faded: false })?;
    }
    for (seat, snake) in state.arena.iter().flat_map(|arena| arena.seats.iter().zip(&game.snakes)) {
        if let Some(player) = seat.player.as_ref().filter(|_| snake.is_alive()) {
            write_label(svg, &player.name, snake.head(), game.size)?;
        }
    }
    svg.write_str("</svg>")
}

fn write_grid(svg: &mut String, size: Size) -> Result {
    let (width, height) = extent(size);
    svg.write_str(
        r##"<path stroke="#7f948f" stroke-opacity=".16" vector-effect="non-scaling-stroke" d=""##,
    )?;
    (1..size.width()).try_for_each(|x| write!(svg, "M{} 0V{height}", i32::from(x) * CELL))?;
    (1..size.height()).try_for_each(|y| write!(svg, "M0 {}H{width}", i32::from(y) * CELL))?;
    svg.write_str(r#""/>"#)
}

fn write_apple(svg: &mut String, cell: Cell) -> Result {
    let (x, y) = centre(cell);
    write!(svg, r#"<g class="food" transform="translate({x} {y})">"#)?;
    svg.write_str(concat!(
        r##"<circle cy="8" r="35" fill="#c62f3e"/><circle cy="3" r="34" fill="#ff5257"/>"##,
        r##"<circle cx="-12" cy="-8" r="8" fill="#fff" opacity=".6"/>"##,
        r##"<path d="M3-30 17-39" stroke="#4cc26b" stroke-width="13"/></g>"##,
    ))
}

fn write_snake(svg: &mut String, snake: &Snake, skin: &Skin) -> Result {
    let spine = spine(snake);
    let opacity = if skin.is_faded { 0.35 } else { 1.0 };
    write!(svg, r#"<g class="snake" opacity="{opacity}"><g transform="translate(0 7)">"#)?;
    write_body(svg, &spine, skin, 33)?;
    svg.write_str("</g>")?;
    write_body(svg, &spine, skin, 52)?;
    write_face(svg, snake)?;
    svg.write_str("</g>")
}

/// Points down the middle of the body, close enough that a short one is shaded smoothly too.
fn spine(snake: &Snake) -> Vec<Point> {
    let centres = || snake.body.iter().copied().map(centre);
    let between = centres().zip(centres().skip(1)).flat_map(|((x, y), (to_x, to_y))| {
        (1..=4).map(move |quarter| (x + (to_x - x) * quarter / 4, y + (to_y - y) * quarter / 4))
    });
    centres().take(1).chain(between).collect()
}

/// From the tail forwards, each length a little wider and lighter than the last.
fn write_body(svg: &mut String, spine: &[Point], skin: &Skin, lightness: usize) -> Result {
    let links = spine.len() - 1;
    let band = links.div_ceil(MAX_BANDS).max(1);
    for from in (0..links).step_by(band).rev() {
        let percent = from * 100 / links;
        let (colour, width) = (skin.colour(percent, lightness), 78 - percent * percent / 500);
        write!(svg, r#"<path stroke="{colour}" stroke-width="{width}" d="M"#)?;
        corners(&spine[from..=links.min(from + band)])
            .try_for_each(|(x, y)| write!(svg, " {x} {y}"))?;
        svg.write_str(r#""/>"#)?;
    }
    let ((x, y), colour) = (spine[0], skin.colour(0, lightness));
    write!(svg, r#"<circle cx="{x}" cy="{y}" r="45" fill="{colour}"/>"#)
}

/// The ends of a line, and the points where it turns.
fn corners(line: &[Point]) -> impl Iterator<Item = Point> {
    let stride = |from: Point, to: Point| (to.0 - from.0, to.1 - from.1);
    let turns = line.windows(3).filter(move |it| stride(it[0], it[1]) != stride(it[1], it[2]));
    line.first().into_iter().chain(turns.map(|it| &it[1])).chain(line.last()).copied()
}

fn write_face(svg: &mut String, snake: &Snake) -> Result {
    let (x, y) = centre(snake.head());
    let angle = match snake.direction {
        Direction::Right => 0,
        Direction::Down => 90,
        Direction::Left => 180,
        Direction::Up => 270,
    };
    write!(svg, r#"<g class="head" transform="translate({x} {y}) rotate({angle})">"#)?;
    for side in [-21, 21] {
        write!(svg, r##"<circle cx="8" cy="{side}" r="17" fill="#fff"/>"##)?;
        if snake.is_alive() {
            write!(svg, r#"<circle cx="14" cy="{side}" r="9" fill="{INK}"/>"#)?;
        } else {
            let top = side - 8;
            write!(
                svg,
                r#"<path d="M0 {top}l16 16m0-16-16 16" stroke="{INK}" stroke-width="6"/>"#
            )?;
        }
    }
    svg.write_str("</g>")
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
    let name = escape_markup(&one_line(name, MAX_LABEL_CHARS).unwrap_or_default());
    write!(
        svg,
        r#"<text x="{x}" y="{y}" font-size="{font_size}" text-anchor="{anchor}" fill="currentColor">{name}</text>"#
    )
}

fn extent(size: Size) -> (i32, i32) {
    (i32::from(size.width()) * CELL, i32::from(size.height()) * CELL)
}

fn centre(cell: Cell) -> Point {
    (i32::from(cell.x) * CELL + CELL / 2, i32::from(cell.y) * CELL + CELL / 2)
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::Game;

    use super::*;

    #[test]
    fn a_straight_run_is_drawn_by_its_ends() {
        let line = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2)];
        assert_eq!(corners(&line).collect::<Vec<_>>(), [line[0], line[2], line[4]]);
    }

    #[test]
    fn the_largest_snake_makes_a_small_drawing() {
        let size = Size::new(40, 40).unwrap();
        let winding =
            size.cells().map(|at| Cell::new(if at.y % 2 == 0 { at.x } else { 39 - at.x }, at.y));
        let snakes = vec![Snake::new(winding, Direction::Left)];
        let game = Game { snakes, ..Game::classic(size) };
        let svg = draw(&RoomState { game, ..RoomState::empty("main") });
        assert!(svg.contains(" 50 3950\"/>"), "the tail is missing from {svg}");
        assert!(svg.len() < 10_000, "{} bytes", svg.len());
    }
}
