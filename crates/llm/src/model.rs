//! Getting one reply from a model, through metering, retries and negotiation.

use parking_lot::Mutex;
use reqwest::Url;

use crate::{
    Api, Demand, Error, Listener, Meter, OutputDemand, Permit, Profile, Progress, Provider, Reply,
    Request,
    apis::Body,
    failure::Failure,
    negotiation::{OmittedParts, Part, PartSearch, token_limit},
    reply::repair,
    settings::extra_body,
    transport::Transport,
};

/// A shorter start of a key, such as `sk-`, tells nothing, and ordinary text may end in one.
const SHORTEST_HELD_BACK: usize = 4;

/// One model at one provider. It may serve several requests at once.
pub struct Model {
    pub profile: Profile,
    transport: Transport,
    max_retries: u8,
    /// The form in which the provider last accepted a request, or `None` before the first.
    accepted_form: Mutex<Option<RequestForm>>,
}

/// The properties of a request that are negotiated when a provider rejects it.
#[derive(Clone, Copy, PartialEq)]
struct RequestForm {
    omitted: OmittedParts,
    /// The highest token limit that this client sends when the user has set none.
    limit_ceiling: Option<u32>,
}

/// Why one form of a request got no reply, even after retries.
enum SendError {
    Failed {
        failure: Failure,
        /// The token limit that was sent, if this client or the meter chose it and not the user.
        chosen_limit: Option<u32>,
    },
    NotAdmitted(anyhow::Error),
}

impl Model {
    /// Resolves the API, the address and the key from `provider` and the environment. It contacts
    /// nothing.
    ///
    /// # Errors
    ///
    /// Fails if the base URL or the extra body is invalid, if a required key is missing, or if TLS
    /// cannot be set up.
    pub fn new(name: &str, provider: &Provider) -> anyhow::Result<Self> {
        let (profile, endpoint) = provider.resolve(name, |name| std::env::var(name).ok())?;

        Ok(Self {
            transport: Transport::new(endpoint, profile.api, provider.read_timeout())?,
            profile,
            max_retries: provider.retries,
            accepted_form: Mutex::new(None),
        })
    }

    /// The server's address in canonical form. It may contain a secret.
    pub fn base_url(&self) -> &Url {
        &self.transport.endpoint.base
    }

    /// `text` with the API key hidden. A gateway may repeat the key that it was sent, so any text
    /// from a provider goes through this before it is stored.
    pub fn redact_key(&self, text: &str) -> String {
        snake_http_client::redact(text, &self.transport.endpoint.key.secret)
    }

    /// As much of `text` as can be shown while more of it is still streaming. It has the key
    /// hidden, and leaves out an end that may be the start of the key.
    pub fn redact_key_so_far(&self, text: &str) -> String {
        let mut text = self.redact_key(text);
        let key = self.transport.endpoint.key.secret.as_deref().unwrap_or_default();
        // A key is ASCII, so each of its prefixes ends on a character boundary.
        let held_back =
            (SHORTEST_HELD_BACK..key.len()).rfind(|&length| text.ends_with(&key[..length]));
        text.truncate(text.len() - held_back.unwrap_or(0));
        text
    }

    /// A warning for the user, if the key will cross a network unencrypted.
    pub fn key_warning(&self) -> Option<String> {
        self.transport.endpoint.plaintext_key_warning()
    }

    /// A description of the optional parts that requests omit because the provider rejected them.
    pub fn omitted_parts(&self) -> Option<String> {
        self.current_form().omitted.describe_since(OmittedParts::NONE)
    }

    /// Whether pictures are sent. It is true until the provider has rejected one.
    pub fn accepts_pictures(&self) -> bool {
        self.current_form().omitted.keeps(Part::Pictures)
    }

