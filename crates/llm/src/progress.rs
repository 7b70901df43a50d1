//! The events that a caller receives while it waits for a reply.

use std::time::Duration;

/// An event on the way to a reply.
pub enum Progress<'a> {
    /// An attempt is about to be sent. Any text or reasoning of earlier attempts is void.
    Sending,
    /// The next fragment of the reply's text. It may be empty.
    Text(&'a str),
    /// The next fragment of the model's reasoning. It may be empty.
    Reasoning(&'a str),
    /// An attempt has failed, and the request will be sent again after `wait`.
    Retry { cause: &'a str, wait: Duration },
    /// Something that the user should know, though the request has succeeded.
    Warning(&'a str),
}

/// The callback that receives each [`Progress`] event.
pub type Listener<'a> = dyn FnMut(Progress) + Send + 'a;
