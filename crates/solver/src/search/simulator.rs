//! Playing a turn on bitboards.

use arrayvec::ArrayVec;
use snake_shared::engine::{ARENA_MAX_TURNS, Direction, FULL_HEALTH, MAX_SEATS, Position, Ruleset};

use super::{Bitboard, CellIndex, Grid, JointMove, MoveSet, Seats, hash};

/// The most turns that can be played from the position with which a [`Simulator`] was made.
pub const MAX_PLIES: u16 = 96;

// The kinds of fact in a position's key.
const SEGMENT: u16 = 0;
const FOOD: u16 = 1;
const VITALS: u16 = 2;
const PLY: u16 = 3;

/// A position of a search. It is small enough to copy, because the bodies are in its
/// [`Simulator`].
#[derive(Clone, Copy)]
pub struct Node<const N: usize> {
    /// The cells of the living snakes.
    pub occupied: Bitboard<N>,
    pub food: Bitboard<N>,
    pub snakes: [SnakeState; MAX_SEATS],
    pub living: Seats,
    /// The turns that have been played since the root.
    pub ply: u16,
    /// The part of the key that stands for the bodies and the food.
    partial_key: u64,
}

/// One snake of a [`Node`]. It means nothing once the snake is dead.
#[derive(Clone, Copy, Default)]
pub struct SnakeState {
    pub head: CellIndex,
    pub length: u16,
    /// The further segments on the tail's cell, which is the number of turns that the tail waits.
    pub stacked: u16,
    pub health: u8,
    /// Where the body begins in the snake's trail.
    tail_offset: u16,
}

/// What the positions of one search have in common.
///
/// Each snake has one *trail*: its cells from the tail at the root onward. A body is a slice of
/// that trail, and a step writes the new head just after it. So a step leaves its own node and that
/// node's ancestors valid, and invalidates all others. A depth-first search needs no more.
pub struct Simulator<const N: usize> {
    pub grid: Grid<N>,
    pub rules: Ruleset,
    trails: Vec<Vec<CellIndex>>,
    /// The game is over when no more than this many snakes are left.
    final_survivors: usize,
    /// The ply on which a match reaches its turn limit.
    last_ply: u32,
}

impl<const N: usize> Simulator<N> {
    /// The simulator of a search from `position`, and the root of that search.
    pub fn new(position: &Position) -> (Self, Node<N>) {
        let grid = Grid::new(&position.board);
        let mut root = Node {
            occupied: Bitboard::EMPTY,
            food: position.food.iter().map(|&cell| grid.index(cell)).collect(),
            snakes: [SnakeState::default(); MAX_SEATS],
            living: position.living().map(|(seat, _)| seat).collect(),
            ply: 0,
            partial_key: 0,
        };
        let mut trails = vec![Vec::new(); position.snakes.len()];
        for (seat, snake) in position.living() {
            let cells = snake.cells().rev().map(|cell| grid.index(cell));
            let stacked = snake.body.len() - cells.clone().count();
            root.occupied |= cells.clone().collect();
            trails[seat] = cells.chain([0; MAX_PLIES as usize]).collect();
            root.snakes[seat] = SnakeState {
                head: grid.index(snake.head()),
                length: snake.body.len() as u16,
                stacked: stacked as u16,
                health: snake.health,
                tail_offset: 0,
            };
        }
        let rules = position.rules;
        let has_limit = rules.is_match() && !position.is_endless;
        let simulator = Self {
            grid,
            rules,
            final_survivors: usize::from(trails.len() > 1 && rules.min_seats() > 1),
            trails,
            last_ply: if has_limit {
                ARENA_MAX_TURNS.saturating_sub(position.turn)
            } else {
                u32::MAX
            },
        };
        (simulator, root)
    }

    /// The distinct cells of a living snake, from its tail to its head.
    pub fn body(&self, node: &Node<N>, seat: usize) -> &[CellIndex] {
        self.body_of(seat, &node.snakes[seat])
    }

