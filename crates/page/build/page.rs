//! Makes the page's files: the page and its worker as wasm, their JavaScript bindings, and copies
//! of the static files in `frontend`.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Stdio,
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use walkdir::WalkDir;
use wasm_bindgen_cli_support::Bindgen;

use crate::{
    rerun_if_changed,
    toolchain::{self, WASM_TARGET},
};

/// The files under `frontend` that have these extensions are served unchanged.
const STATIC_EXTENSIONS: [&str; 6] = ["html", "css", "js", "svg", "png", "webmanifest"];

/// Writes the whole page to `output`, and tells Cargo which sources it came from.
pub fn build(workspace: &Path, target_dir: &Path, output: &Path) -> Result<()> {
    for source in ["frontend", "Cargo.toml", "Cargo.lock"] {
        rerun_if_changed(&workspace.join(source));
    }
    for artifact in compile(workspace, target_dir)? {
        watch_sources(&artifact)?;
        if let Some(wasm) = artifact["executable"].as_str() {
            write_bindings(Path::new(wasm), output)?;
        }
    }
    let frontend = workspace.join("frontend");
    for name in static_files(&frontend)? {
        let copy = output.join(&name);
        fs::create_dir_all(copy.parent().context("a file has no folder")?)?;
        fs::copy(frontend.join(name), copy)?;
    }
    Ok(())
}

/// Writes a document that shows `advice` in place of each of the page's HTML documents.
pub fn write_placeholder(workspace: &Path, advice: &str, output: &Path) -> Result<()> {
    let placeholder = format!(
        "<!doctype html><title>snake-mcp</title><h1>This build has no page</h1><p>{advice}"
    );
    for name in static_files(&workspace.join("frontend"))? {
        if has_extension(&name, "html") {
            fs::write(output.join(name), &placeholder)?;
        }
    }
    Ok(())
}

/// Compiles the page, and returns Cargo's `compiler-artifact` message for each crate in it.
fn compile(workspace: &Path, target_dir: &Path) -> Result<Vec<Value>> {
    let flags = toolchain::remap_flags(workspace, target_dir)?;
    let build = toolchain::command("cargo")?
        .current_dir(workspace)
        .args(["build", "--package=snake-frontend", "--package=snake-analyst"])
        .args(["--profile=page", "--target", WASM_TARGET])
        .arg("--message-format=json-render-diagnostics")
        .arg("--target-dir")
        .arg(target_dir)
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(build.status.success(), "the page did not compile");
    let stdout = String::from_utf8(build.stdout)?;
    let messages = stdout.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    Ok(messages.filter(|message| message["reason"] == "compiler-artifact").collect())
}

/// Has Cargo run this script again when the artifact's crate changes, if that is one of ours.
fn watch_sources(artifact: &Value) -> Result<()> {
    if artifact["package_id"].as_str().is_some_and(|id| id.starts_with("path+")) {
        let manifest = artifact["manifest_path"].as_str().context("a crate has no manifest")?;
        let manifest = Path::new(manifest);
        rerun_if_changed(manifest);
        rerun_if_changed(&manifest.with_file_name("src"));
    }
    Ok(())
}

/// Turns the program `NAME.wasm` into `NAME.js` and `NAME_bg.wasm`, which a browser can load.
fn write_bindings(wasm: &Path, output: &Path) -> Result<()> {
    Bindgen::new()
        .input_path(wasm)
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(output)
}

/// The paths of the static files, relative to `frontend`.
fn static_files(frontend: &Path) -> Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for entry in WalkDir::new(frontend) {
        let name = entry?.path().strip_prefix(frontend)?.to_owned();
        if STATIC_EXTENSIONS.iter().any(|extension| has_extension(&name, extension)) {
            names.push(name);
        }
    }
    Ok(names)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|actual| actual == extension)
}
