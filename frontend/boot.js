// Starts the page's wasm program. The content security policy allows no inline script to do it.
import { followUpgrades } from "./upgrade.js";

const bindingsUrl = "./snake-frontend.js";
try {
  const program = fetch("./snake-frontend_bg.wasm");
  /** @type {{ default: (options: { module_or_path: Response }) => Promise<unknown> }} The bindings that wasm-bindgen generates. */
  const bindings = await import(bindingsUrl);
  followUpgrades(await program);
  await bindings.default({ module_or_path: await program });
} catch (error) {
  document.getElementById("boot-failure")?.removeAttribute("hidden");
  throw error;
}
