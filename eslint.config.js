import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "dist/"] },
  js.configs.recommended,
  { files: ["frontend/**", "crates/**", "server/**"], languageOptions: { globals: globals.browser } },
  { files: ["packaging/**"], languageOptions: { globals: globals.node } },
  // Browser tests hand functions to the page, so they see both worlds.
  { files: ["tests/**", "bench/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
