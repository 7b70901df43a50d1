//! A simulated disk, which can hang and lose power. It preloads `disk.c` into the binary.

use std::fs;

use tempfile::TempDir;
use tokio::process::Command;

use super::{eventually, folder, isolated, process::command_after};

/// The folder through which a test controls the disk.
pub struct Disk(TempDir);

impl Disk {
    pub async fn new() -> Self {
        let control = folder();
        fs::create_dir(control.path().join("flushed")).unwrap();
        fs::write(control.path().join("disk.c"), include_str!("disk.c")).unwrap();
        let mut compiler = isolated("cc");
        compiler.current_dir(&control).args(["-shared", "-fPIC", "-o", "disk.so", "disk.c"]);
        compiler.args(["-Wall", "-Wextra", "-Werror"]);
        let output = compiler.output().await.unwrap();
        assert!(output.status.success(), "{output:?}");
        Self(control)
    }

    /// The shell command that puts the binary on this disk.
    pub fn set_up(&self) -> String {
        format!("export TEST_DISK='{0}' LD_PRELOAD='{0}/disk.so'", self.0.path().display())
    }

    /// A command that runs the binary's `subcommand` on this disk.
    pub fn command(&self, subcommand: &str) -> Command {
        command_after(&self.set_up(), subcommand)
    }

    /// Makes these kinds of call block: `write`, `sync` or `lock`.
    pub fn hang(&self, calls: &[&str]) {
        for call in calls {
            fs::write(self.0.path().join(format!("hang-{call}")), "").unwrap();
        }
    }

    /// Returns once a write or a sync has blocked.
    pub async fn until_blocked(&self) {
        eventually(async || self.0.path().join("blocked").exists()).await;
    }

    pub fn recover(&self) {
        for name in ["hang-write", "hang-sync", "hang-lock"] {
            fs::remove_file(self.0.path().join(name)).ok();
        }
    }

    /// A data folder with only what has been flushed so far, as a power cut would leave it.
    pub fn after_power_cut(&self) -> TempDir {
        let survivor = folder();
        for file in fs::read_dir(self.0.path().join("flushed")).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), survivor.path().join(file.file_name())).unwrap();
        }
        survivor
    }
}
