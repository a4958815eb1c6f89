import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import { WebSocket } from "ws";

export interface FeedMessage {
  id?: string;
  type: string;
  data: Record<string, unknown>;
}

export interface FeedClient {
  closed: Promise<unknown>;
  pause(): void;
  close(): void;
}

type Connect = (
  url: string,
  hear: (message: FeedMessage) => void,
  headers?: Record<string, string>,
) => Promise<FeedClient>;

const refusalOf = async (response: IncomingMessage) =>
  new Error(`${response.statusCode}: ${((await json(response)) as { message: string }).message}`);

/** Each rejects with the status and the message of a refusal. */
export const transports: Record<"SSE" | "WebSocket", Connect> = {
  async SSE(url, hear, headers) {
    const [response] = await once(get(url, { headers, agent: false }), "response");
    if (response.statusCode !== 200) throw await refusalOf(response);
    let rest = "";
    response.setEncoding("utf8").on("data", (text: string) => {
      const blocks = (rest + text).split("\n\n");
      rest = blocks.pop() ?? "";
      for (const block of blocks) {
        const [, id, type, data] = /^(?:id: (.*)\n)?event: (.*)\ndata: (.*)$/.exec(block) ?? [];
        if (data) hear({ id, type, data: JSON.parse(data).data });
      }
    });
    return {
      closed: new Promise((resolve) => response.on("error", resolve).on("close", resolve)),
      pause: () => response.pause(),
      close: () => response.destroy(),
    };
  },

  async WebSocket(url, hear, headers) {
    const socket = new WebSocket(url, { headers }).on("message", (text) => hear(JSON.parse(String(text))));
    await new Promise((resolve, reject) => {
      socket.on("open", resolve).on("error", reject);
      socket.on("unexpected-response", (_, response) => refusalOf(response).then(reject));
    });
    return {
      closed: new Promise((resolve) => socket.on("close", resolve)),
      pause: () => socket.pause(),
      close: () => socket.terminate(),
    };
  },
};
