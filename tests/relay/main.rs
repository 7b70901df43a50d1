//! The real binary, driven over its real transports. Each test has a relay and a folder of its own.

mod arena;
mod arguments;
mod autopilot;
mod bot_command;
mod clients;
mod command_line;
mod credit;
mod daily;
#[cfg(target_os = "linux")]
mod durability;
mod events_command;
mod exposure;
#[cfg(target_os = "linux")]
mod full_disk;
mod fuzz;
mod games_command;
mod hand_over;
#[cfg(target_os = "linux")]
mod hung_disk;
#[cfg(target_os = "linux")]
mod interruptions;
mod leagues;
mod limits;
mod links;
mod listings;
mod live;
mod lobby;
mod logging;
mod long_games;
mod match_reviews;
mod migration;
mod modes;
mod own_room;
mod permissions;
mod pictures;
mod players;
mod players_command;
mod positions;
mod races;
mod removal;
mod results;
mod reviews;
mod sharing;
mod signals;
mod sockets;
mod standing;
mod store;
mod support;
mod swapped_store;
mod tools;
mod traffic;
mod variables;
mod webhooks;
