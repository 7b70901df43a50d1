//! Admission control for tasks, under a budget.
//!
//! Only a finished task is scored. So another task is begun beside those that are running only if
//! the budget is likely to pay for all of them. A task that would run alone is always begun.

use std::collections::HashMap;

use super::{Budget, Forecast};

/// A task is expected to cost at most this many times the mean of its player's earlier ones.
const SAFETY_FACTOR: f64 = 3.0;

pub struct Pacer<'a> {
    budget: &'a Budget<'a>,
    models: HashMap<String, ModelPace>,
}

struct ModelPace {
    running: usize,
    finished: usize,
    /// What a task is expected to cost until one has finished.
    worst_task_cost: f64,
}

impl<'a> Pacer<'a> {
    pub fn new(budget: &'a Budget<'a>, forecasts: &[Forecast]) -> Self {
        let pace = |forecast: &Forecast| {
            let &Forecast { finished, worst_task_cost, .. } = forecast;
            (forecast.player.clone(), ModelPace { running: 0, finished, worst_task_cost })
        };
        Self { budget, models: forecasts.iter().map(pace).collect() }
    }

    /// Whether a task of `players` may begin now.
    pub fn admits(&self, players: &[String]) -> bool {
        let running = self.expected_cost(|_, pace| pace.running);
        let added = self.expected_cost(|name, _| usize::from(players.contains(name)));
        running == 0.0 || added == 0.0 || running + added <= self.budget.unspent()
    }

    pub fn begin(&mut self, players: &[String]) {
        for pace in self.paces_of(players) {
            pace.running += 1;
        }
    }

    pub fn end(&mut self, players: &[String], is_finished: bool) {
        for pace in self.paces_of(players) {
            pace.running -= 1;
            pace.finished += usize::from(is_finished);
        }
    }

    fn paces_of(&mut self, players: &[String]) -> impl Iterator<Item = &mut ModelPace> {
        self.models.iter_mut().filter(|(name, _)| players.contains(name)).map(|(_, pace)| pace)
    }

    /// The most that some number of `tasks` of each model are expected to cost.
    fn expected_cost(&self, tasks: impl Fn(&String, &ModelPace) -> usize) -> f64 {
        let cost = |(name, pace): (&String, &ModelPace)| {
            let task_cost = match pace.finished {
                0 => pace.worst_task_cost,
                finished => SAFETY_FACTOR * self.budget.spent_by(name) / finished as f64,
            };
            tasks(name, pace) as f64 * task_cost
        };
        self.models.iter().map(cost).sum()
    }
}
