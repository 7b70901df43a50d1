//! The page's files: the `frontend` crate as wasm, its JavaScript bindings, and the static files.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use wasm_bindgen_cli_support::Bindgen;

use crate::Result;

const TARGET: &str = "wasm32-unknown-unknown";
const STATIC_FILES: [&str; 3] = ["index.html", "boot.js", "icon.svg"];
/// What cargo tells a build script about the relay's build, all of it wrong for wasm.
const NATIVE_SETTINGS: [&str; 6] = [
    "CARGO",
    "RUSTC",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTFLAGS",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_BUILD_TARGET",
];

/// Whether there is a Rust with the wasm target.
pub fn can_be_built() -> Result<bool> {
    let library = rust_tool("rustc")?.args(["--print=target-libdir", "--target", TARGET]).output();
    Ok(library.is_ok_and(|it| Path::new(String::from_utf8_lossy(&it.stdout).trim()).is_dir()))
}

/// Fills `dist`, compiling in the folder `target`.
pub fn build(root: &Path, target: &Path, dist: &Path) -> Result<()> {
    let mut cargo = rust_tool("cargo")?;
    cargo.current_dir(root).args(["build", "--package=snake-frontend", "--profile=page"]);
    if !cargo.args(["--target", TARGET, "--target-dir"]).arg(target).status()?.success() {
        return Err("the page did not compile".into());
    }
    Bindgen::new()
        .input_path(target.join(TARGET).join("page/snake-frontend.wasm"))
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(dist)?;

    let frontend = root.join("frontend");
    for name in STATIC_FILES {
        fs::copy(frontend.join(name), dist.join(name))?;
    }
    fs::create_dir(dist.join("styles"))?;
    for sheet in fs::read_dir(frontend.join("styles"))? {
        let sheet = sheet?;
        fs::copy(sheet.path(), dist.join("styles").join(sheet.file_name()))?;
    }
    Ok(())
}

/// A command of the Rust that `scripts/toolchain` installed for wasm, or else of the one on `PATH`.
fn rust_tool(name: &str) -> Result<Command> {
    let installed = cache_folder().map(|cache| cache.join("wasm/bin"));
    let inherited = env::var_os("PATH").unwrap_or_default();
    let mut command = Command::new(name);
    command
        .env("PATH", env::join_paths(installed.into_iter().chain(env::split_paths(&inherited)))?);
    for variable in NATIVE_SETTINGS {
        command.env_remove(variable);
    }
    Ok(command)
}

/// As `scripts/lib.sh` finds it.
fn cache_folder() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).map(PathBuf::from);
    let home = || variable("HOME").or_else(|| variable("USERPROFILE"));
    let caches = || variable("XDG_CACHE_HOME").or_else(|| Some(home()?.join(".cache")));
    variable("SNAKE_MCP_CACHE").or_else(|| Some(caches()?.join("snake-mcp")))
}
