//! A model server that follows a script, and is as strict about requests as the real ones.

use std::sync::{Arc, Mutex};

use axum::{
    Json, Router,
    body::{Body, Bytes},
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing::post,
};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::{sync::watch, time::timeout};

use super::{
    binary::TIMEOUT,
    wire::{self, End},
};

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

#[derive(Clone)]
pub enum Answer {
    /// Text, and calls as names and arguments.
    Reply(String, Vec<(String, String)>),
    /// The reply's stream without its last events, closed as if it were whole.
    Cut(Box<Answer>),
    /// The same, but left open.
    Hang(Box<Answer>),
    /// An error event in a stream with status 200.
    Overloaded,
    /// A status, a message and `Retry-After`.
    Refuse(u16, String, Option<&'static str>),
    /// A reply that ends at the limit on tokens.
    AtLimit(Box<Answer>),
    /// A status and a whole body.
    Json(u16, Value),
    /// A stream of exactly these events.
    Events(Vec<Value>),
    /// A content type, and text that is sent again and again for as long as the client listens.
    KeepAlive(&'static str, &'static str),
}

/// A stream of Chat Completions: `deltas`, and then `reason`.
pub fn chunks(deltas: impl IntoIterator<Item = Value>, reason: &str) -> Answer {
    let choices = deltas.into_iter().map(|delta| json!({ "delta": delta }));
    let choices = choices.chain([json!({ "delta": {}, "finish_reason": reason })]);
    Answer::Events(choices.map(|choice| json!({ "choices": [choice] })).collect())
}

pub fn say(text: &str) -> Answer {
    Answer::Reply(text.into(), Vec::new())
}

pub fn call(name: &str, arguments: Value) -> Answer {
    Answer::Reply(String::new(), vec![(name.into(), arguments.to_string())])
}

/// A request, in terms that the APIs share.
#[derive(Clone, Debug, Default)]
pub struct Seen {
    pub body: Value,
    pub bytes: usize,
    pub tools: Vec<String>,
    pub user: Vec<String>,
    pub results: Vec<String>,
}

impl Seen {
    pub fn last_result(&self) -> &str {
        self.results.last().map_or("", String::as_str)
    }
}

pub struct Model {
    pub api: Api,
    pub url: String,
    seen: watch::Receiver<Vec<Seen>>,
    script: Arc<Mutex<Script>>,
}

type Script = Box<dyn FnMut(&Seen) -> Answer + Send>;

fn in_order(answers: Vec<Answer>) -> impl FnMut(&Seen) -> Answer + Send + 'static {
    let mut answers = answers.into_iter();
    move |_| answers.next().unwrap_or(Answer::Refuse(400, "the script has ended".into(), None))
}

impl Model {
    /// Gives `answers` in order, and refuses any further request.
    pub async fn playing(api: Api, answers: impl IntoIterator<Item = Answer>) -> Self {
        Self::start(api, in_order(Vec::from_iter(answers))).await
    }

    /// Follows another script from now on, at the same address.
    pub fn go_on(&self, script: impl FnMut(&Seen) -> Answer + Send + 'static) {
        *self.script.lock().unwrap() = Box::new(script);
    }

    pub fn go_on_playing(&self, answers: Vec<Answer>) {
        self.go_on(in_order(answers));
    }

    pub async fn start(api: Api, script: impl FnMut(&Seen) -> Answer + Send + 'static) -> Self {
        Self::serve(api, script, move |headers, body| wire::read(api, headers, body)).await
    }

    /// A server with rules of its own, which `script` applies to each request's body.
    pub async fn unusual(
        api: Api,
        mut script: impl FnMut(&Value) -> Answer + Send + 'static,
    ) -> Self {
        Self::serve(api, move |seen| script(&seen.body), |_, _| Ok(Seen::default())).await
    }

    async fn serve(
        api: Api,
        script: impl FnMut(&Seen) -> Answer + Send + 'static,
        read: impl Fn(&HeaderMap, &Value) -> Result<Seen, String> + Clone + Send + Sync + 'static,
    ) -> Self {
        let script = Arc::new(Mutex::new(Box::new(script) as Script));
        let current = Arc::clone(&script);
        let (log, seen) = watch::channel(Vec::new());
        let handle = async move |headers: HeaderMap, bytes: Bytes| {
            let body: Value = serde_json::from_slice(&bytes).unwrap();
            let request = match read(&headers, &body) {
                Ok(request) => Seen { body, bytes: bytes.len(), ..request },
                Err(fault) => return refusal(400, &fault, None),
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
    pub fn seen(&self) -> Vec<Seen> {
        self.seen.borrow().clone()
    }

    pub fn requests(&self) -> usize {
        self.seen.borrow().len()
    }

    pub async fn until_requests(&self, count: usize) {
        let mut seen = self.seen.clone();
        timeout(TIMEOUT, seen.wait_for(|seen| seen.len() >= count)).await.unwrap().unwrap();
    }
}

fn respond(api: Api, answer: Answer, request: &Value) -> Response {
    let events = |answer: &Answer, end| {
        let Answer::Reply(text, calls) = answer else { panic!("only a reply has a stream") };
        wire::write(api, request, text, calls, end)
    };
    let events = match &answer {
        Answer::Refuse(status, message, wait) => return refusal(*status, message, *wait),
        Answer::Reply(..) => events(&answer, End::Whole),
        Answer::AtLimit(reply) => events(reply, End::AtLimit),
        Answer::Events(events) => events.iter().map(|event| format!("data: {event}\n\n")).collect(),
        Answer::Json(status, body) => {
            return (StatusCode::from_u16(*status).unwrap(), Json(body)).into_response();
        }
        &Answer::KeepAlive(kind, text) => {
            let beats = stream::repeat(text).then(async |text| {
                tokio::time::sleep(std::time::Duration::from_millis(50)).await;
                std::io::Result::Ok(text)
            });
            return ([("content-type", kind)], Body::from_stream(beats)).into_response();
        }
        Answer::Cut(reply) | Answer::Hang(reply) => events(reply, End::Missing),
        Answer::Overloaded => {
            let error = json!({ "type": "overloaded_error", "message": "Overloaded" });
            format!("event: error\ndata: {}\n\n", json!({ "type": "error", "error": error }))
        }
    };
    // An odd size splits events and characters alike.
    let chunks = events.as_bytes().chunks(211).map(|chunk| std::io::Result::Ok(chunk.to_vec()));
    let rest = stream::pending().take(usize::from(matches!(answer, Answer::Hang(_))));
    let body = Body::from_stream(stream::iter(Vec::from_iter(chunks)).chain(rest));
    ([("content-type", "text/event-stream")], body).into_response()
}

fn refusal(status: u16, message: &str, wait: Option<&'static str>) -> Response {
    let body = Json(json!({ "error": { "message": message } }));
    let wait = wait.map(|wait| [("retry-after", wait)]);
    (StatusCode::from_u16(status).unwrap(), wait, body).into_response()
}
