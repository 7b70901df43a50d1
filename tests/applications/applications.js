// How each application is pointed at a model and given one prompt, with no person to ask.
import { join } from "node:path";

const installed = (...path) => join(import.meta.dirname, "node_modules", ...path);

/** By the name that `config` knows. `files` go in the home folder, beside the printed settings. */
export const APPLICATIONS = {
  "gemini-cli": (modelUrl, prompt) => ({
    command: [installed(".bin", "gemini"), "--model", "gemini-2.5-pro", "--prompt", prompt],
    env: { GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_API_KEY: "scripted", GEMINI_CLI_TRUST_WORKSPACE: "true" },
    files: {
      "work/.gemini/settings.json": { security: { auth: { selectedType: "gemini-api-key" } } },
    },
  }),
  codex: (modelUrl, prompt) => ({
    command: [
      ...[installed(".bin", "codex"), "exec", "--skip-git-repo-check", "--model", "scripted"],
      ...["--config", "model_provider=scripted"],
      ...["--config", `model_providers.scripted={name="scripted", base_url="${modelUrl}/v1", wire_api="responses"}`],
      prompt,
    ],
  }),
  opencode: (modelUrl, prompt) => ({
    command: [installed(`opencode-linux-${process.arch}`, "bin", "opencode"), "run", "--model", "scripted/model", prompt],
    env: { OPENCODE_DISABLE_MODELS_FETCH: "1" },
    files: {
      "work/opencode.json": {
        provider: { scripted: { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${modelUrl}/v1` }, models: { model: {} } } },
      },
    },
  }),
};
