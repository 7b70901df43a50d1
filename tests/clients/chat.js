// A host for MCP Apps: the official bridge in Chromium, with a real MCP client behind it.
import assert from "node:assert/strict";
import { join } from "node:path";

import { getToolUiResourceUri } from "@modelcontextprotocol/ext-apps/app-bridge";
import { buildSync } from "esbuild";

import { eventually } from "../support/browser.js";
import { serveSite } from "../support/site.js";

/** The content security policy that a host applies to a view which declares none. */
const DEFAULT_CSP =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; " +
  "img-src 'self' data:; media-src 'self' data:; connect-src 'none'";

const [bundle] = buildSync({
  entryPoints: [join(import.meta.dirname, "app-host.js")],
  bundle: true,
  write: false,
}).outputFiles;

/**
 * Calls `tool` as a model would, and shows the App that it names. With `isTextOnly`, the host drops
 * `structuredContent` from every result.
 * The test fails if the view throws, breaks the policy or sends what the bridge cannot read.
 */
export async function showApp(
  t,
  browser,
  connection,
  tool,
  input = {},
  { width = 720, isTextOnly = false, ...hostContext } = {},
) {
  const { client, attempt } = connection;
  const uri = getToolUiResourceUri(
    (await client.listTools()).tools.find(({ name }) => name === tool),
  );
  const [{ text: html, _meta }] = (await client.readResource({ uri })).contents;
  assert.equal(_meta.ui.csp, undefined);
  const origin = await serveSite(t, {
    "/": { body: '<!doctype html><body style="margin: 0"><script src="/host.js"></script>' },
    "/host.js": {
      body: bundle.text,
      headers: { "content-type": "text/javascript; charset=utf-8" },
    },
    "/view": { body: html, headers: { "content-security-policy": DEFAULT_CSP } },
  });

  const page = await browser.newPage({ viewport: { width, height: 900 }, locale: "en-US" });
  const errors = [];
  const boardCalls = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on(
    "console",
    (line) => line.type() === "error" && !/404/.test(line.text()) && errors.push(line.text()),
  );
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  const passOn = (result) =>
    isTextOnly ? { content: result.content, isError: result.isError } : result;
  await page.exposeFunction("callTool", async (params) => {
    boardCalls.push(params.arguments);
    return passOn(await connection.attempt(params.name, params.arguments));
  });
  await page.goto(origin);
  const result = await attempt(tool, input);
  await page.evaluate((app) => window.showApp(app), {
    url: "/view",
    hostContext,
    input,
    result: passOn(result),
  });

  const view = page.frameLocator("iframe");
  return {
    page,
    view,
    /** The arguments of each call that the view has made. */
    boardCalls,
    state: result.structuredContent,
    press: (name) => view.getByRole("button", { name, exact: true }).click(),
    says: (selector, text) =>
      eventually(async () => assert.equal(await view.locator(selector).textContent(), text)),
    /** Waits until the view shows a tool's state, with the head drawn on its cell. */
    shows: ({ status, turn, score, snake: [head], width }) =>
      eventually(async () => {
        const shown = await view.locator("#board").evaluate((board, columns) => {
          const svg = board.querySelector("svg");
          const { e, f } = svg.querySelector(".head").transform.baseVal[0].matrix;
          const cell = (units) => Math.floor((units * columns) / svg.viewBox.baseVal.width);
          return { ...board.dataset, head: { x: cell(e), y: cell(f) } };
        }, width);
        assert.deepEqual(shown, { status, turn: `${turn}`, score: `${score}`, head });
      }),
  };
}
