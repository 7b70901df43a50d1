//! Matching the relay's answers to the page's requests.
//!
//! Each request's messages are followed by a `ping`. The relay answers in order, so everything that
//! comes before the `pong` is the outcome of that request.

/// Identifies one request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket(u64);

/// The socket's queue of unanswered requests.
#[derive(Debug, Default)]
pub(super) struct Requests {
    issued: u64,
    finished: u64,
    is_oldest_refused: bool,
}

impl Requests {
    pub fn issue(&mut self) -> Ticket {
        let ticket = Ticket(self.issued);
        self.issued += 1;
        ticket
    }

    pub fn oldest(&self) -> Option<Ticket> {
        (self.finished < self.issued).then_some(Ticket(self.finished))
    }

    /// Returns false for a request's second refusal, which only follows from its first.
    pub fn record_refusal(&mut self) -> bool {
        self.oldest().is_none() || !std::mem::replace(&mut self.is_oldest_refused, true)
    }

    /// Records a `pong`, and returns the request that it ends.
    pub fn finish(&mut self) -> Option<Ticket> {
        let ticket = self.oldest()?;
        self.finished += 1;
        self.is_oldest_refused = false;
        Some(ticket)
    }

    pub fn abandon(&mut self) {
        self.finished = self.issued;
        self.is_oldest_refused = false;
    }
}

/// The unanswered requests of one part of the page, each with what it asked for.
#[derive(Debug)]
pub struct Pending<T>(Vec<(Ticket, T)>);

impl<T> Default for Pending<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: PartialEq> Pending<T> {
    /// A request without a ticket will never be answered, so it is not recorded.
    pub fn insert(&mut self, ticket: Option<Ticket>, request: T) {
        self.0.extend(ticket.map(|ticket| (ticket, request)));
    }

    pub fn get(&self, ticket: Ticket) -> Option<&T> {
        self.0.iter().find(|(own, _)| *own == ticket).map(|(_, request)| request)
    }

    pub fn contains(&self, request: &T) -> bool {
        self.0.iter().any(|(_, own)| own == request)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn remove(&mut self, ticket: Ticket) {
        self.0.retain(|(own, _)| *own != ticket);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
