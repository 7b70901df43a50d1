//! The tools. Each file has one tool or family: its arguments, its flags and its request.

mod auto_path_find;
mod end_game;
mod get_state;
mod list_games;
mod matches;
mod moves;
mod review_game;
mod start_game;
mod wait_for;

use heck::{ToSnakeCase, ToUpperCamelCase};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use snake_game::refusal::{Refusal, excerpt};

use super::definition::{Spec, Tool};

impl Tool {
    pub const ALL: &[Self] = &[
        Self::of::<start_game::StartGame>(),
        Self::of::<moves::MoveStep>(),
        Self::of::<moves::MovePath>(),
        Self::of::<get_state::GetState>(),
        Self::of::<auto_path_find::AutoPathFind>(),
        Self::of::<wait_for::WaitFor>(),
        Self::of::<end_game::EndGame>(),
        Self::of::<matches::StartMatch>(),
        Self::of::<matches::JoinMatch>(),
        Self::of_lookup::<review_game::ReviewGame>(),
        Self::of_lookup::<list_games::ListGames>(),
    ];

    pub(super) fn named(name: &str) -> Result<Self, Refusal> {
        Self::ALL.iter().copied().find(|tool| tool.spec.name == name).ok_or_else(|| {
            let (name, known) = (excerpt(name), names_of(|_| true));
            Refusal::NotFound(format!("There is no tool named \"{name}\". The tools are {known}."))
        })
    }

    /// The answer to a guest who calls anything but the tools that are open to guests.
    pub fn refusal_for_guests() -> Refusal {
        Refusal::GuestOnly { tools: names_of(|spec| spec.is_open_to_guests) }
    }
}

fn names_of(is_wanted: fn(&Spec) -> bool) -> String {
    let specs = Tool::ALL.iter().map(|tool| tool.spec).filter(|spec| is_wanted(spec));
    Vec::from_iter(specs.map(|spec| spec.name)).join(", ")
}

/// As processes name a tool to each other, whatever their versions: `MoveStep`.
impl Serialize for Tool {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.spec.name.to_upper_camel_case())
    }
}

impl<'de> Deserialize<'de> for Tool {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::named(&String::deserialize(deserializer)?.to_snake_case()).map_err(D::Error::custom)
    }
}
