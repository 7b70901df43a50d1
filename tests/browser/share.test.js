// A relay that others can reach.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setDefaultCACertificates } from "node:tls";
import { brotliCompressSync } from "node:zlib";

import {
  board,
  button,
  copied,
  eventually,
  findProgram,
  shows,
  showsState,
} from "../support/browser.js";
import { httpClient } from "../support/mcp.js";
import { newTab, severalTicks, visit } from "../support/page.js";
import { freePort, ROOT, startRelay, stop, tempFolder } from "../support/relay.js";

const TOKEN = "correct-horse-battery-staple";
const PROTECTED = { args: ["--token", TOKEN] };

/** Runs the documented configuration, with only its addresses and certificate changed. */
async function startNginx(t, port, relayPort) {
  const folder = tempFolder();
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"];
  const files = ["-keyout", "privkey.pem", "-out", "fullchain.pem"];
  execFileSync(
    findProgram("openssl"),
    ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, ...files],
    { cwd: folder, stdio: "ignore" },
  );
  setDefaultCACertificates([readFileSync(join(folder, "fullchain.pem"), "utf8")]);

  const site = readFileSync(join(ROOT, "docs/nginx.conf"), "utf8")
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace("127.0.0.1:8080", `127.0.0.1:${relayPort}`)
    .replaceAll("/etc/ssl/example.com", folder);
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (name) => `${name}_temp_path ${name};`,
  );
  const main = `daemon off; master_process off; pid pid; events {} http { access_log off; ${paths.join(" ")}\n${site}}`;
  writeFileSync(join(folder, "nginx.conf"), main);
  const nginx = spawn(findProgram("nginx"), ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], {
    stdio: "inherit",
  });
  t.after(() => stop(nginx));
  await eventually(() => fetch(`https://127.0.0.1:${port}/games/snake/healthz`));
}

test("the play link drives, and the link that it shares only watches", async (t) => {
  const { link, url } = await startRelay(t, PROTECTED);
  const host = await visit(t, link);
  assert.equal(host.url(), url, "the token has left the address bar");
  assert.equal(await copied(host, "Share"), url);

  const viewer = await visit(t, url);
  await viewer.getByText("You are watching").waitFor();
  await viewer.keyboard.press("ArrowDown");
  await severalTicks(viewer);
  assert.equal((await board(viewer)).status, "ready");
  for (const name of ["New game", "MCP traffic"])
    assert.equal(await button(viewer, name).count(), 0);

  await host.reload();
  for (const name of ["Step", "Play", "Down"]) await button(host, name).click();
  await shows(viewer, { head: "5,6" });
  for (const name of ["Connect AI", "Cursor", "HTTP"]) await button(host, name).click();
  assert.equal(
    JSON.parse(await copied(host, "Copy the settings")).mcpServers.snake.headers.Authorization,
    `Bearer ${TOKEN}`,
  );
});

test("an operator on loopback shares the public address", async (t) => {
  const port = await freePort();
  await startRelay(t, {
    port,
    args: [...PROTECTED.args, "--public-url", "https://snake.example/play"],
  });
  const page = await visit(t, `http://127.0.0.1:${port}/?room=den#token=${TOKEN}`);
  await eventually(async () =>
    assert.equal(await copied(page, "Share"), "https://snake.example/play/?room=den"),
  );
});

test("a wrong token is named, and the right link pasted over it works", async (t) => {
  const { link, url } = await startRelay(t, PROTECTED);
  const page = await visit(t, `${url}#token=错`);
  await page.getByText("did not accept").waitFor();
  await page.evaluate((link) => location.assign(link), link);
  await button(page, "Play").click();
  await shows(page, { status: "running" });
});

test("a wrong link does not cost a browser its good token", async (t) => {
  const { link, url } = await startRelay(t, PROTECTED);
  const page = await visit(t, link);
  await button(page, "Step").click();
  const misled = await newTab(page, `${url}#token=oops`);
  await button(misled, "New game").click();
  await shows(misled, { phase: "playing", status: "running" });

  // On a shared relay, a page asks before it ends a game that it is not driving.
  const later = await newTab(page, url);
  for (const name of ["New game", "Go ahead"]) await button(later, name).click();
  await shows(later, { phase: "playing", status: "running" });
});

test("from another machine, the settings for an AI name the relay's address and none of its paths", async (t) => {
  const port = await freePort();
  // Chromium takes any name under `localhost` to loopback, and the page takes it for another machine.
  const url = `http://far.localhost:${port}/`;
  await startRelay(t, { port, args: [...PROTECTED.args, "--public-url", url] });
  const page = await visit(t, `${url}#token=${TOKEN}`);
  const settings = async () => JSON.parse(await copied(page, "Copy the settings")).mcpServers.snake;
  await button(page, "Connect AI").click();
  const bridge = {
    command: "npx",
    args: [
      "-y",
      "mcp-remote",
      `${url}mcp`,
      "--allow-http",
      "--header",
      `Authorization: Bearer ${TOKEN}`,
    ],
  };
  await eventually(async () => assert.deepEqual(await settings(), bridge));
  await button(page, "Cursor").click();
  assert.deepEqual(await settings(), {
    url: `${url}mcp`,
    headers: { Authorization: `Bearer ${TOKEN}` },
  });
});

