//! The tools, which every transport calls.
//!
//! A [`Call`] goes through these modules in order, and [`mod@run`] takes it through them:
//!
//! 1. [`arguments`] reads its loosely typed arguments.
//! 2. The tool, defined in [`catalog`], turns those into a request to a room or into a lookup.
//! 3. [`result`] turns the answer into fields and text.
//! 4. [`call_log`] logs the call, without the secrets that [`logged_call`] picks out.

mod arguments;
mod call;
mod call_log;
mod caller;
mod catalog;
mod definition;
mod event_notice;
mod forgotten_seat;
mod logged_call;
mod result;
mod run;
mod schema;
mod spec;
mod tool;

pub use self::{
    arguments::RawArguments,
    call::Call,
    caller::{Caller, Transport},
    logged_call::{LoggedCall, shown_tool_name, shows_a_live_match},
    result::{GameReview, Source, ToolResult},
    run::{peek, run},
    schema::flat_schema,
    tool::Tool,
};
