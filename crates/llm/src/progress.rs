//! What a caller hears while it waits for a reply.

use std::time::Duration;

/// What happens while a reply is on its way.
pub enum Progress<'a> {
    /// An attempt is about to be sent. What came of any earlier one is void.
    Sending,
    Text(&'a str),
    Reasoning(&'a str),
    /// An attempt has failed, and the request will be sent again.
    Retry {
        cause: &'a str,
        wait: Duration,
    },
    Warning(&'a str),
}

pub type Listener<'a> = dyn FnMut(Progress) + Send + 'a;
