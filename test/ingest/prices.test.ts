import { expect, test } from "@jest/globals";
import { Router } from "express";
import { priceTransfers } from "../../src/ingest/pricing.js";
import { retryUnpriced, rollUpHour } from "../../src/ingest/rollups.js";
import { listen } from "../../src/local/generated/world.js";
import { DAY, END_OF_TIME, HOUR, hourOf, now } from "../../src/model/time.js";
import { Coins } from "../../src/prices/coins.js";
import { loadStream } from "../../src/store/streams.js";
import { append } from "../../src/store/write.js";
import { ingestRig, STREAM } from "../support/ingest.js";

const USDC = "0xa0b86991c6218b36c1d19d4a2e9eb0ce3606eb48";
const OLD = 1_700_000_000;

/** A coins API whose every coin has 18 decimals, and whose records come from `record`. */
async function coinsWith(record) {
  const requests = [];
  const server = await listen(
    Router()
      .get("/prices/current/:keys", ({ params }, response) => {
        response.json({
          coins: Object.fromEntries(params.keys.split(",").map((key) => [key, { symbol: "X", decimals: 18 }])),
        });
      })
      .get("/batchHistorical", ({ query, url }, response) => {
        requests.push(url);
        const pricesOf = (key, times) => times.flatMap((time) => record(key, time) ?? []).reverse();
        const asked = Object.entries(JSON.parse(query.coins));
        response.json({
          coins: Object.fromEntries(asked.map(([key, times]) => [key, { prices: pricesOf(key, times) }])),
        });
      }),
  );
  return { ...server, requests };
}

async function withPrices(record, use) {
  const [{ sql, servicesWith }, coins] = await Promise.all([ingestRig(), coinsWith(record)]);
  const services = servicesWith(undefined, { COINS_API: coins.url });
  let position = 0;
  async function store(token, amount, time) {
    const transfers = [
      {
        position: ++position,
        time,
        txHash: "0x01",
        origin: 0,
        ordinal: 0,
        isDeposit: true,
        token,
        amount,
        countsAs: 1,
      },
    ];
    const reading = { range: { from: position, to: position }, transfers, quarantined: [], passed: [] };
    const priced = await priceTransfers(services, "ethereum", transfers, 60_000);
    await append(sql, {
      stream: await loadStream(sql, STREAM),
      reading,
      finalized: position,
      isRepair: false,
      ...priced,
    });
  }
  const values = async () =>
    (await sql`select usd_value::float8 as usd from bridges.transfers order by block_number`).map(({ usd }) => usd);
  await use({ sql, services, store, values }).finally(coins.close);
}

test.each([
  ["a plain record", { price: 2, confidence: 0.5 }, 10n ** 6n, 2],
  ["a record with no confidence given", { price: 2 }, 10n ** 6n, 2],
  ["low confidence", { price: 2, confidence: 0.49 }, 10n ** 6n, null],
  ["a distressed token's price of zero", { price: 0, confidence: 1.01 }, 10n ** 6n, null],
  ["a record more than six hours off", { price: 2, timestamp: OLD - 7 * HOUR }, 10n ** 6n, null],
  ["exactly $10 billion", { price: 1 }, 10n ** 16n, 1e10],
  ["over $10 billion", { price: 1 }, 2n ** 256n - 1n, null],
])("the value of a transfer, given %s", async (_, record, amount, usd) => {
  await withPrices(
    (_key, timestamp) => ({ timestamp, ...record }),
    async ({ sql, store, values }) => {
      await store(USDC, amount, OLD);
      expect(await values()).toEqual([usd]);
      expect([...(await sql`select deposit_txs::int, deposit_usd::float8 from bridges.volumes`)]).toEqual([
        { depositTxs: 1, depositUsd: usd ?? 0 },
      ]);
    },
  );
});

test("a remapped token has its stand-in's price and its own decimals, and a blocklisted one has no value", async () => {
  const prices = { "coingecko:internet-computer": 5, [`ethereum:${USDC}`]: 1 };
  await withPrices(
    (key, timestamp) => ({ timestamp, price: prices[key] ?? 1000 }),
    async ({ store, values }) => {
      await store("0x00f3c42833c3170159af4e92dbb451fb3f708917", 3n * 10n ** 8n, OLD);
      await store("0xdf0770df86a8034b3efef0a1bb3c889b8332ff56", 7n * 10n ** 6n, OLD);
      await store("0x6adb2e268de2aa1abf6578e4a8119b960e02928f", 10n ** 18n, OLD);
      expect(await values()).toEqual([15, 7, null]);
    },
  );
});

test("the hourly rollup settles a provisional price, and leaves a final one", async () => {
  let price = 1;
  await withPrices(
    (_key, timestamp) => ({ timestamp, price }),
    async ({ sql, services, store, values }) => {
      await store(USDC, 10n ** 6n, hourOf(now()) - DAY);
      await store(USDC, 10n ** 6n, now());
      price = 3;
      await rollUpHour(services, new AbortController().signal);
      expect(await values()).toEqual([1, 3]);
      expect((await sql`select sum(deposit_usd)::float8 as usd from bridges.volumes`)[0].usd).toBe(4);
    },
  );
});

test("a token that gains a price is priced when its hours are retried", async () => {
  let isListed = false;
  await withPrices(
    (_key, timestamp) => (isListed ? { timestamp, price: 2 } : undefined),
    async ({ services, store, values }) => {
      await store(USDC, 10n ** 6n, OLD);
      expect(await values()).toEqual([null]);
      isListed = true;
      await retryUnpriced(services, { from: 0, to: END_OF_TIME }, {});
      expect(await values()).toEqual([2]);
    },
  );
});

test("5,000 questions share a few requests, each short enough, and get their own answers", async () => {
  const server = await coinsWith((key, timestamp) => ({ timestamp, price: timestamp + Number(key.split(":")[1]) }));
  const coins = new Coins(server.url);
  const questions = Array.from(
    { length: 5000 },
    (_, i) => [`ethereum:0x${(i % 5).toString().padStart(40, "0")}`, OLD + HOUR * Math.floor(i / 5)] as const,
  );
  const quotes = await Promise.all(questions.map(([key, time]) => coins.quote(key, time))).finally(server.close);
  expect(quotes.map(({ price }) => price)).toEqual(questions.map(([, time], i) => time + (i % 5)));
  expect(server.requests.length).toBeLessThanOrEqual(10);
  expect(Math.max(...server.requests.map(({ length }) => length))).toBeLessThan(7500);
});
