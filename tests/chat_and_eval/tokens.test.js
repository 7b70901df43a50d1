// What the suites of `eval` cost a model, in tokens of the o200k encoding.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { promisify } from "node:util";

import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

import { BINARY, ENV, tempFolder } from "../support/relay.js";

const DIRECTIONS = { U: "up", D: "down", L: "left", R: "right" };
/** The share of each suite's default games that is played. */
const SHARE = Number(process.env.EVAL_SHARE ?? 0.2);
/** Of the baselines, it plays the longest games. */
const PLAYER = "autopilot";

async function evaluate(...flags) {
  const all = ["eval", "--json", "--port", "0", "--data-dir", tempFolder(), "--out", tempFolder(), ...flags];
  return JSON.parse((await promisify(execFile)(BINARY, all, { env: ENV })).stdout);
}

/** The input tokens of a model that makes the baseline's moves, one to a reply. */
async function inputTokens(t, suite) {
  const { settings, players } = await evaluate("--suite", suite);
  const games = players.find(({ name }) => name === PLAYER).games.slice(0, settings.games * SHARE);
  const moves = games.flatMap((game) => (game.played ? [game.played] : [...game.moves].map((it) => DIRECTIONS[it])));

  let requests = 0;
  const server = createServer(async (request, response) => {
    const { messages, tools } = await json(request);
    const texts = messages.flatMap(({ content, tool_calls }) => [content ?? "", JSON.stringify(tool_calls) ?? ""]);
    const usage = { prompt_tokens: countTokens([JSON.stringify(tools), ...texts].join("\n")), completion_tokens: 0 };
    const call = { name: "move_step", arguments: JSON.stringify({ direction: moves[requests++] }) };
    const delta = { tool_calls: [{ index: 0, id: `call_${requests}`, function: call }] };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify({ choices: [{ delta, finish_reason: "tool_calls" }], usage })}\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());

  const model = ["--model", "scripted", "--base-url", `http://127.0.0.1:${server.address().port}`];
  const results = await evaluate("--suite", suite, "--games", `${games.length}`, "--jobs", "1", ...model);
  const { tokens } = results.players[0].summary;
  t.diagnostic(`${suite}: ${requests} requests, ${tokens.input} input tokens`);
  assert.equal(requests, moves.length);
  return tokens.input;
}

test("survival and puzzles each take at most a quarter of classic's input tokens", async (t) => {
  const classic = await inputTokens(t, "classic");
  for (const suite of ["survival", "puzzles"]) assert.ok((await inputTokens(t, suite)) <= classic / 4, suite);
});
