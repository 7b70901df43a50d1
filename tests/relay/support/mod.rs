//! Starts the binary, and talks to it over each of its transports.

mod api;
mod bots;
mod data_folder;
#[cfg(target_os = "linux")]
mod disk;
mod event;
mod play;
mod player;
mod process;
mod relay;
mod stdio;
mod viewer;
mod wait;

#[cfg(target_os = "linux")]
pub use self::disk::Disk;
pub use self::{
    api::{Api, accepted, http, message_of, text_of},
    bots::Bots,
    data_folder::{STORE, contact, folder, store_from_dump, version_1_store},
    event::{column, duel_results, new_event},
    play::{circling, toward_food},
    player::{JOIN_CODE, Player, SHARED},
    process::{BINARY, command, failure_of, isolated, on_folder, run, send_signal},
    relay::Relay,
    stdio::StdioClient,
    viewer::Viewer,
    wait::{eventually, soon},
};
