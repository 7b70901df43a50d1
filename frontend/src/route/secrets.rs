//! The secrets that a link carries in its fragment, which a browser never sends to a server.

use snake_shared::ids::{PlayerKey, SeatKey};

use super::Query;

#[derive(Default, PartialEq, Eq)]
pub struct LinkSecrets {
    /// A token may itself end in punctuation, so none is removed here.
    pub token: Option<String>,
    pub seat: Option<SeatKey>,
    pub admission: Option<Admission>,
}

/// What a link offers for becoming a player in this browser.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Admission {
    /// The code of a join link, which makes a new player.
    JoinCode(String),
    /// The key of a personal link, which brings a player from another device.
    Key(PlayerKey),
}

impl LinkSecrets {
    pub fn parse(fragment: &str) -> Self {
        // A token may hold a plus sign, which in a query would mean a space.
        let query = Query::parse(&fragment.trim_start_matches('#').replace('+', "%2B"));
        let key = query.get("key").map(|key| Admission::Key(key.into()));
        let code = query.get_verbatim("join").map(|code| Admission::JoinCode(code.to_owned()));
        Self {
            admission: key.or(code),
            token: query.get_verbatim("token").map(str::to_owned),
            seat: query.get("seat").map(SeatKey::from),
        }
    }

    pub fn is_only_a_join_code(&self) -> bool {
        matches!(self, Self { token: None, seat: None, admission: Some(Admission::JoinCode(_)) })
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_taken_verbatim_and_a_seat_key_without_punctuation() {
        let secrets = LinkSecrets::parse("#token=a+b.&seat=g.key。");
        assert_eq!(secrets.token.as_deref(), Some("a+b."));
        assert_eq!(secrets.seat, Some("g.key".into()));
        assert!(LinkSecrets::parse("#top").is_empty());
    }

    #[test]
    fn a_join_link_has_a_code_and_a_personal_link_has_a_key() {
        let admission = |fragment| LinkSecrets::parse(fragment).admission;
        assert_eq!(admission("#join=7%20B!"), Some(Admission::JoinCode("7 B!".into())));
        assert_eq!(admission("#key=player_k。"), Some(Admission::Key("player_k".into())));
    }
}
