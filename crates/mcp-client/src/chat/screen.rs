//! What the chat prints. Models and servers wrote most of it, so all of it is made harmless.

use std::{
    collections::HashSet,
    io::{Write, stderr, stdout},
    time::Duration,
};

use console::{Style, Term, measure_text_width, style, truncate_str};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;
use snake_llm::{Progress, Tool, ToolCall};
use snake_shared::text::one_line;
use snake_system::terminal::printable;

use crate::ToolOutput;

/// The width of a line when the output is not a terminal.
const PIPED_WIDTH: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Voice {
    Answer,
    Reasoning,
}

/// What the chat prints.
#[derive(Default)]
pub struct Screen {
    spinner: Option<ProgressBar>,
    /// What is being streamed, and the white space at its end, held back in case nothing follows.
    stream: Option<(Voice, String)>,
    links: HashSet<String>,
}

impl Screen {
    /// Shows a spinner until the next output.
    pub fn wait(&mut self, label: &str) {
        self.settle();
        let look = ProgressStyle::with_template("{spinner:.green} {msg:.dim} {elapsed:.dim}");
        let spinner = ProgressBar::new_spinner()
            .with_style(look.unwrap_or_else(|_| ProgressStyle::default_spinner()))
            .with_message(one_line(label, 60).unwrap_or_default());
        if !spinner.is_hidden() {
            spinner.enable_steady_tick(Duration::from_millis(100));
            self.spinner = Some(spinner);
        }
    }

    /// Clears the spinner and ends a streamed line.
    pub fn settle(&mut self) {
        if let Some(spinner) = self.spinner.take() {
            spinner.finish_and_clear();
        }
        if self.stream.take().is_some() {
            print("\n");
        }
    }

    pub fn progress(&mut self, progress: Progress) {
        match progress {
            Progress::Text(text) => self.stream(Voice::Answer, text),
            // Only its dim colour sets reasoning apart from the answer.
            Progress::Reasoning(text) if console::colors_enabled() => {
                self.stream(Voice::Reasoning, text);
            }
            Progress::Reasoning(_) | Progress::Sending => {}
            Progress::Warning(text) => self.warn(text),
            Progress::Retry { cause, wait } => {
                self.warn(&format!("{cause}; trying again in {:.1} s", wait.as_secs_f64()));
            }
        }
    }

    fn stream(&mut self, voice: Voice, piece: &str) {
        let piece = printable(piece);
        let mut text = match &self.stream {
            Some((current, held)) if *current == voice => held.clone() + &piece,
            _ if piece.trim().is_empty() => return,
            _ => {
                self.settle();
                piece.trim_start().to_owned()
            }
        };
        let held = text.split_off(text.trim_end().len());
        let look = if voice == Voice::Reasoning { Style::new().dim() } else { Style::new() };
        print(look.apply_to(text));
        self.stream = Some((voice, held));
    }

    /// One line: the call, and what came of it.
    pub fn call(&mut self, call: &ToolCall, output: &ToolOutput) {
        self.settle();
        let arguments = match call.parse_arguments() {
            Ok(arguments) => {
                let pairs = arguments.iter().map(|(name, value)| match value {
                    // These are keys, and a terminal is often on show.
                    _ if name == "seat" || name == "host_key" => format!("{name}=…"),
                    Value::String(word) if !word.contains(' ') => format!("{name}={word}"),
                    _ => format!("{name}={value}"),
                });
                pairs.collect::<Vec<_>>().join(" ")
            }
            Err(_) => call.arguments.clone(),
        };
        let (mark, outcome) = match &output.state {
            _ if output.result.is_error => (style("✗").red(), output.result.text.clone()),
            Some(state) => (style("•").green(), state.to_string()),
            None => (style("•").green(), output.result.text.clone()),
        };
        let room = width().saturating_sub("• → ".chars().count() + 2);
        let outcome = fit(outcome.trim().lines().next().unwrap_or_default(), room);
        let call = format!("{} {arguments}", call.name);
        let call = fit(&call, (room / 2).max(room - measure_text_width(&outcome)));
        let outcome = fit(&outcome, room - measure_text_width(&call));
        print(format_args!("{mark} {call} {}\n", style(format!("→ {outcome}")).dim()));
        if let Some(url) = output.state.as_ref().and_then(|state| state.watch_url.as_ref()) {
            self.link(url);
        }
    }

    /// Prints a link to watch, the first time that it comes up.
    pub fn link(&mut self, url: &str) {
        let page = url.trim_end_matches("?room=main").trim_end_matches('/');
        if self.links.insert(page.to_owned()) {
            self.settle();
            print(format_args!("Watch at {}\n", style(printable(url)).cyan().underlined()));
        }
    }

    pub fn tools(&mut self, tools: &[Tool]) {
        let column = tools.iter().map(|tool| tool.name.len()).max().unwrap_or(0);
        for Tool { name, description, .. } in tools {
            self.say(&fit(&format!("{name:column$}  {description}"), width()));
        }
    }

    pub fn say(&mut self, text: &str) {
        self.settle();
        print(printable(text) + "\n");
    }

    pub fn note(&mut self, text: &str) {
        self.settle();
        print(format_args!("{}\n", style(printable(text)).dim()));
    }

    pub fn warn(&mut self, text: &str) {
        self.settle();
        let _ = writeln!(stderr(), "{}", style(printable(text)).for_stderr().yellow());
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.settle();
    }
}

/// Unlike `print!`, this does not panic when the reader of a pipe has left.
fn print(text: impl std::fmt::Display) {
    let _ = write!(stdout(), "{text}").and_then(|()| stdout().flush());
}

fn width() -> usize {
    Term::stdout().size_checked().map_or(PIPED_WIDTH, |(_, columns)| usize::from(columns).max(20))
}

fn fit(text: &str, columns: usize) -> String {
    truncate_str(&one_line(text, 1000).unwrap_or_default(), columns, "…").into_owned()
}
