//! When, and by which release, the tasks in the results were played.

use serde::{Deserialize, Serialize};
use snake_system::clock;

/// One run of the command that added to the results.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    /// The time in UTC. It and the version are absent if the run was made before results recorded
    /// them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    started_at: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    snake_mcp_version: Option<String>,
    pub players: Vec<String>,
}

impl Run {
    pub fn starting_now(players: Vec<String>) -> Self {
        let snake_mcp_version = Some(env!("CARGO_PKG_VERSION").into());
        Self { started_at: Some(clock::rfc3339()), snake_mcp_version, players }
    }

    pub fn unrecorded(players: Vec<String>) -> Self {
        Self { started_at: None, snake_mcp_version: None, players }
    }
}

/// A sentence about the dates and the versions of `runs`, which are in order of time.
pub fn describe_runs(runs: &[Run]) -> String {
    let dates = Vec::from_iter(runs.iter().filter_map(|run| run.started_at.as_ref()?.get(..10)));
    let mut versions = Vec::from_iter(runs.iter().filter_map(|run| run.snake_mcp_version.clone()));
    versions.dedup();
    let when = match dates[..] {
        [] => return "The date and the version of snake-mcp were not recorded.".into(),
        [first, .., last] if first != last => format!("from {first} to {last}"),
        [date, ..] => format!("on {date}"),
    };
    let earlier = if dates.len() < runs.len() { ", and in part at an unrecorded date" } else { "" };
    format!("Played {when} with snake-mcp {}{earlier}.", versions.join(" and "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_claimed_only_for_the_runs_that_recorded_one() {
        let run = |date: &str, version: &str| Run {
            started_at: Some(format!("{date}T12:00:00Z")),
            snake_mcp_version: Some(version.into()),
            players: Vec::new(),
        };
        let old = || Run::unrecorded(Vec::new());
        let cases = [
            (vec![run("2027-01-02", "1"); 2], "Played on 2027-01-02 with snake-mcp 1."),
            (
                vec![run("2027-01-02", "1"), run("2027-03-04", "2")],
                "Played from 2027-01-02 to 2027-03-04 with snake-mcp 1 and 2.",
            ),
            (
                vec![old(), run("2027-01-02", "1")],
                "Played on 2027-01-02 with snake-mcp 1, and in part at an unrecorded date.",
            ),
            (vec![old()], "The date and the version of snake-mcp were not recorded."),
        ];
        for (runs, expected) in cases {
            assert_eq!(describe_runs(&runs), expected);
        }
    }
}
