//! A child process whose standard streams a test writes and reads.

use std::process::Stdio;

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{Child, ChildStdin, ChildStdout, Command},
    task::JoinHandle,
    time::timeout,
};

use super::TIMEOUT;

/// A process that is killed when this is dropped.
pub struct Running {
    pub child: Child,
    stdin: Option<ChildStdin>,
    stdout: BufReader<ChildStdout>,
    stdout_so_far: Vec<u8>,
    stderr: JoinHandle<String>,
}

/// The exit code and the output of a process that has ended.
#[derive(Debug)]
pub struct Finished {
    pub code: Option<i32>,
    #[cfg_attr(not(unix), expect(dead_code, reason = "only tap's tests read it"))]
    pub stdout_bytes: Vec<u8>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    /// Asserts the exit code.
    #[track_caller]
    pub fn with_code(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.kill_on_drop(true).spawn().unwrap();
        let mut stderr = child.stderr.take().unwrap();
        let stderr = tokio::spawn(async move {
            let mut text = String::new();
            stderr.read_to_string(&mut text).await.unwrap();
            text
        });
        let stdout = BufReader::new(child.stdout.take().unwrap());
        Self { stdin: child.stdin.take(), child, stdout, stdout_so_far: Vec::new(), stderr }
    }

    pub async fn send(&mut self, input: impl AsRef<[u8]>) {
        self.stdin.as_mut().unwrap().write_all(input.as_ref()).await.unwrap();
    }

    /// Reads the standard output up to the next line that contains `part`, and returns that line.
    pub async fn read_until(&mut self, part: &str) -> String {
        loop {
            let start = self.stdout_so_far.len();
            let count =
                timeout(TIMEOUT, self.stdout.read_until(b'\n', &mut self.stdout_so_far)).await;
            let so_far = || String::from_utf8_lossy(&self.stdout_so_far);
            assert!(matches!(count, Ok(Ok(1..))), "{part:?} never came after:\n{}", so_far());
            let line = String::from_utf8_lossy(&self.stdout_so_far[start..]);
            if line.contains(part) {
                return line.into_owned();
            }
        }
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: nix::sys::signal::Signal) {
        let id = nix::unistd::Pid::from_raw(self.child.id().unwrap().try_into().unwrap());
        nix::sys::signal::kill(id, signal).unwrap();
    }

    /// Closes the standard input and waits for the process to exit.
    pub async fn finish(mut self) -> Finished {
        self.stdin = None;
        self.wait().await
    }

    /// Waits for the process to exit, with its standard input still open.
    pub async fn wait(mut self) -> Finished {
        let finish = async {
            self.stdout.read_to_end(&mut self.stdout_so_far).await.unwrap();
            let code = self.child.wait().await.unwrap().code();
            let stdout = String::from_utf8_lossy(&self.stdout_so_far).into_owned();
            Finished {
                code,
                stdout_bytes: self.stdout_so_far,
                stdout,
                stderr: self.stderr.await.unwrap(),
            }
        };
        timeout(TIMEOUT, finish).await.expect("the program ends")
    }
}
