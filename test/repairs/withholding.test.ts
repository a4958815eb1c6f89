import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { release, withhold } from "../../src/ingest/withholding.js";
import { type Filter, isWanted } from "../../src/model/events.js";
import { hourOf } from "../../src/model/time.js";
import { extentOf } from "../../src/model/withholding.js";
import { eventsBetween, sequence } from "../../src/store/delivery/outbox.js";
import { mendTotals } from "../../src/store/rollups.js";
import { streamStatuses } from "../../src/store/status.js";
import { HEAD, type Move, Writer } from "../delivery/chain.js";
import { freshDatabase } from "../support/database.js";
import { pictureOf } from "./subscriber.js";

const { sql } = await freshDatabase();
const BY = { by: "the test" };
const ALL = { from: HEAD + 1, to: HEAD + 20 };

let streams = 0;
async function stream() {
  const bridge = `bridge${++streams}`;
  const writer = await Writer.open(sql, { bridge });
  const start = await sequence(sql);
  const events = async (filter: Filter = {}) =>
    (await eventsBetween(sql, start, await sequence(sql))).filter((event) => isWanted(filter, event));
  return {
    writer,
    events,
    heard: async (filter?: Filter) =>
      (await events(filter)).map(({ type, data }) => `${type.split(".")[1]} ${(data.before ?? data).amount}`),
    hold: async (from: number, to?: number) => {
      const extent = extentOf({ block: HEAD + from }, to === undefined ? undefined : { block: HEAD + to });
      return (await withhold(sql, [writer.key], extent, BY))[0].id;
    },
    counted: () => sql`
      select id::text, amount, status from bridges.transfers
      where bridge = ${bridge} and status in ('confirming', 'finalized') order by amount, id`,
    total: async () => {
      const [sums] = await sql`
        select coalesce(sum(deposit_txs), 0)::int as transfers, coalesce(sum(deposit_usd), 0)::float8 as usd
        from bridges.volumes where bridge = ${bridge}`;
      return sums;
    },
  };
}

const at = (block: number, more = {}) => ({ n: block, block: HEAD + block, ...more });

test("a transfer under two withholdings comes back with the second release", async () => {
  const { writer, hold, total, heard } = await stream();
  await writer.append(ALL, [at(1), at(2), at(3), at(4)]);
  const [first, second] = [await hold(1, 2), await hold(2, 3)];
  expect(await hold(2, 3)).toBe(second);
  expect(await total()).toEqual({ transfers: 1, usd: 1 });
  await release(sql, [first], BY);
  expect(await total()).toEqual({ transfers: 2, usd: 2 });
  await expect(release(sql, [second, first], BY)).rejects.toThrow(`There is no withholding ${first}`);
  await release(sql, [second], BY);
  expect(await total()).toEqual({ transfers: 4, usd: 4 });
  expect((await heard()).slice(4).join()).toBe("withheld 1,withheld 2,withheld 3,released 1,released 2,released 3");
});

test("what arrives, is priced and becomes final while withheld is told only at the release", async () => {
  const { writer, total, heard, events } = await stream();
  const [{ id }] = await withhold(sql, [writer.key], extentOf({ time: writer.time }, undefined), BY);
  await writer.append(ALL, [at(5, { usd: null })]);
  await writer.price(2);
  await writer.reread(ALL, [at(5)], ALL.to);
  expect([await total(), await heard()]).toEqual([{ transfers: 0, usd: 0 }, []]);
  const status = (await streamStatuses(sql)).find(({ bridge }) => bridge === writer.key.bridge);
  expect(status).toMatchObject({ transfers: 0, withheld: [{ id, from: writer.time, to: null }] });
  await release(sql, [id], BY);
  expect([await total(), await heard()]).toEqual([{ transfers: 1, usd: 10 }, ["created 5", "finalized 5"]]);
  expect((await events())[0].data).toMatchObject({ usd: "10" });
});

test("a range of times stops short of its end", async () => {
  const { writer, total } = await stream();
  await writer.append(ALL, [at(1)]);
  await withhold(sql, [writer.key], extentOf({ time: writer.time - 60 }, { time: writer.time }), BY);
  expect((await total()).transfers).toBe(1);
});

