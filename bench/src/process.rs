//! A program under measurement, and what the kernel says it has used.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use nix::{time::clock_getcpuclockid, unistd::Pid};

/// A child process, which is killed when this is dropped.
pub struct Process {
    child: Child,
    pub stdin: ChildStdin,
    stdout: BufReader<ChildStdout>,
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = started.with_context(|| format!("cannot run {command:?}"))?;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        Ok(Self { child, stdin, stdout: BufReader::with_capacity(64 * 1024, stdout) })
    }

    pub fn read_line(&mut self) -> Result<String> {
        let mut line = String::new();
        ensure!(self.stdout.read_line(&mut line)? > 0, "the server exited");
        Ok(line)
    }

    /// The user and system CPU time of all its threads.
    pub fn cpu_time(&self) -> Result<Duration> {
        let pid = Pid::from_raw(self.child.id().try_into()?);
        Ok(clock_getcpuclockid(pid)?.now()?.into())
    }

    pub fn resident_kib(&self) -> Result<f64> {
        self.memory_kib("smaps_rollup", "Rss:")
    }

    pub fn peak_resident_kib(&self) -> Result<f64> {
        self.memory_kib("status", "VmHWM:")
    }

    /// Its heap and stacks. This leaves out its code, which processes share and the kernel may
    /// drop.
    pub fn anonymous_kib(&self) -> Result<f64> {
        self.memory_kib("smaps_rollup", "Anonymous:")
    }

    fn memory_kib(&self, file: &str, field: &str) -> Result<f64> {
        let usage = fs::read_to_string(self.proc_path(file))?;
        let size =
            usage.lines().find_map(|line| line.strip_prefix(field)).context("no such field")?;
        Ok(size.trim_end_matches("kB").trim().parse()?)
    }

    pub fn open_sockets(&self) -> Result<usize> {
        let files = fs::read_dir(self.proc_path("fd"))?.flatten();
        let names = files.filter_map(|file| fs::read_link(file.path()).ok());
        Ok(names.filter(|name| name.to_string_lossy().starts_with("socket:")).count())
    }

    fn proc_path(&self, name: &str) -> String {
        format!("/proc/{}/{name}", self.child.id())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// A command that runs `snake-mcp MODE` with default settings, ignoring the environment.
pub fn relay(binary: &Path, mode: &str, data_dir: &Path) -> Command {
    let mut command = Command::new(binary);
    command.env_clear().args([mode, "--port", "0", "--log", "warn", "--data-dir"]).arg(data_dir);
    command
}

pub fn node(script: &str) -> Command {
    let mut command = Command::new("node");
    command.arg(in_bench(script));
    command
}

pub fn bun(script: &str) -> Command {
    let mut command = Command::new(in_bench("node_modules/.bin/bun"));
    command.arg(in_bench(script));
    command
}

/// A new data folder beside this program. The system's temporary folder is often in memory, which
/// would hide the cost of saving.
pub fn data_dir() -> Result<tempfile::TempDir> {
    let program = std::env::current_exe()?;
    Ok(tempfile::tempdir_in(program.parent().context("no folder")?)?)
}

fn in_bench(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
