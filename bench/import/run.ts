// Times `import` on a million rows, and a second run that finds nothing new.
import { ASSETS } from "../../src/local/generated/assets.js";
import { generateWorld, serveWorld } from "../../src/local/generated/world.js";
import { loadRegistry } from "../../src/registry/registry.js";
import { connect } from "../../src/store/database.js";
import { migrate } from "../../src/store/migrate.js";
import { OLD_SCHEMA } from "../../test/moving/old-schema.js";
import { Product } from "../../test/support/product.js";
import { temporaryServers } from "../../test/support/servers.js";
import { timed, usageOf, whole } from "../ingest/rig.js";

const ROWS = 1_000_000;
const CHAINS = ["ethereum", "arbitrum", "base", "optimism"] as const;
const BRIDGES = 25;
/** bridges-server writes one stream's rows together, and its upserts use up ids. */
const RUN = 50;

const [servers, world, registry] = await Promise.all([
  temporaryServers({}, {}),
  serveWorld(generateWorld({ seed: 1 })),
  loadRegistry({}),
]);
await servers.temporal.daemon.kill();
const sql = connect(servers.postgres.url);
const product = new Product({ ...world.environment, DB_URL: servers.postgres.url });
try {
  await migrate(sql);
  await sql`create database old`;
  const url = new URL("old", servers.postgres.url).href;
  const old = connect(url);
  await old.unsafe(OLD_SCHEMA);
  const streams = registry.bridges
    .filter(({ name, chains }) => name !== "mayan" && CHAINS.every((chain) => chains.includes(chain)))
    .slice(0, BRIDGES)
    .flatMap(({ name }) => CHAINS.map((chain) => ({ bridge_name: name, chain })));
  const tokens = Object.fromEntries(
    CHAINS.map((chain) => [chain, ASSETS.slice(0, 2).flatMap(({ addresses }) => addresses[chain] ?? [])]),
  );
  await old`insert into bridges.config ${old(streams)}`;
  await old`
    insert into bridges.transactions
      (id, bridge_id, chain, tx_hash, ts, tx_block, tx_from, tx_to, token, amount, is_deposit, is_usd_volume, txs_counted_as)
    overriding system value
    select n + n / 3, c.id, chain, '0x' || md5(n::text) || md5(-n || ''),
      now() - interval '40 days' + interval '30 days' * n / ${ROWS}::int, 1000000 + n / 5,
      '0x00000000' || md5(n % 200000 || 'a'), '0x00000000' || md5(n % 200000 || 'b'),
      ${old.json(tokens)}::jsonb->chain->>(n % 2), (n * 1009::int8)::text, n % 3 = 0, false, 0
    from generate_series(1, ${ROWS}::int) n
    join (select *, row_number() over () - 1 as place from bridges.config) c on place = n / ${RUN}::int % ${streams.length}::int
    order by n`;
  await old`vacuum analyze`;
  await old.end();

  for (const name of ["First run", "Second run"]) {
    const command = product.start("import", url);
    let usage = { cpu: 0, peakMb: 0 };
    const sampling = setInterval(() => {
      if (!command.output.includes("Transactions:")) usage = usageOf(command);
    }, 250);
    const seconds = await timed(() => command.exited);
    clearInterval(sampling);
    console.log(`${name}: ${seconds.toFixed(1)} s, ${whole(ROWS / seconds)} rows a second, ${whole(usage.peakMb)} MB`);
    console.log(/^Transactions:.*/m.exec(command.output)?.[0] ?? command.output);
  }
  const [stored] = await sql`select count(*) as rows, count(usd_value) as priced from bridges.transfers`;
  console.log({ streams: streams.length, ...stored });
} finally {
  await Promise.all([sql.end(), world.close(), product.killAll()]);
  product.delete();
  await servers.discard();
}
