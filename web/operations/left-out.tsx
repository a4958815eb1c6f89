// What is missing from the totals, and why.
import { adminToken, useApi } from "../api.js";
import { count } from "../format.js";
import { Card, Loaded } from "../parts/frames.js";
import { Ago, ChainLink, StreamCell, TokenSymbol } from "../parts/names.js";
import { LoadedTable, Table } from "../parts/table.js";
import { Transfers } from "../parts/transfers.js";
import { totalOf } from "../parts/volumes.js";
import { linkTo } from "../place.js";
import type { BothWays, List, Quarantined, Token, Transfer } from "../shapes.js";

export function Quarantine() {
  const events = useApi<List<Quarantined>>("v1/quarantine?limit=200");
  const note = (
    <>
      The latest that an adapter could not map. Correct it, then read their blocks again with{" "}
      <code>bridgeflow backfill --reindex</code>.
    </>
  );
  return (
    <Card title="Quarantined events" note={note}>
      <LoadedTable
        class="stacking"
        from={events}
        first={25}
        keyOf={({ id }) => id}
        empty="None. The adapters have mapped every event that was read."
        columns={[
          {
            title: "Stream",
            cell: ({ bridge, chain }) => <StreamCell bridge={bridge} chain={chain} />,
          },
          {
            title: "Block",
            class: "figure",
            cell: ({ block, time }) => (
              <>
                {block !== null && count(block)}
                <small>
                  <Ago time={time} />
                </small>
              </>
            ),
          },
          {
            title: "Error",
            class: "fill span prose",
            cell: ({ error, txHash, raw }) => (
              <details>
                <summary>{error}</summary>
                <pre>{JSON.stringify({ txHash, raw }, null, 2)}</pre>
              </details>
            ),
          },
        ]}
      />
    </Card>
  );
}

export function Reorged() {
  const transfers = useApi<List<Transfer>>("v1/transfers?status=reorged&from=1d");
  return (
    <Card
      title="Reorged transfers"
      note="The newest of the last 24 hours. One that was mined again is stored anew, and counts once."
    >
      <Transfers from={transfers} first={25} empty="None. No reorg has replaced a block with a transfer." />
    </Card>
  );
}

export function Unpriced() {
  const isUnlocked = adminToken.use() !== undefined;
  const tokens = useApi<List<Token & BothWays & { priceKey: string }>>("v1/tokens?unpriced=true&limit=1000", {
    everySeconds: 60,
    whole: true,
  });
  return (
    <Card title="Unpriced tokens" note="Transfers of the last 30 days that count, but add $0 to the volumes">
      <Loaded from={tokens}>
        {({ data }) => (
          <Table
            rows={data.map((token) => ({ ...token, ...totalOf([token]) })).sort((a, b) => b.unpriced - a.unpriced)}
            first={25}
            keyOf={({ chain, address }) => `${chain} ${address}`}
            empty="None. Every transfer has a price."
            columns={[
              {
                title: "Token",
                cell: (token) => (
                  <a class="lead" href={linkTo(["search"], { q: token.address })}>
                    <TokenSymbol {...token} />
                  </a>
                ),
              },
              { title: "Chain", cell: ({ chain }) => <ChainLink name={chain} /> },
              {
                title: "Asked of the coins API as",
                class: "fill minor",
                cell: ({ priceKey }) => <span class="hash">{priceKey}</span>,
              },
              {
                title: "Unpriced",
                class: "figure",
                cell: (row) => (
                  <>
                    <b>{count(row.unpriced)}</b> of {count(row.deposits + row.withdrawals)}
                  </>
                ),
              },
              {
                title: "Actions",
                class: "untitled minor",
                cell: ({ chain, address }) =>
                  isUnlocked && (
                    <a class="button" href={linkTo(["operations", "tokens"], { chain, token: address })}>
                      Override
                    </a>
                  ),
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
