//! The arguments that say which game a call is for, and how much of it to show.
//!
//! They are read before the tool's own, so that even a refusal can show the right room's state.

use super::{Kind, Parameter, Secrecy};

pub const ROOM: Parameter =
    Parameter::optional("room", Kind::Text).describe("The game's room. The default is \"main\".");

/// `room`, for a tool that makes a room if none is named.
pub const NEW_ROOM: Parameter = ROOM.describe("The match's room. The default is a new one.");

pub const GAME_ID: Parameter = Parameter::optional("game_id", Kind::Text)
    .describe("The call is refused if the room has another game.");

pub const SEAT: Parameter = Parameter::optional("seat", Kind::Text)
    .describe("In a match, pass the key that join_match returned.")
    .secret(Secrecy::Always);

pub const HOST_KEY: Parameter = Parameter::optional("host_key", Kind::Text)
    .describe("To end a match, pass the key that start_match returned.")
    .secret(Secrecy::Always);

/// Each tool that takes this describes it for itself.
pub const EVENT: Parameter = Parameter::optional("event", Kind::Text);

pub const VIEW: Parameter = Parameter::optional("view", Kind::Choice(&["full", "brief", "image"]))
    .describe("brief leaves out the board, and image adds a PNG.");
