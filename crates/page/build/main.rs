//! Builds the page for `src/lib.rs` to embed, so that the binary never serves a stale page.
//!
//! The output is `$OUT_DIR/page`. It has a copy of each of the page's files in a folder for each
//! HTTP content coding: `identity`, `gzip` and `br`.

mod compress;
mod page;
mod toolchain;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

const MISSING_TARGET_ADVICE: &str = "The page needs Rust's wasm32-unknown-unknown target. \
    Run scripts/toolchain (or scripts/run) to set it up, then build again.";

fn main() -> Result<()> {
    let manifest_dir = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let workspace = manifest_dir.ancestors().nth(2).context("this crate is not in a workspace")?;
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    let is_release = env::var("PROFILE")? == "release";
    println!("cargo::rerun-if-env-changed=SNAKE_MCP_CACHE");

    let output = out_dir.join("page");
    if output.exists() {
        fs::remove_dir_all(&output)?;
    }
    let uncompressed = output.join("identity");
    fs::create_dir_all(&uncompressed)?;

    if toolchain::has_wasm_target()? {
        // The outer build holds the lock on its own target folder, so the page needs another.
        let target_dir = outer_target_dir(&out_dir)?.join("page-build");
        page::build(workspace, &target_dir, &uncompressed)?;
    } else if is_release {
        println!("cargo::error={MISSING_TARGET_ADVICE}");
        return Ok(());
    } else {
        println!("cargo::warning=This build has no page. {MISSING_TARGET_ADVICE}");
        // Cargo treats a missing file as changed, so the next build looks for the target again.
        rerun_if_changed(&out_dir.join("never-created"));
        page::write_placeholder(workspace, MISSING_TARGET_ADVICE, &uncompressed)?;
    }
    compress::write_copies(&uncompressed, &output, is_release)
}

fn rerun_if_changed(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

/// The target folder of the build that runs this script.
///
/// It is the same with `--target` as without, so that builds for several systems share one page.
fn outer_target_dir(out_dir: &Path) -> Result<PathBuf> {
    // `OUT_DIR` is TARGET_DIR/[TRIPLE/]PROFILE/build/PACKAGE/out.
    let mut folder = out_dir.ancestors().nth(4).context("OUT_DIR is too short")?.to_owned();
    if folder.ends_with(env::var("TARGET")?) {
        folder.pop();
    }
    Ok(folder)
}
