//! The backend for a document that replays many long games by itself, with no relay and no wasm.
//!
//! A picture for each turn would be far too large. Instead the document holds one SVG of sprites,
//! and for each game a list of where they go, which takes about a byte for each turn.

use std::collections::BTreeMap;

use serde::Serialize;
use snake_shared::engine::{Board, Cell, Direction, Position, Snake};

use crate::{
    colour::Skin,
    scene::{CellKind, Detail, Look, Marks, Scene, Spine, is_on_board, is_seam},
    shape::{Point, Shape},
    svg::{CELL, Elements, ROOT_ATTRIBUTES},
};

/// Each sprite is drawn in this cell, so `<use x="3" y="4">` puts it in the cell (3,4).
const HOME: Cell = Cell::new(0, 0);

/// A value that seldom changes. It is serialised as `[turn, value]` for each turn on which it does.
#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct Timeline<T>(Vec<(u32, T)>);

impl<T: PartialEq> Timeline<T> {
    /// Records the value on `turn`. Turns must be recorded in order.
    pub fn record(&mut self, turn: u32, value: T) {
        if self.0.last().is_none_or(|(_, last)| *last != value) {
            self.0.push((turn, value));
        }
    }
}

/// One game, as the sprites to place on each of its turns.
///
/// A script shows a turn by putting `<use>` elements in the `#sprites` group of [`Self::stage`].
/// Cells are given by their [`Board::index`]. A *link* joins two consecutive cells of a body, and
/// is named by the letter of its direction, in lower case if it wraps.
///
/// | Sprite | Goes on |
/// |---|---|
/// | `#cell-KIND` | Each cell of `cells[KIND]` |
/// | `#link-SEAT-STATE-LETTER` | The cell that each link of a body leads to |
/// | `#head-SEAT-STATE-LETTER` | The last cell of a body |
#[derive(Debug, Serialize)]
pub struct Flipbook {
    #[serde(skip)]
    start: Position,
    /// The cells of each [`CellKind`].
    cells: Vec<Timeline<Vec<usize>>>,
    snakes: Vec<Track>,
    /// The marks of the turns that have any, as SVG elements that go above the sprites.
    marks: BTreeMap<u32, String>,
}

/// Everywhere that one snake has been.
#[derive(Debug, Serialize)]
struct Track {
    /// The cell of its tail on the first turn.
    tail: usize,
    /// The links of its first body from the tail forwards, and then one for each move.
    links: String,
    poses: Timeline<Pose>,
    #[serde(skip)]
    head: Cell,
}

/// Which part of a [`Track`] is the snake's body. It is serialised as an array, to save space.
#[derive(Debug, PartialEq, Eq, Serialize)]
struct Pose(
    /// The number of cells in the body, or 0 once the snake has left the board.
    usize,
    /// The sprites' `STATE`: 0 for a living snake and 1 for a dead one.
    u8,
    /// The letter of the head's sprite, unless it is that of the body's last link.
    #[serde(skip_serializing_if = "Option::is_none")]
    Option<char>,
);

impl Flipbook {
    /// Begins a game on its first turn.
    pub fn new(start: &Position) -> Self {
        let mut flipbook = Self {
            start: start.clone(),
            cells: CellKind::ALL.iter().map(|_| Timeline::default()).collect(),
            snakes: start.snakes.iter().map(|snake| Track::new(&start.board, snake)).collect(),
            marks: BTreeMap::new(),
        };
        flipbook.push(start);
        flipbook
    }

    /// Adds the next turn of the game.
    pub fn push(&mut self, position: &Position) {
        let board = &position.board;
        for (timeline, kind) in self.cells.iter_mut().zip(CellKind::ALL) {
            let cells = kind.cells(position).iter().map(|&cell| board.index(cell));
            timeline.record(position.turn, cells.collect());
        }
        for (track, snake) in self.snakes.iter_mut().zip(&position.snakes) {
            track.extend_to(board, snake.head());
            track.poses.record(position.turn, track.pose(snake, position));
        }
    }

