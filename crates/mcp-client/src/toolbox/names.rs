//! Tool names that every provider accepts: up to 64 of `A-Za-z0-9_-`, starting with a letter.

use std::hash::{DefaultHasher, Hash, Hasher};

const MAX_CHARS: usize = 64;
const MAX_PREFIX_CHARS: usize = 16;

/// Returns `server__tool`. If that name is invalid or taken, it is sanitised, shortened and given a
/// hash.
pub fn prefixed(server: &str, tool: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let plain = format!("{server}__{tool}");
    let sanitised =
        |text: &str| text.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    let starts_with_letter = |text: &str| text.starts_with(|c: char| c.is_ascii_alphabetic());
    if plain == sanitised(&plain)
        && starts_with_letter(&plain)
        && plain.len() <= MAX_CHARS
        && !is_taken(&plain)
    {
        return plain;
    }
    let mut prefix = sanitised(server).trim_matches('_').to_owned();
    if !starts_with_letter(&prefix) {
        prefix.insert_str(0, "mcp");
    }
    prefix.truncate(MAX_PREFIX_CHARS);
    // The hash depends only on the original names, so a tool keeps its name as others come and go.
    // After a collision the names are hashed in again, which gives another value.
    let mut hasher = DefaultHasher::new();
    loop {
        (server, tool).hash(&mut hasher);
        let mut name = format!("{prefix}_{:04x}__{}", hasher.finish() as u16, sanitised(tool));
        name.truncate(MAX_CHARS);
        if !is_taken(&name) {
            return name;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tool_gets_an_allowed_name_of_its_own() {
        let long = "t".repeat(100);
        let mut names: Vec<String> = Vec::new();
        for server in ["a", "a__b", "贪吃蛇", "五子棋", "my server", "my.server", "7", "", &long]
        {
            for tool in ["c", "b__c", "x.y", "x/y", "走", &long, &format!("{long}2")] {
                let name = prefixed(server, tool, |name| names.iter().any(|taken| taken == name));
                assert!(name.len() <= 64 && name.starts_with(char::is_alphabetic), "{name}");
                assert!(name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b)));
                assert!(!names.contains(&name), "{name}");
                names.push(name);
            }
        }
        assert_eq!(names[0], "a__c");
    }
}
