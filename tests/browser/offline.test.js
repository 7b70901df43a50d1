// The installed page: it opens without its relay, and never outlasts an upgrade of it.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { test } from "node:test";

import { button, eventually, shows } from "../support/browser.js";
import { PHONE, severalTicks, visit } from "../support/page.js";
import { startRelay } from "../support/relay.js";

const VERSION_HEADER = "snake-page-version";

/**
 * Puts a proxy in front of a relay, which makes it pass for another release. `switchTo` changes the
 * release, as a restart does. With `null`, the proxy answers as one does while its relay is down.
 */
async function releases(t) {
  const { port } = await startRelay(t);
  let release = "old";
  const sockets = [];
  const server = createServer((asked, answer) => {
    if (!release) return answer.writeHead(502).end();
    const headers = { ...asked.headers, "accept-encoding": "identity", "if-none-match": "" };
    const options = { host: "127.0.0.1", port, path: asked.url, method: asked.method, headers };
    const forward = async (response) => {
      let body = Buffer.concat(await response.toArray());
      if (asked.url === "/api/page") body = JSON.stringify({ ...JSON.parse(body), version: release });
      if (asked.url === "/boot.js") body = `globalThis.release = "${release}";\n${body}`;
      const headers = { ...response.headers, "content-length": Buffer.byteLength(body) };
      if (headers[VERSION_HEADER]) headers[VERSION_HEADER] = release;
      answer.writeHead(response.statusCode, headers).end(body);
    };
    asked.pipe(request(options, forward).on("error", () => answer.destroy()));
  });
  server.on("upgrade", ({ url, headers }, near) => {
    if (!release) return near.destroy();
    const far = connect(Number(port), "127.0.0.1");
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    far.write(`GET ${url} HTTP/1.1\r\n${lines.join("")}\r\n`);
    sockets.push(...[near, far].map((socket) => socket.on("error", () => {})));
    near.pipe(far).pipe(near);
  });
  const switchTo = (next) => {
    release = next;
    for (const socket of sockets.splice(0)) socket.destroy();
  };
  t.after(() => {
    switchTo(null);
    server.close().closeAllConnections();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/`, switchTo };
}

/** Waits until the browser has exactly one offline copy, which is whole, and returns its name. */
function offlineCopy(page) {
  return eventually(async () => {
    const copies = await page.evaluate(async () => {
      const isWhole = async (cacheName) => Boolean(await caches.match("./", { cacheName }));
      return Promise.all((await caches.keys()).map(async (name) => (await isWhole(name)) && name));
    });
    assert.ok(copies.length === 1 && copies[0], `${copies}`);
    return copies[0];
  });
}

const runs = (page, release) =>
  eventually(async () => assert.equal(await page.evaluate(() => globalThis.release), release));

test("Chromium finds the page fit to install", async (t) => {
  const page = await visit(t, (await startRelay(t)).url, PHONE);
  const devTools = await page.context().newCDPSession(page);
  const { errors, data } = await devTools.send("Page.getAppManifest");
  assert.deepEqual([errors, JSON.parse(data).display], [[], "standalone"]);
  const { installabilityErrors } = await devTools.send("Page.getInstallabilityErrors");
  assert.deepEqual(
    installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
    [],
  );
});

test("without its relay the page still opens, for a local game and a puzzle", async (t) => {
  const relay = await startRelay(t);
  const page = await visit(t, relay.url, PHONE);
  await offlineCopy(page);
  await relay.kill();

  await page.goto(relay.url);
  await page.locator("#connection[data-state=offline]").waitFor({ state: "attached" });
  await button(page, "Play offline").tap();
  await shows(page, { status: "over" });
  await page.goto(`${relay.url}?view=puzzles&puzzle=3`);
  await button(page, "Left").tap();
  await page.getByRole("heading", { name: "Correct" }).waitFor();
});

test("an open page reloads after an upgrade, and its offline copy is the new one", async (t) => {
  const { url, switchTo } = await releases(t);
  const page = await visit(t, url);
  assert.match(await offlineCopy(page), / old$/);
  switchTo("new");
  await runs(page, "new");
  assert.match(await offlineCopy(page), / new$/);

  switchTo(null);
  await page.reload();
  await runs(page, "new");
});

test("a page that was opened offline is replaced once its game is over", async (t) => {
  const { url, switchTo } = await releases(t);
  const page = await visit(t, url);
  await offlineCopy(page);
  switchTo(null);
  await page.reload();
  await button(page, "Step").click();
  await page.keyboard.press("ArrowUp");
  await shows(page, { status: "running", turn: 1 });

  switchTo("new");
  await eventually(async () => assert.match(await offlineCopy(page), / new$/));
  await severalTicks(page);
  await runs(page, "old");
  for (let step = 0; step < 5; step++) await page.keyboard.press("ArrowUp");
  await runs(page, "new");
});
