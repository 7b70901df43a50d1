//! What a tool is: its typed arguments, its flags, and what it asks of a room or looks up.

use std::{fmt::Display, marker::PhantomData, time::Duration};

use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value, json};
use snake_game::refusal::Refusal;
use snake_shared::names::RoomName;

use super::{
    arguments::{
        self, Arguments, Given, Kind, Parameter,
        kinds::{Key, Text},
    },
    result::{Report, Reported, StructuredContent, View},
    schema::flat_schema,
};
use crate::{
    relay::{Links, Relay},
    room::Request,
};

/// The longest that a call waits: well inside the minute after which many clients give up.
pub const MAX_WAIT: Duration = Duration::from_secs(25);

/// A tool that asks something of a room, implemented on the struct of its own arguments.
pub trait Definition: Arguments + Send {
    const SPEC: Spec;

    /// Completes `base`, which already names the caller, their game and their seat.
    fn request(
        self,
        base: Request,
        relay: &Relay,
    ) -> impl Future<Output = Result<Request, Refusal>> + Send;
}

/// A tool that reads saved games, and answers with a report and not with a room's state.
pub trait Lookup: Arguments + Send {
    const SPEC: Spec;
    /// Its fields, and as `Display` its text.
    type Report: Serialize + JsonSchema + Display;

    /// `own_room` is the caller's default.
    fn report(
        self,
        own_room: RoomName,
        links: &Links,
        relay: &Relay,
    ) -> impl Future<Output = Result<Self::Report, Refusal>> + Send;
}

/// A tool's words and flags. There are no defaults, so that each is a decision.
pub struct Spec {
    pub name: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub scope: Scope,
    pub impact: Impact,
    pub waits: Waits,
    /// Whether a guest may call it, with an invitation to one seat instead of the token.
    pub is_open_to_guests: bool,
    /// Whether an application with MCP Apps shows the board beside its result.
    pub opens_chat_board: bool,
}

/// Which game a tool is about. This decides which of `seat`, `room` and `game_id` it takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// A classic game that it starts.
    NewGame,
    /// A match that it opens, in a new room unless one is named.
    NewMatch,
    /// A room's game.
    Game,
    /// A room's game, or the match that a `seat` is in.
    GameOrSeat,
    /// A room's match, before that begins.
    Lobby,
    /// Saved games. It takes only arguments of its own.
    Saved,
}

/// What a call can do to a game, which a tool's annotations tell clients.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Impact {
    Reads,
    Plays,
    /// It can end a game that someone else is playing.
    Ends {
        is_idempotent: bool,
    },
}

/// When a result can depend on what others do next, so that the caller's later calls go ahead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Waits {
    Never,
    WithASeat,
    Always,
}

/// An optional argument that is read for a tool, and not by it.
pub struct Common<K> {
    pub parameter: Parameter,
    kind: PhantomData<K>,
}

impl<K: Kind> Common<K> {
    const fn new(name: &'static str, description: &'static str) -> Self {
        Self {
            parameter: Parameter::of::<K, Option<K::Value>>(name, description),
            kind: PhantomData,
        }
    }

    pub fn read(&self, given: &Given) -> Result<Option<K::Value>, Refusal> {
        arguments::read::<K>(self.parameter.name, given)
    }
}

pub const SEAT: Common<Key> = Common::new("seat", "In a match: your key from join_match.");
pub const ROOM: Common<Text> = Common::new("room", "Default \"main\".");
const NEW_ROOM: Common<Text> = Common::new(ROOM.parameter.name, "Default: a new room.");
pub const GAME_ID: Common<Text> = Common::new("game_id", "Refuse if the room has another game.");
pub const VIEW: Common<View> = Common::new("view", "brief omits the board; image adds a PNG.");

impl Kind for View {
    type Value = Self;

    fn schema() -> Value {
        json!({"type": "string", "enum": ["full", "brief", "image"]})
    }

    fn expected() -> String {
        "full, brief or image".into()
    }

    fn read(value: &Value) -> Option<Self> {
        match value.as_str()?.trim().to_lowercase().as_str() {
            "full" => Some(Self::Full),
            "brief" => Some(Self::Brief),
            "image" => Some(Self::Image),
            _ => None,
        }
    }
}

/// Any one of the tools.
#[derive(Clone, Copy)]
pub struct Tool {
    pub spec: &'static Spec,
    own_parameters: &'static [Parameter],
    pub(super) action: Action,
    output_schema: fn() -> Value,
}

/// Reads a tool's own arguments, and does its work.
#[derive(Clone, Copy)]
pub(super) enum Action {
    Request(for<'a> fn(&'a Given, Request, &'a Relay) -> BoxFuture<'a, Result<Request, Refusal>>),
    Lookup(LookUp),
}

