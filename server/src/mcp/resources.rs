//! Resources: the rules, the rooms, saved games and the rankings.

use std::hash::{DefaultHasher, Hash, Hasher};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::{
    ErrorData,
    model::{ReadResourceResult, Resource, ResourceContents, ResourceTemplate},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use snake_game::refusal::{Refusal, excerpt};
use snake_shared::{
    ids::GameId,
    names::RoomName,
    wire::{Problem, RefusalCode},
};

use super::{chat_board, quotations};
use crate::{
    forwarding::{RelayClient, RelayRequest},
    relay::{Links, Relay},
    saved_games::Requester,
    tools::{self, Call},
};

const JSON: &str = "application/json";
const MARKDOWN: &str = "text/markdown";
const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// What a resource's URI names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ResourceId {
    Rules,
    App,
    Rooms,
    Room(RoomName),
    Game(GameId),
    Leaderboard,
}

impl ResourceId {
    pub fn parse(uri: &str) -> Result<Self, ErrorData> {
        if uri == chat_board::URI {
            return Ok(Self::App);
        }
        let path =
            percent_decode_str(uri.strip_prefix("snake://").unwrap_or("?")).decode_utf8_lossy();
        match path.split_once('/').unwrap_or((&path, "")) {
            ("rules", "") => Ok(Self::Rules),
            ("rooms", "") => Ok(Self::Rooms),
            ("rooms", room) => RoomName::parse(room).map(Self::Room).map_err(|e| missing(uri, &e)),
            ("games", game_id) => Ok(Self::Game(game_id.into())),
            ("leaderboard", "") => Ok(Self::Leaderboard),
            _ => Err(missing(
                uri,
                &"resources/list and resources/templates/list name those there are",
            )),
        }
    }

    pub fn can_change(&self) -> bool {
        !matches!(self, Self::Rules | Self::App)
    }
}

pub fn list(own_room: &RoomName) -> Vec<Resource> {
    let name = utf8_percent_encode(own_room.as_str(), NOT_IN_A_PATH);
    let room = format!("rooms/{name}");
    let resources = [
        ("rules", "Rules", "The classic and arena rules.", MARKDOWN),
        ("rooms", "Rooms", "The latest game of each recent room.", JSON),
        (&room, "Default room", "The default room's state, as get_state gives it.", JSON),
        ("leaderboard", "Rankings", "The best classic scores, and arena ratings.", JSON),
    ];
    let resource = |(path, title, description, mime_type): (&str, &str, &str, &str)| {
        Resource::new(format!("snake://{path}"), path.replace('/', "-"))
            .with_title(title)
            .with_description(description)
            .with_mime_type(mime_type)
    };
    resources.into_iter().map(resource).chain([chat_board::resource()]).collect()
}

pub fn templates() -> Vec<ResourceTemplate> {
    let templates = [
        ("snake://rooms/{room}", "room", "A room's state, as get_state gives it."),
        ("snake://games/{game_id}", "game", "A saved game: every move, note and food."),
    ];
    let template = |(uri, name, description): (&str, &str, &str)| {
        ResourceTemplate::new(uri, name).with_description(description).with_mime_type(JSON)
    };
    templates.map(template).into()
}

pub async fn read(
    relay: &RelayClient,
    uri: String,
    links: Option<Links>,
) -> Result<ReadResourceResult, ErrorData> {
    let resource = ResourceId::parse(&uri)?;
    let mime_type = match resource {
        ResourceId::App => return Ok(chat_board::read()),
        ResourceId::Rules => MARKDOWN,
        _ => JSON,
    };
    let text = ReadResource { resource, links }.send(relay).await;
    let text = text.map_err(|problem| match problem.code {
        RefusalCode::NotFound => missing(&uri, &problem.message.trim_end_matches('.')),
        _ => ErrorData::internal_error(problem.message, None),
    })?;
    Ok(ReadResourceResult::new(vec![ResourceContents::text(text, uri).with_mime_type(mime_type)]))
}

/// A resource's text, for a reader that passes on none of its links.
pub async fn text_of(relay: &RelayClient, resource: ResourceId) -> Result<String, Problem> {
    ReadResource { resource, links: None }.send(relay).await
}

/// How the classic game that `call` is waiting on stands.
pub async fn progress_message(relay: &RelayClient, call: &Call) -> Option<String> {
    if call.key().is_some() {
        return None;
    }
    let state =
        text_of(relay, ResourceId::Room(call.room().ok()?.unwrap_or_default())).await.ok()?;
    let state: Value = serde_json::from_str(&state).ok()?;
    Some(format!("turn {}, score {}", state["turn"], state["score"]))
}

fn missing(uri: &str, cause: &dyn std::fmt::Display) -> ErrorData {
    let message = format!("There is no resource {}: {cause}.", excerpt(uri));
    let mut error = ErrorData::resource_not_found(message, Some(json!({"uri": uri})));
    quotations::cut(&mut error);
    error
}

/// Asks for a resource's text.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ReadResource {
    resource: ResourceId,
    /// Only a caller over HTTP has links of its own, and its requests are never forwarded.
    #[serde(skip)]
    links: Option<Links>,
}

impl ReadResource {
    async fn send(&self, relay: &RelayClient) -> Result<String, Problem> {
        relay.ask(self).await.map_err(|refusal| refusal.problem())?
    }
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

/// Asks for a number that changes when a resource does.
#[derive(Clone, Serialize, Deserialize)]
pub struct ResourceRevision(pub ResourceId);

impl RelayRequest for ResourceRevision {
    type Answer = u64;
    const ROUTE: &'static str = "/peer/v1/revision";

    async fn answer(&self, relay: &Relay) -> Result<u64, Refusal> {
        let fingerprinted = match self.0.clone() {
            // A game's summary changes whenever its turns do, and is far cheaper to read.
            ResourceId::Game(id) => relay.read(move |store| store.summary(&id)).await.map(to_json),
            resource => contents(relay, &resource, None).await,
        };
        if fingerprinted == Err(Refusal::Unavailable) {
            return Err(Refusal::Unavailable);
        }
        let mut hasher = DefaultHasher::new();
        fingerprinted.ok().hash(&mut hasher);
        Ok(hasher.finish())
    }
}

async fn contents(
    relay: &Relay,
    resource: &ResourceId,
    links: Option<&Links>,
) -> Result<String, Refusal> {
    match resource {
        ResourceId::Rules => Ok(include_str!("rules.md").to_owned()),
        ResourceId::App => Ok(chat_board::html()),
        ResourceId::Rooms => {
            relay.read(|store| store.rooms()).await.map(|it| to_json(json!({"rooms": it})))
        }
        ResourceId::Room(room) => tools::peek(relay, &relay.links(links), room).await.map(to_json),
        ResourceId::Game(game_id) => relay.saved_games.export(game_id, Requester::Tool).await,
        ResourceId::Leaderboard => relay.read(|store| store.leaderboard()).await.map(to_json),
    }
}

fn to_json(value: impl Serialize) -> String {
    serde_json::to_string(&value).unwrap_or_default()
}
