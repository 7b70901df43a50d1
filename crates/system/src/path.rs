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

/// `path` with the home folder in place of a leading `~`, `$HOME`, `${HOME}` or `%USERPROFILE%`.
pub fn expand_home(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    let rest = HOME_NAMES.iter().find_map(|name| path.strip_prefix(name).ok());
    rest.and_then(|rest| Some(dirs::home_dir()?.join(rest))).unwrap_or_else(|| path.to_owned())
}

/// The first variable in `path` that a shell or an application should have expanded.
fn unexpanded_variable(path: &Path) -> Option<String> {
    let text = path.to_string_lossy();
    if let Some(variable) = placeholder::find_delimited(&text) {
        return Some(variable.to_owned());
    }
    // Only a shell can find another user's home folder, as in `~ada/snake`.
    if text.starts_with('~') {
        return text.split(['/', '\\']).next().map(str::to_owned);
    }
    // A real folder may have a `$` or a `%` in its name, so the part that exists is not searched.
    let existing = path.ancestors().find(|ancestor| ancestor.is_absolute() && ancestor.exists());
    let rest = existing.and_then(|ancestor| path.strip_prefix(ancestor).ok()).unwrap_or(path);
    rest.to_string_lossy().split(['/', '\\']).find_map(placeholder::find).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_leading_home_name_is_expanded() {
        let home = dirs::home_dir().unwrap();
        for name in HOME_NAMES {
            assert_eq!(expand_home(format!("{name}/games")), home.join("games"), "{name}");
        }
        for path in ["games/~", "~ada/games", "./~/games", "$HOMES/games"] {
            assert_eq!(expand_home(path), Path::new(path));
        }
    }

    #[test]
    fn an_unexpanded_variable_is_named() {
        let cases = [
            ("games/${USER}", Some("${USER}")),
            ("games/$user/a", Some("$user")),
            (r"%APPDATA%\games", Some("%APPDATA%")),
            ("~ada/games", Some("~ada")),
            ("./~ada/games", None),
            ("games/100%", None),
        ];
        for (path, variable) in cases {
            assert_eq!(unexpanded_variable(Path::new(path)).as_deref(), variable, "{path}");
        }
    }

    #[test]
    fn a_folder_that_exists_may_be_named_like_a_variable() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("$DATA");
        assert!(unexpanded_variable(&folder.join("games")).is_some());
        std::fs::create_dir(&folder).unwrap();
        assert_eq!(unexpanded_variable(&folder.join("games")), None);
    }
}
