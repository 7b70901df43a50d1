//! The client's side of an MCP session: its identity, and the notification that it handles.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use rmcp::{
    ClientHandler, RoleClient,
    model::{ClientCapabilities, ClientConfig, Implementation, ProtocolVersion},
    service::{ClientLifecycleMode, NotificationContext, RunningService},
};

/// A running MCP session.
pub type Service = RunningService<RoleClient, Handler>;

#[derive(Default)]
pub struct Handler {
    /// The name that the client gives, in place of this program's.
    pub name: Option<String>,
    /// Whether the server's tools may have changed since they were last listed.
    pub tools_changed: Arc<AtomicBool>,
}

impl ClientHandler for Handler {
    fn get_info(&self) -> ClientConfig {
        let name = self.name.as_deref().unwrap_or("snake-mcp");
        let identity = Implementation::new(name, env!("CARGO_PKG_VERSION"));
        ClientConfig::new(ClientCapabilities::default(), identity)
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE)
    }

    async fn on_tool_list_changed(&self, _context: NotificationContext<RoleClient>) {
        self.tools_changed.store(true, Relaxed);
    }
}

/// The lifecycle of the latest protocol revision, which starts with `server/discover`.
///
/// A server of unknown age is sent `initialize` first. An old server may ignore a method that it
/// does not know, or exit, whereas a new one answers `initialize` with an error.
pub fn discover_lifecycle() -> ClientLifecycleMode {
    ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::LATEST] }
}
