//! Notifications that a resource has changed, for `resources/subscribe` and `subscriptions/listen`.
//!
//! Both poll the relay twice a second. Polling coalesces the steps of a fast game, costs a room
//! nothing, and carries on when another process takes the relay over.

use std::{collections::HashMap, time::Duration};

use futures_util::future::join_all;
use parking_lot::Mutex;
use rmcp::{
    ErrorData, Peer, RoleServer,
    model::{ResourceUpdatedNotificationParam, SubscriptionFilter},
    service::SubscriptionContext,
};
use tokio_util::task::AbortOnDropHandle;

use super::resources::{ResourceId, ResourceRevision};
use crate::forwarding::RelayClient;

const POLL_INTERVAL: Duration = Duration::from_millis(500);
const MAX_SUBSCRIPTIONS: usize = 64;

/// Polls one resource for changes.
struct Watcher {
    relay: RelayClient,
    request: ResourceRevision,
    last_revision: Option<u64>,
}

impl Watcher {
    /// A watcher that has seen no revision yet, so that its first poll counts as a change.
    fn new(relay: &RelayClient, resource: ResourceId) -> Self {
        Self { relay: relay.clone(), request: ResourceRevision(resource), last_revision: None }
    }

    /// Waits for the next change. Returns false if the relay has gone for good.
    async fn changed(&mut self) -> bool {
        if !self.request.0.can_change() {
            return std::future::pending().await;
        }
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            let Ok(revision) = self.relay.ask(&self.request).await else { return false };
            if self.last_revision.replace(revision) != Some(revision) {
                return true;
            }
        }
    }
}

/// One connection's subscriptions by `resources/subscribe`. Each is a task, keyed by its URI.
#[derive(Default)]
pub struct Subscriptions(Mutex<HashMap<String, AbortOnDropHandle<()>>>);

impl Subscriptions {
    pub async fn add(
        &self,
        relay: &RelayClient,
        uri: String,
        client: Peer<RoleServer>,
    ) -> Result<(), ErrorData> {
        let mut watcher = Watcher::new(relay, ResourceId::parse(&uri)?);
        watcher.last_revision = relay.ask(&watcher.request).await.ok();
        let mut tasks = self.0.lock();
        if tasks.len() >= MAX_SUBSCRIPTIONS && !tasks.contains_key(&uri) {
            let message = format!("A connection has at most {MAX_SUBSCRIPTIONS} subscriptions.");
            return Err(ErrorData::invalid_request(message, None));
        }
        let update = ResourceUpdatedNotificationParam::new(uri.clone());
        let task = tokio::spawn(async move {
            while watcher.changed().await {
                if client.notify_resource_updated(update.clone()).await.is_err() {
                    break;
                }
            }
        });
        tasks.insert(uri, AbortOnDropHandle::new(task));
        Ok(())
    }

    pub fn remove(&self, uri: &str) {
        self.0.lock().remove(uri);
    }
}

/// The part of a `subscriptions/listen` filter that is served. Only resources are, because the
/// lists of tools, prompts and resources never change.
pub fn accept(asked: &SubscriptionFilter) -> SubscriptionFilter {
    let mut accepted = SubscriptionFilter::default();
    accepted.resource_subscriptions = asked.resource_subscriptions.as_ref().map(|uris| {
        let known = uris.iter().filter(|uri| ResourceId::parse(uri).is_ok());
        known.take(MAX_SUBSCRIPTIONS).cloned().collect()
    });
    accepted
}

/// Serves `subscriptions/listen` until the client cancels it or the relay has gone for good.
pub async fn listen(relay: &RelayClient, subscription: &SubscriptionContext) {
    let uris = subscription.accepted().resource_subscriptions.as_deref().unwrap_or_default();
    let watches = uris.iter().map(|uri| notify_of_changes(relay, subscription, uri));
    tokio::select! {
        () = subscription.cancelled() => {}
        _ = join_all(watches), if !uris.is_empty() => {}
    }
}

async fn notify_of_changes(relay: &RelayClient, subscription: &SubscriptionContext, uri: &str) {
    let Ok(resource) = ResourceId::parse(uri) else { return };
    // The client already has its acknowledgement, and may change the resource before the first
    // poll. That poll therefore always notifies.
    let mut watcher = Watcher::new(relay, resource);
    while watcher.changed().await {
        if subscription.sink().notify_resource_updated(uri).await.is_err() {
            break;
        }
    }
}
