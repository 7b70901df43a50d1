//! What the benchmarks share. Times are the thread's CPU time, which other load barely moves.

use std::{fmt, time::Duration};

use cpu_time::ThreadTime;
use snake_solver::stats::Mean;

/// The command line's words, without the flag that `cargo bench` adds.
pub fn arguments() -> Vec<String> {
    std::env::args().skip(1).filter(|word| word != "--bench").collect()
}

/// Measurements of one quantity. They display as the mean and its standard error.
#[derive(Default)]
pub struct Sample(pub Vec<f64>);

impl Sample {
    /// Runs `work` and adds its time in milliseconds.
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = ThreadTime::now();
        let result = work();
        self.0.push(start.elapsed().div_duration_f64(Duration::from_millis(1)));
        result
    }

    pub fn mean(&self) -> f64 {
        Mean::of(&self.0).map_or(f64::NAN, |mean| mean.value)
    }

    #[allow(dead_code, reason = "not every benchmark gives one")]
    pub fn median(&self) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted.get(sorted.len() / 2).copied().unwrap_or(f64::NAN)
    }

    pub fn max(&self) -> f64 {
        self.0.iter().copied().fold(0.0, f64::max)
    }
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let error = Mean::of(&self.0).and_then(|mean| mean.standard_error);
        let mean = self.mean();
        let error = error.unwrap_or_default();
        let digits = f.precision().unwrap_or(1);
        write!(f, "{mean:.digits$} ± {error:.digits$}")
    }
}
