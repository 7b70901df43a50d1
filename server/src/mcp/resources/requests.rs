//! The relay's side of resources: the requests for a resource's text and for its revision.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};
use serde_json::json;
use snake_game::refusal::Refusal;
use snake_shared::wire::Problem;

use super::ResourceId;
use crate::{
    forwarding::RelayRequest,
    mcp::chat_board,
    relay::{Links, Relay},
    saved_games::Requester,
    tools,
};

/// Asks for a resource's text.
#[derive(Clone, Serialize, Deserialize)]
pub struct ReadResource {
    pub(super) resource: ResourceId,
    pub(super) links: Option<Links>,
}

impl RelayRequest for ReadResource {
    type Answer = Result<String, Problem>;
    const ROUTE: &'static str = "/peer/v1/read";

    async fn answer(&self, relay: &Relay) -> Result<Self::Answer, Refusal> {
        match contents(relay, &self.resource, self.links.as_ref()).await {
            Err(Refusal::Unavailable) => Err(Refusal::Unavailable),
            contents => Ok(contents.map_err(|refusal| refusal.problem())),
        }
    }
}

/// Asks for a hash that changes whenever the resource does.
#[derive(Clone, Serialize, Deserialize)]
pub struct ResourceRevision(pub ResourceId);

impl RelayRequest for ResourceRevision {
    type Answer = u64;
    const ROUTE: &'static str = "/peer/v1/revision";

    async fn answer(&self, relay: &Relay) -> Result<u64, Refusal> {
        let text = match self.0.clone() {
            // A game's summary changes whenever its turns do, and is far cheaper to read.
            ResourceId::Game(id) => relay.read(move |store| store.summary(&id)).await.map(to_json),
            resource => contents(relay, &resource, None).await,
        };
        if text == Err(Refusal::Unavailable) {
            return Err(Refusal::Unavailable);
        }
        let mut hasher = DefaultHasher::new();
        text.ok().hash(&mut hasher);
        Ok(hasher.finish())
    }
}

async fn contents(
    relay: &Relay,
    resource: &ResourceId,
    links: Option<&Links>,
) -> Result<String, Refusal> {
    match resource {
        ResourceId::Rules => Ok(include_str!("../rules.md").to_owned()),
        ResourceId::ChatBoard => Ok(chat_board::html()),
        ResourceId::Rooms => {
            let rooms = relay.read(|store| store.rooms()).await?;
            Ok(to_json(json!({"rooms": rooms})))
        }
        ResourceId::Room(room) => tools::peek(relay, &relay.links(links), room).await.map(to_json),
        ResourceId::Game(game_id) => relay.saved_games.export(game_id, Requester::Tool).await,
        ResourceId::Leaderboard => relay.read(|store| store.rankings(None)).await.map(to_json),
    }
}

fn to_json(value: impl Serialize) -> String {
    serde_json::to_string(&value).unwrap_or_default()
}
