//! Builds the page and embeds it, compressed, so that a stale page is never served.

mod embed;
mod page;

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const SOURCES: [&str; 7] = [
    "frontend",
    "shared/src",
    "shared/Cargo.toml",
    "crates/solver/src",
    "crates/solver/Cargo.toml",
    "Cargo.toml",
    "Cargo.lock",
];
const ADVICE: &str = "The page needs Rust's wasm32-unknown-unknown target. \
                      Run scripts/toolchain (or scripts/run) to set it up, then build again.";

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().ok_or("no workspace")?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let is_release = env::var("PROFILE")? == "release";
    for source in SOURCES {
        println!("cargo::rerun-if-changed={}", root.join(source).display());
    }
    println!("cargo::rerun-if-env-changed=SNAKE_MCP_CACHE");

    let dist = out.join("dist");
    fs::remove_dir_all(&dist).ok();
    fs::create_dir_all(&dist)?;
    if page::can_be_built()? {
        // Its own target folder, or it would wait for ever for this build's lock.
        page::build(root, &target_folder(&out)?.join("page-build"), &dist)?;
    } else if is_release {
        println!("cargo::error={ADVICE}");
        return Ok(());
    } else {
        println!("cargo::warning=This build has no page. {ADVICE}");
        // A file that does not exist counts as changed, so the next build looks again.
        println!("cargo::rerun-if-changed={}", out.join("target-found").display());
        let page = format!(
            "<!doctype html><title>snake-mcp</title><h1>This build has no page</h1><p>{ADVICE}"
        );
        for document in ["index.html", "watch.html"] {
            fs::write(dist.join(document), &page)?;
        }
    }
    embed::write_assets(&dist, &out, is_release)
}

/// The same folder with `--target` as without, so that builds for several systems share one page.
fn target_folder(out: &Path) -> Result<PathBuf> {
    let mut folder = out.ancestors().nth(4).ok_or("no target folder")?.to_owned();
    if folder.ends_with(env::var("TARGET")?) {
        folder.pop();
    }
    Ok(folder)
}
