//! The room's tool calls, as the traffic panel lists them.

use std::rc::Rc;

use snake_shared::wire::ToolCallLog;

/// The page keeps as many calls as the relay does.
const MAX_CALLS: usize = 100;

/// The latest calls. While one is open the list stands still, so that it can be read.
#[derive(Debug, Default)]
pub struct Traffic {
    /// The calls are in order of their ids, oldest first.
    calls: Vec<Rc<ToolCallLog>>,
    /// The list as it was when a call was opened.
    held: Vec<Rc<ToolCallLog>>,
    /// The ids of the calls that are open.
    open: Vec<u64>,
}

impl Traffic {
    /// The calls to list, oldest first.
    pub fn listed(&self) -> &[Rc<ToolCallLog>] {
        if self.open.is_empty() { &self.calls } else { &self.held }
    }

    pub fn is_open(&self, id: u64) -> bool {
        self.open.contains(&id)
    }

    /// How many calls are waiting to be listed.
    pub fn unlisted(&self) -> usize {
        let last_listed = self.listed().last().map(|call| call.id);
        self.calls.iter().filter(|call| Some(call.id) > last_listed).count()
    }

    pub(super) fn record_all(&mut self, calls: &[ToolCallLog]) {
        for call in calls {
            self.record(call.clone());
        }
    }

    /// Adds a call, or puts its result in place of its start.
    fn record(&mut self, call: ToolCallLog) {
        let call = Rc::new(call);
        if let Some(held) = self.held.iter_mut().find(|held| held.id == call.id) {
            held.clone_from(&call);
        }
        match self.calls.binary_search_by_key(&call.id, |known| known.id) {
            Ok(index) => self.calls[index] = call,
            Err(index) => self.calls.insert(index, call),
        }
        if self.calls.len() > MAX_CALLS {
            self.calls.remove(0);
        }
    }

    pub(super) fn toggle(&mut self, id: u64) {
        self.held = self.listed().to_vec();
        if self.is_open(id) {
            self.open.retain(|&open| open != id);
        } else {
            self.open.push(id);
        }
    }

    pub(super) fn close_all(&mut self) {
        self.open.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(id: u64, duration_us: Option<u64>) -> ToolCallLog {
        ToolCallLog {
            id,
            at: 0,
            client: "test".into(),
            transport: "http".into(),
            tool: "get_state".into(),
            arguments: "{}".into(),
            result: None,
            error: None,
            duration_us,
        }
    }

    #[test]
    fn it_is_bounded_and_a_finished_call_replaces_its_start() {
        let mut traffic = Traffic::default();
        for id in 0..150 {
            traffic.record(call(id, None));
        }
        traffic.record(call(50, Some(9)));
        assert_eq!((traffic.listed().len(), &*traffic.listed()[0]), (100, &call(50, Some(9))));
    }

    #[test]
    fn an_open_call_stays_and_gets_its_result_however_many_follow() {
        let mut traffic = Traffic::default();
        traffic.record(call(1, None));
        traffic.toggle(1);
        for id in 2..=200 {
            traffic.record(call(id, None));
        }
        traffic.record(call(1, Some(9)));
        assert_eq!((traffic.listed(), traffic.unlisted()), (&[call(1, Some(9)).into()][..], 100));
        traffic.toggle(1);
        assert_eq!((traffic.listed()[0].id, traffic.unlisted()), (101, 0));
    }
}
