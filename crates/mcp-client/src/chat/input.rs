//! The user's lines, with editing and history at a terminal.

use std::{io::IsTerminal, path::PathBuf, sync::mpsc};

use anyhow::Context;
use rustyline::{Config, DefaultEditor, error::ReadlineError};
use tokio::{signal::ctrl_c, sync::oneshot};

const HISTORY_LINES: usize = 1000;

pub enum Line {
    Text(String),
    /// Ctrl-C.
    Cancelled,
    End,
}

/// The user's lines. They are read on a thread of their own, so that the relay and the servers run
/// on meanwhile.
pub struct Input {
    /// Whether a person is typing, rather than a pipe.
    pub is_typed: bool,
    requests: mpsc::Sender<oneshot::Sender<anyhow::Result<Line>>>,
}

impl Input {
    pub fn open() -> anyhow::Result<Self> {
        let is_typed = std::io::stdin().is_terminal();
        let mut editor = is_typed.then(Editor::open).transpose()?;
        let (requests, asked) = mpsc::channel::<oneshot::Sender<_>>();
        std::thread::spawn(move || {
            for answer in asked {
                let _ = answer.send(editor.as_mut().map_or_else(read_piped, Editor::read));
            }
        });
        Ok(Self { is_typed, requests })
    }

    pub async fn read(&mut self) -> anyhow::Result<Line> {
        let (answer, line) = oneshot::channel();
        self.requests.send(answer).ok().context("the input has closed")?;
        tokio::select! {
            line = line => line?.context("cannot read the input"),
            // The editor sees Ctrl-C as a key.
            _ = ctrl_c(), if !self.is_typed => Ok(Line::Cancelled),
        }
    }
}

fn read_piped() -> anyhow::Result<Line> {
    let mut line = Vec::new();
    Ok(match std::io::BufRead::read_until(&mut std::io::stdin().lock(), b'\n', &mut line)? {
        0 => Line::End,
        _ => Line::Text(snake_system::encoding::decode_strict(&line)?),
    })
}

struct Editor {
    editor: DefaultEditor,
    history: Option<PathBuf>,
}

// A history that cannot be read or saved is no reason to stop the chat.
impl Editor {
    fn open() -> anyhow::Result<Self> {
        let config = Config::builder().auto_add_history(true).history_ignore_space(true);
        let mut editor =
            DefaultEditor::with_config(config.max_history_size(HISTORY_LINES)?.build())?;
        let folder = dirs::state_dir().or_else(dirs::data_local_dir).map(|f| f.join("snake-mcp"));
        let folder = folder.filter(|folder| std::fs::create_dir_all(folder).is_ok());
        let history = folder.map(|folder| folder.join("chat-history"));
        let _ = history.as_ref().map(|file| editor.load_history(file));
        Ok(Self { editor, history })
    }

    fn read(&mut self) -> anyhow::Result<Line> {
        match self.editor.readline("> ") {
            Ok(line) => {
                let _ = self.history.as_ref().map(|file| self.editor.append_history(file));
                Ok(Line::Text(line))
            }
            Err(ReadlineError::Interrupted) => Ok(Line::Cancelled),
            Err(ReadlineError::Eof) => Ok(Line::End),
            Err(error) => Err(error.into()),
        }
    }
}
