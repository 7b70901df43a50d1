//! Whether a reply came from the model that was asked.
//!
//! Some servers, such as LM Studio, answer a name that they lack with whichever model is loaded.
//! But the name in a reply also differs for innocent reasons: an alias, a deployment, a dated
//! version, a file. So a reply is disowned only on evidence that it is another model's.

use std::collections::BTreeSet;

use anyhow::bail;
use parking_lot::Mutex;

use super::entrant::Setup;

/// Parts of a name that choose a file format, a route or an effort, and not a model.
const NOISE: [&str; 10] =
    ["latest", "gguf", "bin", "free", "nitro", "online", "minimal", "low", "medium", "high"];

/// For each model in the results, the name that it is asked by and the name that it answers as.
pub struct Identities(Mutex<Vec<Claim>>);

struct Claim {
    player: String,
    server: Option<String>,
    requested: String,
    served: Option<String>,
}

impl Identities {
    pub fn of<'a>(setups: impl IntoIterator<Item = &'a Setup>) -> Self {
        let claim = |setup: &Setup| Claim {
            player: setup.player.clone(),
            server: setup.server.clone(),
            requested: setup.profile.name.clone(),
            served: setup.served_as.clone(),
        };
        Self(Mutex::new(setups.into_iter().map(claim).collect()))
    }

    /// Accepts a reply that names the model `served` as `player`'s, or says why it cannot be.
    pub fn credit(&self, player: &str, served: &str) -> anyhow::Result<()> {
        let mut claims = self.0.lock();
        let Some(place) = claims.iter().position(|claim| claim.player == player) else {
            return Ok(());
        };
        if is_anothers(&claims[place], served, &claims) {
            let requested = &claims[place].requested;
            bail!(
                "its server answered as {served}, which is not {requested}. Load {requested} there, or name the model as the server does"
            );
        }
        claims[place].served = Some(served.to_owned());
        Ok(())
    }

    /// `setup`, with the name that its latest reply gave.
    pub fn completed(&self, setup: &Setup) -> Setup {
        let claims = self.0.lock();
        let claim = claims.iter().find(|claim| claim.player == setup.player);
        Setup { served_as: claim.and_then(|claim| claim.served.clone()), ..setup.clone() }
    }
}

fn is_anothers(own: &Claim, served: &str, all: &[Claim]) -> bool {
    let requested = Name::new(&own.requested);
    let name = Name::new(served);
    // Such a name asks a gateway to choose.
    if requested.words.iter().any(|word| word == "auto" || word.contains("router")) {
        return false;
    }
    let likeness = requested.likeness(&name);
    let is_alias = likeness == 0 && !requested.shares_a_word(&name);
    let mut rivals = all
        .iter()
        .filter(|it| it.server == own.server && Name::new(&it.requested).stem != requested.stem);
    let is_a_rivals = rivals.any(|rival| {
        let is_taken = is_alias && rival.served.as_deref() == Some(served);
        is_taken || Name::new(&rival.requested).likeness(&name) > likeness
    });
    let has_changed = own.served.as_deref().map(Name::new).is_some_and(|earlier| {
        likeness == 0 && (earlier.likeness(&name) == 0 || earlier.differs_in_size(&name))
    });
    is_a_rivals
        || has_changed
        || requested.differs_in_size(&name)
        || requested.differs_in_version(&name)
}

/// A model's name, without its owner or folder.
struct Name {
    /// Those before any date, without noise.
    words: Vec<String>,
    /// The words run together, since servers punctuate the same name differently.
    stem: String,
    /// The digits of its date or checkpoint, if it has one.
    version: String,
}

impl Name {
    fn new(name: &str) -> Self {
        let file =
            name.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or_default();
        let file = file.to_lowercase();
        let parts =
            file.trim_end_matches(".gguf").split(|c: char| !c.is_alphanumeric() && c != '.');
        let mut words = Vec::from_iter(
            parts.filter(|it| !it.is_empty() && !NOISE.contains(it)).map(str::to_owned),
        );
        let is_number = |word: &String| word.bytes().all(|byte| byte.is_ascii_digit());
        let date = words.iter().position(|word| word.len() >= 4 && is_number(word));
        let version = words.drain(date.unwrap_or(words.len())..).take_while(is_number).collect();
        Self { stem: words.concat().replace('.', ""), words, version }
    }

    /// Whether both are the same model, at different dates or checkpoints.
    fn differs_in_version(&self, other: &Self) -> bool {
        self.stem == other.stem
            && !self.version.contains(&other.version)
            && !other.version.contains(&self.version)
    }

    /// Zero for unrelated names, and more the more of one the other contains.
    fn likeness(&self, other: &Self) -> usize {
        if self.stem == other.stem {
            usize::MAX
        } else if self.is_within(other) || other.is_within(self) {
            self.stem.len().min(other.stem.len())
        } else {
            0
        }
    }

    /// Whether its stem is a run of whole words of `other`.
    fn is_within(&self, other: &Self) -> bool {
        let mut runs = (1..=other.words.len()).flat_map(|length| other.words.windows(length));
        runs.any(|run| run.concat().replace('.', "") == self.stem)
    }

    fn shares_a_word(&self, other: &Self) -> bool {
        self.words.iter().any(|word| word.len() > 2 && other.words.contains(word))
    }

    /// Whether both state a number of parameters, such as `70b`, and they differ.
    fn differs_in_size(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(Self::sizes);
        !own.is_empty() && !other.is_empty() && own.is_disjoint(&other)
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

    /// Whether the last of `replies` is credited. Each is a requested name and the name served.
    fn is_credited(rivals: &[&str], replies: &[(&str, &str)]) -> bool {
        let names = BTreeSet::from_iter(rivals.iter().chain(replies.iter().map(|it| &it.0)));
        let claim = |name: &&str| Claim {
            player: (*name).into(),
            server: None,
            requested: (*name).into(),
            served: None,
        };
        let identities = Identities(Mutex::new(names.into_iter().map(claim).collect()));
        let verdicts = replies.iter().map(|(player, served)| identities.credit(player, served));
        Vec::from_iter(verdicts).pop().unwrap().is_ok()
    }

    #[test]
    fn aliases_deployments_versions_and_files_are_credited() {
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
            assert!(is_credited(rivals, replies), "{replies:?}");
        }
    }

    #[test]
    fn another_models_reply_is_not() {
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
            assert!(!is_credited(rivals, replies), "{replies:?}");
        }
    }
}
