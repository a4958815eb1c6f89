// A chain and a coins API that cost as little CPU as they can, in a process of their own. Every block is a formula.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { id } from "ethers";
import { FIRST_BLOCK, poolAt, type Shape } from "./shape.js";

const shape = JSON.parse(process.argv[2] ?? "") as Shape;
const {
  blocks,
  perBlock,
  tokens = 5,
  pools = 1,
  latencyMs = 0,
  maxRange = 10_000,
  hasLogTimes = true,
  hasTokenLogs,
  blockMs,
} = shape;
const SEND = id("Send(bytes32,address,address,address,uint256,uint64,uint64,uint32)");
const RELAY = id("Relay(bytes32,address,address,address,uint256,uint64,bytes32)");
const TRANSFER = id("Transfer(address,address,uint256)");
const startedAt = Date.now();
const counts = { requests: 0, calls: 0, priceRequests: 0, firstAt: 0 };

function mix(value: number): number {
  const bits = Math.imul(value ^ (value >>> 16), 0x45d9f3b);
  return Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d) >>> 0;
}
// Through a table, since toString(16) is slow from 2^31 up.
const QUADS = Array.from({ length: 65_536 }, (_, i) => i.toString(16).padStart(4, "0"));
const digits = (value: number, width: number) =>
  width === 8 ? `${QUADS[value >>> 16] ?? ""}${QUADS[value & 0xffff] ?? ""}` : value.toString(16).padStart(width, "0");
const NOISE = Array.from({ length: 65_536 }, (_, i) => digits(mix(i + 1), 8).repeat(6));
const noise = (seed: number) => NOISE[mix(seed) % NOISE.length] ?? "";
const word = (hex: string) => hex.padStart(64, "0");

const head = () => FIRST_BLOCK + blocks + (blockMs ? Math.floor((Date.now() - startedAt) / blockMs) : 0);
const timeOf = (block: number) => Math.floor(startedAt / 1000) - 3 * 86_400 + 12 * (block - FIRST_BLOCK - blocks);
const hashOf = (block: number) => `0x${noise(block)}${digits(block, 16)}`;
const countIn = (block: number) => (block < FIRST_BLOCK ? 0 : Math.floor(perBlock + mix(block) / 2 ** 32));

function transferAt(block: number, index: number) {
  const seed = mix(block * 64 + index);
  return {
    txHash: `0x${digits(block, 8)}${noise(seed)}${digits(index, 2)}${digits(seed >>> 8, 6)}`,
    pool: poolAt(mix(seed + 1) % pools),
    isDeposit: seed % 2 === 0,
    // A few users make most of the transfers.
    user: noise(Math.floor((mix(seed + 2) / 2 ** 32) ** 3 * 50_000)).slice(0, 40),
    token: digits(0x1000 + (mix(seed + 3) % tokens), 40),
    amount: `${digits(mix(seed + 4), 8)}000000000`,
  };
}

type Made = ReturnType<typeof transferAt>;

function logOf(
  block: number,
  index: number,
  { txHash, pool, isDeposit, user, token, amount }: Made,
  isTokens: boolean,
): string {
  const parties = [user, pool.slice(2)].map((party) => `"0x${word(party)}"`);
  const key = txHash.slice(2);
  const event = isTokens
    ? `"address":"0x${token}","topics":["${TRANSFER}",${(isDeposit ? parties : parties.reverse()).join()}],"data":"0x${word(amount)}"`
    : `"address":"${pool}","topics":["${isDeposit ? SEND : RELAY}"],"data":"0x${key}${word(user)}${word(user)}${word(token)}${word(amount)}${word("a4b1")}${isDeposit ? word("1") + word("1388") : key}"`;
  const time = hasLogTimes ? `"blockTimestamp":"0x${digits(timeOf(block), 1)}",` : "";
  return `{${event},"blockNumber":"0x${digits(block, 1)}","blockHash":"${hashOf(block)}",${time}"transactionHash":"${txHash}","transactionIndex":"0x${digits(index, 1)}","logIndex":"0x${digits(2 * index + Number(!isTokens), 1)}","removed":false}`;
}

interface Filter {
  fromBlock: string;
  toBlock: string;
  address?: string[];
  topics?: (string[] | null)[];
}

/** A block's logs that pass a filter, each after a comma. */
function logsIn(block: number, { address, topics = [] }: Partial<Filter>): { count: number; bytes: Buffer } {
  const isTokens = topics[0]?.includes(TRANSFER) === true && !address;
  const logs = Array.from({ length: countIn(block) }, (_, index) => {
    const made = transferAt(block, index);
    const isWanted = isTokens ? topics[made.isDeposit ? 2 : 1] : (address?.includes(made.pool) ?? true);
    return isWanted ? `,${logOf(block, index, made, isTokens)}` : "";
  }).filter(Boolean);
  return { count: logs.length, bytes: Buffer.from(logs.join(""), "latin1") };
}

