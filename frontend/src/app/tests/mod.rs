//! The tests of what spans several screens.

mod account;
mod events;
mod navigation;
mod sound;
