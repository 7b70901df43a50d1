//! A streaming client for OpenAI's Responses and Chat Completions, and Anthropic's Messages.
//!
//! Replies are read as loose JSON, because "compatible" servers each bend the format their own
//! way, and several want fields of their own sent back.

mod anthropic;
mod body;
mod calls;
mod ending;
mod error;
mod failure;
mod limit;
mod loose;
mod message;
mod meter;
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
mod transport;
mod usage;
mod written;

use std::time::Duration;

use parking_lot::Mutex;
use reqwest::Url;

pub use self::{
    error::Error,
    message::{Exchange, JsonObject, Message, Picture, Reply, Request, Tool, ToolCall, ToolResult},
    meter::{Demand, Meter, OutputDemand, Permit, Unmetered},
    overflow::ContextOverflow,
    progress::Progress,
    settings::{Api, KeySource, MODEL_VARIABLE, Profile, Provider, SETUP_HELP, key_variables},
    tokens::Tokens,
};
use self::{
    failure::{Failure, Scope},
    optional::{Omitted, Part, Search},
    progress::Listener,
    settings::extra_body,
    transport::Transport,
};

/// What a model is told when its reply was cut before it made a call.
pub const TRUNCATION_NOTICE: &str = "Your last reply was cut off at the token limit, and no call in it was \
                             run. Think and write less, and make your call early.";

/// One model at one provider.
pub struct Model {
    pub profile: Profile,
    transport: Transport,
    retries: u8,
    /// The form in which this provider last accepted a request. It is `None` until it has.
    accepted: Mutex<Option<Form>>,
}

/// The settings that we adjust when a provider rejects a request.
#[derive(Clone, Copy, PartialEq)]
struct Form {
    omitted: Omitted,
    /// The highest limit on a reply's tokens that we send, unless the user has set one.
    ceiling: Option<u32>,
}

/// How sending one form of a request has failed.
enum SendError {
    /// `own_limit` is the limit on the reply's tokens, if we chose it.
    Failed {
        failure: Failure,
        own_limit: Option<u32>,
    },
    NotAdmitted(anyhow::Error),
}

impl Model {
    /// Nothing is contacted.
    pub fn new(name: &str, provider: &Provider) -> anyhow::Result<Self> {
        let (profile, endpoint) = provider.resolve(name, |name| std::env::var(name).ok())?;
        let silence = Duration::from_secs(provider.timeout.into());
        let transport = Transport::new(endpoint, profile.api, silence)?;
        Ok(Self { profile, transport, retries: provider.retries, accepted: Mutex::new(None) })
    }

    /// The server's address, in one spelling. It may hold a secret.
    pub fn base_url(&self) -> &Url {
        &self.transport.endpoint.base
    }

    /// `text`, fit to be kept: a gateway may repeat the key that it was sent.
    pub fn redact_key(&self, text: &str) -> String {
        snake_http_client::without_secrets(text, &self.transport.endpoint.key.secret)
    }

    /// What the user should know before the key is sent.
    pub fn key_warning(&self) -> Option<String> {
        self.transport.endpoint.warning()
    }

    /// The optional parts that requests now go without, in words.
    pub fn omitted_parts(&self) -> Option<String> {
        self.form().omitted.news_since(Omitted::default())
    }

    /// False once its provider has refused one.
    pub fn accepts_pictures(&self) -> bool {
        self.form().omitted.keeps(Part::Pictures)
    }

    fn form(&self) -> Form {
        let ceiling = (self.profile.api == Api::Anthropic).then_some(limit::ANTHROPIC_MAXIMUM);
        self.accepted.lock().unwrap_or(Form { omitted: Omitted::default(), ceiling })
    }

    /// The model's next reply. Only a whole one is returned, so a retry never repeats a call.
    pub async fn reply(
        &self,
        request: &Request<'_>,
        meter: &impl Meter,
        listener: &mut Listener<'_>,
    ) -> Result<Reply, Error> {
        let known = self.form();
        let mut ceiling = known.ceiling;
        let mut search = Search::starting_at(known.omitted);
        loop {
            let form = Form { omitted: search.trial, ceiling };
            let (failure, own_limit) = match self.send(request, form, meter, listener).await {
                Ok(reply) => {
                    self.remember(form, known, listener);
                    return Ok(repair::calls(reply, request.tools));
                }
                Err(SendError::NotAdmitted(cause)) => return Err(Error::NotAdmitted(cause)),
                Err(SendError::Failed { failure, own_limit }) => (failure, own_limit),
            };
            if let Some(lower) = own_limit.and_then(|sent| limit::lowered(sent, &failure)) {
                ceiling = Some(lower);
                continue;
            }
            let write = |omitted| {
                body::write(&self.profile, request, omitted, own_limit.or(self.profile.max_tokens))
            };
            search = match search.after(failure, write) {
                Ok(next) => next,
                Err(failure) if self.may_be_about_the_limit(&failure, own_limit) => {
                    ceiling = Some(limit::WIDELY_ACCEPTED);
                    Search::starting_at(known.omitted)
                }
                Err(failure) => return Err(self.explain(&failure)),
            };
        }
    }

