// A client that starts an OAuth flow when it gets a 401.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

import { startRelay } from "../support/relay.js";

test("a client that tries to register for OAuth is told how to send the token", async (t) => {
  const relay = await startRelay(t, { args: ["--token", "a-token-for-this-test"] });
  const authProvider = {
    redirectUrl: relay.url,
    clientMetadata: { redirect_uris: [relay.url] },
    tokens() {},
    clientInformation() {},
    saveClientInformation() {},
  };
  const transport = new StreamableHTTPClientTransport(new URL("mcp", relay.url), { authProvider });
  await assert.rejects(new Client({ name: "test client", version: "1" }).connect(transport), {
    message: /^There is no OAuth here\. .*Authorization: Bearer TOKEN/,
  });
});
