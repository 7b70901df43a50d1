//! Reading a settings file, or one that it names.

use std::{fs::File, io::Read, path::Path};

use anyhow::ensure;
use serde_json::Value;

/// Far more than any list of servers or models. Parsing can take 64 times a file's size in memory.
const MAX_FILE_BYTES: u64 = 2 << 20;

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "it is larger than 2 MiB");
    Ok(crate::encoding::decode_strict(&bytes)?)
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
