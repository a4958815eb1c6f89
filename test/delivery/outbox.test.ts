import { describe, expect, test } from "@jest/globals";
import postgres from "postgres";
import { Tail } from "../../src/delivery/tail.js";
import { retentionOf } from "../../src/delivery/webhooks/backlog.js";
import { type Filter, isWanted } from "../../src/model/events.js";
import { Expired } from "../../src/model/fault.js";
import { DAY } from "../../src/model/time.js";
import { readSettings } from "../../src/runtime/settings.js";
import { currentBounds, eventsBetween, prune, sequence } from "../../src/store/delivery/outbox.js";
import { openIncidents } from "../../src/store/incidents.js";
import { rewind } from "../../src/store/revise.js";
import { freshDatabase } from "../support/database.js";
import { HEAD, numbers, told, Writer } from "./chain.js";

const { sql, url } = await freshDatabase();
const ACROSS = { from: HEAD - 10, to: HEAD + 10 };

/** A stream of the test's own, and its events. */
let streams = 0;
async function stream(options = {}, database = sql) {
  const bridge = `bridge${++streams}`;
  const writer = await Writer.open(database, { bridge, ...options });
  const events = async (filter: Filter = {}) =>
    (await eventsBetween(sql, 0, await sequence(sql))).filter((event) =>
      isWanted({ bridge: [bridge], ...filter }, event),
    );
  return { bridge, writer, events, heard: async (filter?: Filter) => (await events(filter)).map(told) };
}

describe("news", () => {
  test("begins above the head at which the stream was first followed", async () => {
    const { writer, heard } = await stream();
    await writer.append(ACROSS, [
      { n: 1, block: HEAD },
      { n: 2, block: HEAD + 1 },
    ]);
    expect(await heard()).toEqual(["created 2"]);
  });

  test("includes what is caught up on after an outage, and a transfer that is born final gives two events", async () => {
    const { writer, heard } = await stream();
    await writer.follow(90_000);
    await writer.append({ from: 5000, to: 6000 }, [{ n: 1, block: 5500 }], 89_000);
    expect(await heard()).toEqual(["created 1", "finalized 1"]);
  });

  test("leaves out what a backfill stored above a lagging head before the stream was followed", async () => {
    const { writer, heard } = await stream({ isFollowed: false });
    await writer.append(ACROSS, [{ n: 1, block: HEAD + 5 }]);
    await writer.follow(HEAD);
    await writer.reread(ACROSS, [{ n: 1, block: HEAD + 5 }], ACROSS.to);
    expect(await heard()).toEqual([]);
  });

  test("costs history no statement, whether it is written, priced, corrected or settled", async () => {
    const statements: string[] = [];
    const transform = { column: { from: postgres.toCamel }, undefined: null };
    const watched = postgres(url, { transform, debug: (_, query) => statements.push(query) });
    const { writer } = await stream({}, watched);
    const past = { from: 1, to: HEAD };
    await writer.append(past, [{ n: 1, block: 5, usd: null }]);
    await writer.price(1);
    await writer.reread(past, [{ n: 2, block: 5 }], HEAD);
    expect(statements.filter((query) => query.includes("outbox"))).toEqual([]);
    await writer.mine([3]);
    expect(statements.filter((query) => query.includes("outbox"))).toHaveLength(1);
    await watched.end();
  });
});

describe("a transfer that was announced", () => {
  const first = { n: 1, block: HEAD + 1 };

  test("is finalized once, however often it is read", async () => {
    const { writer, heard } = await stream();
    const moves = [{ n: 9, block: HEAD }, first, { n: 2, block: HEAD + 2 }];
    await writer.append(ACROSS, moves);
    await writer.reread(ACROSS, moves, HEAD + 1);
    await writer.reread(ACROSS, moves, HEAD + 1);
    expect(await heard()).toEqual(["created 1", "created 2", "finalized 1"]);
  });

  test("is reorged before its replacement is created", async () => {
    const { writer, events } = await stream();
    await writer.append(ACROSS, [first]);
    await writer.reread(ACROSS, [{ ...first, fork: 1 }]);
    const [created, reorged, replacement] = await events();
    expect(reorged).toMatchObject({
      type: "transfer.reorged",
      data: { ...created.data, status: "reorged", cause: "reorg" },
    });
    expect(replacement.type).toBe("transfer.created");
    expect(replacement.transferId).not.toBe(created.transferId);
  });

  test("is reorged when the chain becomes shorter than its block", async () => {
    const { writer, heard } = await stream();
    await writer.append(ACROSS, [first, { n: 2, block: HEAD + 5 }]);
    await rewind(sql, await writer.stream(), HEAD, HEAD + 2);
    expect(await heard()).toEqual(["created 1", "created 2", "reorged 2"]);
  });

  test("is corrected under its own id when a reindex maps it otherwise", async () => {
    const { writer, events } = await stream();
    await writer.append(ACROSS, [first], ACROSS.to);
    await writer.reread(ACROSS, [{ ...first, n: 2 }], ACROSS.to);
    const [, { data: before }, ...later] = await events();
    const { id, bridge, chain } = before;
    expect(later.map(({ type, data }) => [type, data])).toEqual([
      ["transfer.corrected", { id, bridge, chain, before, after: { ...before, amount: "2" } }],
    ]);
  });

  test("is not announced again by a write that is refused", async () => {
    const { writer, heard } = await stream();
    await writer.append(ACROSS, [first]);
    await expect(writer.append(ACROSS, [first])).rejects.toThrow("changed while it was being read");
    expect(await heard()).toEqual(["created 1"]);
  });
});

