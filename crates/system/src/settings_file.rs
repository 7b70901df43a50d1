//! Reading the files that people write by hand: lists of MCP servers or models, and env files.

use std::{fs::File, io::Read, path::Path};

use anyhow::ensure;
use serde_json::Value;

/// This is far more than any list of servers or models needs. Parsing can take 64 times a
/// file's size in memory.
const MAX_FILE_BYTES: u64 = 2 << 20;

/// Reads a text file in UTF-8, or in UTF-16 with a byte order mark.
///
/// # Errors
///
/// Fails if the file cannot be read, is larger than 2 MiB, or is in another encoding.
pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "it is larger than 2 MiB");
    Ok(crate::encoding::decode_strict(&bytes)?)
}

/// Parses JSON that may have comments, trailing commas and a Markdown code fence around it.
///
/// # Errors
///
/// Fails if the text is empty, or with the line number if it is malformed.
pub fn parse(text: &str) -> anyhow::Result<Value> {
    // Settings are often pasted from a README. Blanking the fence keeps the line numbers.
    let lines = text.lines().map(|line| if line.starts_with("```") { "" } else { line });
    let text = lines.collect::<Vec<_>>().join("\n");
    let root: Value = jsonc_parser::parse_to_serde_value(&text, &Default::default())?;
    ensure!(!root.is_null(), "the file is empty");
    Ok(root)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn comments_trailing_commas_and_a_code_fence_are_accepted() {
        let texts =
            ["{\"a\": [1,],}", "// A\r\n{\"a\": /* B */ [1]}", "```json\n{\"a\": [1]}\n```"];
        for text in texts {
            assert_eq!(parse(text).unwrap(), json!({ "a": [1] }), "{text}");
        }
    }

    #[test]
    fn an_unusable_text_is_rejected_with_its_cause() {
        let cases = [
            ("", "the file is empty"),
            ("// Only a comment", "the file is empty"),
            ("```json\n{\"a\": }\n```", "line 2"),
        ];
        for (text, cause) in cases {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
