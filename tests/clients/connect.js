// Connects either major version of the official TypeScript client, over any transport.
import assert from "node:assert/strict";
import { once } from "node:events";

import * as v2 from "@modelcontextprotocol/client";
import * as v2Stdio from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ResourceUpdatedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import WebSocket from "ws";

import { BINARY, ENV, tempFolder } from "../support/relay.js";

export const CLIENT_NAME = "test client";
export const WITH_APPS = {
  extensions: { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } },
};
export const ROUTES = ["v1 stdio", "v1 http", "v1 sse", "v2 stdio", "v2 http"];

export function stdioArguments(dataDir = tempFolder()) {
  return ["stdio", "--port", "0", "--data-dir", dataDir];
}

/**
 * Connects by one of `ROUTES`. Over stdio it launches a process, which joins `relay` if given one.
 *
 * The test fails if the client gets a message that it does not expect, such as a late response.
 */
export async function connect(t, route, relay, { capabilities = {}, headers } = {}) {
  const [generation, transport] = route.split(" ");
  const isModern = generation === "v2";
  const info = { name: CLIENT_NAME, version: "1.0.0" };
  const client = isModern
    ? new v2.Client(info, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } })
    : new Client(info, { capabilities });
  const [Stdio, Http] = isModern
    ? [v2Stdio.StdioClientTransport, v2.StreamableHTTPClientTransport]
    : [StdioClientTransport, StreamableHTTPClientTransport];
  const transports = {
    stdio: () =>
      new Stdio({
        command: BINARY,
        args: stdioArguments(relay?.dataDir),
        env: ENV,
        stderr: "ignore",
      }),
    http: () => new Http(new URL("mcp", relay.url), { requestInit: { headers } }),
    sse: () => new SSEClientTransport(new URL("sse", relay.url)),
  };
  const updates = [];
  const unexpected = [];
  const method = isModern ? "notifications/resources/updated" : ResourceUpdatedNotificationSchema;
  client.setNotificationHandler(method, ({ params }) => void updates.push(params.uri));
  client.onerror = ({ message }) => /unknown message/i.test(message) && unexpected.push(message);
  t.after(async () => {
    await client.close();
    assert.deepEqual(unexpected, []);
  });
  await client.connect(transports[transport]());

  const attempt = (name, args = {}, options = undefined) =>
    client.callTool({ name, arguments: args }, ...(isModern ? [options] : [undefined, options]));
  return {
    client,
    /** The URIs of the update notifications so far. */
    updates,
    /** Calls a tool and returns the whole result. */
    attempt,
    /** Calls a tool that must not refuse, and returns the state. */
    async call(name, args, options) {
      const result = await attempt(name, args, options);
      assert.ok(!result.isError, `${name}: ${JSON.stringify(result.content)}`);
      return result.structuredContent;
    },
    read: async (uri) => JSON.parse((await client.readResource({ uri })).contents[0].text),
    /** Subscribes by this client's mechanism, and returns a function that unsubscribes. */
    async subscribe(uri) {
      if (!isModern)
        return client
          .subscribeResource({ uri })
          .then(() => () => client.unsubscribeResource({ uri }));
      const subscription = await client.listen({ resourceSubscriptions: [uri] });
      assert.deepEqual(subscription.honoredFilter.resourceSubscriptions, [uri]);
      return () => subscription.close();
    },
  };
}

/** Returns a function that gives the calls which the main room's traffic panel shows. */
export async function followTraffic(t, relay) {
  const calls = new Map();
  const socket = new WebSocket(new URL("ws", relay.url));
  t.after(() => socket.terminate());
  await once(socket, "open");
  socket.send(JSON.stringify({ type: "follow", traffic: true }));
  await new Promise((following) => {
    socket.on("message", (data) => {
      const message = JSON.parse(data);
      if (message.type !== "traffic") return;
      message.calls.forEach((call) => calls.set(call.id, call));
      following();
    });
  });
  return () => [...calls.values()];
}