test("a correction made while withheld is told at the release, and so is finality", async () => {
  const { writer, hold, heard } = await stream();
  await writer.append(ALL, [at(1)]);
  const id = await hold(1);
  await writer.reread(ALL, [at(1, { n: 7, usd: 500 })], ALL.to);
  expect(await heard()).toEqual(["created 1", "withheld 1"]);
  await release(sql, [id], BY);
  expect((await heard()).slice(2)).toEqual(["corrected 1", "released 7", "finalized 7"]);
  expect(await heard({ minUsd: "100" })).toEqual(["corrected 1", "released 7", "finalized 7"]);
});

test("whoever heard of a large transfer hears that it was corrected to a small one", async () => {
  const { writer, heard } = await stream();
  await writer.append(ALL, [at(1, { usd: 500 })]);
  await writer.reread(ALL, [at(1, { n: 2, from: `0x${"9".repeat(40)}` })]);
  expect(await heard({ minUsd: "100" })).toEqual(["created 1", "corrected 1"]);
  expect(await heard({ address: ["9".repeat(40)] })).toEqual(["corrected 1"]);
});

const block = fc.integer({ min: 1, max: 6 });
const step = fc.oneof(
  fc.record({ kind: fc.constant("hold"), from: block, size: fc.option(fc.nat(3), { nil: undefined }) }),
  fc.record({ kind: fc.constant("release"), which: fc.nat() }),
  fc.record({ kind: fc.constantFrom("mine", "mine", "correct", "fork", "finalize", "price"), block }),
);

test("through any order of writes, withholdings and releases, totals and subscribers have just what is not withheld", () =>
  fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 16 }), async (steps) => {
      const { writer, hold, counted, total, events } = await stream();
      const moves: Move[] = [];
      const held = new Map<number, (move: Move) => boolean>();
      let [n, finalized] = [0, 0];
      const mine = async () => {
        const move = at(moves.length + 1, { n: ++n, usd: n % 3 ? 1 : null });
        moves.push(move);
        await writer.append({ from: move.block, to: move.block }, [move], finalized);
      };
      const reread = () => writer.reread({ from: HEAD + 1, to: HEAD + moves.length }, moves, finalized);
      const check = async () => {
        const rows = [...(await counted())];
        const due = moves.filter((move) => ![...held.values()].some((holds) => holds(move)));
        expect(rows.map(({ amount }) => Number(amount))).toEqual(due.map(({ n }) => n).sort((a, b) => a - b));
        expect((await total()).transfers).toBe(due.length);
        expect(await mendTotals(sql, (await writer.stream()).id, [hourOf(writer.time)])).toBe(false);
        const picture = [...pictureOf(await events()).values()].map(({ id, amount, status }) => ({
          id,
          amount,
          status,
        }));
        expect(picture.sort((a, b) => a.amount - b.amount)).toEqual(rows);
      };
      await mine();
      await mine();
      for (const { kind, ...given } of steps) {
        const move = moves[given.block % moves.length];
        const id = [...held.keys()][given.which % held.size];
        if (kind === "hold") {
          const to = given.size === undefined ? undefined : given.from + given.size;
          held.set(await hold(given.from, to), ({ block }) => block >= HEAD + given.from && block <= HEAD + (to ?? 99));
        } else if (kind === "release" && held.delete(id)) await release(sql, [id], BY);
        else if (kind === "mine") await mine();
        else if (kind === "price") await writer.price(2);
        else if (kind !== "release") {
          if (kind === "finalize") finalized = Math.max(finalized, move.block);
          else Object.assign(move, { n: ++n }, kind === "fork" && { fork: n });
          await reread();
        }
        await check();
      }
      await release(sql, [...held.keys()], BY);
      held.clear();
      await check();
      expect(await sql`select from bridges.told where stream_id = ${(await writer.stream()).id}`).toHaveLength(0);
    }),
    { seed: 10, numRuns: 15 },
  ));