    /// Whether a rejection that nothing else explains may be of a limit that was never accepted.
    fn may_be_about_the_limit(&self, failure: &Failure, own_limit: Option<u32>) -> bool {
        let is_untried = self.accepted.lock().is_none();
        is_untried && failure.is_bad_request() && own_limit > Some(limit::WIDELY_ACCEPTED)
    }

    /// Keeps a form that has worked. `known` is the one with which the request began.
    fn remember(&self, form: Form, known: Form, listener: &mut Listener<'_>) {
        let before = self.form();
        // If this request learnt nothing, what another has learnt meanwhile stays.
        *self.accepted.lock() = Some(if form == known { before } else { form });
        if let Some(parts) = self.form().omitted.news_since(before.omitted) {
            let hostname = &self.profile.hostname;
            let warning = format!("{hostname} refused a request, and took it without {parts}.");
            listener(Progress::Warning(&warning));
        }
    }

    /// Sends one form of a request, and retries it after transient failures.
    async fn send(
        &self,
        request: &Request<'_>,
        form: Form,
        meter: &impl Meter,
        listener: &mut Listener<'_>,
    ) -> Result<Reply, SendError> {
        let Profile { max_tokens, extra_body: extra, .. } = &self.profile;
        let users_limit = extra_body::token_limit(extra).max(*max_tokens);
        let write = |limit| body::write(&self.profile, request, form.omitted, limit);
        let input = body::most_input_tokens(request, &write(form.ceiling));
        let mut least = extra_body::thinking_budget(extra).saturating_add(1);
        let mut retry = 0;
        loop {
            let open = OutputDemand::Open { least, most: form.ceiling };
            let output = users_limit.map_or(open, OutputDemand::Fixed);
            let demand = Demand { input, output, is_retry: retry > 0 };
            let mut permit = meter.admit(demand).await.map_err(SendError::NotAdmitted)?;
            let own_limit = match users_limit {
                Some(_) => None,
                None => permit.output_limit().or(form.ceiling),
            };
            listener(Progress::Sending);
            let body = write(own_limit.or(*max_tokens));
            let outcome = self.transport.send(&body, &mut permit, listener).await;
            drop(permit);

            let mut failure = match (outcome, own_limit) {
                // A limit that only the meter wanted must not cost the model its answer.
                (Ok(reply), Some(limit))
                    if own_limit != form.ceiling && reply.has_reached(limit) =>
                {
                    least = limit.saturating_add(1);
                    continue;
                }
                (Ok(reply), _) => return Ok(reply),
                (Err(failure), _) => failure,
            };
            let Some(wait) = failure.wait(retry).filter(|_| retry < self.retries) else {
                failure.tries += u16::from(retry);
                return Err(SendError::Failed { failure, own_limit });
            };
            let cause =
                snake_http_client::redact(&failure.message, &self.transport.endpoint.key.secret);
            listener(Progress::Retry { cause: &cause, wait });
            tokio::time::sleep(wait).await;
            retry += 1;
        }
    }

    fn explain(&self, failure: &Failure) -> Error {
        let key = &self.transport.endpoint.key;
        let wants_responses =
            self.profile.api == Api::Openai && failure.mentions(&["v1/responses", "responses api"]);
        let advice = match failure.status.map(|status| status.as_u16()) {
            _ if failure.scope == Scope::Declined => String::new(),
            Some(401 | 403) if key.secret.is_some() => {
                format!("\nCheck the key in {}.", key.source)
            }
            Some(401 | 403) => format!(
                "\nNo key was sent: set {}. A provider's own key goes only to that provider.",
                key.source
            ),
            _ if wants_responses => "\nTry --api responses.".into(),
            Some(300..=399 | 404 | 405) => {
                let path = self.transport.url().path();
                format!("\nCheck --model, --api and --base-url: the path was {path}.")
            }
            Some(400 | 413) if failure.is_too_long() => {
                "\nA lower --history-kib sends less.".into()
            }
            _ => String::new(),
        };
        let tries = if failure.tries > 1 { format!(" {} times", failure.tries) } else { "".into() };
        let cause = snake_http_client::redact(&failure.message, &key.secret);
        let message = format!("{} failed{tries}: {cause}{advice}", self.profile.hostname);
        match failure.scope {
            Scope::Declined => Error::Declined(message),
            Scope::Request => Error::Request(message),
            Scope::Provider => Error::Provider(message),
        }
    }
}
