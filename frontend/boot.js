// The content security policy allows no inline script, so the page is started from this file.
try {
  const glue = `./${document.documentElement.dataset.program ?? "snake-frontend"}.js`; // Made by the build.
  /** @type {{ default: () => Promise<unknown> }} */
  const page = await import(glue);
  await page.default();
} catch (error) {
  document.getElementById("boot-failure")?.removeAttribute("hidden");
  throw error;
}

export {};
