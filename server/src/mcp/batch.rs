//! JSON-RPC batches. Revision 2025-03-26 of MCP has them, and rmcp does not.

use rmcp::model::RequestId;
use serde_json::value::RawValue;

const MAX_MEMBERS: usize = 64;

/// The text of each member, if `json` is a batch of 1 to [`MAX_MEMBERS`] messages.
pub fn split_batch(json: &str) -> Option<Vec<&str>> {
    if !json.trim_ascii_start().starts_with('[') {
        return None;
    }
    let members: Vec<&RawValue> = serde_json::from_str(json).ok()?;
    let is_served = (1..=MAX_MEMBERS).contains(&members.len());
    is_served.then(|| members.into_iter().map(RawValue::get).collect())
}

/// A batch whose responses are being gathered, to be sent as one array.
#[derive(Default)]
pub struct Batch {
    pub unanswered: Vec<RequestId>,
    pub responses: Vec<String>,
}

/// The batches of one connection that still have unanswered requests.
///
/// Each method returns the line that can now be sent to the client, if there is one.
#[derive(Default)]
pub struct OpenBatches(Vec<Batch>);

impl OpenBatches {
    /// Adds a batch that has just arrived.
    pub fn open(&mut self, batch: Batch) -> Option<String> {
        self.0.push(batch);
        self.close_if_complete(self.0.len() - 1)
    }

    /// Holds back the response to `id` if that request came in a batch.
    pub fn respond(&mut self, id: &RequestId, response: String) -> Option<String> {
        let Some(index) = self.stop_awaiting(id) else { return Some(response) };
        self.0[index].responses.push(response);
        self.close_if_complete(index)
    }

    /// Stops waiting for the response to `id`, since a cancelled request gets none.
    pub fn cancel(&mut self, id: &RequestId) -> Option<String> {
        let index = self.stop_awaiting(id)?;
        self.close_if_complete(index)
    }

    /// Returns the index of the batch that was waiting for `id`.
    fn stop_awaiting(&mut self, id: &RequestId) -> Option<usize> {
        let index = self.0.iter().position(|batch| batch.unanswered.contains(id))?;
        self.0[index].unanswered.retain(|other| other != id);
        Some(index)
    }

    fn close_if_complete(&mut self, index: usize) -> Option<String> {
        if !self.0[index].unanswered.is_empty() {
            return None;
        }
        // A batch of notifications alone gets no response, not even an empty array.
        let responses = self.0.swap_remove(index).responses;
        (!responses.is_empty()).then(|| format!("[{}]", responses.join(",")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_array_of_1_to_64_members_is_a_batch() {
        assert_eq!(split_batch(r#" [{"a": 1}, 2]"#), Some(vec![r#"{"a": 1}"#, "2"]));
        let too_many = format!("{:?}", [0; MAX_MEMBERS + 1]);
        for json in ["{}", "[]", "[1", &too_many] {
            assert_eq!(split_batch(json), None, "{json}");
        }
    }

    #[test]
    fn a_batch_is_answered_once_each_request_is_answered_or_cancelled() {
        let id = RequestId::Number;
        let mut batches = OpenBatches::default();
        let batch = Batch { unanswered: vec![id(1), id(2), id(3)], responses: Vec::new() };
        assert_eq!(batches.open(batch), None);
        assert_eq!(batches.open(Batch::default()), None);
        assert_eq!(batches.respond(&id(3), "c".into()), None);
        assert_eq!(batches.respond(&id(9), "alone".into()).as_deref(), Some("alone"));
        assert_eq!(batches.respond(&id(1), "a".into()), None);
        assert_eq!(batches.cancel(&id(2)).as_deref(), Some("[c,a]"));
    }
}
