// Languages and themes.
import assert from "node:assert/strict";
import { test } from "node:test";

import { button, shows } from "../support/browser.js";
import { PHONE, visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";

test("language and theme follow the browser until they are chosen", async (t) => {
  const page = await visit(t, (await startRelay(t)).url, { locale: "zh-CN", colorScheme: "dark" });
  const look = () =>
    page.evaluate(() => {
      const red = Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]);
      return [document.documentElement.lang, red < 128 ? "dark" : "light"];
    });
  await button(page, "开始游戏").waitFor();
  assert.deepEqual(await look(), ["zh-CN", "dark"]);
  await button(page, "EN").click();
  await button(page, "Light theme").click();
  await page.reload();
  await button(page, "Play").waitFor();
  assert.deepEqual(await look(), ["en", "light"]);
});

test("Traditional Chinese is chosen for Taiwan and Hong Kong, and any language by its button", async (t) => {
  const { url } = await startRelay(t);
  for (const locale of ["zh-TW", "zh-HK"]) {
    const page = await visit(t, url, { ...PHONE, locale });
    await button(page, "開始遊戲").waitFor();
    assert.deepEqual(
      [await page.title(), await page.locator("html").getAttribute("lang")],
      ["貪食蛇 MCP", "zh-TW"],
    );
  }
  const page = await visit(t, url);
  await button(page, "繁體").click();
  await page.reload();
  await button(page, "開始遊戲").waitFor();
  await button(page, "简体").click();
  await button(page, "开始游戏").waitFor();
});

test("labels stay true on a page that the browser translates", async (t) => {
  const page = await visit(t, (await startRelay(t)).url);
  await page.evaluate(() => {
    // As Chrome does: each text is swapped for a copy in a <font>, now and as more appear.
    const translate = () => {
      const texts = document.evaluate(
        "//body//text()[not(ancestor::font or ancestor::*[@translate='no'])][.!='']",
        document,
        null,
        XPathResult.ORDERED_NODE_SNAPSHOT_TYPE,
      );
      for (let i = 0; i < texts.snapshotLength; i++) {
        const text = texts.snapshotItem(i);
        const copy = Object.assign(document.createElement("font"), { textContent: text.data });
        text.replaceWith(copy);
        text.data = "";
      }
    };
    translate();
    new MutationObserver(translate).observe(document.body, { subtree: true, childList: true });
  });
  for (const name of ["Step", "Play", "Down", "Pause", "Resume", "Down"])
    await button(page, name).click();
  await shows(page, { turn: 2 });
  assert.match(await page.locator(".scores").innerText(), /Steps\s+2/i);
  await button(page, "Fast").click();
  await page.locator(".overlay font").getByText("Hit the wall").waitFor();
  await button(page, "简体").click();
  await button(page, "再来一局").waitFor();
});
