import { expect, jest, test } from "@jest/globals";
import { troublesOf } from "../../src/delivery/troubles.js";
import { priceAwaited, priceTransfers } from "../../src/ingest/pricing.js";
import { retryUnpriced } from "../../src/ingest/rollups.js";
import { release, withhold } from "../../src/ingest/withholding.js";
import { END_OF_TIME, hourOf } from "../../src/model/time.js";
import { extentOf } from "../../src/model/withholding.js";
import { Coins } from "../../src/prices/coins.js";
import { overrideToken, resetToken } from "../../src/prices/overrides.js";
import { streamsAwaitingPrices } from "../../src/store/awaited-prices.js";
import { setFollowFrom } from "../../src/store/control.js";
import { eventsBetween, sequence } from "../../src/store/delivery/outbox.js";
import { listOverrides, reopenOverridden, saveOverride } from "../../src/store/overrides.js";
import { totalsHold } from "../../src/store/rollups.js";
import { streamStatuses } from "../../src/store/status.js";
import { loadStream } from "../../src/store/streams.js";
import { findTokens } from "../../src/store/tokens.js";
import { append } from "../../src/store/write.js";
import { ingestRig, STREAM } from "../support/ingest.js";
import { pictureOf } from "./subscriber.js";

const BY = { by: "the test" };

async function rig() {
  const it = await ingestRig({}, { blocks: 600 });
  const { sql, services } = it;
  const stream = await loadStream(sql, STREAM);
  await setFollowFrom(sql, stream.id, 0, 0);
  const middle = it.whole.from + 300;
  await it.read({ range: { from: it.whole.from, to: middle } });
  const [name] = await sql`
    select chain, token from bridges.transfers where usd_value > 0 and decimals = 6 group by 1, 2 order by count(*) desc limit 1`;
  const rows = () => sql`
    select id::text, amount::float8, usd_value::float8 as usd, date_part('epoch', ts) as time
    from bridges.transfers where token = ${name.token} order by ts, amount`;
  return {
    ...{ ...it, name, middle, rows },
    override: (changes, token = name.token) =>
      overrideToken(sql, new Coins(it.coins.url), { ...name, token }, changes, BY),
    /** What the workers' chores do. */
    async reprice(using = services) {
      await reopenOverridden(sql);
      for (const each of await streamsAwaitingPrices(sql)) await priceAwaited(using, each);
      const hours = [...new Set((await rows()).map(({ time }) => hourOf(time)))];
      expect(await totalsHold(sql, stream.id, hours)).toBe(true);
    },
  };
}

/** The token is worth about a dollar. */
const dollarsEach = (rows) => [...new Set(rows.map(({ usd, amount }) => usd && Math.round(usd / (amount / 1e6))))];

test("new decimals hold for history and for a worker that had the token already, and taking them back is exact", async () => {
  const { sql, name, rows, read, override, reprice, expectExact } = await rig();
  expect(await override({ decimals: 5 }, ` ${name.token.toUpperCase()} `)).toMatchObject({
    decimals: 5,
    isRepricing: true,
  });
  const old = (await rows()).length;
  await read();
  expect(dollarsEach((await rows()).slice(old))).toEqual([10]);
  await reprice();
  expect(dollarsEach(await rows())).toEqual([10]);
  expect(await listOverrides(sql)).toMatchObject([{ override: { decimals: 5 }, isRepricing: false }]);

  const events = await eventsBetween(sql, 0, await sequence(sql));
  const corrections = events.filter(({ type }) => type === "transfer.corrected");
  expect(corrections.map(({ data }) => [data.before.decimals, data.after.decimals])).toEqual(Array(old).fill([6, 5]));
  const picture = pictureOf(events);
  for (const { id, usd } of await rows()) expect(Number(picture.get(id).usd)).toBe(usd);

  await resetToken(sql, name, BY);
  await reprice();
  await expectExact();
  expect(await listOverrides(sql)).toHaveLength(0);
});

test("a blocklisted token has no value, withheld rows too, until a new worker takes it off the list", async () => {
  const { sql, rows, read, override, reprice, servicesWith, expectExact } = await rig();
  const [{ id }] = await withhold(sql, [STREAM], extentOf({ block: 0 }, undefined), BY);
  await override({ isBlocked: true });
  await reprice();
  await release(sql, [id], BY);
  await read();
  expect(dollarsEach(await rows())).toEqual([null]);
  await override({ isBlocked: false });
  await reprice(servicesWith());
  await expectExact();
});

