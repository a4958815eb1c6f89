import { existsSync, readFileSync } from "node:fs";
import { test } from "@jest/globals";
import { Block, crypto, script, Transaction } from "bitcoinjs-lib";
import { listen } from "../../src/local/generated/world.js";

export const ADDRESS = "bcrt1qfnyeg7dd5vqs2mtc4rekwm8mgpxkj647p39zhw";
export const SCRIPT = "00144cc99479ada301056d78a8f3676cfb404d696abe";
export const RECIPIENT = "5a".repeat(32);
export const REGTEST = { BITCOIN_NETWORK: "regtest", BITCOIN_CONFIRMATIONS: "3", NBTC_DEPOSIT_ADDRESSES: ADDRESS };
export const START = 1_760_000_000;

export const bytes = (hex: string) => Buffer.from(hex, "hex");
export const reversed = (hex: string) => bytes(hex).reverse();

/** Outputs are `[satoshis, script]`. */
export function transaction(...outputs: [number, string][]): Transaction {
  const tx = new Transaction();
  tx.addInput(crypto.hash256(Buffer.from(String(outputs))), 0);
  for (const [satoshis, lock] of outputs) tx.addOutput(bytes(lock), BigInt(satoshis));
  return tx;
}

export const deposit = (satoshis: number) => transaction([satoshis, SCRIPT], [0, `6a2100${RECIPIENT}`]);

export interface Mined {
  height: number;
  rawBlockHex: string;
}

export const hashOf = ({ rawBlockHex }: Mined) => Block.fromHex(rawBlockHex.slice(0, 160)).getId();

/** A regtest block. Given a height in place of a parent, its parent is unknown. */
export function mine(parent: Mined | number, txs: Transaction[] = [], bits = 0x207fffff): Mined {
  const height = typeof parent === "number" ? parent : parent.height + 1;
  const coinbase = new Transaction();
  coinbase.addInput(Buffer.alloc(32), 0xffffffff, undefined, script.compile([script.number.encode(height), 0]));
  coinbase.addOutput(bytes("51"), 0n);
  const transactions = [coinbase, ...txs];
  const block = Object.assign(new Block(), {
    version: 4,
    prevHash: typeof parent === "number" ? Buffer.alloc(32, 1) : reversed(hashOf(parent)),
    merkleRoot: Block.calculateMerkleRoot(transactions),
    timestamp: START + 600 * height,
    bits,
    transactions,
  });
  while (!block.checkProofOfWork()) block.nonce++;
  return { height, rawBlockHex: Buffer.from(block.toBuffer()).toString("hex") };
}

/** A block for each list of transactions, one on the other. */
export function extend(parent: Mined | number, ...contents: Transaction[][]): Mined[] {
  return contents.map((txs) => (parent = mine(parent, txs)));
}

/** Follows a merkle proof as a minter would. */
export function rootFrom({ txid, index, branch }): string {
  const root = branch.map(reversed).reduce((node, partner, level) => {
    return crypto.hash256(Buffer.concat((index >> level) & 1 ? [partner, node] : [node, partner]));
  }, reversed(txid));
  return Buffer.from(root).reverse().toString("hex");
}

const CORPUS = new URL("../../../shared/corpus/bitcoin/", import.meta.url);
export const hasCorpus = existsSync(CORPUS);
/** A test that is skipped, and says so, without the recorded data. */
export const recordedTest = (name: string, body: () => Promise<unknown>) =>
  hasCorpus ? test(name, async () => void (await body())) : test.skip(`${name} (../shared/corpus is absent)`, () => {});
export const recorded = (name: string) => readFileSync(new URL(name, CORPUS));

const GENESIS = {
  height: 0,
  rawBlockHex: `01${"00".repeat(35)}3ba3edfd7a7b12b27ac72c3e67768f617fc81bc3888a51323a9fb8aa4b1e5e4a29ab5f49ffff001d1dac2b7c`,
};

/** Mainnet up to block 255. Of block 0 there is only the header. */
export const earlyMainnet = (): Mined[] => [
  GENESIS,
  ...String(recorded("mainnet-1-255.hexlines"))
    .trim()
    .split("\n")
    .map((rawBlockHex, i) => ({ height: i + 1, rawBlockHex })),
];

/** The key that mined block 9, which has no address, and the blocks that pay it with their satoshis. */
export const SATOSHI = {
  descriptor:
    "raw(410411db93e1dcdb8a016b49840f8c53bc1eb68a382e97b1482ecad7b148a6909a5cb2e0eaddfb84ccf9744464f82e160bfa9b8b64f9d4c03f999b8643f656b412a3ac)",
  payments: [
    [9, 50e8],
    [170, 40e8],
    [181, 30e8],
    [182, 29e8],
    [183, 28e8],
    [248, 18e8],
  ],
};

