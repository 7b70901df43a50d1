// A network link that is slow, or that dies.
import { once } from "node:events";
import { connect, createServer } from "node:net";

/** @import { AddressInfo, Socket } from "node:net" */

/**
 * Starts a proxy that delays every byte by `ms`, each way. `silence` makes its open connections
 * stop passing data without closing.
 *
 * @param {import("./relay.js").Scope} scope
 * @param {string} port
 * @param {number} ms
 */
export async function slowLink(scope, port, ms) {
  /** @type {Socket[]} */
  const sockets = [];
  const server = createServer((near) => {
    const far = connect(Number(port), "127.0.0.1");
    sockets.push(near, far);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on("data", (bytes) => setTimeout(() => to.write(bytes), ms));
      from.on("close", () => setTimeout(() => to.destroy(), ms)).on("error", () => {});
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  scope.after(() => {
    server.close();
    sockets.forEach((socket) => socket.destroy());
  });
  const url = `http://127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}/`;
  return { url, silence: () => sockets.forEach((socket) => socket.pause()) };
}
