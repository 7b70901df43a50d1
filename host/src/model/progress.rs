//! What a caller hears while it waits for a reply.

use std::time::Duration;

/// What happens while a reply is on its way.
pub enum Progress<'a> {
    Text(&'a str),
    Reasoning(&'a str),
    /// What came so far is void, and the request will be sent again.
    Retry {
        cause: &'a str,
        wait: Duration,
    },
    Warning(&'a str),
}

pub type Listener<'a> = dyn FnMut(Progress) + Send + 'a;
