//! The board as one-way streets.
//!
//! Rows and columns run in alternate directions, which makes every cell part of two rings: its own
//! 2×2 block, and the ring that turns the other way between four blocks. The border is one long
//! ring of the second kind. Each exit of a cell follows one of its rings and enters a new one of
//! the other kind.
//!
//! A block that is a wall has no ring, and the rings between the blocks around it merge into one
//! that follows its outline. No street crosses an edge of the board, even one that wraps.

use std::{collections::VecDeque, mem};

use snake_shared::engine::{Board, Cell, Direction, Size};

/// A cell's number, as [`Board::index`] gives it.
pub type Node = u16;

/// A step along one ring.
#[derive(Clone, Copy, Default)]
pub struct Exit {
    pub to: Node,
    /// The ring that the step follows.
    pub along: u16,
    /// The other ring that `to` lies on. If the step is its cell's only exit, this is a dummy ring
    /// that is never visited, so that the step never conflicts.
    pub enters: u16,
}

/// The directed graph of one board, in one orientation.
pub struct Streets {
    pub board: Board,
    /// The exits of each cell: round its block, then across. Along a wall the two may coincide.
    exits: Vec<[Exit; 2]>,
    pub ring_count: usize,
    /// With two odd sides no cycle covers the board: the centre of the last block has no street.
    /// It stands in for the board's corner, which has the same way in and out.
    twins: Option<(Cell, Cell)>,
}

impl Streets {
    pub fn new(board: &Board, clockwise: bool) -> Self {
        let size = board.size();
        let width = size.width();
        let height = size.height();
        let twins = (width % 2 == 1 && height % 2 == 1)
            .then(|| (Cell::new(width - 2, height - 2), Cell::new(width - 1, height - 1)));
        let exits = vec![[Exit::default(); 2]; size.area()];
        let mut streets = Self { board: board.clone(), exits, ring_count: 0, twins };
        let mut other_ring = vec![[0; 2]; size.area()];
        for (kind, cells) in rings(board, clockwise) {
            let along = streets.ring_count as u16;
            streets.ring_count += 1;
            for (place, &cell) in cells.iter().enumerate() {
                let to = streets.node(cells[(place + 1) % cells.len()]);
                streets.exits[board.index(cell)][kind] = Exit { to, along, enters: 0 };
                other_ring[board.index(cell)][1 - kind] = along;
            }
        }
        let unvisited = streets.ring_count as u16;
        streets.ring_count += 1;
        for exits in &mut streets.exits {
            let is_fork = exits[0].to != exits[1].to;
            for (kind, exit) in exits.iter_mut().enumerate() {
                let entered = other_ring[usize::from(exit.to)][kind];
                exit.enters = if is_fork { entered } else { unvisited };
            }
        }
        streets
    }

    /// How many cells a full cycle has.
    pub fn cycle_length(&self) -> usize {
        self.board.open_area() - usize::from(self.twins.is_some())
    }

    pub fn node(&self, cell: Cell) -> Node {
        let twin = self.twins.filter(|&(centre, _)| centre == cell);
        self.board.index(twin.map_or(cell, |(_, corner)| corner)) as Node
    }

    pub fn exits(&self, node: Node) -> [Exit; 2] {
        self.exits[usize::from(node)]
    }

    /// The exit that leads from one cell to another, or `None` if no street runs that way.
    pub fn exit(&self, from: Node, to: Node) -> Option<Exit> {
        let exits = self.exits(from);
        Some(exits[usize::from(exits[1].to == to)]).filter(|exit| exit.to == to)
    }

    /// Whether every step of `body`, given head first, was taken along a street.
    pub fn carries(&self, body: &VecDeque<Cell>) -> bool {
        let nodes = body.iter().map(|&cell| self.node(cell));
        nodes.clone().skip(1).zip(nodes).all(|(from, to)| self.exit(from, to).is_some())
    }

    /// The moves from `head` along `route`. If the food is on the corner's twin, they go there
    /// instead of to the corner.
    pub fn moves(&self, mut head: Cell, route: &[Node], food: Cell) -> Vec<Direction> {
        let width = Node::from(self.board.width());
        let cells = route.iter().map(|&node| {
            if node == self.node(food) {
                food
            } else {
                Cell::new((node % width) as u8, (node / width) as u8)
            }
        });
        cells
            .map_while(|cell| self.board.direction_between(mem::replace(&mut head, cell), cell))
            .collect()
    }
}

/// Every ring in driving order, with its kind: 0 for a block, 1 for one between blocks.
///
/// Where a street would lead into a wall, it goes on round its block, as it does at the border.
fn rings(board: &Board, clockwise: bool) -> Vec<(usize, Vec<Cell>)> {
    let mut successors = vec![[None; 2]; board.area()];
    for (kind, mut cells) in clockwise_rings(board.size()) {
        if !clockwise {
            cells.reverse();
        }
        for (&cell, &next) in cells.iter().zip(cells.iter().cycle().skip(1)) {
            if board.contains(cell) {
                successors[board.index(cell)][kind] = Some(next);
            }
        }
    }
    for [round, across] in &mut successors {
        *across = across.filter(|&next| board.contains(next)).or(*round);
    }

    let mut rings = Vec::new();
    for (first, kind) in board.cells().flat_map(|cell| [(cell, 0), (cell, 1)]) {
        let mut cells = Vec::new();
        let mut cell = first;
        while let Some(next) = successors[board.index(cell)][kind].take() {
            cells.push(mem::replace(&mut cell, next));
        }
        if !cells.is_empty() {
            rings.push((kind, cells));
        }
    }
    rings
}

/// The [`rings`] of a board that has no walls.
fn clockwise_rings(size: Size) -> Vec<(usize, Vec<Cell>)> {
    let width = size.width();
    let height = size.height();
    let right = width / 2 * 2 - 1;
    let bottom = height / 2 * 2 - 1;
    let mut rings = Vec::new();
    for y in 0..bottom {
        for x in (y % 2..right).step_by(2) {
            // An odd side makes the last blocks three cells across.
            let x_end = if x + 1 == right { width - 1 } else { x + 1 };
            let y_end = if y + 1 == bottom { height - 1 } else { y + 1 };
            let mut cells = rectangle((x, y), (x_end, y_end));
            if y % 2 == 1 {
                cells.reverse();
            }
            rings.push((usize::from(y % 2), cells));
            // Where two such blocks meet, their middle cells make a ring of two.
            if x_end > x + 1 && y > 0 {
                rings.push((1, vec![Cell::new(x + 1, y - 1), Cell::new(x + 1, y)]));
            }
            if y_end > y + 1 && x > 0 {
                rings.push((1, vec![Cell::new(x - 1, y + 1), Cell::new(x, y + 1)]));
            }
        }
    }
    rings.push((1, rectangle((0, 0), (width - 1, height - 1))));
    rings
}

/// The outline of a rectangle, clockwise from its top left corner.
fn rectangle((left, top): (u8, u8), (right, bottom): (u8, u8)) -> Vec<Cell> {
    let mut cells = Vec::new();
    for x in left..right {
        cells.push(Cell::new(x, top));
    }
    for y in top..bottom {
        cells.push(Cell::new(right, y));
    }
    for x in (left..right).rev() {
        cells.push(Cell::new(x + 1, bottom));
    }
    for y in (top..bottom).rev() {
        cells.push(Cell::new(left, y + 1));
    }
    cells
}
