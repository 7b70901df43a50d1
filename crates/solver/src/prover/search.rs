//! The exhaustive search for a walk through the cells that are free now.

use std::collections::HashSet;

use snake_shared::engine::{Direction, Position, Rng};

use super::{
    grid::{Grid, Place},
    reach::Reach,
    work::{OutOfWork, Work},
};

/// The work of one step of the search, besides one for each cell that it surveys.
const WORK_PER_STEP: usize = 20;
/// The work of the first try. One wrong step early on can cost more than starting again.
const FIRST_TRY: usize = 20_000;

/// A depth-first search, which leaves out what [`Reach`] shows to be hopeless.
pub struct Search {
    grid: Grid,
    head: Place,
    /// For each place, the steps of the tail after which a walk that stands there has succeeded.
    goals: Vec<usize>,
    /// Where a step does not count, since eating holds the tail still.
    food: Option<Place>,
    reach: Reach,
    /// What has been searched in vain. Many walks leave the same cells to go on through.
    failures: HashSet<Vec<u16>>,
    rng: Rng,
    walk: Vec<Direction>,
}

impl Search {
    /// For a walk that can step into a cell that the body has left, or that outlasts the body.
    ///
    /// Without one the snake must die, unless it fills the grid first.
    pub fn for_way_out(game: &Position) -> Self {
        let body = &game.snakes[0].body;
        let mut search = Self::for_steps(game, body.len());
        for (steps_to_leave, &cell) in (1..).zip(body.iter().rev()) {
            for beside in search.grid.around(search.grid.place(cell)) {
                search.goals[beside] = search.goals[beside].min(steps_to_leave);
            }
        }
        search.food = game.food.first().map(|&food| search.grid.place(food));
        search
    }

    /// For a walk of this many `steps`.
    pub fn for_steps(game: &Position, steps: usize) -> Self {
        let grid = Grid::of(game);
        Self {
            head: grid.place(game.snakes[0].head()),
            goals: vec![steps; grid.is_free.len()],
            food: None,
            reach: Reach::new(&grid),
            grid,
            failures: HashSet::new(),
            rng: Rng::new(0),
            walk: Vec::new(),
        }
    }

    /// As [`Search::for_way_out`], among the walks that do not eat.
    pub fn for_way_out_without_eating(game: &Position) -> Self {
        let mut search = Self::for_way_out(game);
        game.food.iter().for_each(|&food| search.grid.set_free(food, false));
        search
    }

    /// The most steps that any walk could have.
    pub fn step_limit(&mut self) -> usize {
        self.reach.survey(&self.grid, self.head);
        self.reach.latest().map(|(_, steps)| steps).max().unwrap_or(0)
    }

    /// A walk, or `None` if there is none. Each call chooses afresh among steps that look alike.
    pub fn find(&mut self, work: &mut Work) -> Result<Option<Vec<Direction>>, OutOfWork> {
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
    fn extend(&mut self, head: Place, steps: usize, work: &mut Work) -> Result<bool, OutOfWork> {
        if steps >= self.goals[head] {
            return Ok(true);
        }
        self.reach.survey(&self.grid, head);
        work.spend(self.reach.latest().len() + WORK_PER_STEP)?;
        if self.reach.latest().all(|(place, more)| steps + more < self.goals[place]) {
            return Ok(false);
        }
        // All that the rest of the walk depends on.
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

    /// Those with the fewest exits come first, since they waste the least room.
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
