//! Whether a reply came from the model that was requested.
//!
//! Some servers, such as LM Studio, answer a name that they lack with whichever model is loaded.
//! But the name in a reply also differs for innocent reasons: an alias, a deployment, a dated
//! version or a file name. So a reply is rejected only on evidence that it is another model's.

use std::collections::BTreeSet;

use anyhow::bail;
use parking_lot::Mutex;

use super::ModelSetup;

/// Parts of a name that select a file format, a route or a reasoning effort, and not a model.
const IGNORED_WORDS: [&str; 10] =
    ["latest", "gguf", "bin", "free", "nitro", "online", "minimal", "low", "medium", "high"];

/// A gateway that chooses among models can give a new name in every reply.
const MAX_EARLIER_NAMES: usize = 20;

/// The requested and the served name of each model in the results.
pub struct Identities(Mutex<Vec<Identity>>);

struct Identity {
    player: String,
    server: Option<String>,
    requested: String,
    /// The name in the latest reply that was accepted.
    served: Option<String>,
    /// The other names that were accepted, oldest first.
    earlier_served: Vec<String>,
}

impl Identities {
    pub fn new<'a>(setups: impl IntoIterator<Item = &'a ModelSetup>) -> Self {
        let identity = |setup: &ModelSetup| Identity {
            player: setup.player.clone(),
            server: setup.server.clone(),
            requested: setup.profile.name.clone(),
            served: setup.served_as.clone(),
            earlier_served: setup.earlier_served_as.clone(),
        };
        Self(Mutex::new(setups.into_iter().map(identity).collect()))
    }

    /// Records that a reply for `player` named its model `served`.
    ///
    /// # Errors
    ///
    /// Fails, and records nothing, if that is the name of another model.
    pub fn accept(&self, player: &str, served: &str) -> anyhow::Result<()> {
        let mut identities = self.0.lock();
        let Some(index) = identities.iter().position(|identity| identity.player == player) else {
            return Ok(());
        };
        if is_another_model(&identities[index], served, &identities) {
            let requested = &identities[index].requested;
            bail!(
                "its server answered as {served}, which is not {requested}. Load {requested} \
                 there, or name the model as the server does"
            );
        }
        let identity = &mut identities[index];
        let previous = identity.served.replace(served.to_owned());
        if identity.earlier_served.len() < MAX_EARLIER_NAMES {
            identity.earlier_served.extend(previous);
        }
        identity.earlier_served.retain(|name| name != served);
        Ok(())
    }

    /// `setup` with the names that its model's replies gave.
    pub fn with_served_names(&self, setup: &ModelSetup) -> ModelSetup {
        let mut setup = setup.clone();
        if let Some(identity) = self.0.lock().iter().find(|it| it.player == setup.player) {
            setup.served_as.clone_from(&identity.served);
            setup.earlier_served_as.clone_from(&identity.earlier_served);
        }
        setup
    }
}

fn is_another_model(own: &Identity, served: &str, all: &[Identity]) -> bool {
    let requested = ModelName::parse(&own.requested);
    let actual = ModelName::parse(served);
    if requested.lets_gateway_choose() {
        return false;
    }
    let similarity = requested.similarity(&actual);
    let is_alias = similarity == 0 && !requested.shares_a_word(&actual);
    let belongs_to_rival = all.iter().filter(|other| other.server == own.server).any(|other| {
        let rival = ModelName::parse(&other.requested);
        let serves_both = is_alias && other.served.as_deref() == Some(served);
        rival.stem != requested.stem && (serves_both || rival.similarity(&actual) > similarity)
    });
    let has_changed = own.served.as_deref().map(ModelName::parse).is_some_and(|earlier| {
        similarity == 0 && (earlier.similarity(&actual) == 0 || earlier.differs_in_size(&actual))
    });
    belongs_to_rival
        || has_changed
        || requested.differs_in_size(&actual)
        || requested.differs_in_version(&actual)
}

/// A model's name in lower case, without its owner or folder.
struct ModelName {
    /// The words before any date, apart from [`IGNORED_WORDS`].
    words: Vec<String>,
    /// The words run together, because servers punctuate the same name differently.
    stem: String,
    /// The digits of the date or checkpoint. It is empty if the name has neither.
    version: String,
}

impl ModelName {
    fn parse(name: &str) -> Self {
        let file =
            name.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or_default();
        let mut words: Vec<String> = file
            .to_lowercase()
            .trim_end_matches(".gguf")
            .split(|c: char| !c.is_alphanumeric() && c != '.')
            .filter(|word| !word.is_empty() && !IGNORED_WORDS.contains(word))
            .map(str::to_owned)
            .collect();
        let is_number = |word: &String| word.bytes().all(|byte| byte.is_ascii_digit());
        let date = words.iter().position(|word| word.len() >= 4 && is_number(word));
        let version = words.drain(date.unwrap_or(words.len())..).take_while(is_number).collect();
        Self { stem: words.concat().replace('.', ""), words, version }
    }

