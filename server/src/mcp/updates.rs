//! Update notifications, by `resources/subscribe` and by `subscriptions/listen`.
//!
//! Both look for a change twice a second. That coalesces a fast game's steps, costs a room
//! nothing, and carries on when the relay changes hands.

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

const INTERVAL: Duration = Duration::from_millis(500);
const MAX_SUBSCRIPTIONS: usize = 64;

/// One subscription to one resource.
struct Watch {
    relay: RelayClient,
    request: ResourceRevision,
    seen: Option<u64>,
}

impl Watch {
    /// One that has seen nothing yet, so that its first look counts as a change.
    fn new(relay: &RelayClient, resource: ResourceId) -> Self {
        Self { relay: relay.clone(), request: ResourceRevision(resource), seen: None }
    }

    /// Returns false if the relay has gone for good.
    async fn changed(&mut self) -> bool {
        if !self.request.0.can_change() {
            return std::future::pending().await;
        }
        loop {
            tokio::time::sleep(INTERVAL).await;
            let Ok(revision) = self.relay.ask(&self.request).await else { return false };
            if self.seen.replace(revision) != Some(revision) {
                return true;
            }
        }
    }
}

/// One connection's `resources/subscribe` calls.
#[derive(Default)]
pub struct Subscriptions(Mutex<HashMap<String, AbortOnDropHandle<()>>>);

impl Subscriptions {
    pub async fn add(
        &self,
        relay: &RelayClient,
        uri: String,
        client: Peer<RoleServer>,
    ) -> Result<(), ErrorData> {
        let mut watch = Watch::new(relay, ResourceId::parse(&uri)?);
        watch.seen = relay.ask(&watch.request).await.ok();
        let mut watches = self.0.lock();
        if watches.len() >= MAX_SUBSCRIPTIONS && !watches.contains_key(&uri) {
            let limit = format!("A connection has at most {MAX_SUBSCRIPTIONS} subscriptions.");
            return Err(ErrorData::invalid_request(limit, None));
        }
        let update = ResourceUpdatedNotificationParam::new(uri.clone());
        let task = tokio::spawn(async move {
            while watch.changed().await
                && client.notify_resource_updated(update.clone()).await.is_ok()
            {}
        });
        watches.insert(uri, AbortOnDropHandle::new(task));
        Ok(())
    }

    pub fn remove(&self, uri: &str) {
        self.0.lock().remove(uri);
    }
}

/// The part of a `subscriptions/listen` filter that is served. The lists never change.
pub fn accept(asked: &SubscriptionFilter) -> SubscriptionFilter {
    let mut accepted = SubscriptionFilter::default();
    accepted.resource_subscriptions = asked.resource_subscriptions.as_ref().map(|uris| {
        uris.iter()
            .filter(|uri| ResourceId::parse(uri).is_ok())
            .take(MAX_SUBSCRIPTIONS)
            .cloned()
            .collect()
    });
    accepted
}

pub async fn listen(relay: &RelayClient, subscription: &SubscriptionContext) {
    let uris = subscription.accepted().resource_subscriptions.iter().flatten();
    let watches = uris.filter_map(|uri| Some((uri, ResourceId::parse(uri).ok()?)));
    let watches = watches.map(async |(uri, resource)| {
        // The client has been told that it is listening, and may act before the first look.
        let mut watch = Watch::new(relay, resource);
        while watch.changed().await
            && subscription.sink().notify_resource_updated(uri).await.is_ok()
        {}
    });
    let watches: Vec<_> = watches.collect();
    let is_watching = !watches.is_empty();
    tokio::select! {
        () = subscription.cancelled() => {}
        _ = join_all(watches), if is_watching => {}
    }
}
