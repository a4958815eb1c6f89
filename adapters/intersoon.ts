import { DAY, defineBridge, dollars, fromApi, instant, NO_TOKEN, z } from "../src/kit/index.js";

const PAGE_SIZE = 5000;

/** As in "Solana Network". */
const chain = z.string().transform((name) => name.toLowerCase().replace(/ network$/, ""));

const transfer = z.object({
  transaction_hash: z.string(),
  create_timestamp: instant,
  token_transfer_from_address: z.string().nullish(),
  token_transfer_to_address: z.string().nullish(),
  token_address: z.string().nullish(),
  token_usd_amount: dollars.nullish(),
  source_chain: chain,
  destination_chain: chain,
});

function legs(row: z.infer<typeof transfer>) {
  const both = {
    txHash: row.transaction_hash,
    messageKey: row.transaction_hash,
    token: row.token_address || NO_TOKEN,
    usd: row.token_usd_amount ?? undefined,
    from: row.token_transfer_from_address ?? undefined,
    to: row.token_transfer_to_address ?? undefined,
  };
  return [
    { ...both, isDeposit: true, chain: row.source_chain, farChain: row.destination_chain },
    { ...both, isDeposit: false, chain: row.destination_chain, farChain: row.source_chain },
  ];
}

export default defineBridge({
  id: 90,
  name: "intersoon",
  displayName: "InterSoon",
  url: "https://intersoon.soo.network",
  icon: "icons:intersoon",
  protocolId: "6424",
  watches: fromApi(["solana", "ton"], {
    name: "INTERSOON",
    url: "https://api.ccb-relayer.soo.network",
    path: "/transaction/get_bridge_history",
    requestsAMinute: 60,
    settlesAfter: DAY,
    window: DAY,
    query: ({ from, to }) => ({ start_timestamp: from, end_timestamp: to, limit: PAGE_SIZE }),
    paging: { by: "time", pageSize: PAGE_SIZE },
    page: z.object({ data: z.array(transfer) }).transform(({ data }) => ({ records: data })),
    identify: (row) => ({ id: row.transaction_hash, time: row.create_timestamp }),
    legs,
  }),
});
