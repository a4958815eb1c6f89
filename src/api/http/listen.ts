import { once } from "node:events";
import { createServer, IncomingMessage, type RequestListener, ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { InputError, messageOf } from "../../model/fault.js";
import type { Settings } from "../../runtime/settings.js";

/** How long requests in flight get to finish, out of the 10 s in which the process must exit. */
const DRAIN_MS = 7000;
/** Longer than load balancers keep an idle connection, or they would reuse one as it closes. */
const KEEP_ALIVE_MS = 65_000;

export const asksForWebSocket = ({ method, headers }: IncomingMessage): boolean =>
  method === "GET" && headers.upgrade?.toLowerCase() === "websocket";

/** Node gives every offer of an upgrade to the `upgrade` event, and there a POST that offers HTTP/2 would lose its body. */
class Incoming extends IncomingMessage {
  get upgrade(): boolean {
    return asksForWebSocket(this);
  }

  set upgrade(_: unknown) {}
}

export async function listen(listener: RequestListener, { HOST, PORT }: Settings) {
  const sockets = new Set<Socket>();
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, IncomingMessage: Incoming }, listener).on(
    "connection",
    (socket) => {
      sockets.add(socket.once("close", () => sockets.delete(socket)));
    },
  );
  // A WebSocket's handshake is routed, limited and refused like any other request.
  server.on("upgrade", (request) => {
    const socket = request.socket.on("error", () => socket.destroy());
    const response = new ServerResponse(request).once("finish", () => socket.destroySoon());
    response.shouldKeepAlive = false;
    try {
      response.assignSocket(socket);
    } catch {
      // It was sent behind another request that is not yet answered.
      return void socket.destroy();
    }
    listener(request, response);
  });
  try {
    await once(server.listen(PORT, HOST), "listening");
  } catch (error) {
    throw new InputError(`The API cannot listen on ${HOST}:${PORT} (${messageOf(error)}). Set another PORT or HOST.`);
  }

  function closeIdle(): void {
    server.closeIdleConnections();
    // Browsers open connections ahead of need, and Node does not count those as idle.
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  }

  async function drain(): Promise<void> {
    // `close` ends only the connections that are idle at that moment. The others would be kept alive for more.
    server.prependListener("request", (_, response) => response.setHeader("connection", "close"));
    const sweep = setInterval(closeIdle, 50);
    const deadline = setTimeout(() => sockets.forEach((socket) => socket.destroy()), DRAIN_MS);
    await once(server.close(), "close");
    clearInterval(sweep);
    clearTimeout(deadline);
  }

  const { address, family, port } = server.address() as AddressInfo;
  return { url: `http://${family === "IPv6" ? `[${address}]` : address}:${port}`, drain };
}
