//! A streaming client for OpenAI's Responses and Chat Completions, and Anthropic's Messages.
//!
//! Replies are read as loose JSON, because "compatible" servers each bend the format their own
//! way, and several want fields of their own sent back.

mod anthropic;
mod calls;
mod ending;
mod failure;
mod loose;
mod message;
mod openai;
mod optional;
mod overflow;
mod progress;
mod repair;
mod responses;
pub mod schema;
mod settings;
mod stream;
mod tokens;

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use anyhow::anyhow;
use parking_lot::Mutex;
use reqwest::{RequestBuilder, StatusCode};
use serde_json::Value;

use self::{
    failure::Failure,
    optional::{Omitted, Part, Search},
    progress::Listener,
    settings::Endpoint,
};
pub use self::{
    message::{Call, Message, Object, Picture, Reply, Request, Step, Tool, ToolResult},
    progress::Progress,
    settings::{Api, HOW_TO_SET, KeySource, MODEL_VARIABLE, Profile, Provider, key_variables},
    tokens::Tokens,
};
use crate::http::{self, root_cause};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);

/// What a model is told when its reply was cut before it made a call.
pub const CUT_SHORT: &str = "Your last reply was cut off at the token limit, and no call in it was \
                             run. Think and write less, and make your call early.";

/// One model at one provider.
pub struct Model {
    pub profile: Profile,
    endpoint: Endpoint,
    client: reqwest::Client,
    retries: u8,
    /// What this provider has been found to refuse.
    omitted: Mutex<Omitted>,
    has_overflowed: AtomicBool,
}

impl Model {
    /// Nothing is contacted.
    pub fn new(name: &str, provider: &Provider) -> anyhow::Result<Self> {
        let (profile, endpoint) = provider.resolve(name, |name| std::env::var(name).ok())?;
        let silence = Duration::from_secs(provider.timeout.into());
        let client = http::client_for(&endpoint.url, |client| {
            client.connect_timeout(CONNECT_TIMEOUT).read_timeout(silence)
        })?;
        let (omitted, has_overflowed) = Default::default();
        let retries = provider.retries;
        Ok(Self { profile, endpoint, client, retries, omitted, has_overflowed })
    }

    /// `text`, fit to be kept: a gateway may repeat the key that it was sent.
    pub fn without_key(&self, text: &str) -> String {
        http::without_secrets(text, &self.endpoint.key)
    }

    /// What the user should know before the key is sent.
    pub fn key_warning(&self) -> Option<&str> {
        self.endpoint.warning.as_deref()
    }

    /// The optional parts that requests now go without, in words.
    pub fn omitted_parts(&self) -> Option<String> {
        self.omitted.lock().news_since(Omitted::default())
    }

    /// False once its provider has refused one.
    pub fn takes_pictures(&self) -> bool {
        self.omitted.lock().keeps(Part::Pictures)
    }

    /// The model's next reply. Only a whole one is returned, so a retry never repeats a call.
    pub async fn reply(
        &self,
        request: &Request<'_>,
        listener: &mut Listener<'_>,
    ) -> anyhow::Result<Reply> {
        let known = *self.omitted.lock();
        let mut search = Search::starting_at(known);
        let reply = loop {
            match self.send(&self.body(request, search.trial), listener).await {
                Ok(reply) => break reply,
                Err(failure) => {
                    let next = search.after(failure, |omitted| self.body(request, omitted));
                    search = next.map_err(|failure| self.explain(&failure))?;
                }
            }
        };
        if search.trial != known {
            let before = std::mem::replace(&mut *self.omitted.lock(), search.trial);
            if let Some(parts) = search.trial.news_since(before) {
                let hostname = &self.profile.hostname;
                listener(Progress::Warning(&format!(
                    "{hostname} refused a request, and took it without {parts}."
                )));
            }
        }
        if let Some(warning) = overflow::warning(request.messages, &reply)
            && !self.has_overflowed.swap(true, Relaxed)
        {
            listener(Progress::Warning(&warning));
        }
        Ok(repair::calls(reply, request.tools))
    }

