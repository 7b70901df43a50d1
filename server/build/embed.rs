//! The list of files that `http/page.rs` includes, each also in gzip and brotli.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io::Write as _,
    path::{Path, PathBuf},
    thread,
};

use crate::Result;

/// Writes `assets.rs` in `out`, for every file under `dist`.
pub fn write_assets(dist: &Path, out: &Path, is_release: bool) -> Result<()> {
    let files = files_under(dist)?;
    // A thread for each, since the rest of the build waits for the two large ones.
    let assets: Result<Vec<_>> = thread::scope(|scope| {
        let start = |file| scope.spawn(move || compress(file, dist, out, is_release));
        let threads = Vec::from_iter(files.iter().map(PathBuf::as_path).map(start));
        threads.into_iter().map(|thread| thread.join().or(Err("compression panicked"))?).collect()
    });
    Ok(fs::write(out.join("assets.rs"), format!("&[{}]", assets?.join(",")))?)
}

/// Writes the compressed forms of `file` in `out`, and returns its `Asset` as code.
fn compress(file: &Path, dist: &Path, out: &Path, is_release: bool) -> Result<String> {
    let plain = fs::read(file)?;
    let name = file.strip_prefix(dist)?.to_string_lossy().replace('\\', "/");
    let [gzip, brotli] =
        ["gz", "br"].map(|it| out.join(format!("{}.{it}", name.replace('/', "-"))));
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(&plain)?;
    fs::write(&gzip, encoder.finish()?)?;
    // The last two levels cost seconds, which a debug build would pay after every edit.
    let mut encoder =
        brotli::CompressorWriter::new(Vec::new(), 4096, if is_release { 11 } else { 9 }, 22);
    encoder.write_all(&plain)?;
    fs::write(&brotli, encoder.into_inner())?;

    let mut hasher = DefaultHasher::new();
    plain.hash(&mut hasher);
    let etag = format!("W/\"{:016x}\"", hasher.finish());
    Ok(format!(
        "Asset {{ name: {name:?}, etag: {etag:?}, plain: include_bytes!({file:?}), \
         gzip: include_bytes!({gzip:?}), brotli: include_bytes!({brotli:?}) }}"
    ))
}

fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { files.extend(files_under(&path)?) } else { files.push(path) }
    }
    files.sort();
    Ok(files)
}
