// Measures the page's script time per frame with a long snake and on the wall, and the time of a seek in a replay.
//
//   SNAKE_MCP_BIN=target/release/snake-mcp node bench/frame.js
import { setTimeout as sleep } from "node:timers/promises";

import { launchChromium, openPage, shows } from "../tests/support/browser.js";
import { httpClient } from "../tests/support/mcp.js";
import { startRelay } from "../tests/support/relay.js";

/** @typedef {{ name: string, ts: number, dur: number, tdur?: number, tid: number }} TraceEvent */

const LENGTH = 397;
const TRACE_MS = 10_000;
const SEEKS = 200;
const SCRIPT_EVENTS = ["FireAnimationFrame", "FunctionCall", "RunMicrotasks", "TimerFire"];

/**
 * The CPU milliseconds of all script from each frame to the next, socket messages included.
 *
 * @param {TraceEvent[]} trace
 */
function scriptPerFrame(trace) {
  const thread = trace.find(({ name }) => name === "FireAnimationFrame")?.tid;
  const events = trace.filter(({ name, tid, dur }) => tid === thread && dur && SCRIPT_EVENTS.includes(name));
  /** @type {number[]} */
  const frames = [];
  let countedUntil = 0;
  for (const { name, ts, dur, tdur } of events.sort((a, b) => a.ts - b.ts || b.dur - a.dur)) {
    if (name === "FireAnimationFrame") frames.push(0);
    if (ts < countedUntil || frames.length === 0) continue;
    countedUntil = ts + dur;
    frames[frames.length - 1] += (tdur ?? dur) / 1000;
  }
  return frames;
}

/**
 * @param {string} what
 * @param {number[]} times
 */
function report(what, times) {
  const sorted = times.toSorted((a, b) => a - b);
  const [median, p99] = [0.5, 0.99].map((share) => sorted[Math.floor(sorted.length * share)].toFixed(2));
  console.log(`${what}: median ${median} ms, p99 ${p99} ms (${times.length} samples)`);
}

/** @type {(() => unknown)[]} */
const cleanUps = [];
const scope = { after: cleanUps.push.bind(cleanUps) };
try {
  const browser = await launchChromium();
  scope.after(() => browser.close());
  const { url } = await startRelay(scope);
  const ai = await httpClient(scope, url);

  // On the standard board a snake of this length wins within a few steps, so the board is larger.
  await ai.call("start_game", { width: 30, height: 30, seed: 1 });
  await ai.call("auto_path_find", { tick_ms: 0 });
  while ((await ai.call("wait_for", { score: (LENGTH - 3) * 10 })).timed_out);
  await ai.call("auto_path_find", { enabled: false });
  const page = await openPage(scope, browser, url, { reducedMotion: "no-preference" });
  const traceFrames = async () => {
    await sleep(1000);
    await browser.startTracing(page, { categories: ["devtools.timeline", "v8.execute"] });
    await sleep(TRACE_MS);
    return scriptPerFrame(JSON.parse((await browser.stopTracing()).toString()).traceEvents);
  };

  for (const tick_ms of [100, 16]) {
    const { snake } = await ai.call("auto_path_find", { tick_ms });
    report(`Script per frame, ${snake.length} cells, a step every ${tick_ms} ms`, await traceFrames());
  }

  const { game_id, turn } = await ai.call("end_game");
  await page.goto(`${url}?replay=${game_id}&turn=0`);
  await shows(page, { phase: "replay" });
  const seeks = await page.getByRole("slider").evaluate(async (/** @type {HTMLInputElement} */ slider, count) => {
    const times = [];
    for (let seek = 1; seek <= count; seek++) {
      const drawn = new Promise((done) => new MutationObserver(done).observe(document.body, { subtree: true, attributeFilter: ["data-turn"] }));
      const began = performance.now();
      slider.valueAsNumber = (seek * 7919) % Number(slider.max);
      slider.dispatchEvent(new InputEvent("input", { bubbles: true }));
      await drawn;
      times.push(performance.now() - began);
    }
    return times;
  }, SEEKS);
  report(`Seek in a replay of ${turn} steps`, seeks);

  // Each room continues the game above from 1,000 steps before its end.
  for (let room = 0; room < 24; room++) {
    await ai.call("start_game", { room: `r${room}`, from_game: game_id, from_turn: turn - 1000 });
    await ai.call("auto_path_find", { room: `r${room}`, tick_ms: 100 });
  }
  await page.setViewportSize({ width: 1920, height: 1080 });
  await page.goto(`${url}?view=live`);
  await page.locator("[data-room]").nth(23).waitFor();
  report("Script per frame, a wall of 24 such snakes, a step every 100 ms", await traceFrames());
} finally {
  // A clean-up may add another.
  while (cleanUps.length) await cleanUps.pop()?.();
}
