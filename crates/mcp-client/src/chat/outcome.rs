//! How a request, or a whole chat, came to its end.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Answered,
    Failed,
    Interrupted,
}