test("each kept seat shows its link after a reload, and the link of one that is freed has expired", async (t) => {
  const { link } = await startRelay(t, PROTECTED);
  const host = await visit(t, link);
  for (const name of ["Arena", "3", "Open a match", "Guest"]) await button(host, name).click();
  await button(host, "Free seat 1").waitFor();
  await severalTicks(host);
  await button(host, "Guest").click();
  await button(host, "Free seat 2").waitFor();
  await host.reload();
  const links = host.locator(".panel").getByText("#seat=");
  await links.nth(1).waitFor();
  const [first, second] = await links.allInnerTexts();

  const waiting = await visit(t, first);
  await button(waiting, "Take a seat").waitFor();
  await button(host, "Free seat 1").click();
  await waiting.getByText("no longer kept for you").waitFor();
  const late = await visit(t, first);
  await late.getByText("This invitation has expired").waitFor();
  assert.equal(await button(late, "Take a seat").count(), 0);
  assert.deepEqual(await links.allInnerTexts(), [second]);

  await late.evaluate((link) => location.assign(link), second);
  await button(late, "Take a seat").click();
  await host.getByText("1 of 3 seats taken").first().waitFor();
});

test("a guest link seats a person, and a guest's key an AI, without the token", async (t) => {
  const { link, url } = await startRelay(t, PROTECTED);
  const host = await visit(t, link);
  for (const name of ["Arena", "Open a match", "Guest"]) await button(host, name).click();
  const guestLink = await copied(host, "Copy the guest link");
  assert.ok(guestLink.startsWith(`${url}#seat=`) && !guestLink.includes(TOKEN), guestLink);
  const guest = await visit(t, guestLink);
  await guest.getByLabel("Name").fill("Mei");
  await button(guest, "Take a seat").click();
  await host.locator(".seats").getByText("Mei").waitFor();

  await button(host, "Guest AI").click();
  const [, key] = (await copied(host, "Copy the guest AI’s invitation")).match(
    /bearer token (\S+)$/,
  );
  assert.ok(!guestLink.includes(key) && !key.includes(TOKEN), key);
  const ai = await httpClient(t, url, { token: key });
  const { seat } = await ai.call("join_match", { room: "main", player: "Ada" });

  const returning = await newTab(guest, guestLink);
  const { head } = await shows(returning, { phase: "your-move" });
  await returning.keyboard.press("ArrowUp");
  await ai.call("move_step", { seat, direction: "up" });
  const [x, y] = head.split(",");
  await shows(guest, { turn: 1, head: `${x},${y - 1}` });
});

test("everything works behind nginx, with TLS, under /games/snake/", async (t) => {
  const port = await freePort();
  const relayPort = await freePort();
  const url = `https://127.0.0.1:${port}/games/snake/`;
  const { link } = await startRelay(t, { port: relayPort, args: ["--public-url", url] });
  await startNginx(t, port, relayPort);

  const requests = [];
  const prepare = async (page) => {
    for (const event of ["request", "websocket"])
      page.on(event, (request) => requests.push(request.url()));
  };
  const page = await visit(t, link, { ignoreHTTPSErrors: true, prepare });
  for (const name of ["Step", "Play", "Down"]) await button(page, name).click();

  await assert.rejects(httpClient(t, url), { code: 401 });
  const ai = await httpClient(t, url, { token: link.split("#token=")[1] });
  await ai.call("wait_for", { turn: 1 });
  const state = await ai.call("move_step", { direction: "right" });
  assert.ok(state.watch_url.startsWith(url), state.watch_url);
  await showsState(page, state);
  await page.getByRole("link", { name: "Replays" }).click();
  await page.locator("a.row").click();
  await shows(page, { phase: "replay", turn: 2 });

  const socket = `${url.replace("https", "wss")}ws?room=`;
  assert.deepEqual(
    requests.filter((request) => !request.startsWith(url)),
    [socket],
  );
  assert.equal((await fetch(url.slice(0, -1))).url, url);

  for (const path of ["?view=live", "?view=tv", "embed"]) {
    await page.goto(url + path);
    await page.locator('[data-room=main][data-turn="2"]').waitFor();
  }
  assert.deepEqual(
    requests.filter((request) => !request.includes("/games/snake/")),
    [],
  );
});

test("all that the page loads before it is used is at most 525 KB after brotli", async (t) => {
  const { url } = await startRelay(t);
  const files = new Set([`${url}icon.svg`]);
  await visit(t, url, {
    prepare: async (page) => page.on("request", (request) => files.add(request.url())),
  });
  const assets = [...files].filter((file) => !file.includes("/api/"));
  assert.ok(assets.some((file) => file.endsWith(".wasm")));
  // A debug build uses a low compression level, so the test compresses as a release build does.
  // Compression blocks this process, and meanwhile the relay may close an idle connection.
  const bodies = await Promise.all(assets.map(async (asset) => (await fetch(asset)).arrayBuffer()));
  const bytes = bodies.reduce((sum, body) => sum + brotliCompressSync(body).length, 0);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes <= 525_000, `${bytes} bytes`);
});
