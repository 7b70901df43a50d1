//! A bare JSON-RPC client on `snake-mcp stdio`, for tests that must control the process itself.

use std::{
    path::Path,
    process::{ExitStatus, Stdio},
};

use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdin, ChildStdout, Command},
    task::JoinHandle,
};

use super::{accepted, command, eventually, process::collect, soon};

/// A running `snake-mcp stdio`, and the pipes to it.
pub struct StdioClient {
    child: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    log: JoinHandle<String>,
}

impl StdioClient {
    pub async fn start(folder: &Path, flags: &[&str]) -> Self {
        Self::launch(command(&["stdio"]), folder, flags, "tester").await
    }

    pub async fn named(folder: &Path, name: &str) -> Self {
        Self::launch(command(&["stdio"]), folder, &[], name).await
    }

    /// Starts the process after running the shell code `set_up`, such as `ulimit -n 64`.
    #[cfg(target_os = "linux")]
    pub async fn after(set_up: &str, folder: &Path) -> Self {
        Self::launch(super::process::command_after(set_up, "stdio"), folder, &[], "tester").await
    }

    async fn launch(mut command: Command, folder: &Path, flags: &[&str], name: &str) -> Self {
        command.env("SNAKE_MCP_PORT", "0").arg("--data-dir").arg(folder).args(flags);
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        let mut client = Self {
            input: child.stdin.take().unwrap(),
            output: BufReader::new(child.stdout.take().unwrap()).lines(),
            log: collect(child.stderr.take().unwrap()),
            child,
        };
        let info = json!({"name": name, "version": "1"});
        let hello =
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": info});
        client.request("initialize", hello).await;
        client
    }

    pub async fn call(&mut self, tool: &str, arguments: Value) -> Value {
        accepted(self.result(tool, arguments).await)
    }

    /// Calls a tool, and returns its whole result even if the call is refused.
    pub async fn result(&mut self, tool: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": tool, "arguments": arguments})).await
    }

    /// Polls `get_state` until it is refused with `code`, and returns the refusal's message.
    pub async fn refusal(&mut self, code: &str) -> String {
        let mut error = Value::Null;
        eventually(async || {
            error = self.result("get_state", json!({})).await["structuredContent"]["error"].take();
            error["code"] == code
        })
        .await;
        error["message"].as_str().unwrap().to_owned()
    }

    /// Polls `get_state` until it succeeds, and returns the state.
    pub async fn state_once_served(&mut self) -> Value {
        eventually(async || self.result("get_state", json!({})).await["isError"] == false).await;
        self.call("get_state", json!({})).await
    }

    pub fn pid(&self) -> u32 {
        self.child.id().unwrap()
    }

    /// Sends one line, and returns the next line of stdout, which must be JSON-RPC.
    pub async fn exchange(&mut self, line: &str) -> Value {
        self.input.write_all(format!("{line}\n").as_bytes()).await.unwrap();
        let line = soon(self.output.next_line()).await.unwrap().expect("the process ended");
        let reply: Value = serde_json::from_str(&line).unwrap();
        assert_eq!(reply.get(0).unwrap_or(&reply)["jsonrpc"], "2.0");
        reply
    }

    /// Closes stdin, and returns how the process ended and all that it logged.
    pub async fn close(mut self) -> (ExitStatus, String) {
        drop(self.input);
        (soon(self.child.wait()).await.unwrap(), self.log.await.unwrap())
    }

    pub async fn kill(mut self) {
        self.child.kill().await.unwrap();
    }

    pub async fn request(&mut self, method: &str, params: Value) -> Value {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        self.exchange(&request.to_string()).await["result"].take()
    }
}
