//! Keeps the display awake while the wall or TV is visible.

use std::cell::Cell;

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{HtmlCanvasElement, HtmlVideoElement, MediaStream};

use crate::page::browser;

// web-sys has these only among its unstable APIs, or not at all.
#[wasm_bindgen]
extern "C" {
    /// It throws where `navigator.wakeLock` is missing.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "wakeLock"], js_name = request)]
    fn request_wake_lock(kind: &str) -> Result<Promise, JsValue>;

    type WakeLockSentinel;

    #[wasm_bindgen(method, getter)]
    fn released(this: &WakeLockSentinel) -> bool;

    type StreamingCanvas;

    #[wasm_bindgen(catch, method, js_name = captureStream)]
    fn capture_stream(this: &StreamingCanvas) -> Result<MediaStream, JsValue>;
}

thread_local! {
    static LOCK: Cell<Option<WakeLockSentinel>> = const { Cell::new(None) };
}

/// Holds a screen wake lock for as long as the page lasts.
pub fn keep_screen_awake() {
    // The browser releases the lock whenever the tab is hidden. Some grant one only after a gesture.
    let retry = Closure::<dyn Fn()>::new(|| spawn_local(acquire())).into_js_value();
    for event in ["visibilitychange", "pointerup"] {
        let _ = browser::document().add_event_listener_with_callback(event, retry.unchecked_ref());
    }
    spawn_local(acquire());
}

async fn acquire() {
    if browser::document().hidden() {
        return;
    }
    let lock = match LOCK.take().filter(|lock| !lock.released()) {
        Some(held) => Ok(held),
        None => request().await,
    };
    match lock {
        Ok(lock) => LOCK.set(Some(lock)),
        Err(_) => drop(play_blank_video().await),
    }
}

async fn request() -> Result<WakeLockSentinel, JsValue> {
    Ok(JsFuture::from(request_wake_lock("screen")?).await?.unchecked_into())
}

/// The fallback for Firefox 115, and for plain HTTP from another machine, which have no wake lock.
///
/// Browsers keep the display on while a video plays a media stream, as in a video call.
async fn play_blank_video() -> Result<(), JsValue> {
    let video: HtmlVideoElement = match browser::document().get_element_by_id("keep-awake") {
        Some(video) => video.unchecked_into(),
        None => add_blank_video()?,
    };
    JsFuture::from(video.play()?).await.map(drop)
}

fn add_blank_video() -> Result<HtmlVideoElement, JsValue> {
    let document = browser::document();
    let canvas: HtmlCanvasElement = document.create_element("canvas")?.unchecked_into();
    let context = canvas.get_context("2d")?.ok_or(JsValue::NULL)?;
    let stream = canvas.unchecked_ref::<StreamingCanvas>().capture_stream()?;
    // The stream has no frame until something is drawn.
    context.unchecked_into::<web_sys::CanvasRenderingContext2d>().fill_rect(0.0, 0.0, 1.0, 1.0);

    let video: HtmlVideoElement = document.create_element("video")?.unchecked_into();
    video.set_id("keep-awake");
    video.set_muted(true);
    video.set_attribute("playsinline", "")?;
    video.set_attribute("aria-hidden", "true")?;
    video.set_src_object(Some(&stream));
    // The canvas is kept as the video's hidden content, since its stream would end with it.
    video.append_child(&canvas)?;
    // Yew owns the body's children.
    document.document_element().ok_or(JsValue::NULL)?.append_child(&video)?;
    Ok(video)
}
