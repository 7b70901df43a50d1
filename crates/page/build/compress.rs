//! Compresses the page's files ahead of time, so that serving them costs no CPU.

use std::{fs, io::Write, path::Path};

use anyhow::Result;
use brotli::enc::BrotliEncoderParams;
use flate2::{Compression, write::GzEncoder};
use walkdir::WalkDir;

/// Writes each file under `source` to the same path under `output/gzip` and `output/br`.
pub fn write_copies(source: &Path, output: &Path, is_release: bool) -> Result<()> {
    // The top two levels take seconds, which a debug build would spend after every edit.
    let brotli_quality = if is_release { 11 } else { 9 };
    for entry in WalkDir::new(source) {
        let entry = entry?;
        let name = entry.path().strip_prefix(source)?;
        let gzip_path = output.join("gzip").join(name);
        let brotli_path = output.join("br").join(name);
        if entry.file_type().is_dir() {
            fs::create_dir_all(gzip_path)?;
            fs::create_dir_all(brotli_path)?;
        } else {
            let bytes = fs::read(entry.path())?;
            fs::write(gzip_path, gzip(&bytes)?)?;
            fs::write(brotli_path, brotli(&bytes, brotli_quality)?)?;
        }
    }
    Ok(())
}

fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

fn brotli(mut bytes: &[u8], quality: i32) -> Result<Vec<u8>> {
    let mut compressed = Vec::new();
    let params = BrotliEncoderParams { quality, ..Default::default() };
    brotli::BrotliCompress(&mut bytes, &mut compressed, &params)?;
    Ok(compressed)
}
