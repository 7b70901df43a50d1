//! A client of Battlesnake's webhook API, version 1. It lets any Battlesnake bot play a match in
//! the relay or in a tournament.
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
//! let mut factory = WebhookFactory::with_timeout(Duration::from_millis(500));
//! let webhook = factory.add(&registration)?;
//! assert!(webhook.is_local());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bot_server;
mod error;
mod registration;
mod reply;
mod request;
mod webhook;

pub use self::{
    error::WebhookError,
    registration::Registration,
    reply::BotMove,
    webhook::{MatchEvent, Webhook, WebhookFactory},
};
