//! Printing the chat. Models and servers wrote most of the text, so terminal control characters are
//! removed from all of it.

use std::{
    collections::HashSet,
    fmt::Display,
    io::{Write, stderr, stdout},
    time::Duration,
};

use console::{Style, Term, measure_text_width, style, truncate_str};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;
use snake_llm::{Progress, Tool, ToolCall};
use snake_shared::text::one_line;
use snake_system::terminal::printable;

use crate::{ChatEvent, ToolOutput};

/// The width of a line when the output is not a terminal.
const PIPED_WIDTH: usize = 200;
/// The arguments whose values are hidden, because they are keys and a terminal is often on show.
const SECRET_ARGUMENTS: [&str; 2] = ["seat", "host_key"];

/// The chat's standard output and standard error.
#[derive(Default)]
pub struct Screen {
    spinner: Option<ProgressBar>,
    stream: Option<Stream>,
    /// The pages whose links have been printed.
    shown_pages: HashSet<String>,
}

/// Text that is being printed as it arrives.
struct Stream {
    kind: StreamKind,
    /// White space that is held back, so that it is never printed if no text follows it.
    trailing_space: String,
}

#[derive(Clone, Copy, PartialEq)]
enum StreamKind {
    Answer,
    Reasoning,
}

impl Screen {
    pub fn show(&mut self, event: ChatEvent) {
        match event {
            ChatEvent::Asking(model) => self.show_spinner(model),
            ChatEvent::Progress(progress) => self.show_progress(progress),
            ChatEvent::Replied(_) => {}
            ChatEvent::CallStarted(call) => self.show_spinner(&call.name),
            ChatEvent::CallFinished { call, output, .. } => self.show_call(call, output),
            ChatEvent::Note(text) => self.note(text),
            ChatEvent::Warning(text) => self.warn(text),
        }
    }

    /// Shows a spinner until the next output.
    pub fn show_spinner(&mut self, label: &str) {
        self.finish_line();
        let look = ProgressStyle::with_template("{spinner:.green} {msg:.dim} {elapsed:.dim}");
        let spinner = ProgressBar::new_spinner()
            .with_style(look.unwrap_or_else(|_| ProgressStyle::default_spinner()))
            .with_message(one_line(label, 60).unwrap_or_default());
        if !spinner.is_hidden() {
            spinner.enable_steady_tick(Duration::from_millis(100));
            self.spinner = Some(spinner);
        }
    }

    /// Clears the spinner, and ends the line of any streamed text.
    pub fn finish_line(&mut self) {
        if let Some(spinner) = self.spinner.take() {
            spinner.finish_and_clear();
        }
        if self.stream.take().is_some() {
            print("\n");
        }
    }

    /// Prints the link to a page where the game can be watched, unless it has been printed before.
    pub fn show_link(&mut self, url: &str) {
        let page = url.trim_end_matches("?room=main").trim_end_matches('/');
        if self.shown_pages.insert(page.to_owned()) {
            self.finish_line();
            print(format_args!("Watch at {}\n", style(printable(url)).cyan().underlined()));
        }
    }

    pub fn list_tools(&mut self, tools: &[Tool]) {
        let name_width = tools.iter().map(|tool| tool.name.len()).max().unwrap_or(0);
        for Tool { name, description, .. } in tools {
            self.say(&fit(&format!("{name:name_width$}  {description}"), line_width()));
        }
    }

    /// Prints a line of ordinary text.
    pub fn say(&mut self, text: &str) {
        self.finish_line();
        print(printable(text) + "\n");
    }

    /// Prints a dimmed line.
    pub fn note(&mut self, text: &str) {
        self.finish_line();
        print(format_args!("{}\n", style(printable(text)).dim()));
    }

    /// Prints a line to the standard error.
    pub fn warn(&mut self, text: &str) {
        self.finish_line();
        let _ = writeln!(stderr(), "{}", style(printable(text)).for_stderr().yellow());
    }

