//! A client of Battlesnake's webhook API, version 1. It lets any Battlesnake bot play a match in
//! the relay, in a tournament, or through [`bridge`] on a relay that cannot reach it. The bodies of
//! the requests are in [`snake_shared::battlesnake`], because the page makes them too.
//!
//! A bot is registered by name and URL. Its [`Webhook`] then posts each position to it:
//!
//! ```
//! use std::time::Duration;
//!
//! use snake_battlesnake::{Registration, WebhookFactory};
//!
//! let registration: Registration = "mine=http://localhost:8000".parse()?;
//! assert_eq!(registration.name, "mine");
//!
//! // Nothing is sent until `notify` or `request_move` is called.
//! let mut factory = WebhookFactory::for_occasional_requests(Duration::from_millis(500));
//! let webhook = factory.add(&registration.url)?;
//! assert!(webhook.is_local());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bot_server;
pub mod bridge;
mod error;
mod plain_http;
mod pool;
mod registration;
mod reply;
mod webhook;

pub use self::{
    bot_server::Access,
    error::WebhookError,
    registration::Registration,
    reply::BotMove,
    webhook::{MatchEvent, Webhook, WebhookFactory},
};
