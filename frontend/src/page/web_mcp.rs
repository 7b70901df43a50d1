//! WebMCP: offers the relay's tools to the browser's own agent, through `document.modelContext`.
//!
//! The API is experimental, and this is the only file that touches it. Each tool passes its call on
//! to the relay's MCP endpoint, in the page's room and with the page's rights.

use js_sys::{JSON, Promise, Reflect};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::AbortController;
use yew::prelude::*;

use super::{
    browser::{document, http},
    context::use_app,
    hooks::use_task,
};
use crate::{connection::McpClient, language::Language};

#[wasm_bindgen]
extern "C" {
    type ModelContext;

    #[wasm_bindgen(method, catch, js_name = registerTool)]
    fn register_tool(this: &ModelContext, tool: &JsValue, options: &JsValue)
    -> Result<(), JsValue>;
}

/// Unregisters the tools when it is dropped.
struct Registration(AbortController);

impl Drop for Registration {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Keeps the tools registered for as long as this page may call them. It renders nothing.
#[component]
pub fn WebMcp() -> Html {
    let app = use_app();
    let app = app.read();
    use_task(app.play.mcp_client("WebMCP", &app.shell), |client| {
        let client = client.clone();
        async move {
            if let Some(client) = client
                && let Ok(_registration) = register(client).await
            {
                std::future::pending().await
            }
        }
    });
    html! {}
}

async fn register(client: McpClient) -> Result<Registration, JsValue> {
    let context = Reflect::get(&document(), &"modelContext".into())?;
    if !context.is_object() {
        return Err(context);
    }
    let registration = Registration(AbortController::new()?);
    let options = js_sys::Object::new();
    Reflect::set(&options, &"signal".into(), &registration.0.signal())?;

    let listing = request(&client, "tools/list", json!({})).await?;
    for definition in listing["tools"].as_array().into_iter().flatten() {
        let tool = JSON::parse(&definition.to_string())?;
        let client = client.clone();
        let name = definition["name"].clone();
        let execute =
            move |input: JsValue| future_to_promise(call(client.clone(), name.clone(), input));
        let execute = Closure::<dyn Fn(JsValue) -> Promise>::new(execute).into_js_value();
        Reflect::set(&tool, &"execute".into(), &execute)?;
        context.unchecked_ref::<ModelContext>().register_tool(&tool, &options)?;
    }
    Ok(registration)
}

async fn call(client: McpClient, name: Value, input: JsValue) -> Result<JsValue, JsValue> {
    let input = JSON::stringify(&input)?.as_string().unwrap_or_default();
    let arguments: Value = serde_json::from_str(&input).unwrap_or_default();
    let result =
        request(&client, "tools/call", json!({"name": name, "arguments": arguments})).await?;
    JSON::parse(&result.to_string())
}

/// The `result` of a request. Its error is in English, because a model reads it.
async fn request(client: &McpClient, method: &str, params: Value) -> Result<Value, JsError> {
    let response = http::ask_mcp(client, method, params).await;
    let mut response =
        response.map_err(|why| JsError::new(&why.text(Language::default().phrases())))?;
    match response["error"]["message"].as_str() {
        Some(message) => Err(JsError::new(message)),
        None => Ok(response["result"].take()),
    }
}
