// The official TypeScript client.
import assert from "node:assert/strict";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

import { BINARY, ENV, tempFolder } from "./relay.js";

/** @import { Scope } from "./relay.js" */

/**
 * @param {Scope} scope
 * @param {import("@modelcontextprotocol/sdk/shared/transport.js").Transport} transport
 * @param {string} name
 */
async function connect(scope, transport, name) {
  const client = new Client({ name, version: "1.0.0" });
  scope.after(() => client.close());
  await client.connect(transport);
  return {
    client,
    /**
     * Calls a tool that must not refuse, and returns the state.
     *
     * @param {string} tool
     * @param {Record<string, unknown>} args
     * @returns {Promise<any>}
     */
    async call(tool, args = {}) {
      const result = await client.callTool({ name: tool, arguments: args });
      assert.ok(!result.isError, `${tool}: ${JSON.stringify(result.content)}`);
      return result.structuredContent;
    },
  };
}

/**
 * @param {Scope} scope
 * @param {string} pageUrl
 * @param {{ name?: string, token?: string }} options
 */
export function httpClient(scope, pageUrl, { name = "test client", token } = {}) {
  const headers = token ? { Authorization: `Bearer ${token}` } : undefined;
  return connect(
    scope,
    new StreamableHTTPClientTransport(new URL("mcp", pageUrl), { requestInit: { headers } }),
    name,
  );
}

/**
 * @param {Scope} scope
 * @param {string} url
 */
export function sseClient(scope, url) {
  return connect(scope, new SSEClientTransport(new URL(url)), "test client");
}

/**
 * Launches `snake-mcp stdio`.
 *
 * @param {Scope} scope
 * @param {{ name?: string, dataDir?: string }} options
 */
export function stdioClient(scope, { name = "test client", dataDir = tempFolder() } = {}) {
  const args = ["stdio", "--port", "0", "--data-dir", dataDir];
  return launchedClient(scope, { command: BINARY, args, env: ENV }, name);
}

/**
 * Launches any server, outside the checkout.
 *
 * @param {Scope} scope
 * @param {{ command: string, args: string[], env: Record<string, string> }} settings
 */
export function launchedClient(scope, settings, name = "test client") {
  return connect(
    scope,
    new StdioClientTransport({ ...settings, cwd: tempFolder(), stderr: "ignore" }),
    name,
  );
}

/** @type {Record<string, [number, number]>} */
const OFFSETS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] };

/**
 * The safe move that ends nearest to food, judged from a tool's result alone.
 *
 * @param {any} state
 * @returns {string}
 */
export function greedyMove({ snake: [head], food, safe_moves: safe, direction }) {
  /** @param {string} move */
  const distance = (move) => {
    const x = head.x + OFFSETS[move][0];
    const y = head.y + OFFSETS[move][1];
    return Math.min(
      ...food.map((/** @type {any} */ cell) => Math.abs(cell.x - x) + Math.abs(cell.y - y)),
    );
  };
  return [...safe].sort((a, b) => distance(a) - distance(b))[0] ?? direction;
}
