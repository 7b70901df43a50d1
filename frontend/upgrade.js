// Keeps the page at the relay's version: both the copy that is open, and the one for offline use.

const RELOADED_FOR = `snake-mcp:${location.pathname}:reloaded.v1`;

/**
 * Compares versions whenever one of the page's sockets connects, which it must do anew after an
 * upgrade. A page that Trunk serves has no version, and is left alone.
 *
 * @param {Response} program The response that this page's wasm came in.
 */
export function followUpgrades(program) {
  const ownVersion = program.headers.get("snake-page-version");
  if (!ownVersion) return;
  // A failure means that the relay has gone again, and its return brings another comparison.
  addEventListener("relay-connected", () => compare(ownVersion).catch(() => {}));
}

/** @param {string} ownVersion */
async function compare(ownVersion) {
  /** @type {{ version: string }} */
  const { version } = await (await fetch("api/page")).json();
  await refreshOfflineCopy().catch(() => {});
  // A proxy that holds on to old files must not make the page reload for ever.
  if (version === ownVersion || sessionStorage.getItem(RELOADED_FOR) === version) return;
  while (document.querySelector("[data-unsaved]")) {
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
  sessionStorage.setItem(RELOADED_FOR, version);
  location.reload();
}

/** Browsers allow a service worker only over HTTPS and on localhost. An embed has no use for one. */
async function refreshOfflineCopy() {
  if (!navigator.serviceWorker || top !== self) return;
  const { active, installing, waiting } = await navigator.serviceWorker.register("service-worker.js");
  const channel = new MessageChannel();
  (installing ?? waiting ?? active)?.postMessage("refresh", [channel.port2]);
  await new Promise((resolve) => {
    channel.port1.onmessage = resolve;
    setTimeout(resolve, 5000);
  });
}
