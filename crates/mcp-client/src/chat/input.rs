//! Reading the user's lines, with line editing and a history if the input is a terminal.

use std::{
    fs,
    io::{self, BufRead, IsTerminal},
    path::PathBuf,
    sync::mpsc,
};

use anyhow::Context;
use rustyline::{Config, DefaultEditor, error::ReadlineError};
use snake_system::encoding;
use tokio::{signal::ctrl_c, sync::oneshot};

const HISTORY_LINES: usize = 1000;

/// The result of one read.
pub enum Line {
    Text(String),
    /// The user pressed Ctrl-C.
    Interrupted,
    /// The input has ended, or the user pressed Ctrl-D.
    End,
}

/// The standard input. It is read on a thread of its own, so that the relay and the connections to
/// servers keep running while the user types.
pub struct Input {
    is_interactive: bool,
    /// Each message asks the thread to read one line, and says where to send it.
    requests: mpsc::Sender<oneshot::Sender<anyhow::Result<Line>>>,
}

impl Input {
    pub fn open() -> anyhow::Result<Self> {
        let is_interactive = io::stdin().is_terminal();
        let mut editor = is_interactive.then(LineEditor::open).transpose()?;
        let (requests, received) = mpsc::channel::<oneshot::Sender<_>>();
        std::thread::spawn(move || {
            for sender in received {
                let _ = sender.send(editor.as_mut().map_or_else(read_piped, LineEditor::read));
            }
        });
        Ok(Self { is_interactive, requests })
    }

    /// Whether the input is a terminal, and not a pipe or a file.
    pub fn is_interactive(&self) -> bool {
        self.is_interactive
    }

    pub async fn read(&mut self) -> anyhow::Result<Line> {
        let (sender, line) = oneshot::channel();
        self.requests.send(sender).ok().context("the input has closed")?;
        tokio::select! {
            line = line => line?.context("cannot read the input"),
            // The line editor receives Ctrl-C as a key and not as a signal.
            _ = ctrl_c(), if !self.is_interactive => Ok(Line::Interrupted),
        }
    }
}

fn read_piped() -> anyhow::Result<Line> {
    let mut line = Vec::new();
    if io::stdin().lock().read_until(b'\n', &mut line)? == 0 {
        return Ok(Line::End);
    }
    Ok(Line::Text(encoding::decode_strict(&line)?))
}

/// The line editor. It ignores every failure to load or save its history, which is no reason to
/// stop the chat.
struct LineEditor {
    editor: DefaultEditor,
    history_file: Option<PathBuf>,
}

impl LineEditor {
    fn open() -> anyhow::Result<Self> {
        let config = Config::builder()
            .auto_add_history(true)
            .history_ignore_space(true)
            .max_history_size(HISTORY_LINES)?;
        let mut editor = DefaultEditor::with_config(config.build())?;
        let history_file = history_file();
        if let Some(file) = &history_file {
            let _ = editor.load_history(file);
        }
        Ok(Self { editor, history_file })
    }

    fn read(&mut self) -> anyhow::Result<Line> {
        match self.editor.readline("> ") {
            Ok(line) => {
                if let Some(file) = &self.history_file {
                    let _ = self.editor.append_history(file);
                }
                Ok(Line::Text(line))
            }
            Err(ReadlineError::Interrupted) => Ok(Line::Interrupted),
            Err(ReadlineError::Eof) => Ok(Line::End),
            Err(error) => Err(error.into()),
        }
    }
}

/// The path of the history file, if its folder exists or can be created.
fn history_file() -> Option<PathBuf> {
    let folder = dirs::state_dir().or_else(dirs::data_local_dir)?.join("snake-mcp");
    fs::create_dir_all(&folder).ok()?;
    Some(folder.join("chat-history"))
}
