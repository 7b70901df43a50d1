//! A position as the socket and exported games have it. The ruleset supplies the board's topology.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{Cell, EndReason, HAZARD_DAMAGE, Position, Ruleset, Size, Snake};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Position")]
struct PositionJson<'a> {
    rules: Ruleset,
    #[serde(skip_deserializing)]
    mode: &'static str,
    width: i64,
    height: i64,
    turn: u32,
    snakes: Cow<'a, [Snake]>,
    food: Cow<'a, [Cell]>,
    #[serde(default)]
    walls: Cow<'a, [Cell]>,
    #[serde(default)]
    hazards: Cow<'a, [Cell]>,
    /// This is absent if it is the usual damage.
    #[serde(skip_serializing_if = "Option::is_none")]
    hazard_damage: Option<i16>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_endless: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    end_reason: Option<EndReason>,
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { rules, ref board, turn, ref snakes, ref food, end_reason, is_endless } = *self;
        PositionJson {
            rules,
            mode: rules.mode(),
            width: board.width().into(),
            height: board.height().into(),
            turn,
            snakes: snakes.into(),
            food: food.into(),
            walls: board.walls().into(),
            hazards: board.hazards().into(),
            hazard_damage: Some(board.hazard_damage()).filter(|&damage| damage != HAZARD_DAMAGE),
            is_endless,
            end_reason,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = PositionJson::deserialize(deserializer)?;
        let size = Size::new(json.width, json.height).map_err(D::Error::custom)?;
        let mut board = json.rules.board(size);
        board.set_walls(&json.walls);
        board.set_hazards(&json.hazards);
        board.set_hazard_damage(json.hazard_damage.unwrap_or(HAZARD_DAMAGE));
        Ok(Self {
            rules: json.rules,
            board,
            turn: json.turn,
            snakes: json.snakes.into_owned(),
            food: json.food.into_owned(),
            end_reason: json.end_reason,
            is_endless: json.is_endless,
        })
    }
}
