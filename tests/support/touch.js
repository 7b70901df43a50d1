// A finger on the screen, as real touch events, and what is within its reach.
import assert from "node:assert/strict";

import { eventually } from "./browser.js";

/** @import { Locator, Page } from "playwright-core" */
/** @typedef {{ x: number, y: number }} Point */

const DRAG_STEPS = 10;

/**
 * Puts a finger down at `from`. It stays there until the test moves it or lifts it.
 *
 * @param {Page} page
 * @param {Point} from
 */
export async function fingerAt(page, from) {
  const session = await page.context().newCDPSession(page);
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [from] });
  return {
    /** @param {Point} point */
    moveTo: (point) =>
      session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [point] }),
    lift: () => session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] }),
    /** Ends the touch with no click. */
    cancel: () =>
      session.send("Input.dispatchTouchEvent", { type: "touchCancel", touchPoints: [] }),
  };
}

/**
 * Drags a finger in a straight line.
 *
 * @param {Page} page
 * @param {Point} from
 * @param {Partial<Point>} by
 */
export async function drag(page, from, { x = 0, y = 0 }) {
  const finger = await fingerAt(page, from);
  for (let step = 1; step <= DRAG_STEPS; step++) {
    await finger.moveTo({
      x: from.x + (x * step) / DRAG_STEPS,
      y: from.y + (y * step) / DRAG_STEPS,
    });
  }
  await finger.lift();
}

/** @param {Locator} part */
export function centreOf(part) {
  return eventually(async () => {
    const box = await part.boundingBox();
    assert.ok(box, `${part} is not displayed`);
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  });
}

/**
 * Waits until each of `parts` is wholly on the screen.
 *
 * @param {Page} page
 * @param {Locator[]} parts
 */
export function areInView(page, ...parts) {
  return eventually(async () => {
    const { width, height } = await page.evaluate(() => ({
      width: innerWidth,
      height: innerHeight,
    }));
    for (const part of parts) {
      const box = await part.boundingBox();
      const isInside =
        box &&
        box.x >= 0 &&
        box.y >= 0 &&
        box.x + box.width <= width &&
        box.y + box.height <= height;
      assert.ok(isInside, `${part}: ${JSON.stringify(box)}`);
    }
  });
}