type LookUp =
    for<'a> fn(&'a Given, RoomName, &'a Links, &'a Relay) -> BoxFuture<'a, Result<Report, Refusal>>;

impl Tool {
    pub(super) const fn of<T: Definition>() -> Self {
        Self {
            spec: &T::SPEC,
            own_parameters: T::PARAMETERS,
            action: Action::Request(|given, base, relay| {
                Box::pin(async { T::read(T::SPEC.name, given)?.request(base, relay).await })
            }),
            output_schema: flat_schema::<StructuredContent<'_>>,
        }
    }

    pub(super) const fn of_lookup<T: Lookup>() -> Self {
        Self {
            spec: &T::SPEC,
            own_parameters: T::PARAMETERS,
            action: Action::Lookup(|given, own_room, links, relay| {
                Box::pin(async {
                    let lookup = T::read(T::SPEC.name, given)?;
                    Ok(Report::of(&lookup.report(own_room, links, relay).await?))
                })
            }),
            output_schema: flat_schema::<Reported<T::Report>>,
        }
    }

    /// Every argument that it takes: its own, then the common ones.
    pub(super) fn parameters(self) -> impl Iterator<Item = &'static Parameter> + Clone {
        let of_scope: &[Parameter] = match self.spec.scope {
            Scope::NewGame => &[ROOM.parameter, VIEW.parameter],
            Scope::NewMatch => &[NEW_ROOM.parameter, VIEW.parameter],
            Scope::Game | Scope::Lobby => &[ROOM.parameter, GAME_ID.parameter, VIEW.parameter],
            Scope::GameOrSeat => {
                &[SEAT.parameter, ROOM.parameter, GAME_ID.parameter, VIEW.parameter]
            }
            Scope::Saved => &[],
        };
        self.own_parameters.iter().chain(of_scope)
    }

    /// Those that its schema has.
    pub(super) fn listed_parameters(self) -> impl Iterator<Item = &'static Parameter> {
        self.parameters().filter(|parameter| parameter.is_listed)
    }

    pub(super) fn parameter(self, name: &str) -> Option<&'static Parameter> {
        self.parameters().find(|parameter| parameter.name == name)
    }

    /// The tool as `tools/list` gives it to a caller with this room of its own.
    pub fn listing(self, own_room: Option<&RoomName>) -> Value {
        let Spec { name, title, description, impact, .. } = *self.spec;
        let mut input_schema = self.input_schema();
        // Many models write out a default that they have read.
        if let Some((room, own)) = input_schema.pointer_mut("/properties/room").zip(own_room) {
            room["description"] = format!("Default \"{own}\".").into();
        }
        json!({
            "name": name,
            "title": title,
            "description": description,
            "inputSchema": input_schema,
            "outputSchema": (self.output_schema)(),
            "annotations": {
                "title": title,
                "readOnlyHint": impact == Impact::Reads,
                "destructiveHint": matches!(impact, Impact::Ends { .. }),
                "idempotentHint": matches!(impact, Impact::Reads | Impact::Ends { is_idempotent: true }),
                "openWorldHint": false,
            },
        })
    }

    fn input_schema(self) -> Value {
        let properties: Map<_, _> =
            self.listed_parameters().map(|it| (it.name.into(), it.schema())).collect();
        let required: Vec<_> =
            self.parameters().filter(|it| it.is_required).map(|it| it.name).collect();
        let mut schema = json!({"type": "object", "properties": properties});
        if !required.is_empty() {
            schema["required"] = required.into();
        }
        schema
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::arguments::{arguments, kinds::Count};

    arguments! {
        pub struct Example {
            /// On two
            /// lines.
            first: u32 as Count,
            second: Option<u32> as Count,
            third: String as Text,
        }
    }

    impl Definition for Example {
        const SPEC: Spec = Spec {
            name: "example",
            title: "",
            description: "",
            scope: Scope::NewGame,
            impact: Impact::Reads,
            waits: Waits::Never,
            is_open_to_guests: false,
            opens_chat_board: false,
        };

        async fn request(self, base: Request, _: &Relay) -> Result<Request, Refusal> {
            Ok(base)
        }
    }

    #[test]
    fn every_required_argument_reaches_the_schema_and_is_asked_for() {
        let tool = Tool::of::<Example>();
        let schema = tool.input_schema();
        assert_eq!(schema["required"], json!(["first", "third"]));
        assert_eq!(schema["properties"]["first"]["description"], "On two lines.");

        let said = |arguments: Value| match Example::read("example", arguments.as_object().unwrap())
        {
            Ok(Example { first, second, third }) => format!("{first} {second:?} {third}"),
            Err(refusal) => refusal.to_string(),
        };
        assert_eq!(said(json!({"first": "7", "third": " x "})), "7 None x");
        assert_eq!(said(json!({"first": 7, "third": ""})), "example needs third: text.");
    }
}
