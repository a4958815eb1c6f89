import { expect, test } from "@jest/globals";
import { startApi } from "../../src/api/server.js";
import { DAY } from "../../src/model/time.js";
import { ingestRig } from "../support/ingest.js";
import { NOON, oldDatabase, runImport } from "./support.js";

test("the API marks imported rows, counts them, and takes no hour's sum for a large transfer", async () => {
  const [{ services }, old] = await Promise.all([ingestRig(), oldDatabase()]);
  const large = { amount: "20000", is_usd_volume: true };
  await old.add("celer", "ethereum", [large, { ...large, time: NOON + 1, tx_block: null }]);
  await old.addHours("celer", "ethereum", [[NOON - DAY, 50_000, 7, 0, 0]]);
  await runImport(services, old.url);
  const api = await startApi({ settings: { ...services.settings, PORT: 0 }, registry: services.registry });
  const get = async (path) => (await fetch(api.url + path)).json();
  try {
    expect((await get("/v1/transfers")).data).toMatchObject([
      { block: null, isImported: true, isHourlySum: false },
      { block: 1000, isImported: true, isHourlySum: false },
      { block: null, isImported: true, isHourlySum: true, countsAs: 7 },
    ]);
    expect(await get("/v2/largetransactions/all")).toMatchObject({ total: 2, transactions: [{}, {}] });
    expect((await get("/bridgevolume/all")).slice(0, 2)).toMatchObject([
      { depositUSD: 50_000, depositTxs: 7 },
      { depositUSD: 40_000, depositTxs: 2 },
    ]);
    expect(await get("/lastblocks")).toMatchObject({ "celer-ethereum": { startBlock: 1000, endBlock: 1000 } });
  } finally {
    await api.stop();
  }
});
