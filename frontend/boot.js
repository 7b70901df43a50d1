// Starts the page's wasm program. The content security policy allows no inline script to do it.
try {
  const program = document.documentElement.dataset.program ?? "snake-frontend";
  /** @type {{ default: () => Promise<unknown> }} The bindings that wasm-bindgen generates. */
  const bindings = await import(`./${program}.js`);
  await bindings.default();
} catch (error) {
  document.getElementById("boot-failure")?.removeAttribute("hidden");
  throw error;
}

export {};
