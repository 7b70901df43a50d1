//! Finds and configures the Rust toolchain that compiles the page, which may differ from the one
//! that compiles the server.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Result;

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// Variables that describe the server's build. The page's build must not inherit them.
const NATIVE_BUILD_VARIABLES: [&str; 6] = [
    "CARGO",
    "RUSTC",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTFLAGS",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_BUILD_TARGET",
];

/// A command that runs `tool` from the toolchain that `scripts/toolchain` installed for wasm, or
/// from `PATH` if it installed none.
pub fn command(tool: &str) -> Result<Command> {
    let installed = cache_dir().map(|cache| cache.join("wasm/bin"));
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(installed.into_iter().chain(env::split_paths(&inherited)))?;
    let mut command = Command::new(tool);
    command.env("PATH", path);
    for variable in NATIVE_BUILD_VARIABLES {
        command.env_remove(variable);
    }
    Ok(command)
}

pub fn has_wasm_target() -> Result<bool> {
    let printed =
        command("rustc")?.args(["--print=target-libdir", "--target", WASM_TARGET]).output();
    let Ok(printed) = printed else { return Ok(false) };
    Ok(Path::new(String::from_utf8_lossy(&printed.stdout).trim()).is_dir())
}

/// Flags that keep the builder's folders out of the wasm, whose panic messages name source files.
///
/// `hide_builder_paths` in `scripts/lib.sh` makes the same flags in the same order. That lets Trunk
/// reuse what this script has compiled.
pub fn remap_flags(workspace: &Path, target_dir: &Path) -> Result<Vec<String>> {
    let sysroot = command("rustc")?.arg("--print=sysroot").output()?.stdout;
    let sysroot = PathBuf::from(String::from_utf8(sysroot)?.trim());
    let home = env::home_dir();
    let cargo_home = path_variable("CARGO_HOME").or_else(|| Some(home.as_ref()?.join(".cargo")));
    // When several of these folders contain a file, rustc uses the last.
    let aliases = [
        (home.as_deref(), "home"),
        (Some(workspace), "snake-mcp"),
        (Some(target_dir), "target"),
        (cargo_home.as_deref(), "cargo"),
        (Some(&sysroot), "rust"),
    ];
    let flags = aliases.into_iter().filter_map(|(folder, alias)| {
        Some(format!("--remap-path-prefix={}={alias}", folder?.display()))
    });
    Ok(flags.collect())
}

/// The folder in which `scripts/toolchain` installs tools. `scripts/lib.sh` finds it the same way.
fn cache_dir() -> Option<PathBuf> {
    let home = || path_variable("HOME").or_else(|| path_variable("USERPROFILE"));
    let caches = || path_variable("XDG_CACHE_HOME").or_else(|| Some(home()?.join(".cache")));
    path_variable("SNAKE_MCP_CACHE").or_else(|| Some(caches()?.join("snake-mcp")))
}

fn path_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).map(PathBuf::from)
}
