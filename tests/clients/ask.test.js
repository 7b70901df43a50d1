// Who may use the relay's models, and how much, at the level of the page's socket.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { on, once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import WebSocket from "ws";

import { launchedClient } from "../support/mcp.js";
import { MODEL_KEY, autopilotTo100, startModel } from "../support/model.js";
import { BINARY, ENV, startRelay, tempFolder } from "../support/relay.js";

const CLASS = ["--join-code", "7b", "--token", "open-sesame"];
const OPERATOR = { token: "open-sesame" };

const run = (args, env) => promisify(execFile)(BINARY, args, { env: { ...ENV, ...env } });

/** Opens a page's socket in `room`, with a `key` or a `token` if it has one. */
async function openSocket(t, relay, { room = "main", ...credentials } = {}) {
  const socket = new WebSocket(new URL(`ws?room=${room}`, relay.url));
  const incoming = on(socket, "message", { close: ["close"] });
  t.after(() => socket.terminate());
  await once(socket, "open");
  const heard = [];
  const send = (type, fields) => socket.send(JSON.stringify({ type, ...fields }));
  const until = async (isWanted) => {
    do heard.push(JSON.parse((await incoming.next()).value[0]));
    while (!isWanted(heard.at(-1)));
    return heard.at(-1);
  };
  const next = (type) => until((message) => message.type === type);
  send("hello", credentials);
  send("follow", { chat: true });
  return {
    heard,
    send,
    next,
    /** Waits for a message whose JSON has `text`. */
    hears: (text) => until((message) => JSON.stringify(message).includes(text)),
    /** Sends a message that must be refused, and returns the code. */
    refusal: async (type, fields) => (send(type, fields), (await next("error")).code),
    /** Asks the model, and returns the entries and the status with which its answer ended. */
    async ask(text) {
      send("ask", { text });
      const entries = new Map();
      const status = await until((message) => {
        assert.notEqual(message.type, "error", message.message);
        if (message.type !== "chat") return false;
        for (const entry of message.entries) entries.set(entry.id, entry);
        return !message.is_busy && [...entries.values()].some((entry) => entry.text === text);
      });
      return { ...status, entries: [...entries.values()].sort((a, b) => a.id - b.id) };
    },
  };
}

async function joinClass(relay, name) {
  const response = await fetch(`${relay.url}api/players`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ code: "7b", name }),
  });
  const { key, room } = await response.json();
  return { key, room };
}

test("a watcher never asks, a player only under a budget, and only the operator names an address", async (t) => {
  const model = await startModel(t, () => "Hello.");
  const settings = { base_url: model.url, model: "scripted", key: MODEL_KEY };
  const relay = await startRelay(t, { args: CLASS });
  const [watcher, amy, operator] = await Promise.all(
    [{}, await joinClass(relay, "Amy"), OPERATOR].map((who) => openSocket(t, relay, who)),
  );
  assert.equal(await watcher.refusal("set_model", settings), "unauthorized");
  assert.equal(await amy.refusal("set_model", settings), "forbidden");
  assert.equal(await operator.refusal("ask", { text: "Hi." }), "no_model");

  operator.send("set_model", settings);
  assert.equal((await operator.ask("Hi.")).entries.at(-1).text, "Hello.");
  assert.equal(await operator.refusal("ask", { text: "字".repeat(2001) }), "bad_argument");
  assert.equal(await operator.refusal("ask", { text: "Hi.", model: "other" }), "no_model");
  assert.equal(await amy.refusal("ask", { text: "Hi." }), "no_model");
  assert.equal(await watcher.refusal("ask", { text: "Hi." }), "unauthorized");
  assert.equal(model.requests.length, 1);
  assert.doesNotMatch(JSON.stringify([watcher.heard, amy.heard]), /Hello|scripted/);
});

