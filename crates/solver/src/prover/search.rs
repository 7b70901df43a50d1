//! The exhaustive search for a walk through the cells that are free now.

use std::collections::HashSet;

use snake_shared::engine::{Direction, Position, Rng};

use super::{
    grid::{Grid, Place},
    reach::Reach,
};
use crate::work::{OutOfWork, WorkBudget};

/// The work of one step of the search, besides one for each cell that it surveys.
const WORK_PER_STEP: usize = 20;
/// The work limit of the first try. The search restarts with a growing limit, because one bad early
/// step can cost more than starting again.
const FIRST_TRY: usize = 20_000;

/// A depth-first search that prunes each branch which [`Reach`] shows cannot reach a goal.
pub struct Search {
    grid: Grid,
    head: Place,
    /// For each place, how many steps the tail must have taken for a walk that ends there to
    /// succeed.
    goals: Vec<usize>,
    /// The food's place. A step onto it does not count, because eating holds the tail still.
    food: Option<Place>,
    reach: Reach,
    /// A transposition table of the situations that have failed. Many walks leave the same cells
    /// free.
    failures: HashSet<Vec<u16>>,
    rng: Rng,
    walk: Vec<Direction>,
}

impl Search {
    /// A search for a walk that can step into a cell that the body has left, or that outlasts the
    /// body.
    ///
    /// Without one the snake must die, unless it fills the grid first.
    pub fn for_way_out(position: &Position) -> Self {
        let body = &position.snakes[0].body;
        let mut search = Self::for_steps(position, body.len());
        for (steps_to_leave, &cell) in (1..).zip(body.iter().rev()) {
            for beside in search.grid.around(search.grid.place(cell)) {
                search.goals[beside] = search.goals[beside].min(steps_to_leave);
            }
        }
        search.food = position.food.first().map(|&food| search.grid.place(food));
        search
    }

    /// A search for a walk of this many `steps`.
    pub fn for_steps(position: &Position, steps: usize) -> Self {
        let grid = Grid::of(position);
        Self {
            head: grid.place(position.snakes[0].head()),
            goals: vec![steps; grid.is_free.len()],
            food: None,
            reach: Reach::new(&grid),
            grid,
            failures: HashSet::new(),
            rng: Rng::new(0),
            walk: Vec::new(),
        }
    }

    /// A search for a way out that avoids the food.
    pub fn for_way_out_without_eating(position: &Position) -> Self {
        let mut search = Self::for_way_out(position);
        for &food in &position.food {
            search.grid.set_free(food, false);
        }
        search
    }

    /// The most steps that any walk could have.
    pub fn step_limit(&mut self) -> usize {
        self.reach.survey(&self.grid, self.head);
        self.reach.latest().map(|(_, steps)| steps).max().unwrap_or(0)
    }

    /// Returns a walk, or `None` if there is none. Ties are broken at random, so each call may find
    /// another.
    pub fn find(&mut self, work: &mut WorkBudget) -> Result<Option<Vec<Direction>>, OutOfWork> {
        work.spend(self.goals.len())?;
        let mut limit = FIRST_TRY;
        loop {
            self.walk.clear();
            match work.limited(limit, |work| self.extend(self.head, 0, work)) {
                Err(OutOfWork) if work.left() > 0 => limit += limit / 4,
                is_found => return Ok(is_found?.then(|| self.walk.clone())),
            }
        }
    }

    /// Whether the walk so far, in which the tail took `steps`, can go on to a goal.
    fn extend(
        &mut self,
        head: Place,
        steps: usize,
        work: &mut WorkBudget,
    ) -> Result<bool, OutOfWork> {
        if steps >= self.goals[head] {
            return Ok(true);
        }
        self.reach.survey(&self.grid, head);
        work.spend(self.reach.latest().len() + WORK_PER_STEP)?;
        if self.reach.latest().all(|(place, more)| steps + more < self.goals[place]) {
            return Ok(false);
        }
        // The rest of the walk depends only on the reachable cells and on the steps taken.
        let places = self.reach.latest().map(|(place, _)| place);
        let situation = places.chain([steps]).map(|number| number as u16).collect();
        if self.failures.contains(&situation) {
            return Ok(false);
        }
        for (_, direction, next) in self.ranked_steps(head).into_iter().flatten() {
            self.grid.is_free[next] = false;
            self.walk.push(direction);
            let is_found = self.extend(next, steps + usize::from(self.food != Some(next)), work);
            self.grid.is_free[next] = true;
            if is_found? {
                return Ok(true);
            }
            self.walk.pop();
        }
        self.failures.insert(situation);
        Ok(false)
    }

    /// The possible steps, in Warnsdorff's order: a cell with fewer exits comes first, as it wastes
    /// less room.
    fn ranked_steps(&mut self, head: Place) -> [Option<(usize, Direction, Place)>; 4] {
        let Self { grid, rng, .. } = self;
        let rank =
            |(direction, next)| (grid.exits(next).count() * 4 + rng.below(4), direction, next);
        let mut exits = grid.exits(head).map(rank);
        let mut steps = std::array::from_fn(|_| exits.next());
        steps.sort_unstable_by_key(|step| step.map(|(rank, ..)| rank));
        steps
    }
}