test("another price key replaces final prices, and survives a new worker's first sight of the token", async () => {
  const { sql, rows, read, override, reprice, servicesWith } = await rig();
  const [{ token, price }] = await sql`
    select address as token, price from bridges.prices join bridges.tokens t on t.id = token_id order by price desc nulls last limit 1`;
  await override({ priceKey: `Ethereum: ${token.toUpperCase()}` });
  await read({ using: servicesWith() });
  await reprice();
  for (const each of dollarsEach(await rows())) expect(each / price).toBeCloseTo(1, 0);
  expect(price).toBeGreaterThan(100);
});

test("a write that was priced before an override is refused after it", async () => {
  const { sql, services, name, whole, override, reprice, rows } = await rig();
  const [{ time }] = await rows();
  const place = { position: whole.to, time, txHash: "0x01", origin: 0, ordinal: 0 };
  const transfers = [{ ...place, isDeposit: true, token: name.token, amount: 10n ** 6n, countsAs: 1 }];
  const priced = await priceTransfers(services, "ethereum", transfers, 60_000);
  await override({ decimals: 5 });
  await reprice();
  const reading = { range: { from: whole.to, to: whole.to }, transfers, quarantined: [], passed: [] };
  const write = { stream: await loadStream(sql, STREAM), reading, finalized: 0, isRepair: false, ...priced };
  await expect(append(sql, write)).rejects.toThrow("was overridden while its transfers were being priced");
  expect(dollarsEach(await rows())).toEqual([10]);
});

test("an override whose command died right after storing it is still carried through", async () => {
  const { sql, name, rows, reprice } = await rig();
  const [token] = await findTokens(sql, name.chain, [name.token]);
  await saveOverride(sql, token, { decimals: 4 }, token.priceKey, BY);
  expect(await listOverrides(sql)).toMatchObject([{ isRepricing: true }]);
  await reprice();
  expect(dollarsEach(await rows())).toEqual([100]);
});

test("a long repricing is no trouble while it gets further, and lets a new transfer go first", async () => {
  const { sql, services, override } = await rig();
  await override({ decimals: 5 });
  const [{ tokenId, newest }] = await sql`select token_id, max(hour) as newest from bridges.awaited_prices group by 1`;
  await sql`
    insert into bridges.awaited_prices (stream_id, token_id, hour, is_correction)
    select 1, ${tokenId}, ${newest}::timestamptz - make_interval(hours => n), true from generate_series(10, 400) n`;
  await sql`update bridges.awaited_prices set unanswered_since = now() - interval '1 hour'`;
  const troubles = async () => troublesOf(await streamStatuses(sql), 600).map(({ kind }) => kind);

  const seen = [];
  const fill = services.pricer.fill.bind(services.pricer);
  jest.spyOn(services.pricer, "fill").mockImplementation(async (...given) => {
    const live = await sql`select from bridges.awaited_prices where not is_correction and unanswered_since is not null`;
    if (seen.push([await troubles(), live.length]) === 1)
      await sql`insert into bridges.awaited_prices values (1, ${tokenId}, ${newest}::timestamptz + interval '1 hour', now())`;
    return fill(...given);
  });
  await priceAwaited(services, await loadStream(sql, STREAM));
  expect(seen).toEqual([
    [["prices"], 0],
    [[], 1],
    [[], 0],
    [[], 0],
  ]);
});

test("a price that the service has gained reaches withheld transfers too", async () => {
  const { sql, services, read, expectExact } = await rig();
  await read();
  const [{ id }] = await withhold(sql, [STREAM], extentOf({ block: 0 }, undefined), BY);
  await sql`update bridges.prices set price = null`;
  await sql`update bridges.transfer_rows set usd_e8 = null`;
  await retryUnpriced(services, { from: 0, to: END_OF_TIME }, {});
  await release(sql, [id], BY);
  await expectExact();
});

test("an unknown token, an unknown key and an empty override are refused", async () => {
  const { sql, override } = await rig();
  await expect(override({ decimals: 6 }, "0x1234")).rejects.toThrow('No token "0x1234" has moved on ethereum');
  await expect(override({ priceKey: "coingecko:tehter" })).rejects.toThrow("has no price for coingecko:tehter");
  await expect(override({ priceKey: "tether" })).rejects.toThrow("A price key is a chain and an address");
  await expect(override({ decimals: 78 })).rejects.toThrow("at most 77 decimals");
  await expect(override({})).rejects.toThrow("Say what to override");
  expect(await sql`select from bridges.actions`).toHaveLength(0);
});
