//! Statistics, and the tables in which they are printed.

use std::{process::ExitCode, time::Duration};

/// Prints tables of figures, and remembers which figures missed their limits.
#[derive(Default)]
pub struct Report {
    misses: Vec<String>,
}

/// What the relay's figure must not exceed.
#[derive(Clone, Copy)]
pub enum Limit {
    None,
    AtMost(f64),
    /// A multiple of the first peer's figure.
    TimesPeer(f64),
}

impl Report {
    /// Begins a table with a column for each server, the relay first.
    pub fn section(&mut self, title: &str, columns: &[&str]) {
        let ratio = columns.get(1).map(|peer| format!("÷ {peer}"));
        let headings = columns.iter().copied().chain(ratio.as_deref());
        println!("\n{title}\n  {:46}{}", "", cells(headings));
    }

    /// Prints one figure for each column.
    pub fn row(&mut self, label: &str, figures: &[f64], limit: Limit) {
        let ratio = figures.get(1).map(|peer| figures[0] / peer).filter(|ratio| ratio.is_finite());
        let shown = figures.iter().map(|&figure| rounded(figure));
        let ratio_text = ratio.map(|ratio| format!("{ratio:.2}×")).unwrap_or_default();
        let ratio_cell = (figures.len() > 1).then_some(ratio_text);
        let verdict = match limit {
            Limit::None => String::new(),
            Limit::AtMost(most) => self.judge(label, figures[0] <= most, &most.to_string()),
            Limit::TimesPeer(most) => {
                self.judge(label, ratio.is_some_and(|ratio| ratio <= most), &format!("{most}×"))
            }
        };
        println!("  {label:46}{}{verdict}", cells(shown.chain(ratio_cell)));
    }

    /// Prints whether `claim` holds, and counts it as a miss if it does not.
    pub fn require(&mut self, claim: &str, holds: bool) {
        println!("  {claim}: {}", if holds { "yes" } else { "NO" });
        if !holds {
            self.misses.push(claim.to_owned());
        }
    }

    /// Prints the misses. The exit code is a failure if there are any.
    pub fn conclude(self) -> ExitCode {
        if self.misses.is_empty() {
            println!("\nEvery limit holds.");
            return ExitCode::SUCCESS;
        }
        println!("\nMissed: {}.", self.misses.join("; "));
        ExitCode::FAILURE
    }

    fn judge(&mut self, label: &str, holds: bool, limit: &str) -> String {
        if !holds {
            self.misses.push(label.to_owned());
        }
        format!("   {} {limit}", if holds { "within" } else { "OVER" })
    }
}

fn cells(texts: impl Iterator<Item = impl AsRef<str>>) -> String {
    texts.map(|text| format!("{:>11}", text.as_ref())).collect()
}

/// Formats `figure` with about three significant digits. Any further digits would be noise.
fn rounded(figure: f64) -> String {
    let decimals = match figure.abs() {
        size if size >= 100.0 || size.fract() == 0.0 => 0,
        10.0.. => 1,
        1.0.. => 2,
        _ => 3,
    };
    format!("{figure:.decimals$}")
}

/// The nearest-rank percentile of `values`. With no values it is NaN, which misses every limit.
pub fn percentile(values: impl IntoIterator<Item = f64>, percent: usize) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_unstable_by(f64::total_cmp);
    let rank = (values.len() * percent).div_ceil(100);
    values.get(rank.saturating_sub(1)).copied().unwrap_or(f64::NAN)
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    percentile(values, 50)
}

/// One figure's median over the runs of each server.
pub fn medians<Run>(servers: &[Vec<Run>], figure: impl Fn(&Run) -> f64) -> Vec<f64> {
    servers.iter().map(|runs| median(runs.iter().map(&figure))).collect()
}

pub fn ms(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentile_is_the_value_at_its_rank() {
        let values = || (1..=200).rev().map(f64::from);
        assert_eq!(
            [50, 99, 100].map(|percent| percentile(values(), percent)),
            [100.0, 198.0, 200.0]
        );
        assert_eq!(median([3.0, 9.0, 1.0]), 3.0);
    }

    #[test]
    fn a_figure_that_is_over_its_limit_or_absent_is_a_miss() {
        let mut report = Report::default();
        report.row("equal", &[6.0], Limit::AtMost(6.0));
        report.row("over", &[6.1], Limit::AtMost(6.0));
        report.row("absent", &[median([])], Limit::AtMost(6.0));
        report.row("near the peer", &[11.0, 10.0, 1.0], Limit::TimesPeer(1.2));
        report.row("far from it", &[13.0, 10.0, 99.0], Limit::TimesPeer(1.2));
        assert_eq!(report.misses, ["over", "absent", "far from it"]);
    }
}
