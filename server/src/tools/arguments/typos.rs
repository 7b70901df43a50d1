//! Heuristics that tell a typo for a real argument from a field that a client adds to every call.

/// Words that callers write for an argument in place of any word of its name.
const SYNONYMS: [(&str, &[&str]); 6] = [
    ("stop_at_score", &["target", "goal", "points", "until", "limit", "end"]),
    ("tick_ms", &["speed", "delay", "interval"]),
    ("enabled", &["pause", "paused", "active"]),
    ("width", &["size", "cols", "columns"]),
    ("height", &["rows"]),
    ("bots", &["opponent", "opponents"]),
];
/// Words that are as common in the fields that clients add as in these tools' arguments.
const COMMON_WORDS: [&str; 6] = ["timeout", "key", "host", "limit", "end", "active"];
/// Shorter words, such as `id` and `at`, are no evidence of what was meant.
const MIN_WORD_BYTES: usize = 3;
/// A longer name is never taken for a typo, which bounds the time spent on edit distances.
const MAX_NAME_BYTES: usize = 64;

/// The name of an unknown argument, split into lower-case words.
pub struct UnknownName {
    words: Vec<String>,
}

impl UnknownName {
    /// Returns `None` if the name is too long to be a typo.
    pub fn new(name: &str) -> Option<Self> {
        (name.len() <= MAX_NAME_BYTES).then(|| Self { words: words(name) })
    }

    /// Whether the caller probably meant `parameter`, which the tool takes and the call left out.
    pub fn is_typo_for(&self, parameter: &str) -> bool {
        let max_edits = if parameter.len() > 6 { 2 } else { 1 };
        strsim::osa_distance(&self.words.concat(), &parameter.replace('_', "")) <= max_edits
            || self.words_shared_with(parameter).next().is_some()
    }

    /// Whether the caller probably meant `parameter`, which only another tool takes. This needs
    /// more evidence than a typo does.
    pub fn is_misplaced(&self, parameter: &str) -> bool {
        self.words.iter().eq(parameter.split('_'))
            || self.words_shared_with(parameter).any(|word| !COMMON_WORDS.contains(&word))
    }

    /// The significant words of this name that are in `parameter`, or are synonyms for it.
    fn words_shared_with(&self, parameter: &str) -> impl Iterator<Item = &str> {
        let synonyms = SYNONYMS.iter().find(|(name, _)| *name == parameter);
        let synonyms = synonyms.map_or(&[][..], |(_, words)| words);
        let is_significant = |word: &&str| word.len() >= MIN_WORD_BYTES && *word != "from";
        let is_shared = move |word: &&str| {
            synonyms.contains(word) || parameter.split('_').any(|part| part == *word)
        };
        self.words.iter().map(String::as_str).filter(is_significant).filter(is_shared)
    }
}

/// The words of a name in `snake_case`, `camelCase` or the like, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for c in name.chars() {
        if c.is_uppercase() && follows_lower_case {
            spaced.push(' ');
        }
        follows_lower_case = c.is_lowercase();
        spaced.push(if c.is_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}
