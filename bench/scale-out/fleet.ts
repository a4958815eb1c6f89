// The product's processes. The first worker and the first replica are spared until the end, to show any leak.
import assert from "node:assert/strict";
import type { Random } from "../../src/local/generated/random.js";
import { freePort } from "../../src/local/ports.js";
import type { Environment } from "../../src/runtime/settings.js";
import type { Command, Product } from "../../test/support/product.js";
import { eventually } from "../../test/support/waiting.js";

const ADMIN_TOKEN = "a-token-for-the-scale-out-run";
const STOP_MS = 10_000;

/** Their answers depend on the stored transfers and the hour alone. */
export const READS = [
  "/bridges?includeChains=true",
  "/bridgechains",
  "/bridgevolume/all",
  "/bridgevolume/base",
  "/netflows/week",
  "/v1/volumes?interval=hour&groupBy=bridge,chain&from=30d",
  "/v1/tokens",
  "/v1/transfers?limit=200",
  "/v1/transfers?status=reorged",
  "/transactions/all?limit=200",
];

export interface Memory {
  name: string;
  samples: { rss: number; heap: number }[];
}

class Member {
  #command?: Command;

  constructor(
    readonly name: string,
    readonly url: string,
    private readonly launch: () => Command,
  ) {}

  async start(): Promise<void> {
    this.#command = this.launch();
    await eventually(async () => assert((await fetch(`${this.url}/health/ready`)).ok, `${this.name} is not ready`));
  }

  async stop(signal: NodeJS.Signals): Promise<void> {
    assert((await fetch(`${this.url}/health`).catch(() => undefined))?.ok, `${this.name} died by itself`);
    const since = Date.now();
    const code = await this.#command?.stop(signal);
    const ms = Date.now() - since;
    if (signal === "SIGTERM") assert(code === 0 && ms < STOP_MS, `${this.name} exited with ${code} after ${ms} ms`);
  }

  async restart(signal: NodeJS.Signals): Promise<void> {
    await this.stop(signal);
    await this.start();
  }

  get memory(): Memory {
    const lines = [...(this.#command?.output ?? "").matchAll(/^memory (\d+) (\d+)$/gm)];
    return { name: this.name, samples: lines.map(([, rss, heap]) => ({ rss: Number(rss), heap: Number(heap) })) };
  }
}

export class Fleet {
  readonly #spared: Member[];
  readonly #rolling: Member[];
  readonly replicas: string[];
  #restarts = 0;

  private constructor(workers: Member[], replicas: Member[]) {
    this.#spared = [...workers.slice(0, 1), ...replicas.slice(0, 1)];
    this.#rolling = [...workers.slice(1), ...replicas.slice(1)];
    this.replicas = replicas.map(({ url }) => url);
  }

  static async start(product: Product, environment: Environment): Promise<Fleet> {
    const shared = { ...environment, ADMIN_TOKEN, WEBHOOK_ALLOW_PRIVATE: "true", WEBHOOK_RETRY_SECONDS: "1,2" };
    const NODE_OPTIONS = `--expose-gc --import=${new URL("gauge.js", import.meta.url).href}`;
    const enrol = (command: string, portSetting: string) => async (number: number) => {
      const port = await freePort();
      const member = new Member(`${command} ${number}`, `http://127.0.0.1:${port}`, () => {
        product.settings = { ...shared, NODE_OPTIONS, [portSetting]: String(port) };
        const started = product.start(command);
        product.settings = shared;
        return started;
      });
      await member.start();
      return member;
    };
    product.settings = shared;
    await product.run("migrate");
    const workers = await Promise.all([1, 2, 3].map(enrol("worker", "WORKER_HEALTH_PORT")));
    return new Fleet(workers, await Promise.all([1, 2].map(enrol("serve", "PORT"))));
  }

  /** Three members and two signals, so each member meets both. */
  async restartNext(): Promise<string> {
    const turn = this.#restarts++;
    const [member, signal] = [this.#rolling[turn % this.#rolling.length], turn % 2 ? "SIGKILL" : "SIGTERM"] as const;
    await member?.restart(signal);
    return `${member?.name ?? ""} by ${signal}`;
  }

  memoryOfSpared(): Memory[] {
    return this.#spared.map(({ memory }) => memory);
  }

  async restartSpared(): Promise<number> {
    for (const member of this.#spared) await member.restart("SIGKILL");
    return this.#spared.length;
  }

  async stop(): Promise<string> {
    const members = [...this.#spared, ...this.#rolling];
    await Promise.all(members.map((member) => member.stop("SIGTERM")));
    return `all ${members.length} exit 0 on SIGTERM, within ${STOP_MS / 1000} s`;
  }

  /** Like a load balancer, it turns to the other replica only if the connection fails. */
  async #ask(path: string, request?: RequestInit): Promise<Response> {
    const [first = "", second = ""] = this.replicas;
    return fetch(second + path, request).catch(() => fetch(first + path, request));
  }

  async post(path: string, body: object): Promise<unknown> {
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
    const reply = await this.#ask(path, { method: "POST", headers, body: JSON.stringify(body) });
    const text = await reply.text();
    assert(reply.ok, `POST ${path} gave ${reply.status}: ${text}`);
    return JSON.parse(text);
  }

  /** Reads from each replica, and returns how many answered. Only one that restarts may fail to, and none may refuse. */
  async read(random: Random): Promise<number> {
    const path = random.pick(READS);
    const ask = async (url: string) => {
      const reply = await fetch(url + path);
      return { status: reply.status, text: await reply.text() };
    };
    const replies = await Promise.allSettled(this.replicas.map(ask));
    assert.equal(replies[0]?.status, "fulfilled", `The spared replica did not answer ${path}`);
    const answered = replies.flatMap((reply) => (reply.status === "fulfilled" ? reply.value : []));
    for (const { status, text } of answered) assert.equal(status, 200, `${path} gave ${status}: ${text.slice(0, 200)}`);
    return answered.length;
  }
}
