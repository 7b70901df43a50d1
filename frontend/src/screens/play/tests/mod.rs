//! The play screen's tests.

mod classic;
mod matches;
mod review;
mod standing;

use snake_shared::{
    engine::{Cell, Direction},
    wire::{ClientMessage, Control, Player, PlayerKind, RefusalCode},
};

use super::*;
use crate::{
    app::{Action, Key, Startup},
    testing::{Page, driven_by, own_game, running, step, stepped, with_food},
};