/** A busy chain's logs are spelled before the clock starts, so that a reply costs one copy. */
const readyFor = (filter: Partial<Filter>) =>
  Array.from({ length: perBlock > 1 ? blocks : 0 }, (_, i) => logsIn(FIRST_BLOCK + i, filter));
const ready = hasTokenLogs
  ? [[], readyFor({ topics: [[TRANSFER], []] }), readyFor({ topics: [[TRANSFER], null, []] })]
  : [readyFor({})];

function getLogs(filter: Filter): Buffer {
  const [from, to] = [Number(filter.fromBlock), Number(filter.toBlock)];
  if (to - from >= maxRange) throw new Error(`exceed maximum block range: ${maxRange}`);
  const made = ready[(filter.topics?.length ?? 1) - 1];
  const parts = [];
  for (let block = from, count = 0; block <= to; block++) {
    if (countIn(block) === 0) continue;
    const logs = made?.[block - FIRST_BLOCK] ?? logsIn(block, filter);
    if ((count += logs.count) > 10_000) throw new Error("query returned more than 10000 results");
    parts.push(logs.bytes);
  }
  const list = Buffer.concat([...(parts.some(({ length }) => length > 0) ? parts : [Buffer.of(0)]), Buffer.from("]")]);
  return list.fill("[", 0, 1);
}

function header(tag: string): string {
  const block = tag === "latest" ? head() : tag === "finalized" ? head() - 64 : Number(tag);
  const transactions = Array.from({ length: countIn(block) }, (_, index) => transferAt(block, index).txHash);
  const logsBloom = `0x${String(Math.sign(transactions.length)).padStart(512, "0")}`;
  return JSON.stringify({
    number: `0x${digits(block, 1)}`,
    hash: hashOf(block),
    timestamp: `0x${digits(timeOf(block), 1)}`,
    logsBloom,
    transactions,
  });
}

function receiptOf(block: number, index: number): string {
  const made = transferAt(block, index);
  const logs = [true, false].map((isTokens) => logOf(block, index, made, isTokens));
  return `{"blockHash":"${hashOf(block)}","hash":"${made.txHash}","from":"0x${made.user}","to":"${made.pool}","value":"0x0","input":"0x${word(made.token)}","logs":[${logs.join()}]}`;
}

function resultOf(method: string, first: unknown, chainId: string): string | Buffer {
  const text = String(first);
  if (method === "eth_chainId") return `"0x${digits(Number(chainId), 1)}"`;
  if (method === "eth_getLogs") return getLogs(first as Filter);
  if (method === "eth_getBlockByNumber") return header(text);
  if (method === "eth_call") return `"0x${word((first as { data: string }).data === "0x313ce567" ? "12" : "58")}"`;
  if (method === "eth_getBlockReceipts")
    return `[${Array.from({ length: countIn(Number(text)) }, (_, i) => receiptOf(Number(text), i)).join()}]`;
  return receiptOf(Number(text.slice(0, 10)), parseInt(text.slice(58, 60), 16));
}

interface Call {
  id: number;
  method: string;
  params: unknown[];
}

function answerCalls(body: Call | Call[], chainId: string): (string | Buffer)[] {
  counts.requests++;
  const answers = [body].flat().map(({ id, method, params }) => {
    counts.calls++;
    try {
      return [`{"id":${id},"result":`, resultOf(method, params[0], chainId), "}"];
    } catch (error) {
      return [JSON.stringify({ id, error: { code: -32005, message: (error as Error).message } })];
    }
  });
  return Array.isArray(body)
    ? [...answers.flatMap((parts, i) => [i === 0 ? "[" : ",", ...parts]), "]"]
    : answers.flat();
}

function answerPrices(url: URL): string {
  counts.priceRequests++;
  const asked = JSON.parse(url.searchParams.get("coins") ?? "{}") as Record<string, number[]>;
  const pricesAt = (times: number[]) => times.map((timestamp) => ({ timestamp, price: 1 + mix(timestamp) / 2 ** 32 }));
  return JSON.stringify({
    coins: Object.fromEntries(Object.entries(asked).map(([key, times]) => [key, { prices: pricesAt(times) }])),
  });
}

const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
  void (async () => {
    const url = new URL(request.url ?? "", "http://127.0.0.1");
    if (url.pathname === "/counts") {
      response.end(JSON.stringify(counts));
      Object.assign(counts, { requests: 0, calls: 0, priceRequests: 0, firstAt: 0 });
      return;
    }
    counts.firstAt ||= Date.now();
    const body = request.method === "POST" ? ((await json(request)) as Call | Call[]) : undefined;
    if (latencyMs > 0) await sleep(latencyMs);
    const parts = body ? answerCalls(body, url.pathname.slice(1)) : [answerPrices(url)];
    response.end(Buffer.concat(parts.map((part) => (typeof part === "string" ? Buffer.from(part) : part))));
  })();
});
server.listen(0, "127.0.0.1", () => process.send?.((server.address() as AddressInfo).port));
process.on("disconnect", () => process.exit());
