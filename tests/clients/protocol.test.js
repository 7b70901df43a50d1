// Protocol revisions, batches and malformed requests, on every transport.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";

import { eventually } from "../support/browser.js";
import { freePort, startRelay } from "../support/relay.js";
import {
  TRANSPORTS,
  envelope,
  events,
  initialize,
  notification,
  post,
  request,
  toolCall,
} from "./wire.js";

const WITH_HANDSHAKE = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"];
const REVISIONS = [...WITH_HANDSHAKE, "2026-07-28"];

for (const [transport, open] of Object.entries(TRANSPORTS)) {
  const openConnection = async (t) =>
    open(t, transport === "stdio" ? undefined : await startRelay(t));

  test(`${transport}: agrees to each revision that has a handshake`, async (t) => {
    const relay = await startRelay(t);
    for (const [turn, revision] of WITH_HANDSHAKE.entries()) {
      const { ask, send } = await open(t, relay);
      const { result } = await ask(initialize(revision));
      assert.equal(result.protocolVersion, revision);
      assert.deepEqual(result.capabilities, {
        extensions: { "io.modelcontextprotocol/ui": {} },
        prompts: {},
        resources: transport === "http" ? {} : { subscribe: true },
        tools: {},
      });
      await send(notification("notifications/initialized"));
      const moved = await ask(toolCall(1, "move_step", { direction: "right" }));
      assert.deepEqual(
        [moved.result.structuredContent.turn, moved.result.resultType],
        [turn + 1, undefined],
      );
    }
  });

  test(`${transport}: serves 2026-07-28 with no handshake`, async (t) => {
    const { ask } = await openConnection(t);
    const _meta = envelope("2026-07-28");
    const { result } = await ask(request(1, "server/discover", { _meta }));
    assert.deepEqual(result.supportedVersions.toSorted(), REVISIONS);
    assert.deepEqual(result.capabilities.resources, { subscribe: true });
    assert.equal((await ask(request(2, "tools/list", { _meta }))).result.resultType, "complete");
  });

  test(`${transport}: refuses an unknown revision, except in a handshake`, async (t) => {
    const { ask } = await openConnection(t);
    const { error } = await ask(request(1, "tools/list", { _meta: envelope("2099-01-01") }));
    assert.deepEqual(
      [error.data.requested, error.data.supported.toSorted()],
      ["2099-01-01", REVISIONS],
    );
    for (const unknown of ["2099-01-01", "2024-10-07", "1.0"]) {
      assert.equal((await ask(initialize(unknown))).result.protocolVersion, "2025-11-25");
    }
  });

  test(`${transport}: answers a batch with one array, leaving out notifications`, async (t) => {
    const { ask, send } = await openConnection(t);
    await ask(initialize("2025-03-26"));
    await send([notification("notifications/initialized")]);
    const answers = await ask([
      request(1, "ping"),
      notification("notifications/roots/list_changed"),
      toolCall(2, "get_state"),
      request(3, "no/such"),
      { id: 4 },
    ]);
    const outcomes = answers.map(({ id, error }) => [id, error?.code]).sort();
    assert.deepEqual(outcomes, [
      [1, undefined],
      [2, undefined],
      [3, -32601],
      [4, -32600],
    ]);
  });

  test(`${transport}: names what is wrong with a message, and carries on`, async (t) => {
    const { ask } = await openConnection(t);
    const cases = [
      ["{nope", -32700, /line 1/],
      [[], -32600, /request/],
      [Array.from({ length: 65 }, (_, id) => request(id, "ping")), -32600, /request/],
      [request(1, "no/such"), -32601, /no\/such/],
      [request(2, "initialize", {}), -32602, /protocolVersion/],
      [request(3, "resources/read", {}), -32602, /uri/],
      [request(4, "prompts/get", {}), -32602, /name/],
      [request(5, "tools/call", {}), -32602, /name/],
      [toolCall(6, "move"), -32602, /move_step, move_path/],
    ];
    for (const [message, code, cause] of cases) {
      const { id, error } = await ask(message);
      assert.deepEqual([id ?? undefined, error.code], [message.id, code]);
      assert.match(JSON.stringify(error), cause);
    }
    assert.deepEqual((await ask(request(7, "ping"))).result, {});
  });

  test(`${transport}: takes 0 as an id and as a progress token`, async (t) => {
    const { ask, next } = await openConnection(t);
    for (const method of [
      "tools/list",
      "resources/list",
      "resources/templates/list",
      "prompts/list",
    ]) {
      const { id, result } = await ask(request(0, method));
      assert.ok(id === 0 && Object.values(result)[0].length > 0, method);
    }
    let message = await ask(toolCall(0, "wait_for", { timeout_s: 3 }, { progressToken: 0 }));
    assert.deepEqual([message.method, message.params.progressToken], ["notifications/progress", 0]);
    while (message.method) message = await next();
    assert.deepEqual([message.id, message.result.structuredContent.timed_out], [0, true]);
  });
}

