// The Ask panel, with a scripted model.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { board, button, eventually, shows } from "../support/browser.js";
import { MODEL_KEY, autopilotTo100, startModel } from "../support/model.js";
import { PHONE, arrow, newTab, visit } from "../support/page.js";
import { joinAs } from "../support/players.js";
import { freePort, startRelay } from "../support/relay.js";

const SENTENCE = "Start a game of snake, move automatically, and stop at 100 points.";
const CLASS = ["--join-code", "7b"];

const conversation = (page) => page.getByRole("log");
const says = (page, text) =>
  conversation(page).getByText(text).filter({ visible: true }).first().waitFor();

async function ask(page, text) {
  await page.locator("#ask").fill(text);
  await page.keyboard.press("Enter");
}

test("the sentence plays to 100, with each call, the tokens and the cost, and survives a reload", async (t) => {
  const model = await startModel(t, autopilotTo100);
  const { url } = await startRelay(t, model.offered());
  const page = await visit(t, url);
  assert.equal(await page.locator(".tabs button").first().innerText(), "Ask");
  await page.locator("#ask").pressSequentially(SENTENCE);
  assert.equal((await board(page)).status, "ready", "the letters and spaces are not game keys");
  await page.keyboard.press("Enter");
  await shows(page, { status: "over", score: 100 });
  await says(page, "The game ended at 100 points.");
  assert.equal(await page.evaluate(() => document.activeElement.id), "ask");

  await page.reload();
  await says(page, SENTENCE);
  const call = conversation(page).locator("details", { hasText: "auto_path_find" }).last();
  await call.locator("summary").click();
  const [args, result] = await call.locator("pre").allInnerTexts();
  assert.equal(JSON.parse(args).stop_at_score, 100);
  assert.equal(result, model.requests[2].messages.at(-1).content);
  const usage = (await page.locator(".usage").innerText()).match(
    /(.+) tokens in, (.+) out · cost (.+)/,
  );
  assert.deepEqual(usage.slice(1, 3).map(Number), [model.billed.input, model.billed.output]);
  assert.ok(Math.abs(usage[3] - model.billed.cost) < 1e-4, usage[3]);

  await button(page, "MCP traffic").click();
  for (const method of ["server/discover", "tools/list", "tools/call"]) {
    const row = page.locator(`[data-method="${method}"]`).first();
    assert.match(await row.innerText(), /scripted → Server · in-process/);
  }
});

test("a reply streams as text, Stop hangs up at once, and the conversation goes on", async (t) => {
  const markup = '<img src=x onerror="alert(1)"> **蛇**';
  let hungUp;
  const model = await startModel(t, async ({ said, stream, closed }) => {
    // A message that got no reply is sent together with the next.
    if (said !== "Talk.") return `You said: ${said.split("\n").at(-1)}`;
    stream(markup);
    await (hungUp = closed);
    return "never seen";
  });
  const page = await visit(t, (await startRelay(t, model.offered())).url);
  await ask(page, "Talk.");
  await says(page, markup);
  assert.equal(await conversation(page).locator("img").count(), 0);
  await button(page, "Stop").click();
  await hungUp;
  await says(page, "Stopped.");

  await ask(page, "Again.");
  await says(page, "You said: Again.");
  assert.match(JSON.stringify(model.requests.at(-1).messages), /Talk\./);
  await button(page, "New conversation").click();
  await conversation(page).waitFor({ state: "detached" });
  await button(page, "Why did I die?").click();
  await says(page, "You said: Why did I die?");
  assert.doesNotMatch(JSON.stringify(model.requests.at(-1).messages), /Talk\./);
});