    fn body(&self, request: &Request<'_>, omitted: Omitted) -> Value {
        let plain_tools: Vec<_>;
        let mut request = *request;
        if !omitted.keeps(Part::SchemaLimits) {
            let plain =
                |it: &Tool| Tool { schema: schema::without_limits(&it.schema), ..it.clone() };
            plain_tools = request.tools.iter().map(plain).collect();
            request.tools = &plain_tools;
        }
        let with_instructions: Vec<_>;
        if !omitted.keeps(Part::SystemRole) {
            let instructions = Message::User(std::mem::take(&mut request.system).to_owned());
            with_instructions = [&[instructions], request.messages].concat();
            request.messages = &with_instructions;
        }
        let without_pictures: Vec<_>;
        if !omitted.keeps(Part::Pictures) {
            without_pictures = request.messages.iter().filter_map(Message::in_words).collect();
            request.messages = &without_pictures;
        }
        let mut body = match self.profile.api {
            Api::Openai => openai::body(&self.profile, &request, omitted),
            Api::Responses => responses::body(&self.profile, &request, omitted),
            Api::Anthropic => anthropic::body(&self.profile, &request, omitted),
        };
        body["stream"] = omitted.keeps(Part::Streaming).into();
        if let Value::Object(fields) = &mut body {
            fields.extend(self.profile.extra_body.clone());
            fields.retain(|_, value| !value.is_null());
        }
        body
    }

    /// Sends one form of a request, again for as long as its failures may pass.
    async fn send(&self, body: &Value, listener: &mut Listener<'_>) -> Result<Reply, Failure> {
        let mut retry = 0;
        loop {
            let mut failure = match self.attempt(body, listener).await {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            let Some(wait) = failure.wait(retry).filter(|_| retry < self.retries) else {
                failure.tries += u16::from(retry);
                return Err(failure);
            };
            let cause = http::redact(&failure.message, &self.endpoint.key);
            listener(Progress::Retry { cause: &cause, wait });
            tokio::time::sleep(wait).await;
            retry += 1;
        }
    }

    async fn attempt(&self, body: &Value, listener: &mut Listener<'_>) -> Result<Reply, Failure> {
        let post = self.client.post(self.endpoint.url.clone());
        let key = self.endpoint.key.as_deref();
        let post = match self.profile.api {
            Api::Openai | Api::Responses => key.into_iter().fold(post, RequestBuilder::bearer_auth),
            Api::Anthropic => anthropic::sign(post, key),
        };
        let response = post.json(body).send().await;
        let response = response.map_err(|error| Failure::passing(root_cause(&error)))?;
        let status = response.status();
        if status != StatusCode::OK {
            let headers = response.headers().clone();
            let body = stream::whole_body(response).await.unwrap_or_default();
            return Err(Failure::refusal(status, &headers, &String::from_utf8_lossy(&body)));
        }
        match self.profile.api {
            Api::Openai => stream::decode::<openai::Stream>(response, listener).await,
            Api::Responses => stream::decode::<responses::Stream>(response, listener).await,
            Api::Anthropic => stream::decode::<anthropic::Stream>(response, listener).await,
        }
    }

    fn explain(&self, failure: &Failure) -> anyhow::Error {
        let Endpoint { key, key_variable, url, .. } = &self.endpoint;
        let wants_responses =
            self.profile.api == Api::Openai && failure.mentions(&["v1/responses", "responses api"]);
        let advice = match failure.status.map(|status| status.as_u16()) {
            Some(401 | 403) if key.is_some() => format!("\nCheck the key in {key_variable}."),
            Some(401 | 403) => format!("\nNo key was sent: set {key_variable}."),
            _ if wants_responses => "\nTry --api responses.".into(),
            Some(300..400 | 404 | 405) => {
                format!("\nCheck --model, --api and --base-url: the path was {}.", url.path())
            }
            Some(400 | 413) if failure.is_too_long() => {
                "\nA lower --history-kib sends less.".into()
            }
            _ => String::new(),
        };
        let tries = if failure.tries > 1 { format!(" {} times", failure.tries) } else { "".into() };
        let cause = http::redact(&failure.message, key);
        anyhow!("{} failed{tries}: {cause}{advice}", self.profile.hostname)
    }
}
