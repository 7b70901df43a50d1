//! What `eval` and `tournament` share: the models that enter, how they are asked and paid for, the
//! runner, the statistics and the report.

mod budget;
pub mod calls;
mod dialogue;
mod effort;
mod entrant;
mod folder;
pub mod letters;
mod models_file;
mod options;
mod price;
pub mod prompt;
pub mod report;
mod room;
mod run;
mod runner;
mod stats;
mod transcript;

pub use self::{
    budget::Budget,
    dialogue::{Briefing, Dialogue, MAX_IDLE_REPLIES},
    effort::{Effort, Usage},
    entrant::{Entrant, Setup, View, first_difference},
    folder::{Folder, Format},
    options::{Options, first_seed},
    price::money,
    room::Room,
    run::{Job, Stop, tell},
    runner::{Contest, Progress, Runner},
    stats::{Estimate, Z_975, counts, per},
};
