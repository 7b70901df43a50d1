//! Reading a settings file, or one that it names.

use std::{fs::File, io::Read, path::Path};

use anyhow::ensure;

const MAX_FILE_BYTES: u64 = 16 << 20;

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "it is larger than 16 MiB");
    Ok(snake_shared::text::decode(&bytes))
}
