// The protocol view: its list, its files, its diagram and its console.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { board, button, copied, eventually, shows } from "../support/browser.js";
import { CLEAR_PATH_SEED } from "../support/games.js";
import { greedyMove, httpClient, launchedClient, sseClient, stdioClient } from "../support/mcp.js";
import { PHONE, visit } from "../support/page.js";
import { joinAs, startClass } from "../support/players.js";
import { BINARY, ENV, startRelay, tempFolder } from "../support/relay.js";

const rows = (page, method = "tools/call") => page.locator(`[data-method="${method}"] summary`);
const methods = (page) =>
  page
    .locator("[data-method]")
    .evaluateAll((all) => all.map((row) => row.dataset.method).reverse());

test("the traffic panel shows calls and refusals, and no running game's seed", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const ai = await httpClient(t, url);
  await ai.call("start_game", { seed: 918273645, width: 12 });
  await button(page, "MCP traffic").click();
  await ai.client.callTool({ name: "move_step", arguments: { direction: "left" } });

  const calls = page.locator('[data-method="tools/call"]');
  await eventually(async () => {
    const [refused, started] = await calls.locator("summary").allInnerTexts();
    assert.match(refused, /move_step\s+reversal\s+[\d.]+ m?s.*http/s);
    assert.match(started, /start_game.*width: 12/s);
  });
  await calls.last().locator("summary").click();
  assert.equal(
    JSON.parse(await calls.last().locator("pre").last().innerText()).result.structuredContent
      .status,
    "running",
  );
  assert.doesNotMatch(await page.content(), /918273645/);
});

test("a viewer that stayed, one that left the panel and a late one have the same last 100 calls", async (t) => {
  const { url } = await startRelay(t);
  const stayed = await visit(t, url);
  const left = await visit(t, url);
  const ai = await httpClient(t, url);
  for (const page of [stayed, left]) await button(page, "MCP traffic").click();
  await ai.call("start_game", { seed: CLEAR_PATH_SEED });
  await button(left, "Moves").click();
  for (let turn = 1; turn <= 120; turn++) {
    await ai.call("move_step", {
      direction: ["down", "left", "up", "right"][(turn - 1) % 4],
      note: `call ${turn}`,
    });
  }
  await assert.rejects(ai.call("fly"));

  const late = await visit(t, url);
  const expected = ["fly", ...Array.from({ length: 99 }, (_, i) => `call ${120 - i}`)];
  for (const page of [stayed, left, late]) {
    await button(page, "MCP traffic").click();
    await eventually(async () =>
      assert.deepEqual(
        (await rows(page).allInnerTexts()).map((row) => row.match(/fly|call \d+/)?.[0]),
        expected,
      ),
    );
  }
});

test("an open call stays where it is while more arrive", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url);
  const ai = await httpClient(t, url);
  await ai.call("start_game");
  await button(page, "MCP traffic").click();
  await rows(page).click();
  const open = page.locator(".traffic details[open]");
  const place = await open.boundingBox();
  for (let call = 0; call < 3; call++) await ai.call("get_state");
  await button(page, "Show newer calls (3)").waitFor();
  assert.deepEqual(await open.boundingBox(), place);
  await button(page, "Show newer calls (3)").click();
  await eventually(async () => assert.equal(await rows(page).count(), 4));
});

test("every message of every transport is listed, even from before the page opened", async (t) => {
  const { url, dataDir } = await startRelay(t);
  const clients = {
    stdio: await stdioClient(t, { dataDir }),
    sse: await sseClient(t, `${url}sse`),
    http: await httpClient(t, url),
  };
  for (const { client } of Object.values(clients)) {
    await client.listTools();
    await client.readResource({ uri: "snake://rules" });
    await client.listPrompts();
    await assert.rejects(client.readResource({ uri: "snake://nothing" }));
  }
  const page = await visit(t, `${url}?panel=traffic`);
  const filter = page.getByLabel("Filter by method, tool or client");
  const handshake = ["initialize", "notifications/initialized"];
  const requests = ["tools/list", "resources/read", "prompts/list", "resources/read"];
  for (const transport of Object.keys(clients)) {
    await filter.fill(transport);
    await eventually(async () =>
      assert.deepEqual(await methods(page), [...handshake, ...requests]),
    );
  }

  await filter.fill("stdio initialize");
  assert.match(await rows(page, "initialize").innerText(), /[\d.]+ ms.*test client → Server/s);
  await rows(page, "initialize").click();
  const [request, read, response] = await page.locator("details[open] pre").allInnerTexts();
  assert.deepEqual(JSON.parse(request).params.clientInfo, {
    name: "test client",
    version: "1.0.0",
  });
  assert.equal(read.trim(), clients.stdio.client.getInstructions().trim());
  assert.equal(JSON.parse(response).id, JSON.parse(request).id);
  await filter.fill("error");
  assert.deepEqual(await methods(page), Array(3).fill("resources/read"));
});

