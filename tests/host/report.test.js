// The reports of `eval` and `tournament`, in a real browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { launchChromium } from "../support/browser.js";
import { BINARY, ENV, tempFolder } from "../support/relay.js";

const STEPS = { U: [0, -1], D: [0, 1], L: [-1, 0], R: [1, 0] };

const browser = await launchChromium();
after(() => browser.close());

/** Runs `command`, from a fixture's results if one is named. Its report must load nothing and fit a phone. */
async function openReport(t, command, fixture) {
  const out = tempFolder();
  if (fixture) copyFileSync(join(import.meta.dirname, "fixtures", fixture), join(out, "results.json"));
  const flags = [...command.split(" "), "--json", "--out", out];
  const results = JSON.parse(execFileSync(BINARY, flags, { env: ENV, encoding: "utf8", stdio: "pipe" }));

  const page = await browser.newPage({ viewport: { width: 360, height: 700 } });
  const faults = [];
  const url = pathToFileURL(join(out, "report.html")).href;
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => faults.push(line.text()));
  page.on("request", (request) => request.url() !== url && faults.push(request.url()));
  t.after(() => assert.deepEqual(faults, []));
  await page.goto(url);
  assert.equal(await page.locator("html").evaluate((node) => node.scrollWidth), 360);
  return { page, results };
}

const walk = (start, moves) => [...moves].reduce(([x, y], move) => [x + STEPS[move][0], y + STEPS[move][1]], start);
const drawn = (page, id) => page.locator(`#${id}`).getAttribute("d");

test("a classic game is replayed to its end", async (t) => {
  const { page, results } = await openReport(t, "eval --suite classic --games 3 --max-steps 40 --width 12");
  assert.equal(await page.locator(".chart circle").count(), 9);
  const overflows = (nodes) => nodes.filter((node) => node.scrollWidth > node.clientWidth).length;
  assert.equal(await page.locator(".scroll").evaluateAll(overflows), 0);

  // The second row's last game is the autopilot's on seed 2.
  const game = results.players[2].games[1];
  await page.locator("[data-replay]").nth(5).click();
  await page.getByText(`autopilot, seed 2: score ${game.score}, step 40 of 40`).waitFor();
  assert.equal(await page.locator("#verdict").textContent(), "Ending: step cap.");
  assert.equal(await drawn(page, "head"), `M${walk([5, 5], game.moves).join(" ")}h0`);
  assert.equal((await drawn(page, "snake")).split("L").length, 3 + game.score / 10);

  await page.getByLabel("Step").fill("0");
  assert.equal(await drawn(page, "snake"), "M3 5L4 5L5 5h0");
});

test("a death opens on its last safe step, with the model's words and the way out", async (t) => {
  const { page, results } = await openReport(t, "eval --suite survival --games 2", "eval-survival-v2.json");
  const { moves, death } = results.players[0].games[1];
  const turn = death.last_safe_turn;
  await page.locator(".games tr").nth(2).getByRole("button").first().click();
  assert.equal(await page.getByLabel("Step").inputValue(), `${turn}`);
  assert.equal(await page.locator("#words").textContent(), `Step ${turn}: ${death.note}`);
  assert.match(await page.locator("#verdict").textContent(), new RegExp(`^Trapped: .* depth ${death.depth}\\.`));
  const head = walk([3, 3], moves.slice(0, turn));
  assert.equal(await drawn(page, "played"), `M${head.join(" ")}l${STEPS[moves[turn]].join(" ")}`);
  assert.ok((await drawn(page, "escape")).startsWith(`M${head.join(" ")}L${walk(head, death.escape[0][0].toUpperCase()).join(" ")}`));
  await page.getByRole("img", { name: "Cost of a game" }).waitFor();
});

test("a puzzle opens with its answer", async (t) => {
  const { page, results } = await openReport(t, "eval --suite puzzles --games 2", "eval-puzzles-v2.json");
  const { words, played } = results.players[0].games[0];
  assert.equal(await page.locator("#words").textContent(), `Step 0: ${words}`);
  assert.ok((await page.locator("#verdict").textContent()).includes(played));
  await page.getByRole("img", { name: "Depth of the trap" }).waitFor();
});

test("a match is replayed with both snakes, as the first of its pair fared", async (t) => {
  const command = "tournament --bot greedy --bot random --games 2 --size 7";
  const { page, results } = await openReport(t, command, "tournament-v1.json");
  const [first, second] = results.pairs[0].players;
  const match = results.matches.find(({ seats }) => seats[0].player === second && seats[1].player === first);
  await page.locator("[data-replay]").nth(1).click();
  await page.getByLabel("Step").fill("0");
  const cell = async (id) => (await drawn(page, id)).match(/\d+/g).slice(0, 2).map(Number);
  const starts = [await cell("rival-head"), await cell("head")];

  const step = match.turns - 1;
  await page.getByLabel("Step").fill(`${step}`);
  const expected = match.seats.map(({ moves }, seat) => walk(starts[seat], moves.slice(0, step)));
  assert.deepEqual([await cell("rival-head"), await cell("head")], expected);
  assert.ok((await page.locator("#verdict").textContent()).includes(`on turn ${match.turns}`));
});
