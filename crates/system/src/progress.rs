//! The progress of a long job, on standard error.

use std::{io::Write, time::Duration};

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

/// A job that is done sooner than this writes nothing to a log.
const FIRST_LINE: Duration = Duration::from_millis(500);
const SHORTEST_PAUSE: Duration = Duration::from_secs(5);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

/// A bar in a terminal, which is cleared when this is dropped. Anywhere else, such as in a log or a
/// notebook, it writes a line within the first second, and then less and less often.
pub struct ProgressDisplay {
    bar: ProgressBar,
    /// The time from the start at which the next line is due.
    next_line: Mutex<Duration>,
}

impl ProgressDisplay {
    /// `noun` says what is counted, as in "3/25 games".
    pub fn new(total: usize, noun: &str) -> Self {
        let template = "{bar:24.green/dim} {pos}/{len} {prefix}{msg} {elapsed:.dim}";
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = ProgressBar::new(total as u64).with_style(style.progress_chars("━╸─"));
        Self { bar: bar.with_prefix(noun.to_owned()), next_line: Mutex::new(FIRST_LINE) }
    }

    /// Counts one more item as done. Any thread may call this.
    pub fn advance(&self) {
        self.bar.inc(1);
        self.log_if_due();
    }

    pub fn advance_to(&self, done: usize) {
        self.bar.set_position(done as u64);
        self.log_if_due();
    }

    /// Replaces the counts, and the `detail` that follows them.
    pub fn set(&self, done: usize, total: usize, detail: &str) {
        self.bar.set_length(total as u64);
        self.bar.set_message(format!(", {detail}"));
        self.advance_to(done);
    }

    /// Hides the bar while `print` writes to the terminal.
    pub fn suspend(&self, print: impl FnOnce()) {
        self.bar.suspend(print);
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }

    fn log_if_due(&self) {
        let bar = &self.bar;
        let elapsed = bar.elapsed();
        let mut next_line = self.next_line.lock();
        if bar.is_hidden() && elapsed >= *next_line {
            *next_line = elapsed + elapsed.clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
            let counts = format!("{}/{}", bar.position(), bar.length().unwrap_or_default());
            let _ = writeln!(std::io::stderr(), "{counts} {}{}", bar.prefix(), bar.message());
        }
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        self.clear();
    }
}
