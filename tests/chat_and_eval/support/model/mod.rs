//! A mock model provider that follows a script, and validates requests as the real ones do.

mod answer;
mod anthropic;
mod chat_completions;
mod responses;
mod wire;

use std::sync::{Arc, Mutex};

use axum::{Router, body::Bytes, http::HeaderMap, routing::post};
use serde_json::Value;
use tokio::{sync::watch, time::timeout};

pub use self::answer::{Answer, call, chunks, say};
use self::answer::{rejection, respond};
use super::TIMEOUT;

/// The API key that the mock requires.
pub const KEY: &str = "sk-scripted-0123456789";
pub const APIS: [Api; 3] = [Api::Openai, Api::Anthropic, Api::Responses];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Api {
    Openai,
    Anthropic,
    Responses,
}

impl Api {
    pub fn name(self) -> &'static str {
        match self {
            Self::Openai => "openai",
            Self::Anthropic => "anthropic",
            Self::Responses => "responses",
        }
    }

    fn path(self) -> &'static str {
        match self {
            Self::Openai => "/v1/chat/completions",
            Self::Anthropic => "/v1/messages",
            Self::Responses => "/v1/responses",
        }
    }
}

/// A request that the mock has received, in terms that the APIs share.
#[derive(Clone, Debug, Default)]
pub struct Received {
    pub body: Value,
    /// The size of the body.
    pub bytes: usize,
    /// The names of the tools.
    pub tools: Vec<String>,
    /// The text of each user message.
    pub user: Vec<String>,
    /// The text of each tool result.
    pub results: Vec<String>,
}

impl Received {
    pub fn last_result(&self) -> &str {
        self.results.last().map_or("", String::as_str)
    }
}

/// A running mock provider.
pub struct Model {
    pub api: Api,
    pub url: String,
    seen: watch::Receiver<Vec<Received>>,
    script: Arc<Mutex<Script>>,
}

type Script = Box<dyn FnMut(&Received) -> Answer + Send>;

fn in_order(answers: Vec<Answer>) -> impl FnMut(&Received) -> Answer + Send + 'static {
    let mut answers = answers.into_iter();
    move |_| answers.next().unwrap_or(Answer::Reject(400, "the script has ended".into(), None))
}

impl Model {
    /// Gives `answers` in order, and rejects any further request.
    pub async fn with_answers(api: Api, answers: impl IntoIterator<Item = Answer>) -> Self {
        Self::start(api, in_order(Vec::from_iter(answers))).await
    }

    /// Replaces the script, and keeps the address.
    pub fn set_script(&self, script: impl FnMut(&Received) -> Answer + Send + 'static) {
        *self.script.lock().unwrap() = Box::new(script);
    }

    /// Replaces the script with one that gives `answers` in order.
    pub fn set_answers(&self, answers: Vec<Answer>) {
        self.set_script(in_order(answers));
    }

    /// Answers each valid request with what `script` returns for it.
    pub async fn start(api: Api, script: impl FnMut(&Received) -> Answer + Send + 'static) -> Self {
        Self::serve(api, script, wire::read).await
    }

    /// Validates nothing, so that `script` can apply rules of its own to each request's body.
    pub async fn unvalidated(
        api: Api,
        mut script: impl FnMut(&Value) -> Answer + Send + 'static,
    ) -> Self {
        Self::serve(api, move |seen| script(&seen.body), |_, _, _| Ok(Received::default())).await
    }

    async fn serve(
        api: Api,
        script: impl FnMut(&Received) -> Answer + Send + 'static,
        read: fn(Api, &HeaderMap, &Value) -> Result<Received, String>,
    ) -> Self {
        let script = Arc::new(Mutex::new(Box::new(script) as Script));
        let current = Arc::clone(&script);
        let (log, seen) = watch::channel(Vec::new());
        let handle = async move |headers: HeaderMap, bytes: Bytes| {
            let body: Value = serde_json::from_slice(&bytes).unwrap();
            let request = match read(api, &headers, &body) {
                Ok(request) => Received { body, bytes: bytes.len(), ..request },
                Err(fault) => return rejection(400, &fault, None),
            };
            let answer = current.lock().unwrap()(&request);
            let response = respond(api, answer, &request.body);
            log.send_modify(|log| log.push(request));
            response
        };
        let url = super::serve(Router::new().route(api.path(), post(handle))).await;
        Self { api, url, seen, script }
    }

    /// The valid requests so far.
    pub fn seen(&self) -> Vec<Received> {
        self.seen.borrow().clone()
    }

    pub fn requests(&self) -> usize {
        self.seen.borrow().len()
    }

    /// Waits until `count` valid requests have arrived.
    pub async fn until_requests(&self, count: usize) {
        let mut seen = self.seen.clone();
        timeout(TIMEOUT, seen.wait_for(|seen| seen.len() >= count)).await.unwrap().unwrap();
    }
}
