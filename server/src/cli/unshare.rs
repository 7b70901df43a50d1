//! `snake-mcp unshare`: lets the ports that have been shared drive without a token again.

use std::process::ExitCode;

use super::stdout::say;
use crate::{
    election::{folder::Folder, maintenance},
    relay::DataFolder,
};

pub fn run(folder: &DataFolder) -> anyhow::Result<ExitCode> {
    let ports = maintenance::unshare(&Folder::at(folder.path()?))?;
    for port in &ports {
        say(format!("Port {port} no longer needs a token, unless it is shared again."));
    }
    if ports.is_empty() {
        say("No port is on record as shared.");
    }
    Ok(ExitCode::SUCCESS)
}
