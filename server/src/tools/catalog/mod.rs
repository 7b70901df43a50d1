//! The tools. Each file defines one tool or family: its [`Spec`], its arguments and what it does.
//!
//! To add a tool, implement [`RoomTool`](super::tool::RoomTool) or
//! [`LookupTool`](super::tool::LookupTool) and list it in [`Tool::ALL`].

mod auto_path_find;
mod end_game;
mod get_state;
mod list_games;
mod matches;
mod moves;
mod review_game;
mod start_game;
mod wait_for;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use snake_game::refusal::{Refusal, excerpt};

use self::{
    auto_path_find::AutoPathFind,
    end_game::EndGame,
    get_state::GetState,
    list_games::ListGames,
    matches::{JoinMatch, StartMatch},
    moves::{MovePath, MoveStep},
    review_game::ReviewGame,
    start_game::StartGame,
    wait_for::WaitFor,
};
use super::{spec::Spec, tool::Tool};

impl Tool {
    /// Every tool, in the order of `tools/list`.
    pub const ALL: &[Self] = &[
        Self::room::<StartGame>(),
        Self::room::<MoveStep>(),
        Self::room::<MovePath>(),
        Self::room::<GetState>(),
        Self::room::<AutoPathFind>(),
        Self::room::<WaitFor>(),
        Self::room::<EndGame>(),
        Self::room::<StartMatch>(),
        Self::room::<JoinMatch>(),
        Self::lookup::<ReviewGame>(),
        Self::lookup::<ListGames>(),
    ];

    pub(super) fn named(name: &str) -> Result<Self, Refusal> {
        Self::ALL.iter().copied().find(|tool| tool.spec.name == name).ok_or_else(|| {
            Refusal::NotFound(format!(
                "There is no tool named \"{}\". The tools are {}.",
                excerpt(name),
                names_of(|_| true)
            ))
        })
    }

    /// The refusal for a guest who calls a tool that is not open to guests.
    pub fn refusal_for_guests() -> Refusal {
        Refusal::GuestOnly { tools: names_of(|spec| spec.is_open_to_guests) }
    }
}

fn names_of(is_wanted: fn(&Spec) -> bool) -> String {
    let wanted = Tool::ALL.iter().filter(|tool| is_wanted(tool.spec));
    wanted.map(|tool| tool.spec.name).collect::<Vec<_>>().join(", ")
}

/// A forwarded call carries its tool as that tool's name.
impl Serialize for Tool {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.spec.name)
    }
}

impl<'de> Deserialize<'de> for Tool {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::named(&String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use serde::de::DeserializeOwned;
    use serde_json::json;

    use super::*;

    /// The fields of `T`, which serde lists between backticks when it rejects an unknown one.
    fn fields<T: DeserializeOwned>() -> Vec<String> {
        let error = serde_json::from_value::<T>(json!({"?": 0})).err().unwrap().to_string();
        error.split('`').skip(3).step_by(2).map(str::to_owned).collect()
    }

    #[test]
    fn each_tool_has_one_field_for_each_of_its_own_parameters() {
        let fields = [
            fields::<StartGame>(),
            fields::<MoveStep>(),
            fields::<MovePath>(),
            fields::<GetState>(),
            fields::<AutoPathFind>(),
            fields::<WaitFor>(),
            fields::<EndGame>(),
            fields::<StartMatch>(),
            fields::<JoinMatch>(),
            fields::<ReviewGame>(),
            fields::<ListGames>(),
        ];
        assert_eq!(fields.len(), Tool::ALL.len());
        for (tool, fields) in Tool::ALL.iter().zip(fields) {
            let parameters = tool.spec.own_parameters.iter().map(|parameter| parameter.name);
            assert_eq!(fields, parameters.collect::<Vec<_>>(), "{}", tool.spec.name);
        }
    }
}
