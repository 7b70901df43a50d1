//! Taking over a snake that a person or a model has left anywhere.
//!
//! Every plan made here ends with the certificate or by eating, so recovery always makes progress.

use std::cmp::Reverse;

use snake_shared::engine::{Board, Cell, Direction, Position, Rng};

use super::{settle::settle, streets::Streets, trail::Trail};

/// The work limit of `reach_certificate` and of `eat`, in steps tried for each cell of the board.
const WORK_PER_CELL: usize = 200;
/// The most work that one call of [`recover`] can take, for each cell of the board.
pub const MOST_STEPS_PER_CELL: usize = 2 * WORK_PER_CELL;
/// The work limit of one escape, for each step that the escape has to last.
const WORK_PER_STEP: usize = 6;

/// Moves that reach the certificate, or else the food. The list is empty if neither was found.
pub fn recover(streets: &[Streets; 2], position: &Position, food: Cell) -> Vec<Direction> {
    let mut rng = Rng::new(position.board.index(position.snakes[0].head()) as u64);
    let mut work = WORK_PER_CELL * position.board.area();
    reach_certificate(streets, position, food, &mut rng, &mut work)
        .unwrap_or_else(|| eat(position, food, &mut rng))
}

/// Generates random escapes that avoid the food, and tries to settle on the streets from points
/// along each.
pub fn reach_certificate(
    streets: &[Streets; 2],
    position: &Position,
    food: Cell,
    rng: &mut Rng,
    work: &mut usize,
) -> Option<Vec<Direction>> {
    let body = &position.snakes[0].body;
    let starts = streets.each_ref().map(|streets| Trail::new(streets, body, body.len()));
    // The first escape is no move at all.
    let mut escape: Vec<Cell> = Vec::new();
    while *work > 0 {
        for mut trail in starts.clone() {
            let streets = trail.streets;
            for taken in 0..=escape.len() {
                if taken > 0 {
                    trail.advance(streets.node(escape[taken - 1]));
                }
                // Neighbouring points tend to fail together, so only a random sample is tried.
                if taken < escape.len() && rng.below(taken + 4) >= 3 {
                    continue;
                }
                let allowed = (3 * body.len()).min(*work);
                let mut left = allowed;
                let route = settle(&mut trail, streets.node(food), &mut left);
                *work -= allowed - left;
                if let Some(route) = route {
                    let head = escape[..taken].last().unwrap_or(&body[0]);
                    let mut moves = directions(&position.board, body[0], &escape[..taken]);
                    moves.extend(streets.moves(*head, &route, food));
                    return Some(moves);
                }
            }
        }
        escape = Escape::new(position, food, false, rng).search(work);
    }
    None
}

/// The way to the food after which the snake was found to live longest; empty if there is none.
fn eat(position: &Position, food: Cell, rng: &mut Rng) -> Vec<Direction> {
    let body = &position.snakes[0].body;
    let mut work = WORK_PER_CELL * position.board.area();
    let mut best = (0, Vec::new());
    while work > 0 && best.0 <= body.len() {
        let mut cells = Escape::new(position, food, true, rng).search(&mut work);
        if let Some(meal) = cells.iter().position(|&cell| cell == food) {
            let lived = cells.split_off(meal + 1).len() + 1;
            if lived > best.0 {
                best = (lived, cells);
            }
        }
    }
    directions(&position.board, body[0], &best.1)
}

fn directions(board: &Board, head: Cell, cells: &[Cell]) -> Vec<Direction> {
    let before = std::iter::once(&head).chain(cells);
    before.zip(cells).map_while(|(&from, &to)| board.direction_between(from, to)).collect()
}

/// A random depth-first search, in any direction, for a walk that outlasts the present body.
struct Escape<'a> {
    board: &'a Board,
    head: Cell,
    food: Cell,
    /// Whether the walk must pass the food. If not, it must avoid it.
    must_eat: bool,
    length: usize,
    /// For each cell, how many steps the tail must take before the head may enter.
    free_at: Vec<usize>,
    /// The range of the random term that is added to each step's merit.
    noise: usize,
    rng: &'a mut Rng,
    work: usize,
    walk: Vec<Cell>,
    /// The walk that lasted longest, and for how many steps. If it must eat, they count from the
    /// meal.
    best: (usize, Vec<Cell>),
}

impl<'a> Escape<'a> {
    fn new(position: &'a Position, food: Cell, must_eat: bool, rng: &'a mut Rng) -> Self {
        let board = &position.board;
        let body = &position.snakes[0].body;
        let mut free_at = vec![0; board.area()];
        for (steps, &cell) in (1..).zip(body.iter().rev()) {
            free_at[board.index(cell)] = steps;
        }
        let head = body[0];
        let length = body.len();
        let noise = 2 << rng.below(4);
        Self {
            board,
            head,
            food,
            must_eat,
            length,
            free_at,
            noise,
            rng,
            work: 0,
            walk: Vec::new(),
            best: (0, Vec::new()),
        }
    }

    fn search(mut self, work: &mut usize) -> Vec<Cell> {
        let across = usize::from(self.board.width() + self.board.height());
        let allowed = WORK_PER_STEP * (self.length + across);
        self.work = allowed;
        self.extend(self.head, 0, (!self.must_eat).then_some(0));
        *work = work.saturating_sub(allowed - self.work + across);
        self.best.1
    }

    /// Extends the walk from `head`, and returns whether the search is over.
    ///
    /// `lived` is the number of steps since eating, or `None` while the walk has yet to eat.
    fn extend(&mut self, head: Cell, now: usize, lived: Option<usize>) -> bool {
        let is_over = lived > Some(self.length) || self.work == 0;
        if !is_over {
            self.work -= 1;
            for (_, next) in self.ranked_steps(head, now, lived.is_none()).into_iter().flatten() {
                let eats = next == self.food && lived.is_none();
                let (now, lived) =
                    if eats { (now, Some(1)) } else { (now + 1, lived.map(|n| n + 1)) };
                let length = self.length + usize::from(self.must_eat && lived.is_some());
                let was =
                    std::mem::replace(&mut self.free_at[self.board.index(next)], now + length);
                self.walk.push(next);
                if self.extend(next, now, lived) {
                    return true;
                }
                self.walk.pop();
                self.free_at[self.board.index(next)] = was;
            }
        }
        if let Some(lived) = lived.filter(|&lived| lived > self.best.0) {
            self.best = (lived, self.walk.clone());
        }
        is_over
    }

    /// The possible steps, best first: toward the food, or else along an edge, which wastes no
    /// room.
    fn ranked_steps(
        &mut self,
        head: Cell,
        now: usize,
        seeks_food: bool,
    ) -> [Option<(usize, Cell)>; 4] {
        let free_beside = |cell, now| {
            let is_free = |&next: &Cell| self.free_at[self.board.index(next)] <= now;
            Direction::ALL.map(|way| self.board.step(cell, way).filter(is_free))
        };
        let mut steps = free_beside(head, now).map(|next| {
            let next = next.filter(|&next| self.must_eat || next != self.food)?;
            let openings = free_beside(next, now + 1).iter().flatten().count();
            let pull = usize::from(
                seeks_food
                    && self.board.distance(next, self.food) < self.board.distance(head, self.food),
            );
            Some((2 * (4 - openings) + 4 * pull + self.rng.below(self.noise), next))
        });
        steps.sort_unstable_by_key(|step| Reverse(step.map(|(merit, _)| merit)));
        steps
    }
}
