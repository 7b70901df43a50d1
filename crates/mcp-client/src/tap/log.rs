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

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Client,
    Server,
    Stderr,
    Tap,
}

#[derive(Serialize)]
struct Entry<'a> {
    time: String,
    /// Tells apart the taps that share a file.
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

/// The log's file. It is let go once a write has failed: the traffic matters more than its log.
pub struct Log(Mutex<Option<File>>);

impl Log {
    pub fn open(path: &Path, program: &str) -> io::Result<Self> {
        let mut options = OpenOptions::new();
        // Traffic can hold secrets.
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
        match may_be_message.then(|| serde_json::from_str(text).ok()).flatten() {
            Some(message) => self.write(from, Content::Message { message }),
            None => self.write(from, Content::Text { text }),
        }
    }

    fn write(&self, from: Source, content: Content) {
        let mut slot = self.0.lock();
        let Some(file) = slot.as_mut() else { return };
        let time = humantime::format_rfc3339_micros(SystemTime::now()).to_string();
        let entry = Entry { time, pid: std::process::id(), from, content };
        // One write for each entry, so that two taps on one file never mix within a line.
        let written = serde_json::to_string(&entry)
            .map_err(io::Error::from)
            .and_then(|line| file.write_all((line + "\n").as_bytes()));
        if let Err(error) = written {
            let _ = writeln!(io::stderr(), "snake-mcp tap: logging has stopped: {error}");
            *slot = None;
        }
    }
}

/// Cuts one stream into lines for the log.
pub struct Lines {
    log: Arc<Log>,
    from: Source,
    pending: Vec<u8>,
}

impl Lines {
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