    /// Shows `marks`, except for a route, on the turn of `position`.
    pub fn mark(&mut self, position: &Position, marks: &Marks) {
        let shapes = marks.above_snakes(position);
        // A double quote would take seven bytes inside JSON inside an HTML attribute.
        *self.marks.entry(position.turn).or_default() += &scaled(&shapes).replace('"', "'");
    }

    /// Gives the snake in `seat` the first seat's colour. Call this after the last [`Self::push`].
    pub fn colour_as_first(&mut self, seat: usize) {
        self.snakes.rotate_left(seat);
    }

    /// An SVG of the empty board and every sprite, whose user unit is one cell. It serves all games
    /// that have this one's ruleset, size and number of snakes.
    ///
    /// The element `#step-LETTER` has a `data-stride`: what such a link adds to a cell's index.
    pub fn stage(&self) -> String {
        let board = &self.start.board;
        let scene = Scene::new(&self.start, Detail::STILL);
        let links = links(board);
        let mut definitions = String::new();
        for (index, kind) in CellKind::ALL.iter().enumerate() {
            definitions += &sprite(&format!("cell-{index}"), &[kind.shape(HOME, 1.0, &scene)]);
        }
        for (letter, link) in &links {
            let stride = board.index(link.to) as isize - board.index(link.from) as isize;
            definitions += &format!(r#"<g id="step-{letter}" data-stride="{stride}"/>"#);
        }
        for seat in 0..self.snakes.len() {
            for is_alive in [true, false] {
                let skin = Skin::new(seat, is_alive, self.start.rules);
                // A sketch's body is the same all along, so one sprite serves each of its links.
                let look = Look { skin, is_alive, detail: Detail::Sketch };
                for (letter, link) in &links {
                    let name = format!("{seat}-{}-{letter}", state(is_alive));
                    let head = look.head(Point::centre_of(HOME), Point::unit(link.direction));
                    definitions += &sprite(&format!("head-{name}"), &[head]);
                    definitions += &sprite(&format!("link-{name}"), &[link.shape(board, &look)]);
                }
            }
        }
        format!(
            r#"<svg {ROOT_ATTRIBUTES} viewBox="0 0 {} {}"><defs>{definitions}</defs>{}<g id="sprites"/></svg>"#,
            board.width(),
            board.height(),
            scaled(&scene.backdrop()),
        )
    }
}

impl Track {
    fn new(board: &Board, snake: &Snake) -> Self {
        let mut track = Self {
            tail: board.index(snake.tail()),
            links: String::new(),
            poses: Timeline(Vec::new()),
            head: snake.tail(),
        };
        for &cell in snake.body.iter().rev() {
            track.extend_to(board, cell);
        }
        track
    }

    /// Adds the link to `cell`. There is none if the head is already there, as after a crash.
    fn extend_to(&mut self, board: &Board, cell: Cell) {
        if let Some(direction) = board.direction_between(self.head, cell) {
            self.links.push(Link { from: self.head, to: cell, direction }.letter());
            self.head = cell;
        }
    }

    fn pose(&self, snake: &Snake, position: &Position) -> Pose {
        let state = state(snake.is_alive());
        if !is_on_board(snake, position) {
            return Pose(0, state, None);
        }
        let length = snake.cells().count();
        let facing = snake.direction.letter();
        let follows_link =
            length > 1 && self.links.ends_with(|link: char| link.eq_ignore_ascii_case(&facing));
        Pose(length, state, (!follows_link).then_some(facing))
    }
}

/// A step between two neighbouring cells.
struct Link {
    from: Cell,
    to: Cell,
    direction: Direction,
}

impl Link {
    fn letter(&self) -> char {
        let letter = self.direction.letter();
        if is_seam(self.from, self.to) { letter.to_ascii_lowercase() } else { letter }
    }