describe("a least USD value", () => {
  test("gets a transfer when its price comes, and those without one do not get it twice", async () => {
    const { writer, heard, events } = await stream();
    await writer.mine(
      [
        { n: 5, usd: null },
        { n: 50, usd: null },
      ],
      { isFinal: true },
    );
    expect(await heard({ minUsd: "100" })).toEqual([]);
    await writer.price(2, false);
    await writer.price(3);
    expect(await heard({ minUsd: "100" })).toEqual(["created 50", "finalized 50"]);
    expect((await events({ minUsd: "100" }))[0].data).toMatchObject({ usd: "100" });
    expect(await heard()).toEqual(["created 5", "finalized 5", "created 50", "finalized 50"]);
  });

  test("hears of the reorg of a transfer whose price has fallen below it since", async () => {
    const { writer, heard } = await stream();
    await writer.mine([{ n: 50, usd: null }]);
    await writer.price(2, false);
    await writer.price(1);
    await rewind(sql, await writer.stream(), HEAD, HEAD);
    expect(await heard({ minUsd: "100" })).toEqual(["created 50", "reorged 50"]);
  });
});

test("a stalled stream is announced once, also to filters on transfers", async () => {
  const { bridge, heard } = await stream();
  const trouble = { subject: `${bridge} on ethereum`, message: "" };
  for (const kind of ["stalled", "stalled", "quarantine"] as const) await openIncidents(sql, [{ kind, ...trouble }]);
  expect(await heard({ minUsd: "5", token: ["dai"] })).toEqual([`stalled ${bridge}`]);
  expect(await heard({ chain: ["base"] })).toEqual([]);
});

describe("a reader", () => {
  test("gets an event whose transaction began first and committed last", async () => {
    const { writer } = await stream();
    const [tail, { last }] = [new Tail(sql), await currentBounds(sql)];
    await sql.begin(async (slow) => {
      await slow`insert into bridges.outbox (type, data) values ('stream.stalled', '{"bridge": "slow"}')`;
      await writer.mine([1]);
      expect((await tail.after(last)).map(told)).toEqual(["created 1"]);
    });
    expect((await tail.after(last + 1)).map(told)).toEqual(["stalled slow"]);
  });

  test("gets all of several writers' events in order, beside other sequencers and from far behind", async () => {
    const { last } = await currentBounds(sql);
    const read = async (tail: Tail) => {
      const seqs = [last];
      while (seqs.length <= 3000) seqs.push(...(await tail.after(Number(seqs.at(-1)))).map(({ seq }) => seq));
      return seqs;
    };
    const write = async () => {
      const { writer } = await stream();
      for (let block = 0; block < 10; block++) await Promise.all([writer.mine(numbers(100)), sequence(sql)]);
    };
    const [live] = await Promise.all([read(new Tail(sql)), write(), write(), write()]);
    expect([live, await read(new Tail(sql))]).toEqual([numbers(3001, last), numbers(3001, last)]);
  });

  test("is told when its cursor is older than what is kept", async () => {
    const { writer } = await stream();
    const { last } = await currentBounds(sql);
    await writer.mine([1, 2]);
    await sql`update bridges.outbox set at = at - interval '2 days' where seq <= ${last}`;
    await sequence(sql);
    await prune(sql, DAY);
    expect(await currentBounds(sql)).toMatchObject({ pruned: last, last: last + 2 });
    expect((await new Tail(sql).after(last)).map(told)).toEqual(["created 1", "created 2"]);
    await expect(new Tail(sql).after(last - 1)).rejects.toThrow(Expired);
  });
});

test("events are kept for longer than the retries take, whatever the settings say", () => {
  const settings = readSettings({ EVENT_RETENTION_DAYS: "1", WEBHOOK_RETRY_SECONDS: `5, ${2 * DAY}` });
  expect(retentionOf(settings)).toBeGreaterThan(settings.WEBHOOK_DISABLE_AFTER_SECONDS + 2 * DAY);
});
