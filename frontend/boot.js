// Starts the page's wasm program. The content security policy allows no inline script to do it.
const bindingsUrl = "./snake-frontend.js";

try {
  /** @type {{ default: () => Promise<unknown> }} The bindings that wasm-bindgen generates. */
  const bindings = await import(bindingsUrl);
  await bindings.default();
} catch (error) {
  document.getElementById("boot-failure")?.removeAttribute("hidden");
  throw error;
}

export {};
