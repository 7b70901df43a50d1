//! Serves the page's files, which `snake_page` embeds.

use std::{
    borrow::Cow,
    hash::{DefaultHasher, Hash, Hasher},
    sync::{Arc, LazyLock},
};

use axum::{
    Extension, Json,
    extract::{Query, State},
    http::{HeaderMap, HeaderName, Method, StatusCode, Uri, header},
    response::{Html, IntoResponse, Redirect, Response},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use snake_game::refusal::{Refusal, excerpt};
use snake_page::{COMPRESSED_CODINGS, IDENTITY, file_names};
use snake_shared::text::without_sentence_end;

use super::{error::HttpError, guard::Framable, headers::header_text, preview, query::QueryParams};
use crate::relay::Relay;

const PAGE: &str = "index.html";

/// Every file of the page states the page's version in this header.
const VERSION_HEADER: HeaderName = HeaderName::from_static("snake-page-version");

/// A digest of all the page's files. A browser whose copy has another version replaces it.
static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    for name in file_names() {
        let file = snake_page::file(IDENTITY, &name);
        (name, file.map(|file| file.metadata.sha256_hash())).hash(&mut hasher);
    }
    format!("{:016x}", hasher.finish())
});

/// Answers `GET api/page`, from which the service worker learns what to keep for offline use.
pub async fn listing() -> Json<Value> {
    Json(json!({"version": *VERSION, "files": Vec::from_iter(file_names())}))
}

/// Answers every request that no other route matches.
pub async fn serve(
    State(relay): State<Arc<Relay>>,
    query: Query<QueryParams>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
) -> Result<Response, HttpError> {
    let view = query.get("view").map(without_sentence_end);
    let response = match uri.path().trim_start_matches('/') {
        _ if !matches!(method, Method::GET | Method::HEAD) => None,
        "embed" => file(PAGE, &headers).map(|page| (Extension(Framable), page).into_response()),
        // The wall and TV show no single game, so their links get no preview of one.
        "" if matches!(view, Some("live" | "tv")) => file(PAGE, &headers),
        "" => match preview::tags(&relay, &query, &headers).await {
            Some(tags) => page_with_preview(&tags),
            None => file(PAGE, &headers),
        },
        path if is_sentence_end(path) => Some(Redirect::temporary("./").into_response()),
        path => file(path, &headers),
    };
    response.ok_or_else(|| {
        let path = excerpt(uri.path());
        let message =
            format!("There is no {method} {path} here. The page is at /, and MCP at /mcp.");
        Refusal::NotFound(message).into()
    })
}

/// Whether `path` is only the punctuation that followed the page's address in a sentence. Chat
/// applications often include that in the link.
fn is_sentence_end(path: &str) -> bool {
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    without_sentence_end(&decoded).is_empty() && !path.contains('/')
}

/// The page, with the link preview's `tags` in place of its title.
fn page_with_preview(tags: &str) -> Option<Response> {
    let page = match development_file(PAGE) {
        Some(bytes) => Cow::Owned(bytes),
        None => snake_page::file(IDENTITY, PAGE)?.data,
    };
    let (before, rest) = str::from_utf8(&page).ok()?.split_once("<title>")?;
    let (_, after) = rest.split_once("</title>")?;
    Some(
        ([(VERSION_HEADER, VERSION.as_str())], Html([before, tags, after].concat()))
            .into_response(),
    )
}

/// One of the page's files, in the smallest coding that the request accepts. The response is 304 if
/// the client's copy is current.
fn file(name: &str, request: &HeaderMap) -> Option<Response> {
    let content_type = [(header::CONTENT_TYPE, content_type(name))];
    if let Some(bytes) = development_file(name) {
        return Some((content_type, bytes).into_response());
    }

    let uncompressed = snake_page::file(IDENTITY, name)?;
    // The tag is weak because every coding of a file shares it.
    let hash = BASE64_URL_SAFE_NO_PAD.encode(uncompressed.metadata.sha256_hash());
    let etag = format!("W/\"{hash}\"");
    let caching = [
        (header::ETAG, etag.as_str()),
        // Browsers revalidate on every load, so an old page never talks to a new binary.
        (header::CACHE_CONTROL, "no-cache"),
        (header::VARY, "accept-encoding"),
        (VERSION_HEADER, VERSION.as_str()),
    ];
    if header_text(request, header::IF_NONE_MATCH).is_some_and(|tags| tags.contains(&etag)) {
        return Some((StatusCode::NOT_MODIFIED, content_type, caching).into_response());
    }

    let accepted = header_text(request, header::ACCEPT_ENCODING).unwrap_or_default();
    let Some(coding) = smallest_accepted_coding(accepted) else {
        return Some((content_type, caching, uncompressed.data).into_response());
    };
    let compressed = snake_page::file(coding, name)?;
    let encoding = [(header::CONTENT_ENCODING, coding)];
    Some((content_type, caching, encoding, compressed.data).into_response())
}

/// The first of [`COMPRESSED_CODINGS`] that an `Accept-Encoding` header lists with a weight above
/// 0.
fn smallest_accepted_coding(accept_encoding: &str) -> Option<&'static str> {
    COMPRESSED_CODINGS.into_iter().find(|&coding| {
        accept_encoding.split(',').any(|offer| {
            let (name, parameter) = offer.split_once(';').unwrap_or((offer, ""));
            let weight = parameter.trim().strip_prefix("q=").and_then(|q| q.parse::<f32>().ok());
            name.trim() == coding && weight != Some(0.0)
        })
    })
}

fn content_type(name: &str) -> String {
    let mime = mime_guess::from_path(name).first_or_octet_stream();
    if mime.type_() == "text" { format!("{mime}; charset=utf-8") } else { mime.to_string() }
}

/// The file `name` in the folder that `SNAKE_MCP_PAGE_DIR` names, such as Trunk's `dist`.
///
/// This lets a developer rebuild the page without the relay. Release builds ignore the variable.
fn development_file(name: &str) -> Option<Vec<u8>> {
    let could_leave_folder = name.contains("..") || name.contains([':', '\\']);
    if !cfg!(debug_assertions) || could_leave_folder {
        return None;
    }
    let folder = std::path::PathBuf::from(std::env::var_os("SNAKE_MCP_PAGE_DIR")?);
    std::fs::read(folder.join(name)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smallest_coding_that_is_not_refused_is_chosen() {
        let cases = [
            ("", None),
            ("identity, zstd", None),
            ("gzip", Some("gzip")),
            ("gzip, deflate, br", Some("br")),
            ("br;q=0, gzip", Some("gzip")),
            ("br; q=0.0, gzip;q=0", None),
            ("br;q=0.5", Some("br")),
        ];
        for (accept_encoding, expected) in cases {
            assert_eq!(smallest_accepted_coding(accept_encoding), expected, "{accept_encoding}");
        }
    }

    #[test]
    fn each_kind_of_file_has_the_type_that_browsers_require() {
        let cases = [
            ("index.html", "text/html; charset=utf-8"),
            ("styles/theme.css", "text/css; charset=utf-8"),
            ("boot.js", "text/javascript; charset=utf-8"),
            ("snake-frontend_bg.wasm", "application/wasm"),
            ("icon.svg", "image/svg+xml"),
        ];
        for (name, expected) in cases {
            assert_eq!(content_type(name), expected);
        }
    }
}