    /// Whether this is a name such as `openrouter/auto`, which any model may answer.
    fn lets_gateway_choose(&self) -> bool {
        self.words.iter().any(|word| word == "auto" || word.contains("router"))
    }

    /// Whether the two name the same model at different dates or checkpoints.
    fn differs_in_version(&self, other: &Self) -> bool {
        self.stem == other.stem
            && !self.version.contains(&other.version)
            && !other.version.contains(&self.version)
    }

    /// The maximum for equal stems, the shorter stem's length if one name contains the other, and
    /// otherwise zero.
    fn similarity(&self, other: &Self) -> usize {
        if self.stem == other.stem {
            usize::MAX
        } else if self.is_within(other) || other.is_within(self) {
            self.stem.len().min(other.stem.len())
        } else {
            0
        }
    }

    /// Whether this name's stem is a run of whole words of `other`.
    fn is_within(&self, other: &Self) -> bool {
        let mut runs = (1..=other.words.len()).flat_map(|length| other.words.windows(length));
        runs.any(|run| run.concat().replace('.', "") == self.stem)
    }

    fn shares_a_word(&self, other: &Self) -> bool {
        self.words.iter().any(|word| word.len() > 2 && other.words.contains(word))
    }

    /// Whether both names state a number of parameters, such as `70b`, and the numbers differ.
    fn differs_in_size(&self, other: &Self) -> bool {
        let own_sizes = self.sizes();
        let other_sizes = other.sizes();
        !own_sizes.is_empty() && !other_sizes.is_empty() && own_sizes.is_disjoint(&other_sizes)
    }

    fn sizes(&self) -> BTreeSet<String> {
        let billions =
            |word: &String| Some(word.strip_suffix('b')?.parse::<f32>().ok()?.to_string());
        self.words.iter().filter_map(billions).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the last of `replies` is accepted. Each is a requested name and the name served.
    fn is_accepted(rivals: &[&str], replies: &[(&str, &str)]) -> bool {
        let requested = replies.iter().map(|(requested, _)| requested);
        let names: BTreeSet<_> = rivals.iter().chain(requested).collect();
        let setups: Vec<_> = names.into_iter().map(|name| ModelSetup::example(name)).collect();
        let identities = Identities::new(&setups);
        let mut is_accepted = false;
        for (player, served) in replies {
            is_accepted = identities.accept(player, served).is_ok();
        }
        is_accepted
    }

    #[test]
    fn aliases_deployments_versions_and_files_are_accepted() {
        let cases: [(&[&str], &[_]); 10] = [
            (&["gpt-4o-mini"], &[("gpt-4o", "gpt-4o-2024-08-06")]),
            (&["gpt-4o"], &[("gpt-4o-mini", "gpt-4o-mini-2024-07-18")]),
            (&["gpt-5"], &[("gpt-5-high", "gpt-5-2025-08-07")]),
            (&["a"], &[("my-deployment", "gpt-4.1")]),
            (&["qwen3:4b"], &[("qwen3:8b", "C:\\models\\Qwen3-8B-Q4_K_M.gguf")]),
            (&[], &[("local", "/models/SmolLM3-3B.gguf")]),
            (&[], &[("qwen3:30b", "Qwen/Qwen3-30B-A3B")]),
            (&[], &[("deepseek-chat", "deepseek-v4"), ("deepseek-reasoner", "deepseek-v4")]),
            (&[], &[("prod", "gpt-4o-2024-05-13"), ("prod", "gpt-4o-2024-08-06")]),
            (&["gpt-5"], &[("openrouter/auto", "mistral"), ("openrouter/auto", "gpt-5")]),
        ];
        for (rivals, replies) in cases {
            assert!(is_accepted(rivals, replies), "{replies:?}");
        }
    }

    #[test]
    fn each_name_that_was_served_is_recorded_once() {
        let setup = ModelSetup::example("gpt");
        let identities = Identities::new([&setup]);
        for served in ["gpt-2024", "gpt-2024", "gpt-2025", "gpt-2024", "gpt-2026"] {
            identities.accept("gpt", served).unwrap();
        }
        let names = identities.with_served_names(&setup).served_names();
        assert_eq!(names.unwrap(), "gpt-2025, gpt-2024, gpt-2026");
    }

    #[test]
    fn another_models_reply_is_rejected() {
        let cases: [(&[&str], &[_]); 7] = [
            (&[], &[("large-70b", "tiny-1b")]),
            (&[], &[("ckpt-1000", "ckpt-2000")]),
            (&["alpha"], &[("beta", "alpha")]),
            (&["gpt-4o-mini"], &[("gpt-4o", "gpt-4o-mini-2024-07-18")]),
            (&["phi"], &[("gemma", "/models/phi-4-Q4.gguf")]),
            (&[], &[("first", "loaded.gguf"), ("second", "loaded.gguf")]),
            (&[], &[("local", "gemma.gguf"), ("local", "phi.gguf")]),
        ];
        for (rivals, replies) in cases {
            assert!(!is_accepted(rivals, replies), "{replies:?}");
        }
    }
}