export const REGTEST_GENESIS = {
  height: 0,
  rawBlockHex: `${GENESIS.rawBlockHex.slice(0, 136)}dae5494dffff7f2002000000`,
};

interface NodeFaults {
  /** This many of the next requests get HTTP 429. */
  throttle?: number;
  prunedBefore?: number;
  /** Requests for the bodies of this block and later ones are never answered. */
  hangFrom?: number;
  isWarmingUp?: boolean;
  /** It is syncing, and knows of so many headers. */
  headers?: number;
  spoil?: (rawBlockHex: string) => string;
}

class Denial extends Error {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

/** A double of bitcoind or Esplora, written from their documentation. `chain` starts at height 0. */
export async function startNode(kind: "bitcoind" | "esplora", chain: Mined[], faults: NodeFaults = {}) {
  const hashes = new WeakMap<Mined, string>();
  const idOf = (block: Mined) => hashes.get(block) ?? hashes.set(block, hashOf(block)).get(block);
  const deny = (code: number, rpcText: string, restText = rpcText) => {
    throw new Denial(code, kind === "bitcoind" ? rpcText : restText);
  };
  const at = (height) => node.chain[height] ?? deny(-8, "Block height out of range", "Block not found");
  const named = (hash) => node.chain.find((block) => idOf(block) === hash) ?? deny(-5, "Block not found");
  const holding = (txid) =>
    node.chain.find(({ rawBlockHex }) => Block.fromHex(rawBlockHex).transactions?.some((tx) => tx.getId() === txid)) ??
    deny(-5, "No such mempool or blockchain transaction", "Transaction not found");
  async function bodyOf(hash) {
    const { height, rawBlockHex } = named(hash);
    const { prunedBefore = 0, hangFrom = Infinity, spoil = (hex) => hex } = node.faults;
    if (height < prunedBefore) deny(-1, "Block not available (pruned data)");
    node.served.push(height);
    if (height >= hangFrom) await new Promise(() => {});
    return spoil(rawBlockHex);
  }

  const rpc = {
    getblockchaininfo: () => {
      const blocks = node.chain.length - 1;
      return { blocks, headers: node.faults.headers ?? blocks, initialblockdownload: true };
    },
    getblockhash: (height) => idOf(at(height)),
    getblockheader: (hash, verbose) =>
      verbose ? { height: named(hash).height } : named(hash).rawBlockHex.slice(0, 160),
    getblock: bodyOf,
    getrawtransaction: (txid) => ({ blockhash: idOf(holding(txid)) }),
  };
  const rest = [
    [/^\/api\/blocks\/tip\/height$/, () => String(node.chain.length - 1)],
    [/^\/api\/block-height\/(\d+)$/, rpc.getblockhash],
    [/^\/api\/block\/(\w+)\/header$/, (hash) => rpc.getblockheader(hash, false)],
    [/^\/api\/block\/(\w+)\/raw$/, async (hash) => bytes(await bodyOf(hash))],
    [/^\/api\/tx\/(\w+)\/status$/, (txid) => ({ confirmed: true, block_height: holding(txid).height })],
  ];

  const server = await listen(async ({ method, path, body }, response) => {
    if (node.faults.throttle && node.faults.throttle--) return void response.status(429).send("Too Many Requests");
    const [pattern, answer] = rest.find(([pattern]) => kind === "esplora" && pattern.test(path)) ?? [];
    try {
      if (answer) response.send(await answer(pattern.exec(path)[1]));
      else if (kind === "esplora") response.status(404).send(`endpoint does not exist "${path}"`);
      else if (method !== "POST") response.status(405).send("JSONRPC server handles only POST requests");
      else if (node.faults.isWarmingUp) deny(-28, "Loading block index…");
      else response.json({ result: await rpc[body.method](...body.params), error: null, id: body.id });
    } catch ({ code, message }) {
      if (kind === "esplora") response.status(404).send(message);
      else response.status(500).json({ result: null, error: { code, message }, id: body.id });
    }
  });
  const url = kind === "esplora" ? `${server.url}/api` : server.url.replace("//", "//user:rpc-password@");
  const node = { chain, faults, served: [] as number[], url, close: server.close };
  return node;
}

export const BTC_USD = 50_000;

/** A coins API that knows only bitcoin. */
export const startBitcoinPrices = () =>
  listen(({ query }, response) => {
    const times = JSON.parse(String(query.coins ?? "{}"))["coingecko:bitcoin"];
    const prices = times?.map((timestamp) => ({ timestamp, price: BTC_USD, confidence: 0.99 }));
    response.json({ coins: prices ? { "coingecko:bitcoin": { symbol: "BTC", prices } } : {} });
  });
