// The tools that the page offers to the browser's own agent.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { button, eventually, launchChromium, openPage, showsState } from "../support/browser.js";
import { httpClient } from "../support/mcp.js";
import { startRelay } from "../support/relay.js";

const browser = await launchChromium("--enable-features=WebMCP");
after(() => browser.close());

const described = (tools) =>
  Object.fromEntries(tools.map((tool) => [tool.name, [tool.description, tool.inputSchema]]));

test("the page registers the relay's tools, and they play in its room", async (t) => {
  const { url } = await startRelay(t);
  const page = await openPage(t, browser, `${url}?room=den`);
  const { tools } = await (await fetch(`${url}tools/list?room=den`)).json();
  await eventually(async () =>
    assert.deepEqual(described(await page.webmcp.tools()), described(tools)),
  );

  await page.webmcp.callTool("start_game");
  const { structuredContent } = await page.webmcp.callTool("move_step", { direction: "down" });
  assert.deepEqual([structuredContent.room, structuredContent.driver.name], ["den", "WebMCP"]);
  await showsState(page, structuredContent);
  const refused = await page.webmcp.callTool("move_step", { direction: "up" });
  assert.ok(refused.isError);
  assert.match(refused.content[0].text, /cannot reverse/);
});

test("a watcher's page has no tools, and a player's has the player's rights", async (t) => {
  const { url, link } = await startRelay(t, { args: ["--join-code", "7b"] });
  const operator = await httpClient(t, url, { token: link.split("#token=")[1] });
  await operator.call("start_game");
  const page = await openPage(t, browser, `${url}#join=7b`);
  assert.deepEqual(await page.webmcp.tools(), []);

  await page.getByLabel("Your name").fill("Amy");
  await button(page, "Join").click();
  const started = await eventually(() => page.webmcp.callTool("start_game"));
  assert.equal(started.structuredContent.driver.name, "Amy · WebMCP");
  const elsewhere = await page.webmcp.callTool("end_game", { room: "main" });
  assert.equal(elsewhere.structuredContent.error.code, "not_owner");

  await page.locator("header .me").click();
  await button(page, "Sign out").click();
  await button(page, "Sign out of this browser").click();
  await eventually(async () => assert.deepEqual(await page.webmcp.tools(), []));
});
