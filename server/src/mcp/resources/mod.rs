//! MCP resources: the rules, the rooms, saved games and the rankings.

mod requests;

use std::fmt::Display;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::{
    ErrorData,
    model::{ReadResourceResult, Resource, ResourceContents, ResourceTemplate},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use snake_game::refusal::excerpt;
use snake_shared::{
    ids::GameId,
    names::RoomName,
    wire::{Problem, RefusalCode},
};

pub use self::requests::{ReadResource, ResourceRevision};
use super::{chat_board, errors};
use crate::{forwarding::RelayClient, relay::Links};

const JSON: &str = "application/json";
const MARKDOWN: &str = "text/markdown";
/// The characters that are percent-encoded in a room's URI.
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// What a resource's URI names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ResourceId {
    Rules,
    ChatBoard,
    Rooms,
    Room(RoomName),
    Game(GameId),
    Leaderboard,
}

impl ResourceId {
    pub fn parse(uri: &str) -> Result<Self, ErrorData> {
        if uri == chat_board::URI {
            return Ok(Self::ChatBoard);
        }
        let unknown =
            || not_found(uri, "resources/list and resources/templates/list name those there are");
        let path = uri.strip_prefix("snake://").ok_or_else(unknown)?;
        let path = percent_decode_str(path).decode_utf8_lossy();
        match path.split_once('/').unwrap_or((&path, "")) {
            ("rules", "") => Ok(Self::Rules),
            ("rooms", "") => Ok(Self::Rooms),
            ("rooms", room) => {
                RoomName::parse(room).map(Self::Room).map_err(|error| not_found(uri, error))
            }
            ("games", game_id) => Ok(Self::Game(game_id.into())),
            ("leaderboard", "") => Ok(Self::Leaderboard),
            _ => Err(unknown()),
        }
    }

    pub fn can_change(&self) -> bool {
        !matches!(self, Self::Rules | Self::ChatBoard)
    }
}

pub fn list(default_room: &RoomName) -> Vec<Resource> {
    let resource = |path: &str, title: &str, description: &str, mime_type: &str| {
        Resource::new(format!("snake://{path}"), path.replace('/', "-"))
            .with_title(title)
            .with_description(description)
            .with_mime_type(mime_type)
    };
    let room = format!("rooms/{}", utf8_percent_encode(default_room.as_str(), ENCODED));
    vec![
        resource("rules", "Rules", "The classic and arena rules.", MARKDOWN),
        resource("rooms", "Rooms", "The latest game of each recent room.", JSON),
        resource(&room, "Default room", "The default room's state, as get_state gives it.", JSON),
        resource("leaderboard", "Rankings", "The best classic scores, and arena ratings.", JSON),
        chat_board::resource(),
    ]
}

pub fn templates() -> Vec<ResourceTemplate> {
    let template = |uri: &str, name: &str, description: &str| {
        ResourceTemplate::new(uri, name).with_description(description).with_mime_type(JSON)
    };
    vec![
        template("snake://rooms/{room}", "room", "A room's state, as get_state gives it."),
        template("snake://games/{game_id}", "game", "A saved game: every move, note and food."),
    ]
}

/// Answers `resources/read`. `links` are the caller's, if it came over HTTP.
pub async fn read(
    relay: &RelayClient,
    uri: String,
    links: Option<Links>,
) -> Result<ReadResourceResult, ErrorData> {
    let resource = ResourceId::parse(&uri)?;
    let mime_type = match resource {
        ResourceId::ChatBoard => return Ok(chat_board::read()),
        ResourceId::Rules => MARKDOWN,
        _ => JSON,
    };
    let text = fetch(relay, resource, links).await.map_err(|problem| match problem.code {
        RefusalCode::NotFound => not_found(&uri, problem.message.trim_end_matches('.')),
        _ => ErrorData::internal_error(problem.message, None),
    })?;
    Ok(ReadResourceResult::new(vec![ResourceContents::text(text, uri).with_mime_type(mime_type)]))
}

/// Gets a resource's text from the relay.
pub async fn fetch(
    relay: &RelayClient,
    resource: ResourceId,
    links: Option<Links>,
) -> Result<String, Problem> {
    relay.ask(&ReadResource { resource, links }).await.map_err(|refusal| refusal.problem())?
}

/// Gets a room's state from the relay, with the fields that `get_state` gives.
pub async fn room_state(relay: &RelayClient, room: RoomName) -> Result<Value, Problem> {
    let json = fetch(relay, ResourceId::Room(room), None).await?;
    Ok(serde_json::from_str(&json).unwrap_or_default())
}

fn not_found(uri: &str, cause: impl Display) -> ErrorData {
    let message = format!("There is no resource {}: {cause}.", excerpt(uri));
    let mut error = ErrorData::resource_not_found(message, Some(json!({"uri": uri})));
    errors::truncate_data(&mut error);
    error
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_uri_names_a_resource_or_none() {
        let room = |name| Some(ResourceId::Room(RoomName::parse(name).unwrap()));
        let cases = [
            ("snake://rules", Some(ResourceId::Rules)),
            ("snake://rooms/", Some(ResourceId::Rooms)),
            ("snake://rooms/Den", room("den")),
            ("snake://rooms/%E8%9B%87", room("蛇")),
            ("snake://games/g1", Some(ResourceId::Game("g1".into()))),
            ("snake://rooms/no%20room", None),
            ("snake://rules/more", None),
            ("rules", None),
        ];
        for (uri, expected) in cases {
            assert_eq!(ResourceId::parse(uri).ok(), expected, "{uri}");
        }
    }
}