    /// Asks for the model's next reply, and reports its progress to `listener`.
    ///
    /// A transient failure is retried. A rejected request is sent again with a lower token limit or
    /// without an optional part, and the form that works is kept for later requests. Nothing of a
    /// failed attempt is returned, so a retry never repeats a tool call.
    ///
    /// # Errors
    ///
    /// Fails if the meter does not admit an attempt, or if no retry or other form succeeds.
    pub async fn reply(
        &self,
        request: &Request<'_>,
        meter: &impl Meter,
        listener: &mut Listener<'_>,
    ) -> Result<Reply, Error> {
        let initial_form = self.current_form();
        let mut limit_ceiling = initial_form.limit_ceiling;
        let mut search = PartSearch::starting_at(initial_form.omitted);
        loop {
            let form = RequestForm { omitted: search.candidate(), limit_ceiling };
            let (failure, chosen_limit) = match self.send(request, form, meter, listener).await {
                Ok(reply) => {
                    self.remember(form, initial_form, listener);
                    return Ok(repair::repair_calls(reply, request.tools));
                }
                Err(SendError::NotAdmitted(cause)) => return Err(Error::NotAdmitted(cause)),
                Err(SendError::Failed { failure, chosen_limit }) => (failure, chosen_limit),
            };
            if let Some(lower) = chosen_limit.and_then(|sent| token_limit::lowered(sent, &failure))
            {
                limit_ceiling = Some(lower);
                continue;
            }
            let limit = chosen_limit.or(self.profile.max_tokens);
            let write_body = |omitted| Body::new(&self.profile, request, omitted, limit);
            search = match search.advance(failure, write_body) {
                Ok(next) => next,
                Err(failure) if self.may_be_about_the_limit(&failure, chosen_limit) => {
                    limit_ceiling = Some(token_limit::WIDELY_ACCEPTED);
                    PartSearch::starting_at(initial_form.omitted)
                }
                Err(failure) => {
                    let key = &self.transport.endpoint.key;
                    return Err(Error::explain(&failure, &self.profile, key, self.transport.url()));
                }
            };
        }
    }

    fn current_form(&self) -> RequestForm {
        let needs_limit = self.profile.api == Api::Anthropic;
        self.accepted_form.lock().unwrap_or(RequestForm {
            omitted: OmittedParts::NONE,
            limit_ceiling: needs_limit.then_some(token_limit::ANTHROPIC_MAXIMUM),
        })
    }

    /// Whether an unexplained rejection may be due to a token limit that has never been accepted.
    fn may_be_about_the_limit(&self, failure: &Failure, chosen_limit: Option<u32>) -> bool {
        self.accepted_form.lock().is_none()
            && failure.is_bad_request()
            && chosen_limit > Some(token_limit::WIDELY_ACCEPTED)
    }

    /// Keeps the form that the provider has accepted, and warns of each part that it newly omits.
    fn remember(&self, accepted: RequestForm, initial: RequestForm, listener: &mut Listener<'_>) {
        let previous = self.current_form();
        // A request that negotiated nothing must not undo what a concurrent request negotiated.
        let next = if accepted == initial { previous } else { accepted };
        *self.accepted_form.lock() = Some(next);
        if let Some(parts) = next.omitted.describe_since(previous.omitted) {
            let hostname = &self.profile.hostname;
            let warning = format!("{hostname} refused a request, and took it without {parts}.");
            listener(Progress::Warning(&warning));
        }
    }

    /// Sends one form of a request, and retries it after transient failures.
    async fn send(
        &self,
        request: &Request<'_>,
        form: RequestForm,
        meter: &impl Meter,
        listener: &mut Listener<'_>,
    ) -> Result<Reply, SendError> {
        let profile = &self.profile;
        let users_limit = profile.token_limit();
        let mut least_limit = extra_body::thinking_budget(&profile.extra_body).saturating_add(1);
        let mut body = Body::new(profile, request, form.omitted, form.limit_ceiling);
        let input = body.max_input_tokens(request);
        let mut retries = 0;
        loop {
            let output = match users_limit {
                Some(limit) => OutputDemand::Fixed(limit),
                None => OutputDemand::Open { least: least_limit, most: form.limit_ceiling },
            };
            let demand = Demand { input, output, is_retry: retries > 0 };
            let mut permit = meter.admit(demand).await.map_err(SendError::NotAdmitted)?;
            let chosen_limit = match users_limit {
                Some(_) => None,
                None => permit.output_limit().or(form.limit_ceiling),
            };
            body.set_token_limit(chosen_limit.or(profile.max_tokens));
            listener(Progress::Sending);
            let result = self.transport.send(&body, &mut permit, listener).await;
            drop(permit);

            let mut failure = match (result, chosen_limit) {
                // A reply that only the meter's limit truncated is requested again with more room.
                (Ok(reply), Some(limit))
                    if chosen_limit != form.limit_ceiling && reply.was_truncated_at(limit) =>
                {
                    least_limit = limit.saturating_add(1);
                    continue;
                }
                (Ok(reply), _) => return Ok(reply),
                (Err(failure), _) => failure,
            };
            let wait = match failure.retry_delay(retries) {
                Some(wait) if retries < self.max_retries => wait,
                _ => {
                    failure.attempts += u16::from(retries);
                    return Err(SendError::Failed { failure, chosen_limit });
                }
            };
            let secret = &self.transport.endpoint.key.secret;
            let cause = snake_http_client::redacted_line(&failure.message, secret);
            listener(Progress::Retry { cause: &cause, wait });
            tokio::time::sleep(wait).await;
            retries += 1;
        }
    }
}
