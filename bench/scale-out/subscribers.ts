// Those who must hear of every transfer: a webhook, and clients of the live feed.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Webhook } from "standardwebhooks";
import type { TrueTransfer } from "../../src/local/generated/chain.js";
import type { Random } from "../../src/local/generated/random.js";
import { groupBy } from "../../src/model/collections.js";
import { atMost } from "../../src/runtime/async.js";
import type { Database } from "../../src/store/database.js";
import { type FeedClient, type FeedMessage, transports } from "../../test/delivery/feed-client.js";
import { expectSame } from "../../test/support/truth.js";
import type { Fleet } from "./fleet.js";

const EVENTS = ["transfer.created", "transfer.finalized", "transfer.reorged"];
const CHANGE_REPLICA_MS = 25_000;

export interface Subscriber {
  name: string;
  heard: FeedMessage[];
  /** What it had to get over. */
  summary(): string;
  close(): unknown;
}

/** It refuses one request in fifty, and drops repeats by their id, as the docs tell receivers to. */
export async function subscribeByWebhook(fleet: Fleet, random: Random): Promise<Subscriber> {
  const [heard, ids] = [[] as FeedMessage[], new Set<unknown>()];
  let [refused, repeats] = [0, 0];
  const server = createServer((request, response) => {
    const receive = (body: string) => {
      const event = new Webhook(secret).verify(body, request.headers as Record<string, string>) as FeedMessage;
      const id = request.headers["webhook-id"];
      if (random.chance(0.02)) {
        refused++;
        response.statusCode = 500;
      } else if (ids.has(id)) repeats++;
      else {
        ids.add(id);
        heard.push(event);
      }
      response.end();
    };
    // A worker that is killed leaves its requests unfinished.
    text(request).then(receive, () => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { secret } = (await fleet.post("/v1/webhooks", { url, events: EVENTS })) as { secret: string };
  return {
    name: "webhook",
    heard,
    summary: () => `${refused} refused, ${repeats} sent twice`,
    close: () => server.close().closeAllConnections(),
  };
}

/** It goes from one replica to the other, when its own stops and now and then besides, and resumes by its last id. */
export async function subscribeByFeed({ replicas }: Fleet, name: keyof typeof transports): Promise<Subscriber> {
  const heard: FeedMessage[] = [];
  const state = { after: "0", connections: 0, isOpen: true };
  const hear = (message: FeedMessage) => {
    state.after = message.id ?? state.after;
    if (EVENTS.includes(message.type)) heard.push(message);
  };
  const open = (turn: number) =>
    transports[name](`${replicas[turn % 2] ?? ""}/v1/feed?events=${EVENTS.join()}&after=${state.after}`, hear);

  let client: FeedClient | undefined = await open(name === "SSE" ? 0 : 1);
  async function roam(): Promise<void> {
    for (let turn = name === "SSE" ? 1 : 0; state.isOpen; turn++) {
      if (client) {
        state.connections++;
        await atMost(CHANGE_REPLICA_MS, client.closed);
        client.close();
        await client.closed;
      }
      await sleep(200);
      client = await open(turn).catch(() => undefined);
    }
    client?.close();
  }
  const roaming = roam();
  return {
    name,
    heard,
    summary: () => `${state.connections} connections`,
    close() {
      state.isOpen = false;
      client?.close();
      return roaming;
    },
  };
}

const facts = (keys: string[]) => keys.map((key) => ({ key, usd: 0 }));

/** It heard each event of the outbox once, and from the events alone it can rebuild what the chains hold. */
export async function checkSubscriber(
  subscriber: Subscriber,
  sql: Database,
  news: TrueTransfer[],
  finalized: Record<string, number>,
): Promise<string> {
  const { heard } = subscriber;
  const written = await sql<{ key: string }[]>`
    select type || ' ' || transfer_id as key from bridges.outbox where transfer_id is not null and earlier is null`;
  const keys = heard.map(({ type, data }) => `${type} ${String(data.id)}`);
  expectSame("events", facts(keys), facts(written.map(({ key }) => key)));

  const standing = [...groupBy(heard, ({ data }) => String(data.id))].flatMap(([id, events]) => {
    const story = events.map(({ type }) => type.replace("transfer.", "")).join(" ");
    assert.match(story, /^created( finalized)?( reorged)?$/, `Transfer ${id} was ${story}`);
    if (story.endsWith("reorged")) return [];
    const { bridge, chain, block, txHash, amount } = events[0]?.data ?? {};
    return [bridge, chain, block, txHash, amount, story.endsWith("finalized")].map(String).join(" ");
  });
  const truth = news.map(({ bridge, chain, block, txHash, amount }) =>
    [bridge, chain, block, txHash, amount, block <= Number(finalized[chain])].join(" "),
  );
  expectSame("announced transfers", facts(standing), facts(truth));
  return `${heard.length} events; ${subscriber.summary()}`;
}
