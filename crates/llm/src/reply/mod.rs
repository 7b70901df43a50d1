//! Turning a provider's response into a [`Reply`](crate::Reply), whichever API it speaks.

mod assembler;
pub mod calls;
mod finish_reason;
pub mod repair;
pub mod response;
mod text_calls;
mod usage;
