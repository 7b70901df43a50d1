//! Copying text, also over plain HTTP and in the browsers inside chat apps.

use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{HtmlDocument, HtmlTextAreaElement};
use yew::Callback;

use super::{document, task, window};
use crate::{app::Action, shell::Notice};

pub fn copy(text: String, dispatch: Callback<Action>) {
    task::spawn(async move {
        let is_written = window().is_secure_context()
            && JsFuture::from(window().navigator().clipboard().write_text(&text)).await.is_ok();
        let is_copied = is_written || copy_selection(&text).unwrap_or(false);
        dispatch.emit(Action::Notify(if is_copied { Notice::Copied } else { Notice::CopyFailed }));
    });
}

/// Copies with `execCommand`, which works where the Clipboard API is missing or denied.
fn copy_selection(text: &str) -> Result<bool, JsValue> {
    let focused = document().active_element();
    let area: HtmlTextAreaElement = document().create_element("textarea")?.unchecked_into();
    area.set_class_name("copy-source");
    // A phone would raise its keyboard for a field that can be edited.
    area.set_read_only(true);
    area.set_value(text);
    document().body().ok_or(JsValue::NULL)?.append_child(&area)?;
    area.select();
    let is_copied = document().unchecked_into::<HtmlDocument>().exec_command("copy");
    area.remove();
    if let Some(element) = focused {
        super::focus_in_place(&element.unchecked_into());
    }
    is_copied
}
