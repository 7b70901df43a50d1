//! The tools: from a call's arguments to a room's request, and from its reply to a result.
//!
//! Every transport ends up here. Each tool is defined in one place, in [`catalog`].

mod arguments;
mod call;
mod call_log;
mod catalog;
mod definition;
mod forgotten_seat;
mod result;
mod run;
mod schema;
mod unknown_names;
mod unknown_tool;

pub use self::{
    call::{Call, Caller, Transport},
    definition::Tool,
    result::{GameReview, ToolResult},
    run::{peek, run},
    schema::flat_schema,
    unknown_tool::UnknownCall,
};
