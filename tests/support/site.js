// Another site on loopback, from which a page in Chromium talks to the relay.
import { once } from "node:events";
import { createServer } from "node:http";

/** Serves `files`, a map from path to `{ body, headers }`, and returns the site's origin. */
export async function serveSite(t, files) {
  const server = createServer((request, response) => {
    const file = files[request.url];
    response
      .writeHead(file ? 200 : 404, { "content-type": "text/html; charset=utf-8", ...file?.headers })
      .end(file?.body);
  });
  t.after(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