    fn show_progress(&mut self, progress: Progress) {
        match progress {
            Progress::Text(text) => self.stream(StreamKind::Answer, text),
            // Reasoning is hidden without colours, because only its dimness sets it apart.
            Progress::Reasoning(text) if console::colors_enabled() => {
                self.stream(StreamKind::Reasoning, text);
            }
            Progress::Reasoning(_) | Progress::Sending => {}
            Progress::Warning(text) => self.warn(text),
            Progress::Retry { cause, wait } => {
                self.warn(&format!("{cause}; trying again in {:.1} s", wait.as_secs_f64()));
            }
        }
    }

    /// Prints the next fragment of a stream, which neither starts nor ends with white space.
    fn stream(&mut self, kind: StreamKind, fragment: &str) {
        let fragment = printable(fragment);
        let mut text = match &self.stream {
            Some(stream) if stream.kind == kind => stream.trailing_space.clone() + &fragment,
            _ if fragment.trim().is_empty() => return,
            _ => {
                self.finish_line();
                fragment.trim_start().to_owned()
            }
        };
        let trailing_space = text.split_off(text.trim_end().len());
        let look = match kind {
            StreamKind::Answer => Style::new(),
            StreamKind::Reasoning => Style::new().dim(),
        };
        print(look.apply_to(text));
        self.stream = Some(Stream { kind, trailing_space });
    }

    /// Prints a call and its result on one line. If both are long, each gets half of the line.
    fn show_call(&mut self, call: &ToolCall, output: &ToolOutput) {
        self.finish_line();
        let is_error = output.result.is_error;
        let mark = if is_error { style("✗").red() } else { style("•").green() };
        let result = match &output.state {
            Some(state) if !is_error => state.to_string(),
            _ => output.result.text.clone(),
        };
        let width = line_width().saturating_sub("• → ".chars().count() + 2);
        let result = fit(result.trim().lines().next().unwrap_or_default(), width);
        let call = fit(&describe(call), (width / 2).max(width - measure_text_width(&result)));
        let result = fit(&result, width - measure_text_width(&call));
        print(format_args!("{mark} {call} {}\n", style(format!("→ {result}")).dim()));
        if let Some(url) = output.state.as_ref().and_then(|state| state.watch_url.as_ref()) {
            self.show_link(url);
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.finish_line();
    }
}

/// The tool's name and its arguments as `name=value`, or as they were written if they are invalid.
fn describe(call: &ToolCall) -> String {
    let Ok(arguments) = call.parse_arguments() else {
        return format!("{} {}", call.name, call.arguments);
    };
    let pairs = arguments.iter().map(|(name, value)| match value {
        _ if SECRET_ARGUMENTS.contains(&name.as_str()) => format!(" {name}=…"),
        Value::String(word) if !word.contains(' ') => format!(" {name}={word}"),
        _ => format!(" {name}={value}"),
    });
    call.name.clone() + &pairs.collect::<String>()
}

/// Unlike `print!`, this does not panic when the reader of a pipe has left.
fn print(text: impl Display) {
    let _ = write!(stdout(), "{text}").and_then(|()| stdout().flush());
}

fn line_width() -> usize {
    Term::stdout().size_checked().map_or(PIPED_WIDTH, |(_, columns)| usize::from(columns).max(20))
}

/// `text` on one line, truncated to `columns`.
fn fit(text: &str, columns: usize) -> String {
    truncate_str(&one_line(text, 1000).unwrap_or_default(), columns, "…").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_is_described_briefly_and_without_its_keys() {
        let cases = [
            ("", "go"),
            (r#"{"to":"up","steps":2}"#, "go to=up steps=2"),
            (r#"{"note":"two words"}"#, r#"go note="two words""#),
            (r#"{"seat":"s3cret","host_key":"s3cret"}"#, "go seat=… host_key=…"),
            (r#"{"to":"#, r#"go {"to":"#),
        ];
        for (arguments, expected) in cases {
            let call =
                ToolCall { name: "go".into(), arguments: arguments.into(), ..ToolCall::default() };
            assert_eq!(describe(&call), expected);
        }
    }
}
