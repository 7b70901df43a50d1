//! The secrets that a link carries in its fragment, which a browser never sends to a server.

use snake_shared::ids::SeatKey;

use super::Query;

#[derive(Default, PartialEq, Eq)]
pub struct LinkSecrets {
    /// A token may itself end in punctuation, so none is removed here.
    pub token: Option<String>,
    pub seat: Option<SeatKey>,
}

impl LinkSecrets {
    pub fn parse(fragment: &str) -> Self {
        // A token may hold a plus sign, which in a query would mean a space.
        let query = Query::parse(&fragment.trim_start_matches('#').replace('+', "%2B"));
        Self {
            token: query.get_verbatim("token").map(str::to_owned),
            seat: query.get("seat").map(SeatKey::from),
        }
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
}
