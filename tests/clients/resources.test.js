// Resources, their templates, and prompts.
import assert from "node:assert/strict";
import { test } from "node:test";

import { UriTemplate } from "@modelcontextprotocol/sdk/shared/uriTemplate.js";

import { startRelay } from "../support/relay.js";
import { connect } from "./connect.js";

// The stdio process joins the relay, so its reads are forwarded.
for (const route of ["v1 stdio", "v2 http"]) {
  const session = async (t) => connect(t, route, await startRelay(t));

  test(`${route}: every listed resource can be read, and has its listed type`, async (t) => {
    const { client } = await session(t);
    const { resources } = await client.listResources();
    assert.deepEqual(
      resources.map(({ uri }) => uri),
      [
        "snake://rules",
        "snake://rooms",
        "snake://rooms/main",
        "snake://leaderboard",
        "ui://snake/board.html",
      ],
    );
    const openings = {
      "text/markdown": /^# /,
      "application/json": /^{/,
      "text/html;profile=mcp-app": /^<!doctype html>/,
    };
    for (const { uri, mimeType } of resources) {
      const [contents] = (await client.readResource({ uri })).contents;
      assert.deepEqual([contents.uri, contents.mimeType], [uri, mimeType]);
      assert.match(contents.text, openings[mimeType]);
    }
  });

  test(`${route}: templates reach a room and its game, whose seed shows at the end`, async (t) => {
    const { client, call, read } = await session(t);
    const { resourceTemplates } = await client.listResourceTemplates();
    const [room, game] = resourceTemplates.map(({ uriTemplate }) => new UriTemplate(uriTemplate));
    const state = await call("move_step", { room: "客厅", direction: "down" });
    assert.deepEqual(await read(room.expand({ room: "客厅" })), state);
    assert.deepEqual(
      (await read("snake://rooms")).rooms.map((it) => [it.room, it.turn]),
      [["客厅", 1]],
    );

    const uri = game.expand({ game_id: state.game_id });
    const running = await read(uri);
    assert.deepEqual([running.turns[0].moves, running.seed], [["down"], undefined]);
    await call("auto_path_find", { room: "客厅", stop_at_score: 30, tick_ms: 0 });
    const end = await call("wait_for", { room: "客厅" });
    const over = await read(uri);
    assert.deepEqual([over.turns.length, over.seed], [end.turn, end.seed]);
    assert.deepEqual(
      (await read("snake://leaderboard")).autopilot.map(({ game_id }) => game_id),
      [state.game_id],
    );
  });

  test(`${route}: a resource that is not there has its revision's error`, async (t) => {
    const { client } = await session(t);
    for (const uri of [
      "snake://games/none",
      "snake://rooms/no%20room",
      "snake://other",
      "ui://snake/other.html",
    ]) {
      await assert.rejects(client.readResource({ uri }), {
        code: route.startsWith("v2") ? -32602 : -32002,
        data: { uri },
      });
    }
  });

  test(`${route}: prompts are filled in from their arguments and from saved games`, async (t) => {
    const { client, call } = await session(t);
    const text = async (name, args) =>
      (await client.getPrompt({ name, arguments: args })).messages[0].content.text;
    const { prompts } = await client.listPrompts();
    assert.deepEqual(
      prompts.map(({ name }) => name),
      ["play_by_hand", "autopilot_to_score", "review_game"],
    );

    assert.match(await text("play_by_hand", { room: "Den" }), /room "den".*move_step/);
    assert.match(await text("autopilot_to_score"), /stop_at_score 100/);
    assert.match(
      await text("autopilot_to_score", { score: " 250 ", room: "" }),
      /room "main".*stop_at_score 250/,
    );
    await assert.rejects(text("autopilot_to_score", { score: "lots" }), {
      code: -32602,
      message: /whole number/,
    });
    await assert.rejects(text("autopilot_to_score", { points: "5" }), /It takes: score, room/);
    await assert.rejects(text("win"), /There are: play_by_hand/);
    await assert.rejects(text("review_game"), /start_game/);

    await call("auto_path_find", { stop_at_score: 200, tick_ms: 0 });
    const { game_id, turn, snake } = await call("wait_for");
    const review = await text("review_game");
    const quoted = JSON.parse(review.split("\n").at(-1));
    assert.deepEqual([quoted.position.turn, quoted.turns_from_there.length], [turn - 60, 60]);
    const moves = quoted.turns_from_there.map(({ moves }) => moves[0]);
    const count = (direction) => moves.filter((move) => move === direction).length;
    const [{ x, y }] = quoted.position.snakes[0].body;
    assert.deepEqual(
      { x: x + count("right") - count("left"), y: y + count("down") - count("up") },
      snake[0],
    );
    await call("start_game");
    assert.equal(await text("review_game", { game_id }), review);
  });
}
