//! The MCP client: servers, and their tools under the names that a model sees.

mod names;

use futures_util::future::join_all;
use snake_llm::Tool;

use crate::{Connection, config::Entry};

/// Every tool that a model can call, and the servers behind them.
pub struct Toolbox {
    servers: Vec<Connection>,
    is_prefixed: bool,
    tools: Vec<Tool>,
    /// For each of `tools`, its server and its place in that server's list.
    routes: Vec<(usize, usize)>,
}

impl Toolbox {
    /// The relay's tools, under their own names.
    pub fn of_relay(relay: Connection) -> Self {
        Self::new(vec![relay], false)
    }

    /// Connects to every server at once, and warns of those that cannot be used.
    pub async fn connect(entries: Vec<Entry>, mut warn: impl FnMut(String)) -> Self {
        for Entry { name, doubts, .. } in &entries {
            doubts.iter().for_each(|doubt| warn(format!("In the server \"{name}\", {doubt}.")));
        }
        let connect = async |Entry { name, settings, .. }| {
            let server = async { Connection::connect(name.clone(), settings?).await }.await;
            server.map_err(|error| format!("The server \"{name}\" is not available: {error:#}"))
        };
        let servers = join_all(entries.into_iter().map(connect)).await.into_iter();
        Self::new(servers.filter_map(|server| server.map_err(&mut warn).ok()).collect(), true)
    }

    fn new(servers: Vec<Connection>, is_prefixed: bool) -> Self {
        let mut toolbox = Self { servers, is_prefixed, tools: Vec::new(), routes: Vec::new() };
        toolbox.name_tools();
        toolbox
    }

    pub fn servers(&self) -> &[Connection] {
        &self.servers
    }

    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    /// The place of a tool's server in [`Toolbox::servers`], and the tool's name there.
    pub fn find(&self, name: &str) -> Option<(usize, &str)> {
        let (server, tool) = self.routes[self.tools.iter().position(|tool| tool.name == name)?];
        Some((server, &self.servers.get(server)?.tools.get(tool)?.name))
    }

    /// Starts again the servers that have stopped.
    pub async fn revive(&mut self, mut warn: impl FnMut(String)) {
        for server in self.servers.iter_mut().filter(|server| server.is_down()) {
            match server.reconnect().await {
                Some(Ok(revived)) => *server = revived,
                Some(Err(error)) => {
                    warn(format!("The server \"{}\" is down: {error}", server.name))
                }
                None => warn("The relay has stopped. Start the chat again to play.".into()),
            }
        }
    }

    /// Follows changes to the servers' tools. Returns whether there were any.
    pub async fn refresh(&mut self, mut warn: impl FnMut(String)) -> bool {
        for server in &mut self.servers {
            if let Err(error) = server.follow_changes().await {
                warn(format!("The server \"{}\" did not list its tools: {error}", server.name));
            }
        }
        let before = std::mem::take(&mut self.tools);
        self.name_tools();
        self.tools != before
    }

    fn name_tools(&mut self) {
        self.routes.clear();
        for (server_place, server) in self.servers.iter().enumerate() {
            for (place, tool) in server.tools.iter().enumerate() {
                let mut tool = tool.clone();
                if self.is_prefixed {
                    let is_taken = |name: &str| self.tools.iter().any(|tool| tool.name == name);
                    tool.name = names::prefixed(&server.name, &tool.name, is_taken);
                    // The prefix could not spell the name that the user will call the server by.
                    if !tool.name.starts_with(&server.name) {
                        tool.description.insert_str(0, &format!("[{}] ", server.name));
                    }
                }
                self.tools.push(tool);
                self.routes.push((server_place, place));
            }
        }
    }

    pub async fn close(self) {
        join_all(self.servers.into_iter().map(Connection::close)).await;
    }
}

/// What to tell a model that calls a tool that it was not given.
pub fn unknown_tool_message(name: &str, tools: &[Tool]) -> String {
    let names: Vec<_> = tools.iter().map(|tool| tool.name.as_str()).collect();
    format!("There is no tool \"{name}\". The tools are: {}.", names.join(", "))
}
