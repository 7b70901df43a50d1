// Lets the page open while its relay cannot be reached.
//
// The network always comes first, so a relay that answers never shows an older page. The offline
// copy is one whole version, in a cache of its own, because a script and a wasm program of
// different versions do not work together. It is deleted as soon as the relay has another version.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const ROOT = worker.registration.scope;
const CACHE_PREFIX = `snake-mcp ${ROOT} `;
const VERSION_HEADER = "snake-page-version";
const PAGE_FILE = /^([^/]+\.(js|wasm|svg|png|webmanifest)|styles\/[^/]+)$/;
/** A relay that is out of reach often does not refuse a connection, but leaves it hanging. */
const PATIENCE_MS = 4000;

/** @type {Set<string>} The pages that were opened from the copy, and so get all their files from it. */
const offlinePages = new Set();

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("message", (event) => {
  const done = refresh().catch(() => {});
  event.waitUntil(done.then(() => event.ports[0]?.postMessage("done")));
});

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const address = request.url.split(/[?#]/)[0];
  if (request.method !== "GET" || !address.startsWith(ROOT)) return;
  if (request.mode === "navigate") {
    if (address === ROOT) event.respondWith(openPage(event));
  } else if (PAGE_FILE.test(address.slice(ROOT.length))) {
    event.respondWith(loadFile(event, address));
  }
});

/** @param {FetchEvent} event */
async function openPage(event) {
  const fromRelay = fetch(event.request);
  /** @type {Promise<undefined>} */
  const impatience = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fromRelay.catch(() => undefined), impatience]);
  // A proxy answers with a server error while the relay behind it is down.
  if (response && response.status < 500) {
    const version = response.headers.get(VERSION_HEADER);
    if (version) await deleteCopiesExcept(version);
    // Another program now has this address, and its pages are not ours to replace.
    else if (response.ok) event.waitUntil(uninstall());
    return response;
  }
  const copy = await fromCopy(ROOT);
  if (copy) offlinePages.add(event.resultingClientId);
  return copy ?? fromRelay;
}

/**
 * @param {FetchEvent} event
 * @param {string} address
 */
async function loadFile(event, address) {
  const copy = offlinePages.has(event.clientId) && (await fromCopy(address));
  if (copy) return copy;
  const response = await fetch(event.request).catch(() => Response.error());
  const hasFailed = response.type === "error" || response.status >= 500;
  return (hasFailed && (await fromCopy(address))) || response;
}

/** @param {string} address */
async function fromCopy(address) {
  for (const name of await ownCaches()) {
    const cache = await caches.open(name);
    if (await isComplete(cache)) return cache.match(address, { ignoreVary: true });
  }
  return undefined;
}

/** Replaces the copy with the relay's version of the page. */
async function refresh() {
  /** @type {{ version: string, files: string[] }} */
  const { version, files } = await (await fetch(`${ROOT}api/page`)).json();
  await deleteCopiesExcept(version);
  const cache = await caches.open(CACHE_PREFIX + version);
  /** @param {string} file */
  const store = async (file) => {
    const response = await fetch(ROOT + file);
    if (response.headers.get(VERSION_HEADER) !== version) throw new Error(`${file} has changed`);
    await cache.put(ROOT + (file === "index.html" ? "" : file), response);
  };
  if (!(await isComplete(cache))) {
    await Promise.all(files.filter((file) => file !== "index.html").map(store));
    await store("index.html");
  }
}

/** @param {string} [version] */
async function deleteCopiesExcept(version) {
  const others = (await ownCaches()).filter((name) => name !== CACHE_PREFIX + version);
  await Promise.all(others.map((name) => caches.delete(name)));
}

/**
 * The document is stored last, so a cache that has it has every file.
 *
 * @param {Cache} cache
 */
async function isComplete(cache) {
  return Boolean(await cache.match(ROOT, { ignoreVary: true }));
}

async function uninstall() {
  await worker.registration.unregister();
  await deleteCopiesExcept();
}

async function ownCaches() {
  return (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX));
}
