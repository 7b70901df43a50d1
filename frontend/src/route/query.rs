//! The parameters of a URL.

use std::fmt;

use snake_shared::text::without_sentence_end;

/// Names and values, in order. It is displayed with its leading `?`, or as nothing if it is empty.
#[derive(Debug, Default)]
pub struct Query(Vec<(String, String)>);

impl Query {
    pub fn parse(text: &str) -> Self {
        let text = text.strip_prefix('?').unwrap_or(text);
        Self(form_urlencoded::parse(text.as_bytes()).into_owned().collect())
    }

    /// The value of `name`, without punctuation that a chat application added to the link.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.get_verbatim(name).map(without_sentence_end)
    }

    pub(super) fn get_verbatim(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub(super) fn number(&self, name: &str) -> Option<u32> {
        self.get(name)?.parse().ok()
    }

    pub fn with(self, name: &str, value: impl fmt::Display) -> Self {
        self.with_some(name, Some(value))
    }

    /// Adds the parameter only if it has a value.
    pub fn with_some(mut self, name: &str, value: Option<impl fmt::Display>) -> Self {
        self.0.extend(value.map(|value| (name.to_owned(), value.to_string())));
        self
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return Ok(());
        }
        let mut text = form_urlencoded::Serializer::new(String::new());
        write!(f, "?{}", text.extend_pairs(&self.0).finish())
    }
}

/// Percent-encodes `text` for use in a URL.
pub fn encode(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
