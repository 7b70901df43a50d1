// Raw MCP connections, for the messages that the official clients never send.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";

import { BINARY, ENV, stop } from "../support/relay.js";
import { stdioArguments } from "./connect.js";

export const request = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });
export const notification = (method, params) => ({ jsonrpc: "2.0", method, params });
export const toolCall = (id, name, args, _meta) =>
  request(id, "tools/call", { name, arguments: args, _meta });

export function initialize(protocolVersion) {
  return request("hello", "initialize", {
    protocolVersion,
    capabilities: {},
    clientInfo: { name: "raw", version: "1" },
  });
}

/** The `_meta` that every request carries from revision 2026-07-28 on. */
export function envelope(version) {
  return {
    "io.modelcontextprotocol/protocolVersion": version,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
}

const encode = (message) => (typeof message === "string" ? message : JSON.stringify(message));

export function post(url, message, headers = {}) {
  const usual = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  };
  return fetch(url, { method: "POST", body: encode(message), headers: { ...usual, ...headers } });
}

/** The data of each event in a stream. */
export function events(response) {
  const input = Readable.fromWeb(response.body);
  const reader = createInterface(input).on("error", () => {});
  const lines = reader[Symbol.asyncIterator]();
  return (async function* () {
    for await (const line of lines) if (/^data: ./.test(line)) yield line.slice(6);
  })();
}

function connection(send, incoming) {
  const next = async () => JSON.parse((await incoming().next()).value);
  return { send, next, ask: async (message) => (await send(message), next()) };
}

/** Each opens a connection, on which `send` writes, `next` reads, and `ask` does both. */
export const TRANSPORTS = {
  stdio(t, relay) {
    const child = spawn(BINARY, stdioArguments(relay?.dataDir), {
      env: ENV,
      stdio: ["pipe", "pipe", "ignore"],
    });
    t.after(() => stop(child));
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    return {
      ...connection(
        (message) => child.stdin.write(`${encode(message)}\n`),
        () => lines,
      ),
      child,
    };
  },

  async sse(t, relay) {
    const url = new URL("sse", relay.url);
    const closer = new AbortController();
    t.after(() => closer.abort());
    const stream = events(await fetch(url, { signal: closer.signal }));
    const endpoint = new URL((await stream.next()).value, url);
    return {
      ...connection(
        (message) => post(endpoint, message),
        () => stream,
      ),
      close: () => closer.abort(),
    };
  },

  http(_, relay) {
    let answers;
    const send = async (message) => {
      const version = message.params?._meta?.["io.modelcontextprotocol/protocolVersion"];
      const headers = version && { "mcp-protocol-version": version, "mcp-method": message.method };
      const response = await post(new URL("mcp", relay.url), message, headers);
      const isStream = response.headers.get("content-type") === "text/event-stream";
      answers = isStream ? events(response) : [await response.text()].values();
    };
    return connection(send, () => answers);
  },
};
