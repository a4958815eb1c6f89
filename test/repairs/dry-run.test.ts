import { expect, test } from "@jest/globals";
import celer from "../../adapters/celer.js";
import { DryRuns } from "../../src/ingest/dry-run.js";
import { defineBridge, readWith } from "../../src/kit/index.js";
import { connect } from "../../src/store/database.js";
import { ingestRig, STREAM } from "../support/ingest.js";

async function rig() {
  const it = await ingestRig({}, { blocks: 900 });
  const real = it.truth().map((each) => ({ ...each, from: each.account, to: each.account }));
  const servicesOf = (found) => {
    const plain = readWith("ethereum", (from, to) => found.filter(({ block }) => block >= from && block <= to));
    return it.servicesWith(defineBridge({ ...celer, watches: plain }));
  };
  /** On a connection that cannot write. */
  async function dryRun({ settings, registry }, maxCalls?: number) {
    const sql = connect(`${settings.DB_URL}?default_transaction_read_only=on`);
    const order = { stream: STREAM, from: { block: it.whole.from }, to: { block: it.whole.to } };
    return new DryRuns(settings, registry, sql, maxCalls).run(order).finally(() => sql.end());
  }
  async function stored() {
    const usd = (isDeposit) => it.sql`trim_scale(coalesce(sum(usd_value) filter (where is_deposit = ${isDeposit}), 0))`;
    const [sums] = await it.sql`
      select count(*)::int as transfers, count(*) filter (where usd_value is null)::int as unpriced,
        ${usd(true)} as deposit_usd, ${usd(false)} as withdrawal_usd, (select count(*)::int from bridges.quarantine) as quarantined
      from bridges.transfers`;
    return sums;
  }
  return { ...it, real, servicesOf, dryRun, stored };
}

test("a dry run foretells to the last digit what the reindex then does", async () => {
  const { real, servicesOf, read, dryRun, stored, expectExact } = await rig();
  const [missed, inflated, broken, ...right] = real.filter(
    ({ txHash }) => real.filter((t) => t.txHash === txHash).length === 1,
  );
  const others = real.filter((each) => ![missed, inflated, broken].includes(each));
  const invented = { ...right[0], txHash: `0x${"ab".repeat(32)}` };
  await read({
    using: servicesOf([
      ...others,
      invented,
      { ...inflated, amount: 10n * inflated.amount },
      { ...broken, amount: -1n },
    ]),
  });
  const before = await stored();

  const mended = servicesOf(real);
  const report = await dryRun(mended);
  expect(report).toMatchObject({
    added: 2,
    removed: 1,
    changed: 1,
    unchanged: others.length,
    unseen: 0,
    error: null,
    before,
  });
  expect(report.examples.map(({ txHash, before, after }) => [txHash, before?.amount, after?.amount])).toEqual([
    [inflated.txHash, String(10n * inflated.amount), String(inflated.amount)],
    [invented.txHash, String(invented.amount), undefined],
    [missed.txHash, undefined, String(missed.amount)],
    [broken.txHash, undefined, String(broken.amount)],
  ]);
  await read({ using: mended, isRepair: true });
  await expectExact();
  expect(report.after).toEqual(await stored());
  expect(await dryRun(servicesOf([]))).toMatchObject({ removed: 0, unseen: real.length, after: report.after });
});

test("a stream that was never read is all added, priced without storing a token or a price", async () => {
  const { real, services, read, dryRun, stored } = await rig();
  const report = await dryRun(services);
  await read();
  expect(report).toMatchObject({ added: real.length, error: null, after: await stored() });
  expect(report.examples).toHaveLength(5);
});

test("a dry run stops at its budget, and says so", async () => {
  const { services, dryRun } = await rig();
  expect(await dryRun(services, 4)).toMatchObject({ error: expect.stringContaining("budget of 4 calls is spent") });
});