    /// A body that lies along this link, moved so that the link leads to [`HOME`].
    fn shape(&self, board: &Board, look: &Look) -> Shape {
        let origin = Point::centre_of(HOME) - Point::centre_of(self.to);
        let shapes = look.body(&Spine::through(board, [self.to, self.from]));
        Shape::Group { name: "link", origin, shapes }
    }
}

/// One example of each kind of link that `board` has, by its letter.
fn links(board: &Board) -> BTreeMap<char, Link> {
    let mut links = BTreeMap::new();
    for from in board.cells() {
        for direction in Direction::ALL {
            if let Some(to) = board.step(from, direction) {
                let link = Link { from, to, direction };
                links.insert(link.letter(), link);
            }
        }
    }
    links
}

fn state(is_alive: bool) -> u8 {
    u8::from(!is_alive)
}

fn sprite(id: &str, shapes: &[Shape]) -> String {
    format!(r#"<g id="{id}">{}</g>"#, scaled(shapes))
}

/// Shapes as SVG in which the user unit is one cell.
fn scaled(shapes: &[Shape]) -> String {
    format!(r#"<g transform="scale({})">{}</g>"#, 1.0 / f64::from(CELL), Elements(shapes))
}

#[cfg(test)]
mod tests {
    use snake_shared::engine::{Direction::*, Ruleset, Size, Topology};

    use super::*;

    fn play(mut position: Position, turns: &[&[Direction]]) -> Flipbook {
        let mut flipbook = Flipbook::new(&position);
        for moves in turns {
            position.step(moves).unwrap();
            flipbook.push(&position);
        }
        flipbook
    }

    #[test]
    fn a_game_is_a_letter_for_each_move_and_an_entry_for_each_change() {
        let mut start = Position::classic(Size::STANDARD);
        start.food.push(Cell::new(5, 3));
        // The snake eats on turn 2.
        let mut flipbook = play(start.clone(), &[&[Up], &[Up], &[Left], &[Down]]);
        assert_eq!(flipbook.cells.last(), Some(&Timeline(vec![(0, vec![65]), (2, vec![])])));
        let track = &flipbook.snakes[0];
        assert_eq!((track.tail, track.links.as_str()), (103, "RRUULD"));
        assert_eq!(track.poses.0, [(0, Pose(3, 0, None)), (2, Pose(4, 0, None))]);

        flipbook.mark(&start, &Marks { mistake: Some(Up), ..Marks::default() });
        assert_eq!(flipbook.marks[&0].matches("<path").count(), 2);
    }

    #[test]
    fn a_snake_of_a_match_unstacks_dies_and_leaves() {
        let snakes = [1, 5, 9].map(|x| Snake::new([Cell::new(x, 1); 3], Up)).to_vec();
        let start = Position::new(Ruleset::ARENA, Size::ARENA, snakes, Vec::new());
        let flipbook = play(start, &[&[Left, Down, Down], &[Left, Down, Down], &[Down; 3]]);
        let expected = [
            (0, Pose(1, 0, Some('U'))),
            (1, Pose(2, 0, None)),
            (2, Pose(2, 1, None)),
            (3, Pose(0, 1, None)),
        ];
        assert_eq!(flipbook.snakes[0].poses.0, expected);
    }

    #[test]
    fn a_link_that_wraps_has_a_letter_and_a_stride_of_its_own() {
        let mut start = Position::classic(Size::STANDARD);
        assert!(!Flipbook::new(&start).stage().contains("step-u"));

        start.board = Board::new(Size::STANDARD, Topology::Wrapped);
        let flipbook = play(start, &[&[Up][..]; 7]);
        assert_eq!(flipbook.snakes[0].links, "RRUUUUUuU");
        let stage = flipbook.stage();
        for element in [r#""step-U" data-stride="-20""#, r#""step-u" data-stride="380""#] {
            assert!(stage.contains(element), "{element}");
        }
    }
}