for (const transport of ["stdio", "sse"]) {
  test(`${transport}: a batch does not wait for a request that is cancelled`, async (t) => {
    const { ask, send } = await TRANSPORTS[transport](t, await startRelay(t));
    const cancel = (requestId) => notification("notifications/cancelled", { requestId });
    const ids = (answers) => answers.map(({ id }) => id);
    await send([toolCall(1, "wait_for"), request(2, "ping")]);
    assert.deepEqual(ids(await ask([cancel(1)])), [2]);
    assert.deepEqual(ids(await ask([toolCall(3, "wait_for"), cancel(3), request(4, "ping")])), [4]);
  });
}

test("stdio: when stdin closes, it ends an open subscription and exits", async (t) => {
  const { ask, next, child } = TRANSPORTS.stdio(t);
  const notifications = { resourceSubscriptions: ["snake://rules"] };
  const { method } = await ask(
    request(1, "subscriptions/listen", { notifications, _meta: envelope("2026-07-28") }),
  );
  assert.equal(method, "notifications/subscriptions/acknowledged");
  const exit = once(child, "exit");
  child.stdin.end();
  const { id, result } = await next();
  assert.deepEqual([id, result.resultType], [1, "complete"]);
  assert.deepEqual(await exit, [0, null]);
});

test("http: answers in JSON, with no progress, unless the request accepts a stream", async (t) => {
  const { url } = await startRelay(t);
  const waiting = toolCall(1, "wait_for", { timeout_s: 1.5 }, { progressToken: 1 });
  const requests = [
    post(`${url}mcp`, waiting, { accept: "application/json" }),
    post(`${url}mcp`, waiting, { accept: "*/*" }),
    post(`${url}mcp/`, waiting, {
      accept: "",
      "content-type": "application/x-www-form-urlencoded",
    }),
    post(`${url.replace("localhost", "127.0.0.1")}mcp`, waiting, {
      accept: "application/json; charset=utf-8",
    }),
  ];
  for (const response of await Promise.all(requests)) {
    assert.equal(response.headers.get("content-type"), "application/json");
    assert.equal((await response.json()).result.structuredContent.timed_out, true);
  }
});

test("http: keeps no session, checks the revision header, and points a GET to /sse", async (t) => {
  const url = `${(await startRelay(t)).url}mcp`;
  assert.equal((await post(url, initialize("2025-11-25"))).headers.get("mcp-session-id"), null);
  for (const revision of WITH_HANDSHAKE) {
    const response = await post(url, request(1, "ping"), {
      "mcp-protocol-version": revision,
      "mcp-session-id": "old",
    });
    assert.deepEqual((await response.json()).result, {});
  }
  const unknown = { "mcp-protocol-version": "2099-01-01" };
  assert.equal((await post(url, request(1, "ping"), unknown)).status, 400);
  const [member] = await (await post(url, [request(1, "ping")], unknown)).json();
  assert.match(`${member.id} ${member.error.message}`, /^1 .*2099-01-01/);

  const stream = await fetch(url, { headers: { accept: "text/event-stream" } });
  assert.deepEqual([stream.status, stream.headers.get("allow")], [405, "POST"]);
  assert.match(await stream.text(), /\/sse/);
});

test("sse: a session ends with its stream", async (t) => {
  const { send, close } = await TRANSPORTS.sse(t, await startRelay(t));
  assert.equal((await send(request(1, "ping"))).status, 202);
  close();
  await eventually(async () => assert.equal((await send(request(2, "ping"))).status, 404));
});

test("sse: under a sub-path the endpoint is relative to the stream", async (t) => {
  const port = await freePort();
  const url = `http://localhost:${port}/`;
  await startRelay(t, {
    port,
    args: ["--public-url", `${url}games/snake/`, "--token", "a-token-for-this-test"],
  });
  for (const path of ["sse", "sse/"]) {
    const response = await fetch(url + path, {
      headers: { authorization: "Bearer a-token-for-this-test" },
    });
    const stream = events(response);
    const endpoint = new URL((await stream.next()).value, `${url}games/snake/${path}`);
    assert.equal(endpoint.pathname, "/games/snake/message");
  }
});

test("plain JSON: lists a model's tools and calls them", async (t) => {
  const { url } = await startRelay(t);
  const { tools } = await (await fetch(`${url}tools/list`, { method: "POST" })).json();
  const listed = tools.map(({ name }) => name);
  assert.ok(
    listed.length === 11 && listed.includes("move_step") && !listed.includes("app_board"),
    `${listed}`,
  );

  const call = (body) => fetch(`${url}tools/call`, { method: "POST", body: JSON.stringify(body) });
  const moved = await (await call({ name: "move_step", arguments: { direction: "down" } })).json();
  assert.deepEqual([moved.isError, moved.structuredContent.turn], [false, 1]);
  assert.match(moved.content[0].text, /Turn 1/);
  const refused = await (
    await call({ name: "move_step", arguments: '{"direction": "up"}' })
  ).json();
  assert.deepEqual([refused.isError, refused.structuredContent.error.code], [true, "reversal"]);

  assert.equal((await call({ name: "app_board" })).status, 404);
  const misspelt = await call({ name: "move_step", args: { direction: "down" } });
  assert.equal(misspelt.status, 400);
  assert.match((await misspelt.json()).error.message, /"args"/);
});
