// CORS, for MCP clients that are web pages.
import assert from "node:assert/strict";
import { test } from "node:test";

import { launchChromium } from "../support/browser.js";
import { startRelay } from "../support/relay.js";
import { connect } from "./connect.js";
import { serveSite } from "../support/site.js";
import { envelope, toolCall } from "./wire.js";

/** Runs in the page. It makes a move by each transport, and returns each turn or "refused". */
async function tryEachRoute({ url, message }) {
  const post = (path, headers, body) =>
    fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) });
  const json = { "content-type": "application/json" };
  const move = { name: "move_step", arguments: { direction: "right" } };
  const ways = {
    async streamable() {
      const headers = {
        ...json,
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": "tools/call",
        "mcp-name": "move_step",
      };
      return (await (await post("mcp", headers, message)).json()).result;
    },
    async sse() {
      const stream = new EventSource(`${url}sse`);
      const next = (type) =>
        new Promise(
          (heard, failed) => (stream.addEventListener(type, heard), (stream.onerror = failed)),
        );
      try {
        const endpoint = (await next("endpoint")).data;
        const [answer] = await Promise.all([
          next("message"),
          post(endpoint.slice(1), json, message),
        ]);
        return JSON.parse(answer.data).result;
      } finally {
        stream.close();
      }
    },
    plain: async () => (await post("tools/call", json, move)).json(),
    // A browser sends this request without a preflight.
    noPreflight: async () => (await post("tools/call", {}, move)).json(),
  };
  const outcomes = {};
  for (const [name, way] of Object.entries(ways)) {
    outcomes[name] = await way().then(
      (result) => result.structuredContent.turn,
      () => "refused",
    );
  }
  return outcomes;
}

test("a page can play only if --allow-origin names its origin", async (t) => {
  const site = () => serveSite(t, { "/": { body: "<!doctype html><title>A client</title>" } });
  const allowed = await site();
  const foreign = await site();
  const relay = await startRelay(t, { args: ["--allow-origin", allowed] });
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  const message = toolCall(1, "move_step", { direction: "right" }, envelope("2026-07-28"));
  const playFrom = (origin) =>
    page.goto(origin).then(() => page.evaluate(tryEachRoute, { url: relay.url, message }));

  assert.deepEqual(await playFrom(allowed), { streamable: 1, sse: 2, plain: 3, noPreflight: 4 });
  assert.deepEqual(await playFrom(foreign), {
    streamable: "refused",
    sse: "refused",
    plain: "refused",
    noPreflight: "refused",
  });
  assert.equal((await (await connect(t, "v1 http", relay)).call("get_state")).turn, 4);
});
