//! The log: one JSON object for each line that passes, and for each event.

use std::{
    fs::{File, OpenOptions},
    io::{self, Write},
    path::Path,
    sync::Arc,
    time::SystemTime,
};

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json, value::RawValue};

const FORMAT: &str = "snake-mcp-tap";
const VERSION: u32 = 1;
/// A longer line is logged in pieces, so that a stream with no line breaks cannot fill memory.
const MAX_LINE_BYTES: usize = 16 << 20;

/// Which stream an entry comes from.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Client,
    Server,
    /// The server's standard error.
    Stderr,
    Tap,
}

#[derive(Serialize)]
struct Entry<'a> {
    time: String,
    /// The tap's process id, which tells apart the taps that share a file.
    pid: u32,
    from: Source,
    #[serde(flatten)]
    content: Content<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content<'a> {
    Message {
        message: &'a RawValue,
    },
    Text {
        text: &'a str,
    },
    Event {
        event: &'a str,
        #[serde(flatten)]
        details: Value,
    },
}

/// The log's file. It is closed after the first failed write, so that the traffic can go on.
pub struct Log(Mutex<Option<File>>);

impl Log {
    /// Opens the log to append to it, and writes the `start` event.
    pub fn open(path: &Path, program: &str) -> io::Result<Self> {
        let mut options = OpenOptions::new();
        // Only the owner may read a new log, because traffic can hold secrets.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let log = Self(Mutex::new(Some(options.create(true).append(true).open(path)?)));
        let details = json!({ "format": FORMAT, "version": VERSION, "program": program });
        log.event(Source::Tap, "start", details);
        Ok(log)
    }

    pub fn event(&self, from: Source, event: &str, details: Value) {
        self.write(from, Content::Event { event, details });
    }

    fn line(&self, from: Source, line: &[u8]) {
        let line = String::from_utf8_lossy(line);
        let text = line.trim_end_matches(['\r', '\n']);
        // Some readers of JSON Lines take a carriage return for the end of the line.
        let may_be_message = from != Source::Stderr
            && text.trim_start().starts_with(['{', '['])
            && !text.contains('\r');
        if may_be_message && let Ok(message) = serde_json::from_str(text) {
            self.write(from, Content::Message { message });
        } else {
            self.write(from, Content::Text { text });
        }
    }

    fn write(&self, from: Source, content: Content) {
        let mut slot = self.0.lock();
        let Some(file) = slot.as_mut() else { return };
        let time = humantime::format_rfc3339_micros(SystemTime::now()).to_string();
        let entry = Entry { time, pid: std::process::id(), from, content };
        // Each entry takes one write, so that two taps on one file never mix within a line.
        let written = serde_json::to_string(&entry)
            .map_err(io::Error::from)
            .and_then(|line| file.write_all((line + "\n").as_bytes()));
        if let Err(error) = written {
            let _ = writeln!(io::stderr(), "snake-mcp tap: logging has stopped: {error}");
            *slot = None;
        }
    }
}

/// Splits one stream into lines, and logs each.
pub struct LineLogger {
    log: Arc<Log>,
    from: Source,
    /// The start of a line whose end has yet to come.
    pending: Vec<u8>,
}

impl LineLogger {
    pub fn new(log: Arc<Log>, from: Source) -> Self {
        Self { log, from, pending: Vec::new() }
    }

    pub fn push(&mut self, chunk: &[u8]) {
        for piece in chunk.split_inclusive(|&byte| byte == b'\n') {
            self.pending.extend_from_slice(piece);
            if piece.ends_with(b"\n") || self.pending.len() >= MAX_LINE_BYTES {
                self.log.line(self.from, &std::mem::take(&mut self.pending));
            }
        }
    }

    /// Logs a last line that had no line break, and then the end of the stream.
    pub fn close(self) {
        if !self.pending.is_empty() {
            self.log.line(self.from, &self.pending);
        }
        self.log.event(self.from, "closed", json!({}));
    }
}