test("an export and a tap's log open in the same view", async (t) => {
  const { url, dataDir } = await startRelay(t);
  const log = join(tempFolder(), "tap.jsonl");
  const args = [
    "tap",
    "--log",
    log,
    "--",
    BINARY,
    "stdio",
    "--data-dir",
    dataDir,
    "--log",
    "error",
  ];
  const ai = await launchedClient(t, { command: BINARY, args, env: ENV }, "tapped");
  await ai.call("start_game", { seed: 918273645 });
  const expected = ["initialize", "notifications/initialized", "tools/call"];
  const page = await visit(t, `${url}?panel=traffic`);
  await eventually(async () => assert.deepEqual(await methods(page), expected));
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Export the messages").click(),
  ]);
  const exported = readFileSync(await download.path(), "utf8");
  assert.doesNotMatch(exported, /918273645/);

  const asPowerShellSavesIt = Buffer.from(`\ufeff${exported.replaceAll("\n", "\r\n")}`, "utf16le");
  const elsewhere = await visit(t, `${url}?room=empty&panel=traffic`);
  const open = (buffer) =>
    elsewhere.locator("[type=file]").setInputFiles({ name: "log", mimeType: "text/plain", buffer });
  for (const file of [readFileSync(log), Buffer.from(exported), asPowerShellSavesIt]) {
    await open(file);
    await eventually(async () => assert.deepEqual(await methods(elsewhere), expected));
    assert.match(await rows(elsewhere).innerText(), /start_game.*[\d.]+ ms.*tapped → Server/s);
    await button(elsewhere, "Close the file").click();
    await eventually(async () => assert.deepEqual(await methods(elsewhere), []));
  }
  await open(Buffer.from("time,from\n"));
  await elsewhere.locator("#notice").getByText("neither a log of snake-mcp tap").waitFor();
});

test("the diagram follows the latest move from the user to the page, and steps back to the handshake", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, `${url}?panel=traffic`, PHONE);
  await button(page, "Diagram").tap();
  const ai = await httpClient(t, url);
  await ai.call("move_step", { direction: "up" });
  await ai.call("get_state");
  const arrows = (expected) =>
    eventually(async () =>
      assert.deepEqual(await page.locator(".arrow .unseen").allTextContents(), expected),
    );
  await arrows([
    "User → Model",
    "Model → Client",
    "Client → Server",
    "Server → Page",
    "Server → Client",
    "Client → Model",
    "Model → User",
  ]);
  await button(page, "Earlier message").tap();
  await page.getByText("A notification has no id").waitFor();
  await button(page, "Earlier message").tap();
  await arrows(["Client → Server", "Server → Client"]);
  await page.getByText("The client introduces itself").waitFor();
  assert.equal(await page.locator("html").evaluate((node) => node.scrollWidth), 360);
});

test("the console calls a tool from its form as a client of the player, and its curl does the same", async (t) => {
  const { url, joinLink } = await startClass(t);
  const page = await joinAs(t, joinLink, "Amy");
  await button(page, "MCP traffic").click();
  await button(page, "Console").click();
  const call = async (tool, fields, expected) => {
    await page.getByLabel("Tool", { exact: true }).selectOption(tool);
    for (const [name, text] of Object.entries(fields))
      await page.getByLabel(new RegExp(`^${name}`)).pressSequentially(text);
    await button(page, "Call").click();
    await page.locator(".response").getByText(expected).waitFor();
  };
  await call("start_game", { width: "wide" }, "width must be a whole number");
  await call("move_path", { directions: "up, left", note: "it's $HOME" }, "Turn 2");
  await shows(page, { turn: 2 });

  await page.getByLabel(/^directions/).fill("left");
  const curl = await copied(page, "Copy as curl");
  assert.doesNotMatch(await page.content(), /player_\w{16}/);
  const { result } = JSON.parse(execSync(`${curl} --silent --noproxy '*'`, { encoding: "utf8" }));
  assert.equal(result.structuredContent.turn, 3);
  await shows(page, { turn: 3 });
  assert.equal(await page.locator(".reasoning .note").innerText(), "it's $HOME");

  await call("start_game", {}, "Turn 0");
  const ai = await httpClient(t, url, { token: curl.match(/player_\w+/)[0] });
  while ((await board(page)).score === 0) {
    const state = await ai.call("get_state");
    await page.getByLabel("Tool", { exact: true }).selectOption("move_step");
    await page.getByLabel(/^direction/).selectOption(greedyMove(state));
    await button(page, "Call").click();
    await shows(page, { turn: state.turn + 1 });
  }
  await call("end_game", {}, "over");
  const { people, clients } = await (await fetch(`${url}api/leaderboard`)).json();
  assert.deepEqual([people, clients[0].player], [[], "Amy · console"]);
});
