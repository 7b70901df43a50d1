//! The ways in which one model can be asked. Each is a player of its own.

use std::path::Path;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use snake_models::AnswerForm;
use snake_shared::{
    names::{self, MAX_PLAYER_CHARS},
    text::name_of,
};
use snake_system::settings_file;

use super::instructions::{RULES_PLACEHOLDER, sha256};

/// Every request repeats the instructions, and the results store them.
const MAX_SYSTEM_BYTES: usize = 64 << 10;
/// The digits of a hash that go into a player's name.
const NAME_HASH_DIGITS: usize = 6;

/// How a model is shown a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum View {
    /// The coordinates, and the board as text
    #[default]
    Full,
    /// The coordinates alone
    Brief,
    /// The coordinates, and the board as a picture
    Image,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    #[serde(default)]
    pub view: View,
    #[serde(default)]
    pub answers: AnswerForm,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub system: Option<SystemFile>,
}

/// The user's own instructions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SystemFile {
    /// The file's name and the start of its text's hash, so that an edited file is a new player.
    pub name: String,
    pub text: String,
}

impl SystemFile {
    /// Reads a file. Its encoding, its line endings and any space around it make no difference.
    ///
    /// # Errors
    ///
    /// Fails if the file is unreadable, empty or too long.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let read = || {
            let text = settings_file::read_text(path)?;
            let text = Vec::from_iter(text.trim().lines()).join("\n");
            ensure!(!text.is_empty(), "the file is empty");
            ensure!(text.len() <= MAX_SYSTEM_BYTES, "it is longer than 64 KiB");
            ensure!(!text.contains('\0'), "it is not plain text; save it as UTF-8");
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            Ok(Self { name: format!("{stem}#{}", &sha256(&text)[..NAME_HASH_DIGITS]), text })
        };
        read().with_context(|| format!("cannot use the instructions in {}", path.display()))
    }

    /// A notice for a user who may have meant to add to the built-in instructions.
    pub fn notice(&self) -> Option<String> {
        (!self.text.contains(RULES_PLACEHOLDER)).then(|| {
            format!(
                "{} replaces the goal and the rules. To keep them, write {RULES_PLACEHOLDER} in it.",
                self.name
            )
        })
    }
}

impl Variant {
    /// The name of the model `label` as this player, such as "NAME (brief, text)".
    pub fn player_name(&self, label: &str) -> String {
        let mut differences = Vec::new();
        if self.view != View::Full {
            differences.push(name_of(self.view));
        }
        if self.answers != AnswerForm::Tools {
            differences.push(name_of(self.answers));
        }
        differences.extend(self.system.as_ref().map(|file| file.name.clone()));
        if differences.is_empty() {
            label.to_owned()
        } else {
            format!("{label} ({})", differences.join(", "))
        }
    }
}

/// The name under which the relay saves the games of `player`. The relay cuts long names, so a
/// label that is too long ends in a hash, which keeps apart two models that begin alike.
pub fn saved_name(player: &str) -> String {
    let label = player.split_once(" (").map_or(player, |(label, _)| label);
    if label.chars().count() <= MAX_PLAYER_CHARS {
        return names::player_name(player).unwrap_or_default();
    }
    let start = String::from_iter(label.chars().take(MAX_PLAYER_CHARS - NAME_HASH_DIGITS - 1));
    format!("{start}#{}", &sha256(&label.to_lowercase())[..NAME_HASH_DIGITS])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_labels_that_begin_alike_are_saved_under_different_names() {
        let name = saved_name("meta-llama/Llama-3.3-70B-Instruct");
        assert_eq!(names::player_name(&name).as_ref(), Some(&name));
        assert_eq!(saved_name("meta-llama/Llama-3.3-70B-Instruct (brief)"), name);
        assert_ne!(saved_name("meta-llama/Llama-3.3-70B-Instruct-Turbo"), name);
        assert_eq!(saved_name("qwen3:8b (text)"), "qwen3:8b (text)");
    }
}