test("a player's model has that player's rights, and a budget gives a watcher nothing", async (t) => {
  const model = await startModel(t, ({ said, results }) =>
    results.length ? "Done." : ["start_game", { room: said }],
  );
  const relay = await startRelay(t, model.offered(...CLASS, "--budget", "5"));
  const [amy, ben] = [await joinClass(relay, "Amy"), await joinClass(relay, "Ben")];
  const atHome = await openSocket(t, relay, amy);
  const callIn = async (room) => (await atHome.ask(room)).entries.findLast(({ tool }) => tool);
  assert.equal((await callIn(amy.room)).is_error, undefined);
  assert.match((await callIn(ben.room)).result, /not_owner/);

  const visiting = await openSocket(t, relay, { ...amy, room: ben.room });
  assert.equal(await visiting.refusal("ask", { text: "Hi." }), "not_owner");
  assert.equal(await visiting.refusal("show_chat", { shown: true }), "not_owner");
  const watcher = await openSocket(t, relay, { room: amy.room });
  assert.equal(await watcher.refusal("ask", { text: "Hi." }), "unauthorized");
  assert.equal(model.requests.length, 4);
});

test("a model that never stops spends only its player's share, which a restart does not refill", async (t) => {
  const model = await startModel(t, () => ["get_state", { view: "brief" }]);
  const options = { ...model.offered(...CLASS, "--budget", "0.3"), dataDir: tempFolder() };
  const relay = await startRelay(t, options);
  const players = [await joinClass(relay, "Amy"), await joinClass(relay, "Ben")];
  const spendAll = async (relay, who, text = "Go on for ever.") => {
    const { entries, cost = 0 } = await (await openSocket(t, relay, who)).ask(text);
    assert.equal(entries.at(-1).fault, "budget");
    return cost;
  };

  // Two players and the spare share make three shares.
  for (const player of players) {
    const cost = await spendAll(relay, player);
    assert.ok(cost > 0.05 && cost <= 0.1, `${cost}`);
  }
  await relay.kill();
  const restarted = await startRelay(t, options);
  const [amy, operator] = await Promise.all(
    [players[0], OPERATOR].map((who) => spendAll(restarted, who)),
  );
  assert.ok(amy < 0.02 && operator > 0.05, `${amy} and ${operator}`);
  assert.ok(model.billed.cost <= 0.3, `${model.billed.cost}`);
  assert.ok(!readFileSync(join(options.dataDir, "spending.jsonl"), "utf8").includes(MODEL_KEY));
});

test("removing a player hangs up on their model, and hides their conversation", async (t) => {
  const { promise: asked, resolve } = Promise.withResolvers();
  const model = await startModel(t, async (turn) => (resolve(turn), await turn.closed, ""));
  const relay = await startRelay(t, model.offered(...CLASS, "--budget", "5"));
  const account = await joinClass(relay, "Amy");
  const amy = await openSocket(t, relay, account);
  const watcher = await openSocket(t, relay, { room: account.room });
  amy.send("show_chat", { shown: true });
  amy.send("ask", { text: "Think for a long time." });
  await watcher.hears("Think for");
  const { closed } = await asked;
  await run(["players", "remove", "Amy", "--data-dir", relay.dataDir]);
  await closed;
  await watcher.next("chat_hidden");
  assert.equal(model.requests.length, 1);
});

test("players who join one after another leave something for the next, and for the operator", async (t) => {
  const model = await startModel(t, ({ said }) => (said === "Hi." ? "Hello." : ["get_state"]));
  const relay = await startRelay(t, model.offered(...CLASS, "--budget", "1.2"));
  for (const name of ["Amy", "Ben", "Cat", "Dan"]) {
    const before = model.billed.cost;
    await (await openSocket(t, relay, await joinClass(relay, name))).ask("Go on for ever.");
    const spent = model.billed.cost - before;
    assert.ok(spent > 0 && spent <= (1.2 - before) / 2, `${name} spent ${spent}`);
  }
  const operator = await openSocket(t, relay, OPERATOR);
  assert.equal((await operator.ask("Hi.")).entries.at(-1).text, "Hello.");
});

