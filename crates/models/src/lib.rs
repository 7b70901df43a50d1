//! The language models that a user names on the command line or in a file, and what they cost.
//!
//! `eval`, `tournament` and the relay's Ask panel all read their models with [`ModelFlags`]. Under
//! a budget, each request first finds its [`largest_affordable`] size, and is then entered in the
//! [`SpendingLog`] with that worst case before it is sent.
//!
//! ```
//! use snake_llm::Tokens;
//! use snake_models::Price;
//!
//! let price = Price::new(1.25, 10.0);
//! let tokens = Tokens { input: 8000, output: 500, ..Tokens::default() };
//! assert_eq!(price.cost(tokens), 0.015);
//! ```

mod affordable;
mod file;
mod flags;
mod ledger;
mod price;
mod spending_log;

pub use self::{
    affordable::{Affordable, largest_affordable},
    flags::{AnswerForm, ModelEntry, ModelFlags, price_for_budget},
    ledger::{AccountHolder, AccountId, Liability, ReplyHistory, RequestId, Spending},
    price::Price,
    spending_log::SpendingLog,
};
