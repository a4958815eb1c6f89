import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { InputError } from "../../model/fault.js";
import { dayOf, END_OF_TIME } from "../../model/time.js";
import { ask, jsonOf, type Reply } from "../../runtime/http.js";
import { explain, guardUrl, siteOf } from "../../runtime/secrets.js";

/** It may still be serving its users. */
const PAUSE_MS = 250;
const TRIES = 4;
const LONGEST_WAIT_MS = 60_000;

const listing = z.object({ bridges: z.array(z.object({ id: z.int(), name: z.string() })) });

const figure = z.coerce.number();
const series = z.array(
  z.object({
    date: z.coerce.number().min(0).max(END_OF_TIME).transform(dayOf),
    depositUSD: figure,
    withdrawUSD: figure,
    depositTxs: figure,
    withdrawTxs: figure,
  }),
);

/** A running bridges-server, asked one question at a time. */
export class OldApi {
  readonly #root: URL;
  #askAt = 0;

  constructor(typed: string) {
    const url = typed.trim();
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
      throw new InputError("Give the root of bridges-server's API as a URL, such as https://bridges.example.");
    guardUrl(url);
    this.#root = new URL(url);
  }

  async bridges() {
    return (await this.#get("/bridges", {}, listing)).bridges;
  }

  /** Of all routes, only this one gives a bridge's observed rows, neither mirrored nor halved. */
  days(id: number) {
    return this.#get("/bridgevolume/all", { id: String(id) }, series);
  }

  async #get<T>(path: string, query: Record<string, string>, shape: z.ZodType<T>): Promise<T> {
    const url = new URL(this.#root);
    url.pathname = url.pathname.replace(/\/*$/, path);
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    const where = `${path} at ${siteOf(url.href)}`;
    const reply = await this.#ask(url.href).catch((error: unknown) => {
      throw new InputError(`${where} did not answer (${explain(error)}). Start it, or correct the URL.`);
    });
    const { data } = shape.safeParse(jsonOf(reply));
    if (reply.status === 200 && data) return data;
    if (isPassing(reply)) throw new InputError(`${where} answered with HTTP ${reply.status}. Try again later.`);
    const what = reply.status === 200 ? "did not answer as bridges-server does" : `answered with HTTP ${reply.status}`;
    throw new InputError(`${where} ${what}. Give the URL under which its /bridges is found.`);
  }

  async #ask(url: string): Promise<Reply> {
    for (let tries = 1; ; tries++) {
      await sleep(Math.max(0, this.#askAt - Date.now()));
      const reply = await ask(url, { timeoutMs: 60_000 });
      const waitMs = isPassing(reply) ? (reply.retryAfterMs ?? PAUSE_MS * 2 ** tries) : PAUSE_MS;
      if (waitMs > LONGEST_WAIT_MS) throw new Error("it asks for a pause of over a minute");
      this.#askAt = Date.now() + waitMs;
      if (!isPassing(reply) || tries === TRIES) return reply;
    }
  }
}

const isPassing = ({ status }: Reply) => status === 429 || status >= 500;