test("one click begins a duel, in which the model's move stays secret until the turn resolves", async (t) => {
  let seat;
  const model = await startModel(t, ({ said, results }) => {
    if (said.startsWith("Play on")) return "Gladly.";
    if (results.length === 0) return ["join_match", { player: "Scripted" }];
    seat = results[0].match(/\w{12}\.\w{20,}/)[0];
    const direction = results.at(-1).match(/it is your move.*Safe moves: (\w+)/s)?.[1];
    if (!direction) return "Good game.";
    return ["move_step", { seat, direction, note: "my ambush" }];
  });
  const page = await visit(t, (await startRelay(t, model.offered())).url);
  await button(page, "Play the model").click();
  await shows(page, { phase: "your-move", turn: 0 });
  await conversation(page)
    .locator("summary", { hasText: /move_step.*running…/ })
    .waitFor();
  assert.doesNotMatch(await page.content(), new RegExp(`my ambush|${seat}`));

  const [x] = (await board(page)).head.split(",");
  await page.keyboard.press(arrow(x < 5 ? "right" : "left"));
  await shows(page, { turn: 1 });
  await says(page, "my ambush");

  // A model that has been stopped can be brought back, and a reload does not forget the rival.
  await button(page, "Stop").click();
  await page.reload();
  await button(page, "Ask the model to play").click();
  await says(page, "Play on in the match");
  await button(page, "End match").click();
  await button(page, "Rematch").click();
  await shows(page, { phase: "your-move", turn: 0 });
});

