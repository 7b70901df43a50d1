//! Logs, which go to stderr because stdout may be carrying MCP.

use clap::ValueEnum;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

#[derive(clap::Args)]
pub struct Logging {
    /// How much to log: off, error, warn, info or debug
    #[arg(long, env = "SNAKE_MCP_LOG", value_name = "LEVEL", default_value = "info")]
    log: LevelFilter,

    /// How to write each log line
    #[arg(long, env = "SNAKE_MCP_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Logging {
    /// Logs warnings and errors as text, for a command that has no logging flags.
    pub fn start_for_warnings() {
        Self { log: LevelFilter::WARN, log_format: Format::Text }.start();
    }

    pub fn start(&self) {
        // Only this workspace's crates log, because libraries quote whole requests, keys included.
        let ours = Targets::new().with_target("snake_", self.log);
        let lines =
            fmt::layer().with_writer(std::io::stderr).with_target(false).log_internal_errors(false);
        let lines = match self.log_format {
            Format::Text => lines.boxed(),
            Format::Json => lines.json().flatten_event(true).boxed(),
        };
        tracing_subscriber::registry().with(lines).with(ours).init();
    }
}
