// The reports of `eval` and `tournament`, in a real browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { launchChromium } from "../support/browser.js";
import { BINARY, ENV, tempFolder } from "../support/relay.js";

const FIXTURES = join(import.meta.dirname, "fixtures");
const PHONE = { width: 360, height: 700 };
const STEPS = { U: [0, -1], D: [0, 1], L: [-1, 0], R: [1, 0] };
const UNITS_PER_CELL = 100;
const MISTAKE_COLOUR = "#f0323fff";
const ESCAPE_COLOUR = "#2e8dfaff";

const browser = await launchChromium();
after(() => browser.close());

/**
 * Runs `command`, resuming from the results in `fixture` if one is named, and opens its report.
 * Every report must fit a phone's width, log nothing and load nothing.
 */
async function openReport(t, command, fixture) {
  const out = tempFolder();
  if (fixture) copyFileSync(join(FIXTURES, fixture), join(out, "results.json"));
  const flags = [...command.split(" "), "--json", "--out", out];
  const json = execFileSync(BINARY, flags, { env: ENV, encoding: "utf8", stdio: "pipe" });

  const page = await browser.newPage({ viewport: PHONE });
  const url = pathToFileURL(join(out, "report.html")).href;
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => {
    if (request.url() !== url) problems.push(request.url());
  });
  t.after(() => assert.deepEqual(problems, []));
  await page.goto(url);
  assert.equal(await page.locator("html").evaluate((node) => node.scrollWidth), PHONE.width);
  return { page, results: JSON.parse(json) };
}

/** The cell that `moves`, a string of letters, lead to from `start`. */
function walk(start, moves) {
  return [...moves].reduce(([x, y], move) => [x + STEPS[move][0], y + STEPS[move][1]], start);
}

/** The cells of the board's sprites whose names begin with `prefix`. Each must be defined. */
async function cellsOf(page, prefix) {
  const sprites = await page.locator(`#sprites use[href^="#${prefix}"]`).evaluateAll((uses) =>
    uses.map((use) => ({
      isDefined: document.querySelector(use.href.baseVal) !== null,
      cell: [use.x.baseVal.value, use.y.baseVal.value],
    })),
  );
  assert.ok(sprites.every(({ isDefined }) => isDefined));
  return sprites.map(({ cell }) => cell);
}

/** The cell at the middle of the mark that is drawn in `colour`. */
async function cellOfMark(page, colour) {
  const centre = await page.locator(`#sprites path[stroke="${colour}"]`).evaluate((path) => {
    const { x, y, width, height } = path.getBBox();
    return [x + width / 2, y + height / 2];
  });
  return centre.map((units) => Math.floor(units / UNITS_PER_CELL));
}

test("a classic game is replayed to its end", async (t) => {
  const command = "eval --suite classic --games 3 --max-steps 40 --width 12";
  const { page, results } = await openReport(t, command);
  assert.equal(await page.locator(".chart circle").count(), 9);
  const overflows = (nodes) => nodes.filter((node) => node.scrollWidth > node.clientWidth).length;
  assert.equal(await page.locator(".scroll").evaluateAll(overflows), 0);

  // The second row's last game is the autopilot's on seed 2.
  const game = results.players[2].games[1];
  await page.locator("[data-replay]").nth(5).click();
  await page.getByText(`autopilot, seed 2: score ${game.score}, step 40 of 40`).waitFor();
  assert.equal(await page.locator("#verdict").textContent(), "Ending: step cap.");
  assert.deepEqual(await cellsOf(page, "head"), [walk([5, 5], game.moves)]);
  assert.equal((await cellsOf(page, "link")).length, 2 + game.score / 10);
  assert.equal((await cellsOf(page, "cell")).length, 1);

  await page.getByLabel("Step").fill("0");
  assert.deepEqual(await cellsOf(page, "link-0-0-R"), [[4, 5], [5, 5]]);
});

