// Sound, vibration and animation.
import assert from "node:assert/strict";
import { test } from "node:test";

import { button, eventually, shows, showsState } from "../support/browser.js";
import { httpClient } from "../support/mcp.js";
import { eatStepByStep, severalTicks, visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";

/** Runs in the page. Records each audio context, each note's waveform and each vibration. */
const LISTENING = {
  prepare: (page) =>
    page.addInitScript(() => {
      const heard = (globalThis.heard = []);
      const { start } = OscillatorNode.prototype;
      const { vibrate } = navigator;
      globalThis.AudioContext = new Proxy(AudioContext, {
        construct: (Real) => (heard.push("context"), new Real()),
      });
      OscillatorNode.prototype.start = function (when) {
        heard.push(this.type);
        start.call(this, when);
      };
      navigator.vibrate = (ms) => (heard.push("vibration"), vibrate.call(navigator, ms));
    }),
};

const heard = (page) => page.evaluate(() => [...new Set(globalThis.heard.splice(0))].sort());

test("a player hears a turn, a bite and a death, until a mute that is remembered", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url, LISTENING);
  const ai = await httpClient(t, url);
  assert.deepEqual(await heard(page), []);
  for (const name of ["Step", "Play"]) await button(page, name).click();
  await severalTicks(page);
  await page.keyboard.press("ArrowDown");
  await severalTicks(page);
  await page.keyboard.press("ArrowRight");
  await shows(page, { turn: 2 });
  assert.ok((await heard(page)).includes("sine"));
  await eatStepByStep(page, ai);
  await button(page, "Fast").click();
  await shows(page, { status: "over" });
  assert.deepEqual(
    (await heard(page)).filter((it) => it !== "sine"),
    ["sawtooth", "triangle", "vibration"],
  );

  await button(page, "Mute").click();
  await page.reload();
  await eatStepByStep(page, ai);
  await button(page, "Turn the sound on").waitFor();
  assert.deepEqual(await heard(page), []);
});

test("a viewer hears nothing until it asks, and never vibrates", async (t) => {
  const { url } = await startRelay(t);
  const page = await visit(t, url, LISTENING);
  const ai = await httpClient(t, url);
  const watchAGame = async () => {
    await ai.call("start_game");
    await ai.call("auto_path_find", { stop_at_score: 10, tick_ms: 5 });
    await showsState(page, await ai.call("wait_for"));
  };
  await button(page, "Moves").click();
  await watchAGame();
  assert.deepEqual(await heard(page), ["context"]);
  await button(page, "Turn the sound on").click();
  await watchAGame();
  assert.deepEqual(
    (await heard(page)).filter((it) => it !== "sine"),
    ["triangle"],
  );
});

for (const [reducedMotion, hasSparks] of [
  ["no-preference", true],
  ["reduce", false],
]) {
  test(`a bite and a death throw ${hasSparks ? "sparks" : "no sparks when motion is reduced"}`, async (t) => {
    const { url } = await startRelay(t);
    const page = await visit(t, url, { reducedMotion });
    const ai = await httpClient(t, url);
    await page.locator("#board").evaluate((canvas) => {
      const context = canvas.getContext("2d");
      globalThis.sparkedIn = new Set();
      context.fill = (...args) => {
        if (context.fillStyle === "#ffc94d") globalThis.sparkedIn.add(canvas.dataset.status);
        CanvasRenderingContext2D.prototype.fill.apply(context, args);
      };
    });
    await eatStepByStep(page, ai);
    await severalTicks(page);
    await button(page, "Fast").click();
    await shows(page, { status: "over" });
    await severalTicks(page);
    assert.deepEqual(
      await page.evaluate(() => [...globalThis.sparkedIn]),
      hasSparks ? ["running", "over"] : [],
    );
  });
}

test("the food pulses, unless motion is reduced", async (t) => {
  const { url } = await startRelay(t);
  await (await httpClient(t, url)).call("start_game");
  const page = await visit(t, url);
  const picture = () => page.locator("#board").evaluate((canvas) => canvas.toDataURL());
  await severalTicks(page);
  const still = await picture();
  await severalTicks(page);
  assert.equal(await picture(), still);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await eventually(async () => assert.notEqual(await picture(), still));
});
