//! Paths as users write them in settings files, where no shell expands them.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};

use crate::placeholder;

const HOME_NAMES: [&str; 4] = ["~", "$HOME", "${HOME}", "%USERPROFILE%"];

/// The parser for every path on the command line.
///
/// It expands the home folder and rejects any other variable, which would become a folder's name.
pub fn parser() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|written| {
        let path = expand_home(written);
        match unexpanded_variable(&path) {
            Some(variable) => Err(placeholder::explain(&variable)),
            None => Ok(path),
        }
    })
}

/// `path` with the home folder in place of a leading `~` or the like.
pub fn expand_home(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    let rest = HOME_NAMES.iter().find_map(|name| path.strip_prefix(name).ok());
    rest.and_then(|rest| Some(dirs::home_dir()?.join(rest))).unwrap_or_else(|| path.to_owned())
}

fn unexpanded_variable(path: &Path) -> Option<String> {
    let text = path.to_string_lossy();
    if let Some(variable) = placeholder::find_delimited(&text) {
        return Some(variable.to_owned());
    }
    // Only a shell can find another user's home folder, as in `~ada/snake`.
    if text.starts_with('~') {
        return text.split(['/', '\\']).next().map(str::to_owned);
    }
    // A real folder may have a `$` or a `%` in its name, so what exists is not searched.
    let existing = path.ancestors().find(|it| it.is_absolute() && it.exists());
    let rest = existing.and_then(|it| path.strip_prefix(it).ok()).unwrap_or(path);
    rest.to_string_lossy().split(['/', '\\']).find_map(placeholder::find).map(str::to_owned)
}
