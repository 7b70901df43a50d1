//! The tools of several servers, under the names that a model sees.

mod names;

use futures_util::future::join_all;
use snake_llm::Tool;

use crate::{Connection, config::ServerEntry};

/// Every tool that a model can call, and the servers behind them.
pub struct Toolbox {
    servers: Vec<Connection>,
    /// Whether each tool's name starts with its server's.
    is_prefixed: bool,
    tools: Vec<Tool>,
    /// Where each of `tools` comes from.
    routes: Vec<Route>,
}

/// The index of a tool's server, and the tool's index in that server's own list.
struct Route {
    server: usize,
    tool: usize,
}

impl Toolbox {
    /// The relay's tools, under their own names.
    pub fn of_relay(relay: Connection) -> Self {
        Self::new(vec![relay], false)
    }

    /// Connects to the servers of a settings file concurrently, and warns of each that fails.
    pub(crate) async fn connect(entries: Vec<ServerEntry>, mut warn: impl FnMut(&str)) -> Self {
        for entry in &entries {
            for warning in &entry.warnings {
                warn(&format!("In the server \"{}\", {warning}.", entry.name));
            }
        }
        let connect = async |ServerEntry { name, settings, .. }| {
            let connected = async { Connection::open(name.clone(), settings?).await }.await;
            connected.map_err(|error| format!("The server \"{name}\" is not available: {error:#}"))
        };
        let mut servers = Vec::new();
        for connected in join_all(entries.into_iter().map(connect)).await {
            match connected {
                Ok(server) => servers.push(server),
                Err(warning) => warn(&warning),
            }
        }
        Self::new(servers, true)
    }

    fn new(servers: Vec<Connection>, is_prefixed: bool) -> Self {
        let mut toolbox = Self { servers, is_prefixed, tools: Vec::new(), routes: Vec::new() };
        toolbox.rebuild_tools();
        toolbox
    }

    pub fn servers(&self) -> &[Connection] {
        &self.servers
    }

    /// The tools as the model is told of them.
    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    /// For the tool that a model calls `name`, the index of its server and its name at that server.
    pub(crate) fn find(&self, name: &str) -> Option<(usize, &str)> {
        let route = &self.routes[self.tools.iter().position(|tool| tool.name == name)?];
        Some((route.server, &self.servers.get(route.server)?.tools().get(route.tool)?.name))
    }

    /// Reconnects to the servers that have stopped, and warns of each that stays down.
    pub(crate) async fn reconnect_stopped(&mut self, mut warn: impl FnMut(&str)) {
        for server in &mut self.servers {
            if !server.is_down() {
                continue;
            }
            match server.reconnect().await {
                Some(Ok(reconnected)) => *server = reconnected,
                Some(Err(error)) => {
                    warn(&format!("The server \"{}\" is down: {error}", server.name()));
                }
                None => warn("The relay has stopped. Start the chat again to play."),
            }
        }
    }

    /// Follows changes to the servers' tool lists, and returns whether there were any.
    pub(crate) async fn refresh(&mut self, mut warn: impl FnMut(&str)) -> bool {
        for server in &mut self.servers {
            if let Err(error) = server.refresh_tools().await {
                warn(&format!("The server \"{}\" did not list its tools: {error}", server.name()));
            }
        }
        let previous = std::mem::take(&mut self.tools);
        self.rebuild_tools();
        self.tools != previous
    }

    pub(crate) async fn close(self) {
        join_all(self.servers.into_iter().map(Connection::close)).await;
    }

    fn rebuild_tools(&mut self) {
        self.tools.clear();
        self.routes.clear();
        for (server_index, server) in self.servers.iter().enumerate() {
            for (tool_index, tool) in server.tools().iter().enumerate() {
                let mut tool = tool.clone();
                if self.is_prefixed {
                    let is_taken = |name: &str| self.tools.iter().any(|other| other.name == name);
                    tool.name = names::prefixed(server.name(), &tool.name, is_taken);
                    // The user calls the server by its name, so the model must see that somewhere.
                    if !tool.name.starts_with(server.name()) {
                        tool.description.insert_str(0, &format!("[{}] ", server.name()));
                    }
                }
                self.tools.push(tool);
                self.routes.push(Route { server: server_index, tool: tool_index });
            }
        }
    }
}

/// What to tell a model that has called `name`, which is not among its `tools`.
pub fn unknown_tool_message(name: &str, tools: &[Tool]) -> String {
    let names: Vec<_> = tools.iter().map(|tool| tool.name.as_str()).collect();
    format!("There is no tool \"{name}\". The tools are: {}.", names.join(", "))
}
