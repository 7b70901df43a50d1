// Resource updates, progress notifications and cancellation.
import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually } from "../support/browser.js";
import { startRelay, tempFolder } from "../support/relay.js";
import { ROUTES, connect, followTraffic } from "./connect.js";

const MAIN = "snake://rooms/main";
const UPDATE_INTERVAL_MS = 500;

/** Starts a stdio process that runs the relay, and connects a second client to it by `route`. */
async function joined(t, route) {
  const dataDir = tempFolder();
  const first = await connect(t, "v1 stdio", { dataDir });
  const relay = { dataDir, url: (await first.call("get_state")).watch_url };
  return { first, relay, ...(await connect(t, route, relay)) };
}

/** Waits until an update has come after which the room reads as being on `turn`. */
async function hearsOfTurn({ updates, read }, turn) {
  await eventually(async () => {
    assert.ok(updates.splice(0).includes(MAIN));
    assert.equal((await read(MAIN)).turn, turn);
  });
}

for (const route of ROUTES.filter((route) => route !== "v1 http")) {
  test(`${route}: hears of another client's game, coalesced, until it unsubscribes`, async (t) => {
    const { first, updates, subscribe } = await joined(t, route);
    const began = performance.now();
    const unsubscribe = await subscribe(MAIN);
    await first.call("auto_path_find", { stop_at_score: 150, tick_ms: 10 });
    const { turn } = await first.call("wait_for");
    await eventually(() => assert.ok(updates.length > 0));
    const ofTheGame = updates.length;
    await first.call("start_game");
    await eventually(() => assert.ok(updates.length > ofTheGame));
    assert.deepEqual([...new Set(updates)], [MAIN]);
    const most = (performance.now() - began) / UPDATE_INTERVAL_MS;
    assert.ok(updates.length <= most, `${updates.length} updates for ${turn} steps`);

    // Another room's updates prove that enough polls have passed for this room's to arrive.
    await unsubscribe();
    await subscribe("snake://rooms/other");
    const mark = async () => {
      const before = updates.length;
      await first.call("move_step", { room: "other", direction: "right" });
      await eventually(() => assert.ok(updates.slice(before).includes("snake://rooms/other")));
    };
    await mark();
    updates.length = 0;
    await first.call("start_game");
    await mark();
    await mark();
    assert.ok(!updates.includes(MAIN));
  });
}

for (const route of ["v1 stdio", "v2 stdio"]) {
  test(`${route}: a subscription outlives the process that had the relay`, async (t) => {
    const second = await joined(t, route);
    await second.subscribe(MAIN);
    await second.first.call("move_step", { direction: "down" });
    await hearsOfTurn(second, 1);
    await second.first.client.close();
    await second.call("move_step", { direction: "down" });
    await hearsOfTurn(second, 2);
  });
}

test("the rooms, a saved game and the rankings have updates too", async (t) => {
  const { call, subscribe, updates } = await connect(t, "v1 stdio");
  const { game_id } = await call("start_game");
  const changing = [`snake://games/${game_id}`, "snake://leaderboard", "snake://rooms"];
  for (const uri of ["snake://rules", "ui://snake/board.html", ...changing]) await subscribe(uri);
  await assert.rejects(subscribe("snake://other"), { code: -32002 });
  await call("auto_path_find", { stop_at_score: 10, tick_ms: 0 });
  await eventually(() => assert.deepEqual([...new Set(updates)].sort(), changing));
});

test("v1 http: a subscription is refused, naming what does work", async (t) => {
  const { subscribe } = await connect(t, "v1 http", await startRelay(t));
  await assert.rejects(subscribe(MAIN), { code: -32601, message: /stdio or SSE/ });
});

for (const route of ROUTES) {
  test(`${route}: wait_for reports progress, and can be cancelled`, async (t) => {
    const { relay, client, call, first } = await joined(t, route);
    const traffic = await followTraffic(t, relay);
    await call("move_step", { direction: "down" });
    const heard = [];
    const canceller = new AbortController();
    const waiting = call(
      "wait_for",
      { timeout_s: 25 },
      { signal: canceller.signal, onprogress: (it) => heard.push(it) },
    );
    const rejected = assert.rejects(waiting);
    await eventually(() => assert.match(heard[0].message, /^turn 1, score \d+$/));
    await first.call("move_step", { direction: "down" });
    await eventually(() => assert.match(heard.at(-1).message, /^turn 2,/));
    assert.deepEqual(
      heard.map(({ progress }) => progress),
      heard.map((_, index) => index + 1),
    );

    // Without connection state, an older client cancels by disconnecting.
    if (route === "v1 http") await client.close();
    else canceller.abort();
    await rejected;
    await eventually(() =>
      assert.equal(traffic().find(({ tool }) => tool === "wait_for").error, "cancelled"),
    );
    if (route !== "v1 http") assert.equal((await call("get_state")).turn, 2);
  });
}
