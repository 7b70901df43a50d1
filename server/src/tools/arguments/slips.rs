//! Telling a slip for a real argument from a field that a client adds to every call.
//!
//! A slip is refused, since the call would do something else without it. An added field is
//! ignored, since no model can leave it out.

/// What callers write for an argument without using any word of its name.
const SYNONYMS: [(&str, &[&str]); 6] = [
    ("stop_at_score", &["target", "goal", "points", "until", "limit", "end"]),
    ("tick_ms", &["speed", "delay", "interval"]),
    ("enabled", &["pause", "paused", "active"]),
    ("width", &["size", "cols", "columns"]),
    ("height", &["rows"]),
    ("bots", &["opponent", "opponents"]),
];
/// As common in other programs' fields as in these tools' arguments.
const COMMON_WORDS: [&str; 6] = ["timeout", "key", "host", "limit", "end", "active"];
/// Shorter words, such as `id` and `at`, say nothing. Nor does `from`.
const SHORTEST_WORD: usize = 3;
/// No slip is longer, and comparing takes time.
const LONGEST_NAME: usize = 64;

/// A name that a caller wrote, as its words.
pub struct WrittenName(Vec<String>);

impl WrittenName {
    /// `None` if it is too long to be a slip.
    pub fn new(name: &str) -> Option<Self> {
        (name.len() <= LONGEST_NAME).then(|| Self(words(name)))
    }

    /// Whether it may well have been meant as `argument`, which the call left out.
    pub fn is_slip_for(&self, argument: &str) -> bool {
        let typos = if argument.len() > 6 { 2 } else { 1 };
        strsim::osa_distance(&self.0.concat(), &argument.replace('_', "")) <= typos
            || self.words_shared_with(argument).next().is_some()
    }

    /// Whether it means `argument`, which belongs to another tool. That takes more evidence.
    pub fn is_misplaced(&self, argument: &str) -> bool {
        self.0.iter().eq(argument.split('_'))
            || self.words_shared_with(argument).any(|word| !COMMON_WORDS.contains(&word))
    }

    fn words_shared_with(&self, argument: &str) -> impl Iterator<Item = &str> {
        let synonyms = SYNONYMS.iter().find(|(name, _)| *name == argument);
        let synonyms = synonyms.map_or(&[][..], |(_, words)| words);
        let is_shared = move |word: &&str| {
            synonyms.contains(word) || argument.split('_').any(|part| part == *word)
        };
        self.0
            .iter()
            .map(String::as_str)
            .filter(|word| word.len() >= SHORTEST_WORD && *word != "from")
            .filter(is_shared)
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
