//! Finding a form of a request that a provider accepts.
//!
//! No table of providers could say which fields each one rejects, because any provider may stand
//! behind a gateway that rewords its errors. A rejected request is therefore sent again with a
//! lower token limit, or without one of its optional parts.

mod parts;
mod search;
pub mod token_limit;

pub use self::{
    parts::{OmittedParts, Part},
    search::PartSearch,
};