    /// The cells of `snake`, which is the state of `seat` in a node that is still valid.
    pub fn body_of(&self, seat: usize, snake: &SnakeState) -> &[CellIndex] {
        &self.trails[seat][usize::from(snake.tail_offset)..]
            [..usize::from(snake.length - snake.stacked)]
    }

    pub fn is_over(&self, node: &Node<N>) -> bool {
        node.living.len() <= self.final_survivors
            || self.is_at_turn_limit(node)
            || (self.rules.is_classic() && node.occupied == self.grid.open)
    }

    pub fn is_at_turn_limit(&self, node: &Node<N>) -> bool {
        u32::from(node.ply) >= self.last_ply
    }

    /// The cells that kill a head on the coming turn: the bodies, without the tails that leave.
    pub fn obstacles(&self, node: &Node<N>) -> Bitboard<N> {
        let mut obstacles = node.occupied;
        if self.rules.is_match() {
            for seat in node.living.iter().filter(|&seat| node.snakes[seat].stacked == 0) {
                obstacles -= Bitboard::of(self.body(node, seat)[0]);
            }
        }
        obstacles
    }

    /// As [`Position::safe_moves`], given the node's [obstacles](Self::obstacles).
    pub fn safe_moves(&self, node: &Node<N>, seat: usize, obstacles: &Bitboard<N>) -> MoveSet {
        let snake = &node.snakes[seat];
        let is_safe = |cell| {
            let keeps_health = i32::from(snake.health) > 1 + self.grid.damage_on(cell);
            !obstacles.contains(cell) && (keeps_health || node.food.contains(cell))
        };
        let leads_to_safety =
            |&direction: &Direction| self.grid.step(snake.head, direction).is_some_and(is_safe);
        Direction::ALL.into_iter().filter(leads_to_safety).collect()
    }

    /// The living rivals of `seat`, each after the distance between their heads, nearest first.
    pub fn rivals_by_distance(
        &self,
        node: &Node<N>,
        seat: usize,
    ) -> ArrayVec<(u32, usize), MAX_SEATS> {
        let head = node.snakes[seat].head;
        let mut rivals = ArrayVec::new();
        for rival in node.living.without(seat).iter() {
            rivals.push((self.grid.distance(head, node.snakes[rival].head), rival));
        }
        rivals.sort_unstable();
        rivals
    }

    /// The position after one more turn. `node` must be fewer than [`MAX_PLIES`] from the root.
    pub fn step(&mut self, node: &Node<N>, moves: JointMove) -> Node<N> {
        let mut next = *node;
        next.ply += 1;
        if self.rules.is_classic() {
            self.play_classic_turn(&mut next, moves.of(0));
        } else {
            self.play_match_turn(&mut next, moves);
        }
        next
    }

    /// Takes a living snake off the board.
    pub fn remove_snake(&self, node: &mut Node<N>, seat: usize) {
        node.snakes[seat].length -= std::mem::take(&mut node.snakes[seat].stacked);
        while node.snakes[seat].length > 0 {
            self.retract_tail(node, seat);
        }
        node.living = node.living.without(seat);
    }

    fn play_classic_turn(&mut self, node: &mut Node<N>, direction: Direction) {
        let target = self.grid.step(node.snakes[0].head, direction);
        let Some(target) = target.filter(|&cell| !node.occupied.contains(cell)) else {
            return self.remove_snake(node, 0);
        };
        self.extend_head(node, 0, target);
        if node.food.contains(target) {
            node.remove_food(target);
        } else {
            self.retract_tail(node, 0);
        }
    }