test("the operator names a model in the page, hears what is wrong in plain words, and the key stays in memory", async (t) => {
  const model = await startModel(t, () => `My key is ${MODEL_KEY}.`);
  const relay = await startRelay(t, { args: ["--log", "debug"] });
  const received = [];
  const prepare = async (page) =>
    page.on("websocket", (socket) => socket.on("framereceived", (it) => received.push(it.payload)));
  const page = await visit(t, relay.url, { prepare });
  for (const name of ["Ollama", "LM Studio", "Qwen", "DeepSeek"]) await button(page, name).click();
  assert.equal(await page.getByLabel("Address").inputValue(), "https://api.deepseek.com");

  const attempts = [
    [`127.0.0.1:${await freePort()}`, "scripted", "", "No model answers at that address."],
    [model.url, "scripted", "sk-Wrong-0123456789", "The provider refused the API key."],
    [model.url, "scriptd", MODEL_KEY, "The provider has no model of that name."],
    [model.url, "scripted", "", "My key is [hidden]."],
  ];
  for (const [address, name, key, outcome] of attempts) {
    await page.getByLabel("Address").fill(address);
    await page.getByLabel("Model", { exact: true }).fill(name);
    await page.getByLabel("API key").fill(key);
    await button(page, "Use this model").click();
    await button(page, `Change: ${name}`).waitFor();
    await ask(page, "Hello.");
    await says(page, outcome);
    await button(page, `Change: ${name}`).click();
  }
  await page.getByLabel("Address").fill("ftp://example.com");
  await button(page, "Use this model").click();
  assert.match(await page.getByRole("alert").innerText(), /base URL cannot be used/);

  const files = readdirSync(relay.dataDir, { recursive: true })
    .map((name) => join(relay.dataDir, name))
    .filter((path) => statSync(path).isFile());
  const stored = await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  const places = [...received, ...files.map((path) => readFileSync(path)), stored, relay.log()];
  for (const text of [...places, await page.content()])
    assert.doesNotMatch(`${text}`, /0123456789"?[ .]|sk-[SW]/);
});

test("a duel that a wrong key kept the model out of goes on once the key is corrected", async (t) => {
  const model = await startModel(t, ({ results }) =>
    results.length ? "Your move." : ["join_match", { player: "Scripted" }],
  );
  const page = await visit(t, (await startRelay(t)).url);
  await button(page, "Ask an AI").click();
  await page.getByLabel("Address").fill(model.url);
  await page.getByLabel("Model", { exact: true }).fill("scripted");
  await page.getByLabel("API key").fill("sk-Wrong");
  await button(page, "Use this model").click();
  await button(page, "Duel me").click();
  await button(page, "Correct the settings").click();
  await page.getByLabel("API key").fill(MODEL_KEY);
  await button(page, "Use this model").click();
  await button(page, "Ask the model to play").first().click();
  await shows(page, { phase: "your-move", turn: 0 });
});

test("Stop also pauses the autopilot that the model has started", async (t) => {
  const model = await startModel(t, ({ results }) =>
    results.length ? ["wait_for"] : ["auto_path_find"],
  );
  const page = await visit(t, (await startRelay(t, model.offered())).url);
  await button(page, "Autopilot to 100").click();
  await says(page, "wait_for");
  assert.equal(await page.getByText("Play in a room of your own").count(), 0);
  await button(page, "Stop").click();
  await button(page, "Resume").first().waitFor();
});

test("a message that cannot be sent stays in its field", async (t) => {
  const model = await startModel(t, autopilotTo100);
  const relay = await startRelay(t, model.offered());
  const page = await visit(t, relay.url);
  await button(page, "Duel me").waitFor();
  await relay.kill();
  await page.locator('#connection[data-state="offline"]').waitFor();
  await ask(page, SENTENCE);
  await page.locator("#notice").getByText(/relay/).waitFor();
  assert.equal(await page.locator("#ask").inputValue(), SENTENCE);
});

test("a student's model plays in their room, and watchers read the conversation only while it is shown", async (t) => {
  const model = await startModel(t, ({ results }) =>
    results.length
      ? "A private answer."
      : ["move_step", { direction: "up", note: "a public note" }],
  );
  const { url } = await startRelay(t, model.offered(...CLASS, "--budget", "5"));
  const amy = await joinAs(t, `${url}#join=7b`, "Amy");
  await ask(amy, "A private question.");
  await says(amy, "A private answer.");
  assert.match(await amy.locator(".usage").innerText(), /cost 0.00\d+ · 2.49 left/);

  const [{ room }] = (await (await fetch(`${url}api/live`)).json()).rooms;
  const watcher = await visit(t, `${url}?room=${room}&panel=ask`);
  await watcher.locator(".moves").getByText("a public note").waitFor();
  assert.match(await watcher.locator("aside").innerText(), /Amy · scripted/);
  assert.doesNotMatch(await watcher.content(), /A private/);

  await amy.getByRole("switch", { name: "Show viewers" }).click();
  await says(watcher, "A private answer.");
  assert.equal(await watcher.locator("#ask").count(), 0);
  const otherTab = await newTab(amy, url);
  await otherTab.getByRole("switch", { name: "Show viewers", checked: true }).click();
  await eventually(async () => assert.doesNotMatch(await watcher.content(), /A private/));
});

test("without a budget, a student is told why there is no model", async (t) => {
  const model = await startModel(t, () => "Hello.");
  const { url } = await startRelay(t, model.offered(...CLASS));
  const amy = await joinAs(t, `${url}#join=7b`, "Amy");
  await amy.getByText("Moves appear here").waitFor();
  await button(amy, "Ask").click();
  await amy.getByText("The operator has not set a budget").waitFor();
  assert.equal(await amy.locator("#ask").or(button(amy, "Play the model")).count(), 0);
});

test("on a phone, in Chinese, a tap on a suggestion brings the board into view", async (t) => {
  const model = await startModel(t, autopilotTo100);
  const { url } = await startRelay(t, model.offered());
  const page = await visit(t, `${url}?panel=ask`, { ...PHONE, locale: "zh-CN" });
  const isInView = (selector) =>
    eventually(async () => {
      const { x, y, width, height } = await page.locator(selector).boundingBox();
      assert.ok(y >= 0 && y + height <= 640 && x >= 0 && x + width <= 360, selector);
    });
  await button(page, "自动玩到 100 分").waitFor();
  await isInView("#ask");
  await button(page, "自动玩到 100 分").tap();
  await shows(page, { status: "over", score: 100 });
  await isInView("#board");
  assert.equal(
    model.requests[0].messages.at(-1).content,
    "开一局贪吃蛇，自动移动，得分到 100 分时停止。",
  );
  assert.equal(await page.locator("html").evaluate((node) => node.scrollWidth), 360);
});
