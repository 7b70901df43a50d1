// A model provider that speaks Chat Completions, and streams what a script tells it to.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";

import { tempFolder } from "./relay.js";

export const MODEL_KEY = "sk-Scripted-0123456789";
const PRICE = { input: 1, output: 10 };

/**
 * @typedef {object} Turn What the script is told of a request.
 * @property {string} said The user's latest message.
 * @property {string[]} results The tools' results since then.
 * @property {(text: string, field?: string) => void} stream Sends a piece of the reply at once.
 * @property {Promise<unknown>} closed Settles when the relay hangs up.
 *
 * @typedef {string | [tool: string, args?: object]} Reply The rest of the text, or one tool call.
 */

/**
 * Serves the model `scripted`, which needs `MODEL_KEY`.
 *
 * @param {import("./relay.js").Scope} scope
 * @param {(turn: Turn) => Reply | Promise<Reply>} script
 */
export async function startModel(scope, script) {
  /** @type {any[]} */
  const requests = [];
  const billed = { input: 0, output: 0, cost: 0 };
  const server = createServer(async (request, response) => {
    const body = /** @type {any} */ (await json(request));
    const reject = (status, message) =>
      response.writeHead(status).end(JSON.stringify({ error: { message } }));
    const key = request.headers.authorization?.replace("Bearer ", "");
    if (key !== MODEL_KEY) return reject(401, `Incorrect API key provided: ${key}`);
    if (body.model !== "scripted") return reject(404, `The model ${body.model} does not exist`);
    requests.push(body);

    const send = (event) => response.write(`data: ${JSON.stringify(event)}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    const asked = body.messages.findLastIndex(({ role }) => role === "user");
    const results = body.messages.slice(asked).filter(({ role }) => role === "tool");
    const reply = await script({
      said: body.messages[asked].content,
      results: results.map(({ content }) => content),
      stream: (text, field = "content") => void send({ choices: [{ delta: { [field]: text } }] }),
      closed: once(response, "close"),
    });
    const isText = typeof reply === "string";
    const call = { name: reply[0], arguments: JSON.stringify(reply[1] ?? {}) };
    const delta = isText
      ? { content: reply }
      : { tool_calls: [{ index: 0, id: `call_${requests.length}`, function: call }] };
    const choice = { delta, finish_reason: isText ? "stop" : "tool_calls" };
    const usage = {
      prompt_tokens: Math.ceil(JSON.stringify(body).length / 4),
      completion_tokens: 50,
    };
    billed.input += usage.prompt_tokens;
    billed.output += usage.completion_tokens;
    billed.cost = (billed.input * PRICE.input + billed.output * PRICE.output) / 1e6;
    send({ choices: [choice], usage });
    response.end("data: [DONE]\n\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  scope.after(() => server.close().closeAllConnections());

  const url = `http://127.0.0.1:${/** @type {any} */ (server.address()).port}`;
  const file = join(tempFolder(), "models.json");
  const entry = { model: "scripted", base_url: url, key_variable: "SCRIPTED_KEY", price: PRICE };
  writeFileSync(file, JSON.stringify({ models: [entry] }));
  return {
    url,
    /** The body of each request that was accepted. */
    requests,
    /** The tokens and the cost of all replies so far. */
    billed,
    /** The options with which `startRelay` offers this model, at a price, with further `args`. */
    offered: (...args) => ({ args: ["--models", file, ...args], env: { SCRIPTED_KEY: MODEL_KEY } }),
  };
}

/**
 * A script that does what the product's sentence asks.
 *
 * @param {Turn} turn
 * @returns {Reply}
 */
export function autopilotTo100({ results }) {
  if (results.length === 0) return ["start_game"];
  if (results.length === 1) return ["auto_path_find", { stop_at_score: 100, tick_ms: 5 }];
  return /^Running/m.test(results.at(-1) ?? "") ? ["wait_for"] : "The game ended at 100 points.";
}
