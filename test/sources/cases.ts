import { Node } from "./node.js";
import { ibcTransactions, recorded, solanaTransaction, suiTransaction, tronLogs } from "./recordings.js";
import { comet, horizon, solana, stellarRpc, sui, tronHttp, tronRpc } from "./services.js";

/** A user's bridges at the addresses in the recordings that no real bridge has. */
export const OWN_BRIDGES = `
  import { at, coinsAt, defineBridge, tokensIn } from "bridgeflow/kit";
  import { atStellar, paymentsAt, stellarDeposit, tokenTransfer } from "bridgeflow/kit/stellar";
  import { balancesAt } from "bridgeflow/kit/sui";
  import { tron } from "bridgeflow/kit/tron";

  const bridge = (id, name, watches) => defineBridge({ id, name, displayName: name, watches });
  export const lumens = bridge(10001, "lumens",
    atStellar("CDLZFC3SYJYDZT7K67VZ75HPJVIEUVNIXF47ZG2FB2RMQQVU2HHGCYSC", stellarDeposit("transfer", tokenTransfer)));
  export const account = bridge(10002, "account", paymentsAt("gdkijjikxlom2nrmpnqzuuyk24zpvfc6426gzaep3kuk6kejlaccwnmx"));
  export const tether = bridge(10003, "tether", at({ tron: tron("41f742f4589459f0923fa579600815763d1646bec3") },
    tokensIn({ tokens: [tron("TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t")] })));
  export const trx = bridge(10004, "trx", coinsAt({ tron: tron("TRsfEERvjCap9cAuZqmFc9FztLzgYnAy3C") }));
  export const coins = bridge(10005, "coins",
    balancesAt("0xf0e295b8e40b4d554f1f0e4ac78d79227f1921ccd3059d017d0225553384c781"));
`;

/** Each service, a bridge on it, a recorded transaction, and the amounts that the bridge finds in that. */
export const CASES = [
  {
    name: "Stellar RPC",
    service: stellarRpc,
    bridge: "lumens",
    payload: () => recorded("stellar/getEvents-transfers"),
    amounts: [3_000_000_000n, 42_558_863n],
  },
  {
    name: "Horizon",
    service: horizon,
    bridge: "account",
    payload: () => recorded("stellar/horizon-payments")._embedded.records[0],
    amounts: [83_548_970_000_000n],
  },
  {
    name: "Solana",
    service: solana,
    bridge: "circle",
    payload: () => solanaTransaction("web3js-cctp-burn"),
    amounts: [81_552_985_817n],
  },
  {
    name: "Sui",
    service: sui,
    bridge: "wormhole",
    payload: () => suiTransaction("wormhole-send"),
    amounts: [5_000_000n],
  },
  { name: "Tron", service: tronRpc, bridge: "tether", payload: tronLogs, amounts: [2_916_449n] },
  {
    name: "IBC",
    service: comet,
    bridge: "ibc",
    payload: () => ibcTransactions("send-from-evm")[0],
    amounts: [1_000_000_000n],
  },
];

/** The same, for payments that leave no event. */
export const PLAIN_CASES = [
  {
    name: "Sui balances",
    service: sui,
    bridge: "coins",
    payload: () => suiTransaction("token-transfer"),
    amounts: [10_231_646n],
  },
  {
    name: "TRX",
    service: tronHttp,
    bridge: "trx",
    payload: () => recorded("tron/thorchain-deposit"),
    amounts: [200_000_000n],
  },
];

export const RANGE = { from: 100_000, to: 100_799 };

/** One transaction just outside each end, one on each, a block that spans pages, and long quiet stretches. */
const OFFSETS = [-1, 0, 1, 1, 1, 1, 1, 7, 450, 451, 700, 799, 800];

/** A node that has the case's transaction again and again, and the rows that `RANGE` must give. */
export async function plant({ service, payload, amounts }, changes = {}) {
  const entries = OFFSETS.map((offset, i) => ({
    position: RANGE.from + offset,
    txHash: service.hashOf(i),
    payload: payload(),
  }));
  const rows = entries
    .slice(1, -1)
    .flatMap(({ position, txHash }) => amounts.map((amount) => `${position} ${txHash} ${amount}`));
  return { node: await Node.start(service, entries, changes), rows: rows.sort() };
}

export const rowsOf = (transfers) =>
  transfers.map(({ position, txHash, amount }) => `${position} ${txHash} ${amount}`).sort();
