//! The two traits by which a tool is defined, and [`Tool`], which stands for any tool at run time.

use std::fmt::Display;

use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use snake_game::refusal::Refusal;
use snake_shared::names::RoomName;

use super::{
    arguments::{self, RawArguments},
    result::{Report, ReportContent, RoomContent},
    schema::flat_schema,
    spec::Spec,
};
use crate::{
    relay::{Links, Relay},
    room::Request,
};

/// A tool that sends a request to a room, and answers with the room's state.
///
/// The type that implements it has one field for each of [`Spec::own_parameters`].
pub trait RoomTool: DeserializeOwned + Send {
    const SPEC: Spec;

    /// Adds the tool's command or wait to `base`, which already names the caller, game and seat.
    fn request(
        self,
        base: Request,
        relay: &Relay,
    ) -> impl Future<Output = Result<Request, Refusal>> + Send;
}

/// A tool that looks up saved games, and answers with a report.
///
/// The type that implements it has one field for each of [`Spec::own_parameters`].
pub trait LookupTool: DeserializeOwned + Send {
    const SPEC: Spec;
    /// `Serialize` gives the result's fields, and `Display` gives its text.
    type Report: Serialize + JsonSchema + Display;

    fn report(
        self,
        context: LookupContext<'_>,
    ) -> impl Future<Output = Result<Self::Report, Refusal>> + Send;
}

/// What a lookup needs besides its arguments.
pub struct LookupContext<'a> {
    pub relay: &'a Relay,
    pub links: &'a Links,
    /// The caller's room, for a call that names none.
    pub default_room: RoomName,
}

/// Any one of the tools, with its type erased. [`Tool::ALL`] lists them.
#[derive(Clone, Copy)]
pub struct Tool {
    pub spec: &'static Spec,
    pub(super) action: Action,
    pub(super) output_schema: fn() -> Value,
}

/// A function that reads a tool's own arguments and then calls the method of its trait.
#[derive(Clone, Copy)]
pub(super) enum Action {
    Request(BuildRequest),
    Lookup(LookUp),
}

pub(super) type BuildRequest =
    for<'a> fn(&'a RawArguments, Request, &'a Relay) -> BoxFuture<'a, Result<Request, Refusal>>;

pub(super) type LookUp =
    for<'a> fn(&'a RawArguments, LookupContext<'a>) -> BoxFuture<'a, Result<Report, Refusal>>;

impl Tool {
    pub(super) const fn room<T: RoomTool>() -> Self {
        Self {
            spec: &T::SPEC,
            action: Action::Request(|raw, base, relay| {
                Box::pin(async { arguments::read::<T>(&T::SPEC, raw)?.request(base, relay).await })
            }),
            output_schema: flat_schema::<RoomContent<'_>>,
        }
    }

    pub(super) const fn lookup<T: LookupTool>() -> Self {
        Self {
            spec: &T::SPEC,
            action: Action::Lookup(|raw, context| {
                Box::pin(async {
                    let lookup = arguments::read::<T>(&T::SPEC, raw)?;
                    Ok(Report::of(&lookup.report(context).await?))
                })
            }),
            output_schema: flat_schema::<ReportContent<T::Report>>,
        }
    }
}