test("a death opens on its last safe step, with the model's words and the way out", async (t) => {
  const command = "eval --suite survival --games 2";
  const { page, results } = await openReport(t, command, "eval-survival-v2.json");
  const { moves, death } = results.players[0].games[1];
  const turn = death.last_safe_turn;
  await page.locator(".games tr").nth(2).getByRole("button").first().click();
  assert.equal(await page.getByLabel("Step").inputValue(), `${turn}`);
  assert.equal(await page.locator("#words").textContent(), `Step ${turn}: ${death.note}`);
  const verdict = await page.locator("#verdict").textContent();
  assert.match(verdict, new RegExp(`^Trapped: .* depth ${death.depth}\\.`));
  const head = walk([3, 3], moves.slice(0, turn));
  assert.deepEqual(await cellOfMark(page, MISTAKE_COLOUR), walk(head, moves[turn]));
  const escape = death.escape[0][0].toUpperCase();
  assert.deepEqual(await cellOfMark(page, ESCAPE_COLOUR), walk(head, escape));

  // The fatal move turns the dead snake's head, and moves nothing.
  await page.getByLabel("Step").fill(`${moves.length}`);
  const lastCell = walk([3, 3], moves.slice(0, -1));
  assert.deepEqual(await cellsOf(page, `head-0-1-${moves.at(-1)}`), [lastCell]);
  assert.equal(await page.locator("#sprites path").count(), 0);
  await page.getByRole("img", { name: "Cost of a game" }).waitFor();
});

test("a puzzle opens with its answer", async (t) => {
  const command = "eval --suite puzzles --games 2";
  const { page, results } = await openReport(t, command, "eval-puzzles-v2.json");
  const { words, played } = results.players[0].games[0];
  assert.equal(await page.locator("#words").textContent(), `Step 0: ${words}`);
  assert.ok((await page.locator("#verdict").textContent()).includes(played));
  await page.getByRole("img", { name: "Depth of the trap" }).waitFor();
});

test("a match is replayed from the side of its pair's first player", async (t) => {
  const command = "tournament --bot greedy --bot random --games 2 --size 7";
  const { page, results } = await openReport(t, command, "tournament-v1.json");
  const [first, second] = results.pairs[0].players;
  const isSwapped = ({ seats }) => seats[0].player === second && seats[1].player === first;
  const match = results.matches.find(isSwapped);
  await page.locator("[data-replay]").nth(1).click();
  await page.getByLabel("Step").fill("0");
  // The pair's first player has the second seat here, but is drawn with the first seat's sprites.
  const heads = async () => (await cellsOf(page, "head-1")).concat(await cellsOf(page, "head-0"));
  const starts = await heads();

  const step = match.turns - 1;
  await page.getByLabel("Step").fill(`${step}`);
  const expected = match.seats.map(({ moves }, seat) => walk(starts[seat], moves.slice(0, step)));
  assert.deepEqual(await heads(), expected);
  assert.ok((await page.locator("#verdict").textContent()).includes(`on turn ${match.turns}`));
});

test("a link under a verdict opens the replay on the losing move", async (t) => {
  const command = "tournament --bot strong,greedy --games 4 --size 7";
  const { page, results } = await openReport(t, command, "tournament-v3.json");
  const reviews = results.matches.flatMap(({ seats }) => seats.flatMap((it) => it.review ?? []));
  const { last_safe_turn, better } = reviews.findLast(({ verdict }) => verdict === "trapped");
  await page.getByText("greedy: trapped (3)").click();
  await page.getByRole("link").last().click();
  assert.equal(await page.getByLabel("Step").inputValue(), `${last_safe_turn}`);
  assert.ok((await page.locator("#verdict").textContent()).includes(`where ${better} lasts`));
  const drawn = await page.locator("#sprites").innerHTML();
  assert.ok(drawn.includes(MISTAKE_COLOUR) && drawn.includes(ESCAPE_COLOUR));
});
