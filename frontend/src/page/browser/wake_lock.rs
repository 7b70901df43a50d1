//! Keeps the display awake while the wall or TV is visible.

use std::{
    cell::RefCell,
    rc::{Rc, Weak},
};

use gloo_events::EventListener;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{HtmlCanvasElement, HtmlVideoElement, MediaStream};

use super::{document, task};

// web-sys has these only among its unstable APIs, or not at all.
#[wasm_bindgen]
extern "C" {
    /// It throws where `navigator.wakeLock` is missing.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "wakeLock"], js_name = request)]
    fn request_wake_lock(kind: &str) -> Result<Promise, JsValue>;

    type WakeLockSentinel;

    #[wasm_bindgen(method, getter)]
    fn released(this: &WakeLockSentinel) -> bool;

    #[wasm_bindgen(method)]
    fn release(this: &WakeLockSentinel) -> Promise;

    type StreamingCanvas;

    #[wasm_bindgen(catch, method, js_name = captureStream)]
    fn capture_stream(this: &StreamingCanvas) -> Result<MediaStream, JsValue>;
}

/// The display stays awake until this is dropped.
pub struct WakeLock {
    _holder: Rc<RefCell<Holder>>,
    _retries: [EventListener; 2],
}

impl WakeLock {
    pub fn acquire() -> Self {
        let holder = Rc::default();
        // The browser releases the lock when the tab is hidden. Some grant one only after a
        // gesture.
        let retries = ["visibilitychange", "pointerup"].map(|name| {
            let holder = Rc::downgrade(&holder);
            EventListener::new(&document(), name, move |_| task::spawn(renew(holder.clone())))
        });
        task::spawn(renew(Rc::downgrade(&holder)));
        Self { _holder: holder, _retries: retries }
    }
}

/// Whichever of the two means of keeping the display awake are in use.
#[derive(Default)]
struct Holder {
    lock: Option<Lock>,
    video: Option<HtmlVideoElement>,
}

impl Drop for Holder {
    fn drop(&mut self) {
        if let Some(video) = &self.video {
            video.remove();
        }
    }
}

/// A screen wake lock that is released when it is dropped.
struct Lock(WakeLockSentinel);

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.0.release();
    }
}

async fn renew(holder: Weak<RefCell<Holder>>) {
    let is_held = |holder: &Holder| holder.lock.as_ref().is_some_and(|lock| !lock.0.released());
    if document().hidden() || holder.upgrade().is_none_or(|holder| is_held(&holder.borrow())) {
        return;
    }
    let outcome = request().await;
    let Some(holder) = holder.upgrade() else { return };
    if let Ok(lock) = outcome {
        holder.borrow_mut().lock = Some(lock);
        return;
    }
    let playing = play_blank_video(&mut holder.borrow_mut());
    drop(holder);
    // Awaiting the promise keeps a refusal from being reported as an unhandled rejection.
    if let Ok(playing) = playing {
        let _ = JsFuture::from(playing).await;
    }
}

async fn request() -> Result<Lock, JsValue> {
    Ok(Lock(JsFuture::from(request_wake_lock("screen")?).await?.unchecked_into()))
}

/// The fallback for Firefox 115, and for plain HTTP from another machine, which have no wake lock.
///
/// Browsers keep the display on while a video plays a media stream, as in a video call.
fn play_blank_video(holder: &mut Holder) -> Result<Promise, JsValue> {
    let video = holder.video.take().map_or_else(add_blank_video, Ok)?;
    holder.video.insert(video).play()
}

fn add_blank_video() -> Result<HtmlVideoElement, JsValue> {
    let document = document();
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
