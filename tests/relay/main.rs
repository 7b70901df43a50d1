//! The real binary, driven over its real transports. Each test has a relay and a folder of its own.

mod arena;
mod arguments;
mod autopilot;
mod clients;
mod command_line;
mod fuzz;
mod hand_over;
mod limits;
mod logging;
mod rankings;
mod results;
mod sharing;
mod sockets;
mod store;
mod support;
mod tools;
mod traffic;
mod webhooks;
