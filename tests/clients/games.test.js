// Whole games, played by the official clients.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { greedyMove } from "../support/mcp.js";
import { BINARY, ENV, startRelay } from "../support/relay.js";
import { CLIENT_NAME, ROUTES, connect, stdioArguments } from "./connect.js";

for (const route of ROUTES) {
  test(`${route}: starts a game, steers, and stops at 100 on autopilot`, async (t) => {
    const { client, call, attempt } = await connect(
      t,
      route,
      route.endsWith("stdio") ? undefined : await startRelay(t),
    );
    assert.match(client.getInstructions(), /up is y-1/);
    // From here on the client checks each result against the tool's output schema.
    await client.listTools();

    const start = await call("start_game", { seed: 7 });
    assert.equal((await fetch(new URL("healthz", start.watch_url))).status, 200);
    const moved = await call("move_step", { direction: "down" });
    assert.deepEqual([moved.turn, moved.snake[0]], [1, { x: 5, y: 6 }]);
    // Without connection state, an older client gives its name only in the handshake.
    assert.equal(moved.driver.name, route === "v1 http" ? "MCP client" : CLIENT_NAME);
    const refused = await attempt("move_step", { direction: "up" });
    assert.deepEqual([refused.isError, refused.structuredContent.error.code], [true, "reversal"]);

    await call("auto_path_find", { stop_at_score: 100, tick_ms: 0 });
    const end = await call("wait_for");
    assert.deepEqual([end.game_id, end.score, end.end_reason], [start.game_id, 100, "target"]);
  });
}

for (const transport of ["stdio", "http"]) {
  test(`Python ${transport}: plays to 100, with progress and updates`, async (t) => {
    const server =
      transport === "http" ? [`${(await startRelay(t)).url}mcp`] : [BINARY, ...stdioArguments()];
    const script = join(import.meta.dirname, "play.py");
    const { stdout } = await promisify(execFile)("python3", [script, ...server], {
      env: ENV,
      signal: t.signal,
    });
    assert.deepEqual(JSON.parse(stdout), {
      revision: "2026-07-28",
      refusal: "reversal",
      progress: "turn 1, score 0",
      updated: "snake://rooms/main",
      ending: [100, "target"],
    });
  });
}

/** What a model that is shown only the text can read in it. */
function fromText({ content: [{ text }] }) {
  const cell = (label) => {
    const [, x, y] = text.match(new RegExp(`^${label} \\((\\d+), ?(\\d+)\\)`, "m"));
    return { x: Number(x), y: Number(y) };
  };
  return {
    score: Number(text.match(/score (\d+)/)[1]),
    snake: [cell("Head")],
    food: [cell("Food:")],
    safe_moves: text.match(/^Safe moves: (.*)/m)[1].split(", "),
  };
}

const READERS = { text: fromText, structuredContent: (result) => result.structuredContent };

for (const [form, read] of Object.entries(READERS)) {
  test(`move_step alone reaches 100 over HTTP, from only the ${form}`, async (t) => {
    const { attempt, call } = await connect(t, "v1 http", await startRelay(t));
    let seen = read(await attempt("start_game", { seed: 7 }));
    let steps = 0;
    for (; seen.score < 100 && steps < 400; steps += 1) {
      seen = read(await attempt("move_step", { direction: greedyMove(seen) }));
    }
    const { score, turn, status } = await call("get_state");
    assert.deepEqual({ score, turn, status }, { score: 100, turn: steps, status: "running" });
  });
}

for (const route of ["v1 http", "v2 http", "v1 stdio", "v2 stdio"]) {
  test(`${route}: plays on after the relay is killed, with no new handshake`, async (t) => {
    const relay = await startRelay(t);
    const { call } = await connect(t, route, relay);
    const { game_id } = await call("move_step", { direction: "down" });
    await relay.kill();
    // A stdio process takes the relay over itself.
    if (route.endsWith("http")) await startRelay(t, { port: relay.port, dataDir: relay.dataDir });
    const state = await call("move_step", { direction: "down", game_id });
    assert.deepEqual([state.turn, state.snake[0]], [2, { x: 5, y: 7 }]);
  });
}
