//! Reading a settings file, or one that it names.

use std::{fs::File, io::Read, path::Path};

use anyhow::ensure;
use serde_json::Value;

const MAX_FILE_BYTES: u64 = 16 << 20;

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "it is larger than 16 MiB");
    Ok(snake_shared::text::decode(&bytes))
}

/// JSON, with any comments and trailing commas.
pub fn parse(text: &str) -> anyhow::Result<Value> {
    // Settings are often pasted from a README, fence and all. The lines keep their numbers.
    let lines = text.lines().map(|line| if line.starts_with("```") { "" } else { line });
    let text = lines.collect::<Vec<_>>().join("\n");
    let root: Value = jsonc_parser::parse_to_serde_value(&text, &Default::default())?;
    ensure!(!root.is_null(), "the file is empty");
    Ok(root)
}
