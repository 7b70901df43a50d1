// `trunk build` makes a page that works against a real relay.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { test } from "node:test";

import { button, shows } from "../support/browser.js";
import { httpClient } from "../support/mcp.js";
import { run } from "../support/packages.js";
import { visit } from "../support/page.js";
import { ROOT, startRelay, tempFolder } from "../support/relay.js";

test("the page that Trunk builds plays a game, and shows it on the wall", async (t) => {
  const dist = tempFolder();
  run([join(ROOT, "scripts/trunk"), "build", "--dist", dist], { env: process.env });
  const { url } = await startRelay(t, { env: { SNAKE_MCP_PAGE_DIR: dist } });
  const served = await (await fetch(url)).text();
  assert.equal(
    served,
    readFileSync(join(dist, "index.html"), "utf8"),
    "the relay must be a debug build, to serve Trunk's files",
  );

  const paths = new Set();
  const prepare = async (page) =>
    page.on("request", (request) => paths.add(new URL(request.url()).pathname));
  const page = await visit(t, url, { prepare });
  for (const name of ["Step", "Play", "Down"]) await button(page, name).click();
  await shows(page, { status: "running", head: "5,6" });
  const ai = await httpClient(t, url);
  assert.deepEqual((await ai.call("wait_for", { turn: 1 })).snake[0], { x: 5, y: 6 });

  const wall = await visit(t, `${url}?view=live`, { prepare });
  await wall.locator('[data-room=main][data-turn="1"]').waitFor();

  // The relay serves its own copy of a file that Trunk left out, which would hide the omission.
  const files = [...paths].filter((path) => extname(path) !== "");
  assert.ok(files.some((path) => path.endsWith(".wasm")));
  assert.deepEqual(
    files.filter((path) => !existsSync(join(dist, path))),
    [],
  );
});