test("in a duel, nothing that the model thinks or writes gives away its move or its seat", async (t) => {
  let seat;
  const model = await startModel(t, ({ results, stream }) => {
    if (results.length === 0) return ["join_match", { player: "Scripted" }];
    if (results.length === 2) return "Good game.";
    seat = results[0].match(/\w{12}\.\w{20,}/)[0];
    stream("An ambush is best.", "reasoning_content");
    const call = { name: "move_step", arguments: { seat, direction: "up", note: "ambush" } };
    return `I lay an ambush. <tool_call>${JSON.stringify(call)}</tool_call>`;
  });
  const page = await openSocket(t, await startRelay(t, model.offered()));
  page.send("start_match", { join: true });
  const rival = await page.next("seated");
  page.send("ask", { text: "Duel me." });
  await page.hears('"tool":"move_step"');
  assert.doesNotMatch(JSON.stringify(page.heard), /ambush/);

  page.send("move", { seat: rival.seat, turn: 1, direction: "up" });
  await page.hears("Good game.");
  assert.match(JSON.stringify(page.heard), /An ambush is best.*I lay an ambush/);
  assert.ok(!JSON.stringify(page.heard).includes(seat));
});

test("Stop ends the call in progress, and a malformed call shows no seed", async (t) => {
  const calls = [["start_game(seed=987654)"], ["start_game", "seed=987654"], ["start_game"]];
  const model = await startModel(
    t,
    ({ results }) => calls[results.length] ?? ["wait_for", { turn: 5 }],
  );
  const page = await openSocket(t, await startRelay(t, model.offered()));
  page.send("ask", { text: "Wait." });
  await page.hears('"tool":"wait_for"');
  page.send("stop_answer");
  const { entries } = await page.hears('"kind":"stopped"');
  assert.deepEqual([entries.at(-2).tool, entries.at(-2).result], ["wait_for", "cancelled"]);
  assert.doesNotMatch(JSON.stringify(page.heard), /987654/);
});

test("a conversation is hidden from a room once it goes on in another", async (t) => {
  const model = await startModel(t, () => "Hello.");
  const relay = await startRelay(t, model.offered(...CLASS, "--budget", "5"));
  const amy = await joinClass(relay, "Amy");
  const watcher = await openSocket(t, relay, { room: amy.room });
  (await openSocket(t, relay, amy)).send("show_chat", { shown: true });
  await watcher.next("shown_chat");
  await (await openSocket(t, relay, { ...amy, room: "elsewhere" })).ask("In private.");
  await watcher.next("chat_hidden");
  assert.doesNotMatch(JSON.stringify(watcher.heard), /In private/);
});

test("the page of `chat` does not offer the model, or the key, that `chat` was given", async (t) => {
  const offered = Promise.withResolvers();
  const model = await startModel(t, async ({ results }) => {
    if (results.length === 0) return ["start_game"];
    const page = await openSocket(t, { url: results[0].match(/http:\S+/)[0] });
    offered.resolve(await page.next("models"));
    return "Done.";
  });
  const env = {
    SNAKE_MCP_MODEL: "scripted",
    SNAKE_MCP_BASE_URL: model.url,
    SNAKE_MCP_API_KEY: MODEL_KEY,
  };
  const chat = run(["chat", "--port", "0", "--data-dir", tempFolder(), "Start."], env);
  chat.child.stdin.end();
  await chat;
  assert.deepEqual(await offered.promise, { type: "models", models: [], can_set_model: true });
});

test("the page of `stdio` offers the models of its flags, and allows no other address", async (t) => {
  const model = await startModel(t, autopilotTo100);
  const { args, env } = model.offered("--port", "0", "--data-dir", tempFolder());
  const settings = { command: BINARY, args: ["stdio", ...args], env: { ...ENV, ...env } };
  const { watch_url: url } = await (await launchedClient(t, settings)).call("get_state");
  const page = await openSocket(t, { url });
  assert.deepEqual(await page.next("models"), { type: "models", models: ["scripted"] });
  assert.equal(
    await page.refusal("set_model", { base_url: model.url, model: "x" }),
    "bad_argument",
  );
  assert.match((await page.ask("Play to 100.")).entries.at(-1).text, /100 points/);
});

test("a relay does not start with a budget that it could not keep", async (t) => {
  const { url } = await startModel(t, () => "Hello.");
  const cases = [
    [[], /--budget needs a model with a price/],
    [["--model", "scripted", "--base-url", url], /price/],
  ];
  for (const [flags, cause] of cases) {
    const serve = ["serve", "--port", "0", "--data-dir", tempFolder(), "--budget", "5"];
    await assert.rejects(run([...serve, ...flags]), ({ stderr }) => cause.test(stderr));
  }
});
