//! Why tasks were left unscored, and which finished ones therefore count.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// One game, puzzle or match.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TaskId {
    pub seed: u64,
    /// In the order of their seats.
    pub players: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// The model or its provider's filter declined a position.
    Declined,
    /// The replies to a position were all empty or cut short.
    Unanswered,
    /// A request failed, and the provider then answered others.
    Failed,
    /// A request failed, and for all that is known so would any other.
    Outage,
}

/// The latest reason why a task could not be finished, as `results.json` keeps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    #[serde(flatten)]
    pub task: TaskId,
    /// The player whose provider or webhook was at fault.
    pub player: String,
    pub kind: FaultKind,
    pub cause: String,
}

/// How far one task has come.
#[derive(Clone, Copy)]
pub enum TaskState {
    Finished,
    Begun,
    Unbegun,
}

/// The faults of the tasks that are unfinished.
#[derive(Clone, Default)]
pub struct Faults(BTreeMap<TaskId, Fault>);

impl FromIterator<Fault> for Faults {
    fn from_iter<I: IntoIterator<Item = Fault>>(faults: I) -> Self {
        Self(faults.into_iter().map(|fault| (fault.task.clone(), fault)).collect())
    }
}

impl Faults {
    pub fn insert(&mut self, fault: Fault) {
        self.0.insert(fault.task.clone(), fault);
    }

    pub fn clear(&mut self, task: &TaskId) {
        self.0.remove(task);
    }

    pub fn kind_of(&self, task: &TaskId) -> Option<FaultKind> {
        self.0.get(task).map(|fault| fault.kind)
    }

    /// Notes that the outage on `task` was particular to it.
    pub fn narrow_outage(&mut self, task: &TaskId) {
        if let Some(fault) = self.0.get_mut(task) {
            fault.kind = FaultKind::Failed;
        }
    }

    pub fn to_vec(&self) -> Vec<Fault> {
        self.0.values().cloned().collect()
    }

    /// How many tasks of one series, from its first, may be counted.
    ///
    /// Short games finish first, so counting every finished game of a stopped run would bias its
    /// figures. They stop at the first gap instead. A task that was skipped for a fault of its own
    /// is not a gap. But a long or hard one is likelier to meet a fault, so only a quarter may be
    /// skipped, apart from those that were declined before any move.
    pub fn countable(&self, series: &[(TaskId, TaskState)]) -> usize {
        let mut skips_left = (series.len() / 4).max(1);
        let is_gap = |(task, state): &(TaskId, TaskState)| match (state, self.kind_of(task)) {
            (TaskState::Finished, _) | (TaskState::Unbegun, Some(FaultKind::Declined)) => false,
            (_, None | Some(FaultKind::Outage)) => true,
            _ if skips_left == 0 => true,
            _ => {
                skips_left -= 1;
                false
            }
        };
        series.iter().position(is_gap).unwrap_or(series.len())
    }

    /// A sentence for each player and cause. `noun` is what a seed is called.
    pub fn warnings(&self, noun: &str) -> Vec<String> {
        const MOST_SEEDS: usize = 12;
        let mut groups = BTreeMap::<_, Vec<&Fault>>::new();
        for fault in self.0.values() {
            groups.entry((&fault.player, fault.kind as u8)).or_default().push(fault);
        }
        let sentence = |faults: Vec<&Fault>| {
            let Fault { player, kind, cause, .. } = faults[0];
            let mut seeds = Vec::from_iter(faults.iter().map(|it| it.task.seed.to_string()));
            seeds.dedup();
            let plural = if seeds.len() > 1 { "s" } else { "" };
            let more = seeds.split_off(seeds.len().min(MOST_SEEDS)).len();
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            let verdict = if *kind == FaultKind::Outage { "Not scored" } else { "Skipped" };
            let (seeds, cause) = (seeds.join(", "), cause.trim_end_matches('.'));
            format!("{verdict} for {player}: {noun}{plural} {seeds}{more}. Cause: {cause}.")
        };
        groups.into_values().map(sentence).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A letter for each task: finished, waiting, declined at once or later, failed, or an outage.
    fn countable(series: &str) -> usize {
        let mut faults = Faults::default();
        let task = |(seed, letter)| {
            let task = TaskId { seed, players: Vec::new() };
            let (state, kind) = match letter {
                '#' => (TaskState::Finished, None),
                '.' => (TaskState::Begun, None),
                'd' => (TaskState::Unbegun, Some(FaultKind::Declined)),
                'D' => (TaskState::Begun, Some(FaultKind::Declined)),
                'f' => (TaskState::Begun, Some(FaultKind::Failed)),
                _ => (TaskState::Begun, Some(FaultKind::Outage)),
            };
            if let Some(kind) = kind {
                let (player, cause) = Default::default();
                faults.insert(Fault { task: task.clone(), player, kind, cause });
            }
            (task, state)
        };
        let series = Vec::from_iter((0..).zip(series.chars()).map(task));
        faults.countable(&series)
    }

    #[test]
    fn figures_stop_at_the_first_gap_and_step_over_a_few_skips() {
        let cases = [
            ("####", 4),
            ("#.##", 1),
            ("#o##", 1),
            ("#f##", 4),
            ("ddd#", 4),
            ("D#f#", 2),
            ("D#f#####", 8),
        ];
        for (series, expected) in cases {
            assert_eq!(countable(series), expected, "{series}");
        }
    }
}
