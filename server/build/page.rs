//! The page's files: the `frontend` crate as wasm, its JavaScript bindings, and the static files.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use wasm_bindgen_cli_support::{Bindgen, Output};

use crate::Result;

const TARGET: &str = "wasm32-unknown-unknown";
/// Each program, with its document and the name of that one's style sheet.
const PAGES: [(&str, &str, &str); 2] =
    [("snake-frontend", "index.html", "style.css"), ("snake-watch", "watch.html", "watch.css")];
const STATIC_FILES: [&str; 2] = ["boot.js", "icon.svg"];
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
    cargo.env("CARGO_ENCODED_RUSTFLAGS", remap_flags(root, target)?.join("\x1f"));
    if !cargo.args(["--target", TARGET, "--target-dir"]).arg(target).status()?.success() {
        return Err("the page did not compile".into());
    }
    let frontend = root.join("frontend");
    for (program, document, sheet) in PAGES {
        let bindings = Bindgen::new()
            .input_path(target.join(TARGET).join(format!("page/{program}.wasm")))
            .web(true)?
            .omit_default_module_path(false)
            .remove_name_section(true)
            .remove_producers_section(true)
            .generate_output()?;
        write_with_numbered_imports(bindings, program, dist)?;
        write_with_one_style_sheet(&frontend, document, sheet, dist)?;
    }
    for name in STATIC_FILES {
        fs::copy(frontend.join(name), dist.join(name))?;
    }
    Ok(())
}

/// Flags that keep the builder's folders out of the wasm, whose panic messages name source files.
fn remap_flags(root: &Path, target: &Path) -> Result<Vec<String>> {
    let sysroot = rust_tool("rustc")?.arg("--print=sysroot").output()?.stdout;
    let sysroot = PathBuf::from(String::from_utf8(sysroot)?.trim());
    let home = env::home_dir();
    let default_cargo_home = home.as_ref().map(|home| home.join(".cargo"));
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or(default_cargo_home);
    // Of several folders that contain a file, rustc uses the last.
    let folders = [
        (home, "home"),
        (Some(root.to_owned()), "snake-mcp"),
        (Some(target.to_owned()), "target"),
        (cargo_home, "cargo"),
        (Some(sysroot), "rust"),
    ];
    let flag = |(folder, name): (Option<PathBuf>, &str)| {
        Some(format!("--remap-path-prefix={}={name}", folder?.display()))
    };
    Ok(folders.into_iter().filter_map(flag).collect())
}

/// Joins the sheets that `document` links to, which saves requests and compresses better.
fn write_with_one_style_sheet(
    frontend: &Path,
    document: &str,
    joined: &str,
    dist: &Path,
) -> Result<()> {
    let (mut index, mut styles) = (String::new(), String::new());
    for line in fs::read_to_string(frontend.join(document))?.split_inclusive('\n') {
        match line.split('"').find(|word| word.ends_with(".css")) {
            Some(sheet) => {
                if styles.is_empty() {
                    index += &line.replace(sheet, joined);
                }
                styles += &fs::read_to_string(frontend.join(sheet))?;
            }
            None => index += line,
        }
    }
    fs::write(dist.join(joined), without_comments(&styles))?;
    Ok(fs::write(dist.join(document), index)?)
}

/// Each import's name holds a hash, which no compression shortens, and stands in both files.
fn write_with_numbered_imports(mut bindings: Output, program: &str, dist: &Path) -> Result<()> {
    let mut names = Vec::new();
    for (number, import) in bindings.wasm_mut().imports.iter_mut().enumerate() {
        names.push(std::mem::replace(&mut import.name, format!("_{number}")));
    }
    bindings.emit(dist)?;
    let path = dist.join(format!("{program}.js"));
    let mut script = fs::read_to_string(&path)?;
    for (number, name) in names.iter().enumerate() {
        script = script.replace(&format!(" {name}:"), &format!(" _{number}:"));
    }
    Ok(fs::write(path, without_comments(&script))?)
}

/// Drops the indentation, and the comments that have their lines to themselves.
fn without_comments(code: &str) -> String {
    let is_code = |line: &&str| !["/*", "*/", "* @", "// "].iter().any(|it| line.starts_with(it));
    Vec::from_iter(code.lines().map(str::trim_start).filter(is_code)).join("\n")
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
