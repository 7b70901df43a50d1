// Checks the definitions of the tools, and validates results against their output schemas.
import assert from "node:assert/strict";
import { test } from "node:test";

import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";

import { greedyMove } from "../support/mcp.js";
import { startRelay } from "../support/relay.js";
import { ROUTES, WITH_APPS, connect } from "./connect.js";

/** Some client drops a tool whose schema has any other keyword. */
const KEYWORDS = new Set([
  ...["type", "description", "enum", "minimum", "maximum"],
  ...["properties", "required", "additionalProperties", "items", "minItems", "maxItems"],
]);

async function session(t) {
  const connection = await connect(t, "v1 stdio", undefined, { capabilities: WITH_APPS });
  return { ...connection, tools: (await connection.client.listTools()).tools };
}

/** `schema` and every schema within it. */
function parts(schema) {
  const children = [
    ...Object.values(schema.properties ?? {}),
    ...(schema.items ? [schema.items] : []),
  ];
  return [schema, ...children.flatMap(parts)];
}

test("schemas use only the shapes that every client takes", async (t) => {
  for (const { name, inputSchema, outputSchema } of (await session(t)).tools) {
    assert.deepEqual([inputSchema.type, outputSchema.type], ["object", "object"], name);
    for (const part of [inputSchema, outputSchema].flatMap(parts)) {
      const where = `${name}: ${JSON.stringify(part)}`;
      assert.equal(typeof part.type, "string", where);
      assert.deepEqual(
        Object.keys(part).filter((key) => !KEYWORDS.has(key)),
        [],
        where,
      );
      assert.notEqual(part.additionalProperties, true, where);
      if (part.type === "object") assert.ok(Object.keys(part.properties).length > 0, where);
      if (part.type === "array") assert.ok(part.items, where);
    }
  }
});

test("names, descriptions and input schemas together stay under 12,000 bytes", async (t) => {
  const shownToModel = (await session(t)).tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
  const bytes = Buffer.byteLength(JSON.stringify(shownToModel));
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes < 12_000, `${bytes} bytes`);
});

test("every tool has a title, and annotations that say what it can do", async (t) => {
  const { tools } = await session(t);
  const hinted = (hint) =>
    tools.filter(({ annotations }) => annotations[hint]).map(({ name }) => name);
  assert.deepEqual(
    tools.filter(({ title }) => !title),
    [],
  );
  assert.deepEqual(hinted("readOnlyHint"), ["get_state", "wait_for", "review_game", "list_games"]);
  assert.deepEqual(hinted("idempotentHint"), [
    "get_state",
    "wait_for",
    "end_game",
    "review_game",
    "list_games",
  ]);
  assert.deepEqual(hinted("destructiveHint"), [
    "start_game",
    "auto_path_find",
    "end_game",
    "start_match",
    "app_board",
  ]);
  assert.deepEqual(hinted("openWorldHint"), []);
});

for (const route of ROUTES) {
  test(`${route}: the App's tool is listed only where it may be wanted`, async (t) => {
    const relay = await startRelay(t);
    const appTool = async (capabilities) => {
      const { tools } = await (await connect(t, route, relay, { capabilities })).client.listTools();
      return tools.find(({ name }) => name === "app_board")?._meta.ui.visibility;
    };
    assert.deepEqual(await appTool(WITH_APPS), ["app"]);
    // Without connection state, the relay cannot know what an older client declared.
    assert.deepEqual(await appTool({}), route === "v1 http" ? ["app"] : undefined);
  });
}

test("every kind of result fits its schema, and every field of the schema is used", async (t) => {
  const { tools, attempt } = await session(t);
  const validators = new Map();
  const unused = new Map();
  const groupOf = (name) =>
    ["app_board", "review_game", "list_games"].includes(name) ? name : "the other tools";
  for (const { name, outputSchema } of tools) {
    // The copy forbids additional properties, so that an undeclared field fails too.
    const closed = structuredClone(outputSchema);
    parts(closed)
      .filter(({ properties }) => properties)
      .forEach((part) => (part.additionalProperties = false));
    validators.set(name, new AjvJsonSchemaValidator().getValidator(closed));
    unused.set(groupOf(name), new Set(Object.keys(closed.properties)));
  }
  const check = async (name, args, code) => {
    const { structuredContent: state, content, isError } = await attempt(name, args);
    assert.equal(validators.get(name)(state).errorMessage, undefined, name);
    assert.deepEqual([state.error?.code, isError], [code, code !== undefined], content[0].text);
    if (code) assert.ok(content[0].text.includes(state.error.message));
    Object.keys(state).forEach((field) => unused.get(groupOf(name)).delete(field));
    return state;
  };
  /** Checks a call, and then the chat board's view of the same room. */
  const both = async (name, args, code) => {
    const state = await check(name, args, code);
    await check("app_board", { room: state.room });
    return state;
  };

  await both("get_state", {});
  await both("get_state", { view: "brief", wait_for_previous: true });
  await check("get_state", { room: "no/room" }, "bad_room");
  await check("get_state", { seat: "nonsense" }, "bad_seat");
  await check("app_board", { press: "jump" }, "bad_argument");
  await check("app_board", { game_id: "nonsense" }, "not_found");
  await both("start_game", { width: 1e9 }, "bad_argument");
  await both("start_game", { seed: 2 ** 53 - 1, player: "小蛇" });
  await both("move_step", { direction: "down", note: "why not" });
  await both("move_step", { direction: "down", expect_turn: 0 }, "wrong_turn");
  await check("app_board", { press: "up" }, "reversal");
  await both("move_path", { directions: ["left", "up"] });
  await both("wait_for", { timeout_s: 0 });
  await both("auto_path_find", { stop_at_score: 500, tick_ms: 60_000 });
  await both("end_game", {});
  await both("auto_path_find", { stop_at_score: 500, tick_ms: 60_000 });
  await both("end_game", {});
  await both("move_step", { direction: "up" }, "game_over");

  const { room, host_key } = await both("start_match", {
    seats: 3,
    bots: ["greedy"],
    seed: 1,
    turn_timeout_s: 1,
  });
  await both("start_game", { room }, "match_in_progress");
  const { seat } = await both("join_match", { room, player: "one" });
  await both("move_step", { seat, direction: "up" }, "not_started");
  await both("join_match", { room, player: "silent" });
  await both("join_match", { room, player: "late" }, "match_full");
  const late = await both("wait_for", { seat, turn: 1 });
  await both("move_step", { seat, direction: greedyMove(late), note: "hungry" });
  await both("end_game", { room }, "not_host");
  await both("end_game", { room, host_key });
  await both("start_match", { room, bots: ["strong"], width: 7, seed: 1 });
  let state = await both("join_match", { room, player: "straight on" });
  const key = state.seat;
  while (state.status !== "over")
    state = await both("move_step", { seat: key, direction: state.direction });

  await check("review_game", { room });
  await check("review_game", { game_id: "nonsense", wait_for_previous: true }, "not_found");
  await both("start_game", { puzzle: 3 });
  await check("review_game", {}, "game_running");
  for (state = {}; state.status !== "over";)
    state = await both("move_step", { direction: "up", note: "north" });
  await check("review_game", {});
  await both("start_game", { from_game: state.game_id });
  for (const kind of ["recent", "live", "best", "ratings"]) await check("list_games", { kind });
  await both("start_game", { event: "daily" });
  await check("list_games", { event: "daily" });
  await check("list_games", { kind: "worst", view: "brief" }, "bad_argument");

  assert.deepEqual(
    [...unused.values()].flatMap((fields) => [...fields]),
    [],
  );
});
