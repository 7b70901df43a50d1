//! The page's files, which the build script compressed and put in the binary.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{Query, State},
    http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header},
    response::{Html, IntoResponse, Redirect, Response},
};
use percent_encoding::percent_decode_str;
use snake_game::refusal::{Refusal, excerpt};
use snake_shared::text::without_sentence_end;

use super::{
    guard::Framable, headers::header_text, preview, query::Parameters, refusals::HttpError,
};
use crate::relay::Relay;

/// One of the page's files, in each encoding.
struct Asset {
    name: &'static str,
    etag: &'static str,
    plain: &'static [u8],
    gzip: &'static [u8],
    brotli: &'static [u8],
}

const ASSETS: &[Asset] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

const PAGE: &str = "index.html";
/// The page that only watches: the wall, TV and embeds.
const WATCH_PAGE: &str = "watch.html";

pub async fn serve(
    State(relay): State<Arc<Relay>>,
    query: Query<Parameters>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
) -> Result<Response, HttpError> {
    let file = |name| file(name, &method, &uri, &headers);
    let view = query.get("view").map(without_sentence_end);
    match uri.path().trim_start_matches('/') {
        "embed" => Ok((Extension(Framable), file(WATCH_PAGE)?).into_response()),
        "" if matches!(view, Some("live" | "tv")) => file(WATCH_PAGE),
        "" => {
            let plain = file(PAGE)?;
            let tags = preview::tags(&relay, &query, &headers).await;
            Ok(tags.and_then(|tags| page_with(&tags)).map_or(plain, IntoResponse::into_response))
        }
        name => file(name),
    }
}

/// The page, with `tags` in place of its title.
fn page_with(tags: &str) -> Option<Html<String>> {
    let page = str::from_utf8(ASSETS.iter().find(|asset| asset.name == PAGE)?.plain).ok()?;
    let (before, after) = (page.split_once("<title>")?.0, page.split_once("</title>")?.1);
    Some(Html([before, tags, after].concat()))
}

fn file(
    name: &str,
    method: &Method,
    uri: &Uri,
    headers: &HeaderMap,
) -> Result<Response, HttpError> {
    #[cfg(debug_assertions)]
    if let Some(response) = from_development_folder(name) {
        return Ok(response);
    }
    let is_read = matches!(*method, Method::GET | Method::HEAD);
    // A chat has taken the end of a sentence for part of the page's address.
    if is_read
        && without_sentence_end(&percent_decode_str(name).decode_utf8_lossy()).is_empty()
        && !name.contains('/')
    {
        return Ok(Redirect::temporary("./").into_response());
    }
    let asset = ASSETS.iter().find(|asset| is_read && asset.name == name).ok_or_else(|| {
        let path = excerpt(uri.path());
        Refusal::NotFound(format!(
            "There is no {method} {path} here. The page is at /, and MCP at /mcp."
        ))
    })?;

    let common = [
        (header::CONTENT_TYPE, content_type(name)),
        (header::ETAG, asset.etag),
        // Always revalidated, so that a new binary never meets an old page.
        (header::CACHE_CONTROL, "no-cache"),
        (header::VARY, "accept-encoding"),
    ];
    if header_text(headers, header::IF_NONE_MATCH).is_some_and(|tags| tags.contains(asset.etag)) {
        return Ok((StatusCode::NOT_MODIFIED, common).into_response());
    }
    let accepted = header_text(headers, header::ACCEPT_ENCODING).unwrap_or_default();
    let encodings = [("br", asset.brotli), ("gzip", asset.gzip)];
    let Some((encoding, body)) = encodings.into_iter().find(|(name, _)| accepts(accepted, name))
    else {
        return Ok((common, asset.plain).into_response());
    };
    let mut response = (common, body).into_response();
    response.headers_mut().insert(header::CONTENT_ENCODING, HeaderValue::from_static(encoding));
    Ok(response)
}

fn accepts(accepted: &str, encoding: &str) -> bool {
    accepted.split(',').any(|offer| {
        let (name, weight) = offer.split_once(';').unwrap_or((offer, ""));
        let weight = weight.trim().strip_prefix("q=").and_then(|q| q.parse::<f32>().ok());
        name.trim() == encoding && weight != Some(0.0)
    })
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        _ => "application/octet-stream",
    }
}

/// Lets the page be rebuilt without the relay: `SNAKE_MCP_PAGE_DIR=dist`.
#[cfg(debug_assertions)]
fn from_development_folder(name: &str) -> Option<Response> {
    let folder = std::path::PathBuf::from(std::env::var_os("SNAKE_MCP_PAGE_DIR")?);
    let is_inside = !name.contains("..") && !name.contains([':', '\\']);
    let bytes = std::fs::read(folder.join(is_inside.then_some(name)?)).ok()?;
    Some(([(header::CONTENT_TYPE, content_type(name))], bytes).into_response())
}
