// The two ways in which a feed's messages travel.
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Writable } from "node:stream";
import { WebSocketServer } from "ws";
import { asksForWebSocket } from "../http/listen.js";

/** Spelled once, for all clients. */
export interface Message {
  json: string;
  /** As a server-sent event. */
  sse: string;
}

/** `id` is where to resume after it. One without an id says how things stand now, and is not replayed. */
export function messageOf(type: string, data: object, id?: number, timestamp = new Date().toISOString()): Message {
  const json = JSON.stringify({ id: id?.toString(), type, timestamp, data });
  return { json, sse: `${id === undefined ? "" : `id: ${id}\n`}event: ${type}\ndata: ${json}\n\n` };
}

export interface Line {
  /** Where messages queue up when the client does not read. */
  readonly buffer: Writable;
  send(messages: readonly Message[]): void;
  end(): void;
}

const GOING_AWAY = 1001;

function eventStream(response: ServerResponse): Line {
  response.writeHead(200, {
    "content-type": "text/event-stream; charset=utf-8",
    // These two keep compression and proxies from holding events back.
    "cache-control": "no-store, no-transform",
    "x-accel-buffering": "no",
  });
  response.write("retry: 1000\n\n");
  return {
    buffer: response,
    send: (messages) => response.write(messages.map(({ sse }) => sse).join("")),
    end: () => response.end(),
  };
}

/** Clients have nothing to say, so a long message from one closes its socket. */
const handshakes = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: 1024, autoPong: false });

/** Calls `use` with a WebSocket if the request asks for one, and otherwise with server-sent events. */
export function openLine(request: IncomingMessage, response: ServerResponse, use: (line: Line) => void): void {
  if (!asksForWebSocket(request)) {
    use(eventStream(response));
    return;
  }
  const { socket } = request;
  response.detachSocket(socket);
  handshakes.handleUpgrade(request, socket, Buffer.alloc(0), (webSocket) => {
    webSocket.on("error", () => socket.destroy());
    // Pongs for a client that pings and never reads would pile up too.
    webSocket.on("ping", (data) => socket.writableNeedDrain || webSocket.pong(data));
    use({
      buffer: socket,
      send(messages) {
        socket.cork();
        for (const { json } of messages) webSocket.send(json);
        socket.uncork();
      },
      end() {
        webSocket.close(GOING_AWAY);
        socket.end();
      },
    });
  });
}
