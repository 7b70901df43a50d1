//! What `eval` and `tournament` share: the models that enter, how they are asked and paid for, the
//! runner, the statistics and the report.

mod budget;
pub mod calls;
mod dialogue;
mod effort;
mod entrant;
mod faults;
mod folder;
mod identity;
mod journal;
pub mod letters;
mod metering;
mod models_file;
mod options;
mod price;
pub mod prompt;
mod queue;
mod records;
pub mod report;
mod room;
mod run;
mod runner;
mod spending;
mod stats;

pub use self::{
    dialogue::{Briefing, Dialogue, MAX_IDLE_REPLIES},
    effort::{Effort, Expenses, Usage},
    entrant::{Entrant, Setup, View, first_difference},
    faults::{Fault, Faults, TaskId, TaskState},
    folder::{Folder, Format},
    options::{Options, first_seed},
    price::money,
    records::Records,
    room::Room,
    run::{Job, Stop, tell},
    runner::{Contest, Progress, Runner},
    spending::{Spending, Spent},
    stats::{Estimate, Z_975, counts, per},
};
