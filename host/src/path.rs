//! Paths as users write them in settings files, where no shell expands them.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

const HOME_NAMES: [&str; 4] = ["~", "$HOME", "${HOME}", "%USERPROFILE%"];

/// For every path on the command line.
pub fn parser() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(|written| {
        let path = expand_home(&written);
        if path == written || !written.exists() {
            return path;
        }
        // What was saved under a folder that really has such a name must stay in reach.
        let (literal, home) = (Path::new(".").join(&written), path.display());
        if path.exists() {
            eprintln!("snake-mcp: using {home}. There is also {}.", literal.display());
            return path;
        }
        eprintln!("snake-mcp: using {}, since it exists and {home} does not.", literal.display());
        literal
    })
}

/// `path` with the home folder in place of a leading `~` or the like.
pub(crate) fn expand_home(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    let rest = HOME_NAMES.iter().find_map(|name| path.strip_prefix(name).ok());
    rest.and_then(|rest| Some(dirs::home_dir()?.join(rest))).unwrap_or_else(|| path.to_owned())
}
