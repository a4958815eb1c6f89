import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { afterAll } from "@jest/globals";
import type { Bridge } from "../../src/kit/index.js";
import type { Range } from "../../src/model/ranges.js";
import { readSettings } from "../../src/runtime/settings.js";
import { noFindings } from "../../src/sources/findings.js";
import { Sources } from "../../src/sources/sources.js";

/** Something on the chain. The payload's shape is the family's own. */
export interface Entry {
  position: number;
  txHash: string;
  payload;
}

/** A kind of service. Its transport is written from the service's code and docs; no recording of it exists. */
export interface Service {
  chain: string;
  setting: string;
  /** Its network's id. */
  network: string | number;
  /** A transaction's hash, as the service spells it. */
  hashOf(number: number): string;
  answer(node: Node, request: { method?: string; params?; url: URL; body? }): unknown;
}

/** A JSON-RPC error, or an HTTP one where `status` is given. */
export class Complaint {
  constructor(
    readonly body: unknown,
    readonly status?: number,
  ) {}
}

export const complain = (code: number, message: string, data?: string): never => {
  throw new Complaint({ code, message, data });
};

export const timeOf = (position: number) => 1_600_000_000 + position;
export const isoOf = (position: number) => new Date(timeOf(position) * 1000).toISOString();

export const URL_KEY = "k3y-0f-the-pr0vider";

const servers = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

/** One endpoint, which a test can prune, hold back, throttle and break. */
export class Node {
  url = "";
  oldest = 1;
  head: number;
  network: string | number;
  /** The most that a page holds, whatever was asked. */
  pageSize = 2;
  /** Every so many requests get a 429. */
  throttleEvery = Infinity;
  throttled = 0;
  /** Lists are answered with status 200 and an empty object. */
  isGarbling = false;
  /** Lists that reach this position are never answered. */
  hangsFrom = Infinity;
  hanging = 0;
  /** How far each list that was answered reached. */
  readonly listed: number[] = [];
  /** What contracts and accounts hold, by address. */
  state = {};
  #requests = 0;

  private constructor(
    readonly service: Service,
    readonly entries: Entry[],
  ) {
    this.head = Math.max(0, ...entries.map(({ position }) => position)) + 2000;
    this.network = service.network;
  }

  static async start(service: Service, entries: Entry[], changes: Partial<Node> = {}): Promise<Node> {
    const node = Object.assign(new Node(service, entries), changes);
    const server = createServer(async (request, response) => {
      const body = request.method === "POST" ? await json(request).catch(() => undefined) : undefined;
      const [status, reply] = await node.#reply(new URL(request.url.replace(`/${URL_KEY}`, "") || "/", node.url), body);
      // A bigint goes out as a bare number.
      const text = JSON.stringify(reply, (_, value) => (typeof value === "bigint" ? `<${value}>` : value));
      response.writeHead(status).end(text.replace(/"<(\d+)>"/g, "$1"));
    });
    servers.push(server.listen(0, "127.0.0.1"));
    await once(server, "listening");
    node.url = `http://127.0.0.1:${server.address().port}/${URL_KEY}`;
    return node;
  }

  /** What it has, in chain order. */
  get held(): Entry[] {
    return this.entries.filter(({ position }) => this.oldest <= position && position <= this.head);
  }

  /** Wraps the answer to the call that lists a range. */
  async list<T>(reach: number, answer: () => T): Promise<T | object> {
    if (reach >= this.hangsFrom) await new Promise(() => this.hanging++);
    this.listed.push(reach);
    return this.isGarbling ? {} : answer();
  }

  async #reply(url: URL, body): Promise<[number, unknown]> {
    if (++this.#requests % this.throttleEvery === 0) return [429, { error: `slow down (${++this.throttled})` }];
    const attempt = async (request) => {
      try {
        return await this.service.answer(this, { url, ...request });
      } catch (error) {
        if (error instanceof Complaint) return error;
        throw error;
      }
    };
    if (![body].flat()[0]?.jsonrpc) {
      const outcome = await attempt({ body });
      return outcome instanceof Complaint ? [outcome.status, outcome.body] : [200, outcome];
    }
    const call = async ({ id, method, params }) => {
      const outcome = await attempt({ method, params });
      return { jsonrpc: "2.0", id, ...(outcome instanceof Complaint ? { error: outcome.body } : { result: outcome }) };
    };
    return [200, await (Array.isArray(body) ? Promise.all(body.map(call)) : call(body))];
  }
}

function sourcesOf(...nodes: Node[]) {
  return new Sources(readSettings({ [nodes[0].service.setting]: nodes.map(({ url }) => url).join() }));
}

/** The product's source for these nodes, in their order. */
export const sourceOf = (...nodes: Node[]) => sourcesOf(...nodes).of(nodes[0].service.chain);

/** All that a bridge has in a range, in as many reads as it takes. */
export async function readAll(source, bridge: Bridge, { from, to }: Range) {
  const [reader] = await Promise.all([source.open(bridge), source.tip()]);
  const found = noFindings();
  while (from <= to) {
    const reading = await reader.read({ from, to }, {});
    for (const list of Object.keys(found)) found[list].push(...reading[list]);
    from = reading.range.to + 1;
  }
  return found;
}

/** What a bridge makes of some transactions in one block. */
export async function findIn(service: Service, bridge: Bridge, payloads: unknown[], state = {}) {
  const entries = payloads.map((payload, i) => ({ position: 100, txHash: service.hashOf(i), payload }));
  const sources = sourcesOf(await Node.start(service, entries, { state, pageSize: 1000 }));
  return readAll(sources.feeding(bridge, service.chain), bridge, { from: 100, to: 100 });
}
