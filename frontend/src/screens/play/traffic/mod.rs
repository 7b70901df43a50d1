//! The protocol view: the room's MCP messages or those of a file, a diagram, and a console.

pub mod console;
mod log_file;
pub mod reading;
pub mod sequence;

use std::rc::Rc;

use serde_json::Value;
use snake_shared::wire::{RpcExchange, RpcKind};

use self::console::Console;
pub use self::log_file::LogError;
pub(super) use self::log_file::is_log_file;
use crate::shell::{Effect, Notice, Shell};

/// How many rows are listed at first, and how many more each time that the user asks.
const ROWS_PER_PAGE: usize = 300;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TrafficView {
    #[default]
    Messages,
    Diagram,
    Console,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TrafficAction {
    View(TrafficView),
    Filter(String),
    /// Opens or closes the row of the exchange with this id.
    Toggle(u64),
    CloseAll,
    ListOlder,
    /// Shows this exchange in the diagram, or else whichever call is the latest.
    Trace(Option<Rc<RpcExchange>>),
    OpenFile(Vec<u8>),
    CloseFile,
    ChooseTool(String),
    /// Sets the text of the console's field for this argument.
    Fill(String, String),
    /// The console has sent its call, or has got this response.
    Response(Option<Result<Value, Notice>>),
}

/// While a row is open the list stands still, so that it can be read.
#[derive(Debug, Default)]
pub struct Traffic {
    pub view: TrafficView,
    pub filter: String,
    pub console: Console,
    /// The room's exchanges, in order of their ids.
    live: Vec<Rc<RpcExchange>>,
    /// `live` as it was when a row was opened.
    held: Vec<Rc<RpcExchange>>,
    file: Option<Vec<Rc<RpcExchange>>>,
    /// The ids of the rows that are open.
    open: Vec<u64>,
    extra_rows: usize,
    traced: Option<Rc<RpcExchange>>,
}

impl Traffic {
    /// The exchanges that pass the filter, oldest first.
    pub fn matching(&self) -> impl DoubleEndedIterator<Item = &Rc<RpcExchange>> {
        let filter = lower_case(&self.filter);
        self.source().iter().filter(move |exchange| passes(exchange, &filter))
    }

    /// How many of the latest [`Self::matching`] exchanges get a row.
    pub fn row_limit(&self) -> usize {
        ROWS_PER_PAGE + self.extra_rows
    }

    pub fn is_empty(&self) -> bool {
        self.source().is_empty()
    }

    pub fn shows_a_file(&self) -> bool {
        self.file.is_some()
    }

    pub fn is_open(&self, id: u64) -> bool {
        self.open.contains(&id)
    }

    /// How many exchanges have arrived since the list stood still.
    pub fn unlisted(&self) -> usize {
        if self.shows_a_file() || self.open.is_empty() {
            return 0;
        }
        let is_held = |id| self.held.binary_search_by_key(&id, |held| held.id).is_ok();
        self.live.iter().filter(|exchange| !is_held(exchange.id)).count()
    }

    /// The exchange in the diagram: the one that the user chose, or else the latest call that
    /// changed a game, or else the latest of any kind.
    pub fn traced(&self) -> Option<&Rc<RpcExchange>> {
        let newest_first = || self.all().iter().rev();
        self.traced
            .as_ref()
            .or_else(|| newest_first().find(|exchange| sequence::reaches_the_page(exchange)))
            .or_else(|| newest_first().find(|exchange| exchange.kind() == RpcKind::ToolCall))
            .or_else(|| newest_first().next())
    }

    pub fn traces_the_latest(&self) -> bool {
        self.traced.is_none()
    }

    /// The exchanges before and after the one with this id.
    pub fn neighbours(&self, id: u64) -> [Option<&Rc<RpcExchange>>; 2] {
        let all = self.all();
        [all.iter().rfind(|other| other.id < id), all.iter().find(|other| other.id > id)]
    }

    /// The matching exchanges, as the text of a file that this view opens.
    pub fn export(&self) -> String {
        log_file::write(self.matching().map(Rc::as_ref))
    }

    pub(super) fn update(&mut self, action: TrafficAction, shell: &mut Shell) {
        match action {
            TrafficAction::View(view) => self.view = view,
            TrafficAction::Filter(filter) => self.filter = filter,
            TrafficAction::Toggle(id) => self.toggle(id),
            TrafficAction::CloseAll => self.open.clear(),
            TrafficAction::ListOlder => self.extra_rows += ROWS_PER_PAGE,
            TrafficAction::Trace(exchange) => {
                self.traced = exchange;
                self.view = TrafficView::Diagram;
            }
            TrafficAction::OpenFile(bytes) => match log_file::read(&bytes) {
                Ok(exchanges) => {
                    shell.notices.clear();
                    self.show_file(Some(exchanges.into_iter().map(Rc::new).collect()));
                }
                Err(error) => shell.notify(Notice::BadLog(error)),
            },
            TrafficAction::CloseFile => self.show_file(None),
            TrafficAction::ChooseTool(tool) => self.console = Console::for_tool(tool),
            TrafficAction::Fill(name, text) => self.console.fill(name, text),
            TrafficAction::Response(response) => {
                self.console.receive(response);
                shell.perform(Effect::ShowResponse);
            }
        }
    }

    pub(super) fn record_all(&mut self, exchanges: &[RpcExchange]) {
        for exchange in exchanges {
            self.record(Rc::new(exchange.clone()));
        }
    }

    pub(super) fn forget_live_messages(&mut self) {
        self.live.clear();
        if !self.shows_a_file() {
            self.open.clear();
            self.traced = None;
        }
    }

    fn all(&self) -> &[Rc<RpcExchange>] {
        self.file.as_ref().unwrap_or(&self.live)
    }

    fn source(&self) -> &[Rc<RpcExchange>] {
        if self.shows_a_file() || self.open.is_empty() { self.all() } else { &self.held }
    }

    /// Adds an exchange, or puts it in place of its pending form.
    fn record(&mut self, exchange: Rc<RpcExchange>) {
        let copies = self.held.iter_mut().chain(&mut self.traced);
        for copy in copies.filter(|copy| copy.id == exchange.id) {
            copy.clone_from(&exchange);
        }
        let kind = exchange.kind();
        match self.live.binary_search_by_key(&exchange.id, |known| known.id) {
            Ok(index) => self.live[index] = exchange,
            Err(index) => self.live.insert(index, exchange),
        }
        if let Some(index) = kind.surplus(self.live.iter().map(Rc::as_ref)) {
            self.live.remove(index);
        }
    }

    fn toggle(&mut self, id: u64) {
        if self.open.is_empty() {
            self.held.clone_from(&self.live);
        }
        if self.is_open(id) {
            self.open.retain(|&open| open != id);
        } else {
            self.open.push(id);
        }
    }

    fn show_file(&mut self, file: Option<Vec<Rc<RpcExchange>>>) {
        let console = std::mem::take(&mut self.console);
        *self = Self { file, console, live: std::mem::take(&mut self.live), ..Self::default() };
    }
}

/// Whether each word of `filter`, which is in lower case, is in the row or in its request. The word
/// `error` stands for any error.
fn passes(exchange: &RpcExchange, filter: &str) -> bool {
    let RpcExchange { client, transport, message, error, .. } = exchange;
    filter.split_whitespace().all(|word| {
        let mut texts = [client, transport, message].into_iter().chain(error);
        (word == "error" && error.is_some()) || texts.any(|text| lower_case(text).contains(word))
    })
}

/// In the page, the browser converts whatever is not ASCII, which keeps Unicode's case tables out
/// of the wasm.
fn lower_case(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    #[cfg(target_arch = "wasm32")]
    return js_sys::JsString::from(text).to_lower_case().into();
    #[cfg(not(target_arch = "wasm32"))]
    text.to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn call(id: u64, duration_us: Option<u64>) -> RpcExchange {
        RpcExchange { id, method: "tools/call".into(), duration_us, ..RpcExchange::default() }
    }

    fn listed(traffic: &Traffic) -> Vec<RpcExchange> {
        traffic.matching().map(|exchange| RpcExchange::clone(exchange)).collect()
    }

    #[test]
    fn it_is_bounded_and_a_finished_call_replaces_its_start() {
        let mut traffic = Traffic::default();
        traffic.record_all(&Vec::from_iter((0..150).map(|id| call(id, None))));
        traffic.record_all(&[call(50, Some(9))]);
        assert_eq!((listed(&traffic).len(), &listed(&traffic)[0]), (100, &call(50, Some(9))));
    }

    #[test]
    fn an_open_call_stays_and_gets_its_result_however_many_follow() {
        let mut traffic = Traffic::default();
        traffic.record_all(&[call(1, None)]);
        traffic.toggle(1);
        traffic.record_all(&Vec::from_iter((2..=200).map(|id| call(id, None))));
        traffic.record_all(&[call(1, Some(9))]);
        assert_eq!((listed(&traffic), traffic.unlisted()), (vec![call(1, Some(9))], 100));
        traffic.toggle(1);
        assert_eq!((listed(&traffic)[0].id, traffic.unlisted()), (101, 0));
    }

    #[test]
    fn a_filter_needs_each_of_its_words() {
        let exchange = RpcExchange {
            client: "Claude".into(),
            message: r#"{"name":"move_step"}"#.into(),
            error: Some("reversal".into()),
            ..call(1, None)
        };
        let cases = [("", true), ("claude move", true), ("error", true), ("claude start", false)];
        for (filter, expected) in cases {
            assert_eq!(passes(&exchange, filter), expected, "{filter}");
        }
    }
}
