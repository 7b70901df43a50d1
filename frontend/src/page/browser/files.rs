//! Reading a file that the user has chosen or dropped.
//!
//! The browser decodes the text, which keeps a large decoder out of the wasm.

use snake_shared::record::MAX_BYTES;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File, FileReader};
use yew::Callback;

use super::task;

/// A file that cannot be read is reported as an empty one.
pub fn read(file: File, on_read: Callback<Vec<u8>>) {
    task::spawn(async move { on_read.emit(contents(&file).await.unwrap_or_default()) });
}

/// The file's text in UTF-8. If it is too large or may be malformed, it is the bytes as they are,
/// so that the parser can say what is wrong with them.
async fn contents(file: &File) -> Option<Vec<u8>> {
    // One byte over the limit is enough to have it refused, however large the file is.
    let part = file.slice_with_i32_and_i32(0, MAX_BYTES as i32 + 1).ok()?;
    if part.size() <= MAX_BYTES as f64
        && let Some(text) = decode(&part).await
        && !text.contains(char::REPLACEMENT_CHARACTER)
    {
        return Some(text.into_bytes());
    }
    let buffer = JsFuture::from(part.array_buffer()).await.ok()?;
    Some(js_sys::Uint8Array::new(&buffer).to_vec())
}

/// Has the browser decode UTF-8, or UTF-16 with a byte order mark.
async fn decode(blob: &Blob) -> Option<String> {
    let reader = FileReader::new().ok()?;
    let ended = js_sys::Promise::new(&mut |resolve, _| reader.set_onloadend(Some(&resolve)));
    reader.read_as_text(blob).ok()?;
    JsFuture::from(ended).await.ok()?;
    reader.result().ok()?.as_string()
}
