//! The tests of what spans several screens.

mod account;
mod navigation;
mod sound;
