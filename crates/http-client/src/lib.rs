//! The HTTP client with which snake-mcp reaches models, MCP servers and bots.
//!
//! Addresses and error messages can hold API keys. This crate keeps a client from carrying a key to
//! another origin, and keeps keys out of what is printed or stored.
//!
//! ```
//! use snake_http_client::{is_loopback, parse_url, redact};
//!
//! assert_eq!(parse_url("api.example.com/v1")?.as_str(), "https://api.example.com/v1");
//! assert!(is_loopback(&parse_url("localhost:11434")?));
//! assert_eq!(redact("Bad key sk-123456", ["sk-123456"]), "Bad key [hidden]");
//! # anyhow::Ok(())
//! ```

mod client;
mod redaction;
mod url;

pub use self::{
    client::{client_builder, client_for},
    redaction::{redact, redacted_line, root_cause},
    url::{authority, fingerprint, is_loopback, parse_url},
};
