// `npm run bench [CASE...]` prints the figures of docs/performance.md. It needs Linux, and an idle machine.
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { ask, jsonOf } from "../../src/runtime/http.js";
import { hex } from "../../src/sources/evm/blocks.js";
import { COPIED_COLUMNS, copyRows } from "../../src/store/copy.js";
import { eventually } from "../../test/support/waiting.js";
import { type Rig, timed, usageOf, whole, withRig } from "./rig.js";
import { CHAINS, FIRST_BLOCK, poolAt, POOLS, type Shape } from "./shape.js";

const DENSE = { blocks: 50_000, perBlock: 10 };
const REMOTE = { blocks: 400_000, perBlock: 0.05, latencyMs: 50, maxRange: 2000, hasLogTimes: false };
const YEAR = { blocks: 2_628_000, perBlock: 0.38 };
const FLOOR_CHUNK = 800;

const say = (name: string, figure: string) => console.log(`${name.padEnd(22)}${figure}`);
const pools = (count: number) => Array.from({ length: count }, (_, i) => `pool${i}`);
const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))] ?? NaN;

async function medianMs(work: () => Promise<unknown>): Promise<string> {
  const times = [];
  for (let i = 0; i < 5; i++) times.push(await timed(work));
  return `${whole(1000 * percentile(times, 0.5))} ms`;
}

/** Fetches and parses the same logs, and copies the same rows, ready encoded, into the same table. Nothing else. */
async function floor({ sql, chainUrl }: Rig): Promise<string> {
  const chunks: { from: number; body: Buffer }[] = [];
  for (let from = FIRST_BLOCK; from < FIRST_BLOCK + DENSE.blocks; from += FLOOR_CHUNK) {
    const rows = `select ${COPIED_COLUMNS} from bridges.transfer_rows where position between ${from} and ${from + FLOOR_CHUNK - 1}`;
    chunks.push({ from, body: await buffer(await sql.unsafe(`copy (${rows}) to stdout (format binary)`).readable()) });
  }
  await sql`truncate bridges.transfer_rows`;
  await sql`checkpoint`;
  const seconds = await timed(() =>
    pLimit(4).map(chunks, async ({ from, body }) => {
      const filter = { fromBlock: hex(from), toBlock: hex(from + FLOOR_CHUNK - 1), address: [poolAt(0)] };
      jsonOf(
        await ask(`${chainUrl}/1`, { json: { id: 0, method: "eth_getLogs", params: [filter] }, timeoutMs: 60_000 }),
      );
      await copyRows(sql, body);
    }),
  );
  return `${seconds.toFixed(1)} s`;
}

async function latencyDuring({ product }: Rig, work: () => Promise<unknown>): Promise<string> {
  const url = await product.start("serve").printed(/(http:\/\/[\d.]+:\d+)/);
  const waits = [];
  const working = work().then(() => true);
  while (!(await Promise.race([working, sleep(50, false)]))) {
    for (const path of ["bridgevolume/all", "bridges", "transactions/all?limit=100&starttimestamp=0"]) {
      waits.push(1000 * (await timed(async () => (await fetch(`${url}/${path}`)).arrayBuffer())));
    }
  }
  return `median ${whole(percentile(waits, 0.5))} ms, 99th percentile ${whole(percentile(waits, 0.99))} ms`;
}

async function year({ product, sql, backfill }: Rig): Promise<void> {
  say("a year", await backfill("celer"));
  say("aggregate a year", `${(await timed(() => product.run("aggregate"))).toFixed(1)} s`);
  await sql`
    update bridges.prices set price = 2 * price`;
  await sql`analyze`;
  const seconds = await timed(async () => {
    await sql`insert into bridges.awaited_prices select distinct stream_id, token_id, period, now() from bridges.hourly_volumes`;
    while ((await sql`select from bridges.awaited_prices limit 1`).length > 0) await sleep(100);
  });
  say("reprice a year", `${seconds.toFixed(1)} s`);
}

async function streams({ product, sql, worker }: Rig): Promise<void> {
  await product.run("follow", ...pools(POOLS));
  await eventually(
    async () => {
      const { length } = await sql`select from bridges.streams where upper(covered) > follow_from + 10`;
      if (length < POOLS * CHAINS.length) throw new Error(`only ${length} streams are at the head`);
    },
    300,
    2000,
  );
  await sleep(10_000);
  const before = usageOf(worker).cpu;
  await sleep(30_000);
  const { cpu, peakMb } = usageOf(worker);
  say("1,000 streams", `${((cpu - before) / 30).toFixed(2)} of a core, ${whole(peakMb)} MB`);
  const range = ["--chain", "ethereum", "--from-block", FIRST_BLOCK, "--to-block", FIRST_BLOCK + 100];
  say(
    "  a small backfill",
    `${(await timed(() => product.run("backfill", "celer", ...range))).toFixed(1)} s, start-up included`,
  );
  say("  status", await medianMs(() => product.run("status")));
  say("  --help", await medianMs(() => product.run("--help")));
}

const backfillOf = (name: string, shape: Shape, ...bridges: string[]) => ({
  [name]: () => withRig(shape, async ({ backfill }) => say(name, await backfill(...bridges))),
});

const CASES: Partial<Record<string, () => Promise<void>>> = {
  dense: () =>
    withRig(DENSE, async (rig) => {
      say("dense", await rig.backfill("celer"));
      const [{ bytes }] = await rig.sql<[{ bytes: number }]>`
        select (sum(pg_total_relation_size(relid)) / (select count(*) from bridges.transfer_rows))::float8 as bytes
        from pg_partition_tree('bridges.transfer_rows')`;
      say("  disk", `${whole(bytes)} bytes a transfer, with indexes`);
      say("  --reindex", await rig.backfill("celer", "--reindex"));
      say("  floor", await floor(rig));
    }),
  ...backfillOf("remote", REMOTE, "celer"),
  ...backfillOf("empty", { blocks: 20_000_000, perBlock: 0, maxRange: 100_000_000 }, "celer"),
  ...backfillOf("receipts", { ...DENSE, blocks: 10_000 }, "receipts"),
  ...backfillOf("calldata", { ...DENSE, blocks: 10_000 }, "calldata"),
  ...backfillOf("erc20", { ...DENSE, hasTokenLogs: true }, "escrow"),
  ...backfillOf("tokens", { ...DENSE, tokens: 500 }, "celer"),
  ...backfillOf("bridges", { ...REMOTE, pools: 20, hasLogTimes: true }, ...pools(20)),
  api: () =>
    withRig(DENSE, async (rig) => say("API during a backfill", await latencyDuring(rig, () => rig.backfill("celer")))),
  year: () => withRig(YEAR, year),
  streams: () => withRig({ blocks: 1000, perBlock: 1, pools: POOLS, blockMs: 2000 }, streams),
};

const names = process.argv.slice(2);
for (const name of names.length > 0 ? names : Object.keys(CASES)) {
  const run = CASES[name];
  if (!run) throw new Error(`There is no case "${name}". The cases are ${Object.keys(CASES).join(", ")}.`);
  await run();
}
