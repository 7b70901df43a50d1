//! `conversations.jsonl`: all that is said to and by the models, a line at a time.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;
use parking_lot::Mutex;

const FILE: &str = "conversations.jsonl";
const HEADER: &str = r#"{"type":"header","format":"snake-mcp-conversations","version":1}"#;

/// It is only ever added to, and is made when the first line comes.
pub struct Transcript {
    path: PathBuf,
    file: Mutex<Option<File>>,
}

impl Transcript {
    pub fn in_folder(folder: &Path) -> Self {
        Self { path: folder.join(FILE), file: Mutex::new(None) }
    }

    pub fn add(&self, line: &str) -> anyhow::Result<()> {
        let add = || {
            let mut file = self.file.lock();
            let open = file.take().map_or_else(|| open(&self.path), Ok)?;
            file.insert(open).write_all(format!("{line}\n").as_bytes())
        };
        add().with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn open(path: &Path) -> std::io::Result<File> {
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    if file.metadata()?.len() == 0 {
        writeln!(file, "{HEADER}")?;
    }
    // A crash may have cut the last line, which must not spoil the next.
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    if last != *b"\n" {
        writeln!(file)?;
    }
    Ok(file)
}