    fn play_match_turn(&mut self, node: &mut Node<N>, moves: JointMove) {
        // A snake that hits a wall or runs out of health is gone before collisions are judged.
        let mut targets = [0; MAX_SEATS];
        for seat in node.living.iter() {
            let snake = &mut node.snakes[seat];
            let Some(target) = self.grid.step(snake.head, moves.of(seat)) else {
                self.remove_snake(node, seat);
                continue;
            };
            targets[seat] = target;
            snake.health = if node.food.contains(target) {
                FULL_HEALTH
            } else {
                let left = i32::from(snake.health.saturating_sub(1)) - self.grid.damage_on(target);
                left.clamp(0, FULL_HEALTH.into()) as u8
            };
            if snake.health == 0 {
                self.remove_snake(node, seat);
            } else {
                self.retract_tail(node, seat);
            }
        }

        let movers = node.living;
        let collides = |&seat: &usize| {
            let wins_head_to_head = |rival: usize| {
                targets[rival] == targets[seat]
                    && node.snakes[rival].length >= node.snakes[seat].length
            };
            node.occupied.contains(targets[seat])
                || movers.without(seat).iter().any(wins_head_to_head)
        };
        let crashed: Seats = movers.iter().filter(collides).collect();
        let food = node.food;
        for seat in movers.iter() {
            let eats = food.contains(targets[seat]);
            if eats {
                node.remove_food(targets[seat]);
            }
            if crashed.contains(seat) {
                self.remove_snake(node, seat);
                continue;
            }
            self.extend_head(node, seat, targets[seat]);
            let snake = &mut node.snakes[seat];
            let is_constrictor = !self.rules.tails_move();
            if eats || (is_constrictor && snake.stacked == 0) {
                snake.stacked += 1;
                snake.length += 1;
            }
            if is_constrictor {
                snake.health = FULL_HEALTH;
            }
        }
    }

    fn extend_head(&mut self, node: &mut Node<N>, seat: usize, cell: CellIndex) {
        let snake = &mut node.snakes[seat];
        let offset = snake.tail_offset + snake.length - snake.stacked;
        self.trails[seat][usize::from(offset)] = cell;
        snake.head = cell;
        snake.length += 1;
        node.occupied.insert(cell);
        node.partial_key ^= hash([SEGMENT, seat as u16, offset, cell]);
    }

    fn retract_tail(&self, node: &mut Node<N>, seat: usize) {
        let snake = &mut node.snakes[seat];
        snake.length -= 1;
        if snake.stacked > 0 {
            snake.stacked -= 1;
            return;
        }
        let cell = self.trails[seat][usize::from(snake.tail_offset)];
        node.occupied.remove(cell);
        node.partial_key ^= hash([SEGMENT, seat as u16, snake.tail_offset, cell]);
        snake.tail_offset += 1;
    }
}

impl<const N: usize> Node<N> {
    /// The Zobrist key. Two nodes of one search share it if they are the same position on the same
    /// ply.
    pub fn key(&self) -> u64 {
        self.living.iter().fold(self.partial_key ^ hash([PLY, self.ply, 0, 0]), |key, seat| {
            let snake = &self.snakes[seat];
            key ^ hash([VITALS, seat as u16, snake.health.into(), snake.stacked])
        })
    }

    /// Removes the food on `cell`, if there is one.
    pub fn remove_food(&mut self, cell: CellIndex) {
        if self.food.contains(cell) {
            self.food.remove(cell);
            self.partial_key ^= hash([FOOD, cell, 0, 0]);
        }
    }
}

/// Whether a [`Simulator`] plays `position` as the engine does: each snake has two segments or more
/// and no more than full health, and no two segments share a cell, except at a tail. Only a
/// Battlesnake log, which may start anywhere, can have a position that fails this.
pub fn can_simulate(position: &Position) -> bool {
    let mut is_taken = vec![false; position.board.area()];
    let mut cells = position.living().flat_map(|(_, snake)| snake.cells());
    position.living().all(|(_, snake)| snake.body.len() > 1 && snake.health <= FULL_HEALTH)
        && cells.all(|cell| !std::mem::replace(&mut is_taken[position.board.index(cell)], true))
}
