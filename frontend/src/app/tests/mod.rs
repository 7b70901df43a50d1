//! The tests of what spans several screens.

mod navigation;
mod sound;
