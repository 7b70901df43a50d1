//! Saving an export or a GIF. The page fetches it itself, since a link cannot report a failure.

use std::time::Duration;

use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlElement, Response, Url};
use yew::{Callback, platform::time::sleep};

use super::{document, http, task};
use crate::{app::Action, connection::failure, shell::Notice};

/// A browser may ask where to save the file before it reads the object URL.
const OBJECT_URL_LIFETIME: Duration = Duration::from_secs(300);

pub fn start(url: String, file_name: String, dispatch: Callback<Action>) {
    dispatch.emit(Action::Notify(Notice::Downloading));
    task::spawn(async move {
        dispatch.emit(match download(&url, &file_name).await {
            Ok(()) => Action::Dismiss(Notice::Downloading),
            Err(cause) => Action::Notify(Notice::DownloadFailed(cause.into())),
        });
    });
}

async fn download(url: &str, file_name: &str) -> Result<(), Notice> {
    let response = http::get_response(url).await.ok_or(Notice::Unreachable)?;
    if !response.ok() {
        return Err(failure(&http::body_of(&response).await));
    }
    save(response, file_name).await.map_err(|_| Notice::Unreachable)
}

async fn save(response: Response, file_name: &str) -> Result<(), JsValue> {
    save_blob(JsFuture::from(response.blob()?).await?.unchecked_ref(), file_name)
}

/// Saves text that the page already has.
pub fn save_text(text: &str, file_name: &str) {
    if let Ok(blob) = Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into())) {
        let _ = save_blob(&blob, file_name);
    }
}

fn save_blob(blob: &Blob, file_name: &str) -> Result<(), JsValue> {
    let object_url = Url::create_object_url_with_blob(blob)?;
    let link: HtmlElement = document().create_element("a")?.unchecked_into();
    link.set_attribute("href", &object_url)?;
    link.set_attribute("download", file_name)?;
    link.click();
    task::spawn(async move {
        sleep(OBJECT_URL_LIFETIME).await;
        let _ = Url::revoke_object_url(&object_url);
    });
    Ok(())
}
