// Writes the MCP registry's server.json for the bundles in a folder, and prints its path.
// usage: node describe.js FOLDER
import { existsSync } from "node:fs";
import { join } from "node:path";

import { DESCRIPTION, PLATFORMS, REGISTRY_NAME, REPOSITORY, VERSION, sha256, writeJson } from "./release.js";

const folder = process.argv[2];
const url = `https://github.com/${REPOSITORY}`;
const transport = { type: "stdio" };
const bundles = PLATFORMS.map(({ label }) => `snake-mcp-${VERSION}-${label}.mcpb`).filter((name) => existsSync(join(folder, name)));

writeJson(join(folder, "server.json"), {
  $schema: "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
  name: REGISTRY_NAME,
  title: "Snake",
  description: DESCRIPTION,
  version: VERSION,
  repository: { url, source: "github" },
  packages: [
    {
      registryType: "npm",
      identifier: "snake-mcp",
      version: VERSION,
      transport,
      packageArguments: [{ type: "positional", value: "stdio" }],
    },
    ...bundles.map((name) => ({
      registryType: "mcpb",
      identifier: `${url}/releases/download/v${VERSION}/${name}`,
      version: VERSION,
      fileSha256: sha256(join(folder, name)),
      transport,
    })),
  ],
});
console.log(join(folder, "server.json"));
