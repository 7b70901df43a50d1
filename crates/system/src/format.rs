//! The name and version that every stored file states.

use anyhow::ensure;
use serde_json::Value;

pub struct Format {
    /// The value of the file's `format` field.
    pub name: &'static str,
    /// The version that is written. Every version from 1 up to it is read.
    pub version: u64,
    /// What error messages call such a file, as in "it is not a snake-mcp tournament".
    pub noun: &'static str,
}

impl Format {
    /// Checks the `format` and `version` fields of `header`.
    ///
    /// # Errors
    ///
    /// Fails if the file has another format, or a version that this release does not read.
    pub fn check(&self, header: &Value) -> anyhow::Result<()> {
        let Self { name, version: newest, noun } = self;
        ensure!(header["format"] == *name, "it is not a snake-mcp {noun}");
        let version = &header["version"];
        ensure!(
            version.as_u64().is_some_and(|version| (1..=*newest).contains(&version)),
            "it has format version {version}, and this snake-mcp reads up to {newest}"
        );
        Ok(())
    }
}
