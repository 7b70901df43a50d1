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
/// Shorter words, such as `id` and `at`, say nothing.
const SHORTEST_WORD: usize = 3;
/// No slip is longer, and comparing takes time.
const LONGEST_NAME: usize = 64;

/// Whether `written` may well have been meant as `argument`, which the call left out.
pub fn is_slip_for(written: &str, argument: &str) -> bool {
    let typos = if argument.len() > 6 { 2 } else { 1 };
    written.len() <= LONGEST_NAME
        && (strsim::osa_distance(&words(written).concat(), &words(argument).concat()) <= typos
            || shared_words(written, argument).next().is_some())
}

/// Whether `written` means `argument`, which belongs to another tool. That takes more evidence.
pub fn is_misplaced(written: &str, argument: &str) -> bool {
    written.len() <= LONGEST_NAME
        && (words(written) == words(argument)
            || shared_words(written, argument).any(|word| !COMMON_WORDS.contains(&&*word)))
}

fn shared_words(written: &str, argument: &str) -> impl Iterator<Item = String> {
    let mut telling = words(argument);
    let synonyms = SYNONYMS.iter().filter(|(name, _)| *name == argument);
    telling.extend(synonyms.flat_map(|(_, words)| *words).map(|&word| word.to_owned()));
    words(written)
        .into_iter()
        .filter(move |word| word.len() >= SHORTEST_WORD && telling.contains(word))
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
