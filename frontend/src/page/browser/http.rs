//! Reading the relay's HTTP routes, and files.

use crate::model::{Action, Resource};
use gloo_net::http::{Request, RequestBuilder};
use snake_shared::record::MAX_BYTES;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, File, FileReader};
use yew::Callback;

use super::address;

const GAMES_PER_PAGE: u32 = 25;

pub fn fetch(resource: Resource, token: Option<&str>, dispatch: Callback<Action>) {
    let url = match &resource {
        Resource::Info => "api/info".into(),
        Resource::Games { before: None } => format!("api/games?limit={GAMES_PER_PAGE}"),
        Resource::Games { before: Some(before) } => {
            format!("api/games?limit={GAMES_PER_PAGE}&before={before}")
        }
        Resource::Game(game_id) | Resource::Original(game_id) => address::game(game_id),
        Resource::Review(game_id) => address::game(game_id) + "/review",
        Resource::Leaderboard => "api/leaderboard".into(),
    };
    let mut request = Request::get(&url);
    // A mistyped link can give a token that no header may hold.
    let is_sendable = |token: &str| token.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if let Some(token) = token.filter(|token| resource == Resource::Info && is_sendable(token)) {
        request = request.header("Authorization", &format!("Bearer {token}"));
    }
    spawn_local(async move { dispatch.emit(Action::Fetched(resource, send(request).await)) });
}

/// The body, whatever the status. `None` if there was no response.
pub async fn get(url: &str) -> Option<Vec<u8>> {
    send(Request::get(url)).await
}

async fn send(request: RequestBuilder) -> Option<Vec<u8>> {
    request.send().await.ok()?.binary().await.ok()
}

pub fn read_file(file: File, dispatch: Callback<Action>) {
    spawn_local(async move {
        dispatch.emit(Action::FileRead(contents(&file).await.unwrap_or_default()));
    });
}

/// The file's text in UTF-8. If it is too large or may be malformed, it is the bytes as they are,
/// so that the model can say what is wrong with them.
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
