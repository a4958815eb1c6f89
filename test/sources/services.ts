import { createHash } from "node:crypto";
import { base58 } from "@scure/base";
import { nativeToScVal, TransactionBuilder } from "@stellar/stellar-base";
import { findChain } from "../../src/model/chains.js";
import { rpcSetting } from "../../src/runtime/settings.js";
import { admits } from "../../src/sources/evm/filters.js";
import { complain, Complaint, isoOf, type Service, timeOf } from "./node.js";

const digest = (text, algorithm = "sha256") => createHash(algorithm).update(String(text)).digest();
const PASSPHRASE = "Public Global Stellar Network ; September 2015";
const END_OF_LEDGER = 0xffff_ffffn;

/** A payload is `{events, meta?}`: a transaction's events as `getEvents` lists them, and its result meta. */
export const stellarRpc: Service = {
  chain: "stellar",
  setting: "STELLAR_RPC",
  network: PASSPHRASE,
  hashOf: (number) => digest(number).toString("hex"),
  answer(node, { method, params }) {
    const { oldest, head } = node;
    if (method === "getNetwork") return { passphrase: node.network };
    if (method === "getHealth") return { status: "healthy", latestLedger: head, oldestLedger: oldest };
    if (method === "getTransaction") {
      const entry = node.held.find(({ txHash }) => txHash === params.hash);
      return entry ? { ledger: entry.position, resultMetaXdr: entry.payload.meta } : { status: "NOT_FOUND", ledger: 0 };
    }
    if (method === "simulateTransaction") {
      const [call] = TransactionBuilder.fromXDR(params.transaction, PASSPHRASE).operations;
      const isSymbol = String(call.func.invokeContract().functionName()) === "symbol";
      return {
        results: [{ xdr: (isSymbol ? nativeToScVal("TEST") : nativeToScVal(7, { type: "u32" })).toXDR("base64") }],
      };
    }
    const { cursor, limit } = params.pagination;
    if (cursor && (params.startLedger || params.endLedger))
      complain(-32602, "ledger ranges and cursor cannot both be set");
    const start = cursor ? Number(BigInt(cursor.split("-")[0]) >> 32n) : params.startLedger;
    const isHeld = oldest <= start && start <= head;
    if (method === "getLedgers") {
      const words = `between the oldest ledger: ${oldest} and the latest ledger: ${head} for this rpc instance`;
      return isHeld
        ? { ledgers: [{ ledgerCloseTime: `${timeOf(start)}` }] }
        : complain(-32600, `start ledger must be ${words}`);
    }
    if (!isHeld) complain(-32600, `startLedger must be within the ledger range: ${oldest} - ${head}`);
    const latest = { latestLedger: head, latestLedgerCloseTime: `${timeOf(head)}` };
    if (params.filters[0].type === "system") return { events: [], ...latest };

    // It scans 100 ledgers a call, where the real one scans 10,000, so quiet stretches give empty pages.
    const end = Math.min(start + 100, head + 1, params.endLedger ?? Infinity);
    const idOf = (ledger, place, index) =>
      `${`${(BigInt(ledger) << 32n) + place}`.padStart(19, "0")}-${`${index}`.padStart(10, "0")}`;
    const most = Math.min(limit, node.pageSize);
    const events = node.held
      .flatMap(({ position: ledger, txHash, payload }, i) =>
        payload.events.map((event, index) => {
          const id = idOf(ledger, BigInt(i + 1) << 12n, index);
          return { ...event, ledger, ledgerClosedAt: isoOf(ledger), txHash, id };
        }),
      )
      .filter(({ ledger, id }) => start <= ledger && ledger < end && id > (cursor ?? ""))
      .filter(({ contractId }) => params.filters[0].contractIds.includes(contractId))
      .slice(0, most);
    const next = events.length === most ? events.at(-1).id : idOf(end - 1, END_OF_LEDGER, END_OF_LEDGER);
    return node.list(start, () => ({ events, cursor: next, ...latest }));
  },
};

/** A payload is an operation. One whose ledger is its entry's keeps its id and its time. */
export const horizon: Service = {
  ...stellarRpc,
  setting: "STELLAR_HORIZON",
  answer(node, { url }) {
    const [, kind, id] = url.pathname.split("/");
    const problem = (status, type) => {
      throw new Complaint({ type: `https://stellar.org/horizon-errors/${type}`, status }, status);
    };
    if (!kind) {
      const bounds = { history_elder_ledger: node.oldest, history_latest_ledger: node.head };
      return { network_passphrase: node.network, ...bounds, history_latest_ledger_closed_at: isoOf(node.head) };
    }
    if (kind === "transactions") {
      const entry = node.held.find(({ txHash }) => txHash === id);
      return entry ? { ledger: entry.position } : problem(404, "not_found");
    }
    if (kind === "ledgers") {
      if (+id < node.oldest) problem(410, "before_history");
      return +id > node.head ? problem(404, "not_found") : { closed_at: isoOf(+id) };
    }
    const cursor = BigInt(url.searchParams.get("cursor"));
    const records = node.held
      .map(({ position, txHash, payload }, i) => {
        if (BigInt(payload.paging_token ?? 0) >> 32n === BigInt(position)) return payload;
        const paging_token = `${(BigInt(position) << 32n) + BigInt(i + 1)}`;
        return { ...payload, paging_token, transaction_hash: txHash, created_at: isoOf(position) };
      })
      .filter(({ paging_token }) => BigInt(paging_token) > cursor);
    return node.list(Number(cursor >> 32n), () => ({ _embedded: { records: records.slice(0, node.pageSize) } }));
  },
};

const isSkipped = (node, slot) => slot % 10 === 3 && node.entries.every(({ position }) => position !== slot);

/** A payload is a `getTransaction` result. Every tenth slot is skipped, and each block starts with a vote. */
export const solana: Service = {
  chain: "solana",
  setting: "SOLANA_RPC",
  network: "5eykt4UsFv8P8NJdTREpY1vzqKqZKvdpKuc147dw2N9d",
  hashOf: (number) => base58.encode(digest(number, "sha512")),
  answer(node, { method, params: [first, options] }) {
    const entryOf = (signature) => node.held.find(({ txHash }) => txHash === signature);
    const slotOf = (signature) => (signature.startsWith("vote") ? +signature.slice(4) : entryOf(signature)?.position);
    if (options?.minContextSlot > node.head) complain(-32016, "Minimum context slot has not been reached");
    switch (method) {
      case "getGenesisHash":
        return node.network;
      case "getSlot":
        return node.head - Number(isSkipped(node, node.head));
      case "getFirstAvailableBlock":
        return node.oldest;
      case "getBlockTime":
        if (first > node.head) complain(-32004, `Block not available for slot ${first}`);
        if (first < node.oldest || isSkipped(node, first))
          complain(-32009, `Slot ${first} was skipped, or missing in long-term storage`);
        return timeOf(first);
      case "getBlocksWithLimit":
        return [0, 1]
          .map((i) => Math.max(first, node.oldest) + i)
          .filter((slot) => slot <= node.head && !isSkipped(node, slot));
      case "getBlock":
        return { signatures: [`vote${first}`] };
      case "getSignatureStatuses":
        return { value: [slotOf(first[0]) <= node.head && !node.state.forgetsVotes ? {} : null] };
      case "getAccountInfo":
        return { value: node.state[first] ? { data: [node.state[first].toString("base64"), "base64"] } : null };
      case "getTransaction": {
        if (options.maxSupportedTransactionVersion < 1) complain(-32015, "Transaction version (1) is not supported");
        const entry = entryOf(first);
        const blockTime = entry?.payload.blockTime === null ? null : timeOf(entry?.position);
        return entry ? { ...entry.payload, slot: entry.position, blockTime } : null;
      }
    }
    const { before, limit, minContextSlot } = options;
    const isVote = before?.startsWith("vote");
    const older = isVote
      ? node.held.filter(({ position }) => position < slotOf(before) && !node.state.forgetsVotes)
      : node.held.slice(0, before && Math.max(0, node.held.indexOf(entryOf(before))));
    const named = older.filter(({ payload }) =>
      JSON.stringify([payload.transaction, payload.meta.loadedAddresses]).includes(first),
    );
    const page = named.reverse().slice(0, Math.min(limit, node.pageSize));
    return node.list(minContextSlot, () =>
      page.map(({ txHash, position }) => ({ signature: txHash, slot: position, err: null })),
    );
  },
};

/** A payload is `{sender, events: [{type, json}], transactionJson, changes, gasSummary}`. The first page of any list is empty. */
export const sui: Service = {
  chain: "sui",
  setting: "SUI_RPC",
  network: "4btiuiMPvEENsttpZC7CZ53DruC3MAgfznDbASZ7DR6S",
  hashOf: (number) => base58.encode(digest(number)),
  async answer(node, { body: { query, variables } }) {
    const last = { sequenceNumber: node.head, timestamp: isoOf(node.head) };
    const serviceConfig = {
      maxPageSize: node.pageSize,
      availableRange: { first: { sequenceNumber: node.oldest }, last },
    };
    const transactionOf = ({ txHash, position, payload }) => {
      return {
        digest: txHash,
        effects: { checkpoint: { sequenceNumber: position } },
        transactionJson: payload.transactionJson,
      };
    };
    const { at, digest, type, first, after, filter } = variables;
    if (!/(events|transactions)\(/.test(query)) {
      const entry = node.held.find(({ txHash }) => txHash === digest);
      const checkpoint = node.oldest <= at && at <= node.head ? { timestamp: isoOf(at) } : null;
      const coinMetadata = { symbol: "TEST", decimals: node.state[type] ?? 6 };
      const transaction = entry ? transactionOf(entry) : null;
      return { data: { chainIdentifier: node.network, serviceConfig, checkpoint, coinMetadata, transaction } };
    }
    if (first > node.pageSize) return { data: null, errors: [{ message: `Page size is too large: ${first}` }] };
    const inRange = node.held.filter(
      ({ position }) => filter.afterCheckpoint < position && position < filter.beforeCheckpoint,
    );
    const eventsOf = (entry) =>
      entry.payload.events
        .filter(({ type }) => type.startsWith(`${filter.type}::`))
        .map(({ type: repr, json }) => ({
          timestamp: isoOf(entry.position),
          sender: { address: entry.payload.sender },
          contents: { type: { repr }, json },
          transaction: transactionOf(entry),
        }));
    const balancesOf = ({ txHash, position, payload: { sender, changes, gasSummary } }) => {
      if (![sender, ...changes.map(({ address }) => address)].includes(filter.affectedAddress)) return [];
      const effects = { checkpoint: { sequenceNumber: position }, timestamp: isoOf(position) };
      return {
        digest: txHash,
        gasInput: { gasSponsor: { address: sender } },
        effects: { ...effects, balanceChangesJson: changes, gasEffects: { gasSummary } },
      };
    };
    const all = inRange.flatMap(filter.type ? eventsOf : balancesOf);
    const end = after ? +after + first : 0;
    const pageInfo = { hasNextPage: end < all.length, endCursor: `${end}` };
    const page = await node.list(filter.afterCheckpoint + 1, () => ({
      pageInfo,
      nodes: all.slice(+(after ?? 0), end),
    }));
    return { data: { [filter.type ? "events" : "transactions"]: page, serviceConfig } };
  },
};

const hex = (number) => `0x${number.toString(16)}`;

/** A payload is a transaction's logs. The node keeps all its headers, and calls the blocks before its logs empty. */
export const tronRpc: Service = {
  chain: "tron",
  setting: "TRON_RPC",
  network: 728126428,
  hashOf: (number) => `0x${digest(number).toString("hex")}`,
  answer(node, { method, params: [first] }) {
    const blockOf = (number) => ({ blockNumber: hex(number), blockHash: tronRpc.hashOf(-number) });
    if (method === "eth_chainId") return hex(Number(node.network) || 1);
    if (method === "eth_call") return first.data === "0x313ce567" ? `0x${"6".padStart(64, "0")}` : "0x";
    if (method === "eth_getTransactionReceipt") {
      const entry = node.held.find(({ txHash }) => txHash === first);
      if (!entry) return null;
      const place = { ...blockOf(entry.position), transactionHash: first };
      return { ...place, logs: Array.from(entry.payload, (log, j) => ({ ...log, ...place, logIndex: hex(j) })) };
    }
    if (method === "eth_getBlockByNumber") {
      const number = { latest: node.head, finalized: node.head - 19 }[first] ?? Number(first);
      const own = node.entries.filter(({ position }) => position === number).map(({ txHash }) => txHash);
      const contents = { logsBloom: `0x${"0".repeat(512)}`, transactions: own.length > 0 ? own : [tronRpc.hashOf(-1)] };
      const header = { number: hex(number), hash: blockOf(number).blockHash, timestamp: hex(timeOf(number)) };
      return number > node.head ? null : { ...header, ...contents };
    }
    if (method !== "eth_getLogs") complain(-32601, "method not found");
    const [from, to] = [Number(first.fromBlock), Number(first.toBlock)];
    if (to - from > 200) complain(-32602, "exceed max block range: 200");
    if (!first.topics) {
      const other = { address: hex(1), topics: [], data: "0x", transactionHash: tronRpc.hashOf(0), ...blockOf(from) };
      return from < node.oldest ? [] : [other];
    }
    const logs = node.held
      .filter(({ position }) => from <= position && position <= to)
      .flatMap(({ position, txHash, payload }, i) =>
        payload.map((log, j) => ({
          ...log,
          ...blockOf(position),
          transactionHash: txHash,
          logIndex: hex(100 * i + j),
        })),
      );
    return node.list(from, () => logs.filter((log) => admits(first, log)));
  },
};

/** The same node with its HTTP API. A payload is a transaction as that lists it, and has no logs. */
export const tronHttp: Service = {
  ...tronRpc,
  answer(node, request) {
    if (request.method) return tronRpc.answer(node, request);
    const [start, end] = ["startNum", "endNum"].map((name) => Number(request.url.searchParams.get(name)));
    if (request.url.pathname !== "/wallet/getblockbylimitnext" || end - start > 100) return {};
    const idOf = (number) =>
      number === 0 ? Number(node.network).toString(16).padStart(64, "0") : tronRpc.hashOf(-number).slice(2);
    const blockOf = (number) => {
      const own = node.held.filter(({ position }) => position === number);
      return {
        blockID: node.state.forkedAt === number ? "f".repeat(64) : idOf(number),
        block_header: { raw_data: { number, timestamp: 1000 * timeOf(number), parentHash: idOf(number - 1) } },
        ...(own.length > 0 && {
          transactions: own.map((entry) => ({ ...entry.payload, txID: entry.txHash.slice(2) })),
        }),
      };
    };
    if (start === 0) return { block: [blockOf(0)] };
    if (start < node.oldest) return "this API is closed because this node is a lite fullnode";
    const numbers = Array.from({ length: end - start }, (_, i) => start + i).filter((number) => number <= node.head);
    return node.list(start, () => ({ block: numbers.map(blockOf) }));
  },
};

/** A payload is `{code, events, bytes?}`, a transaction's result. One with `isBlocks` is the block's own. */
export const comet: Service = {
  chain: "osmosis",
  setting: "OSMOSIS_RPC",
  network: "osmosis-1",
  hashOf: (number) => digest(number).toString("hex").toUpperCase(),
  answer(node, { method, params }) {
    const fail = (data) => complain(-32603, "Internal error", data);
    if (method === "status") {
      const sync_info = {
        latest_block_height: `${node.head}`,
        latest_block_time: isoOf(node.head).replace("Z", "456789Z"),
      };
      return { node_info: { network: node.network }, sync_info };
    }
    if (method === "tx") {
      const hash = Buffer.from(params.hash, "base64").toString("hex").toUpperCase();
      const entry = node.held.find(({ txHash }) => txHash === hash);
      return entry ? { height: `${entry.position}` } : fail(`tx (${hash}) not found`);
    }
    if (method === "abci_query") {
      const asked = Buffer.from(params.data, "hex");
      const info = node.state[asked.toString("utf8", 2, 2 + asked[1])];
      if (!info || !asked.toString().endsWith('\x12\x11{"token_info":{}}'))
        return { response: { code: 9, value: null } };
      const json = Buffer.from(JSON.stringify(info));
      return { response: { code: 0, value: Buffer.of(10, json.length, ...json).toString("base64") } };
    }
    const height = Number(params.height);
    if (height > node.head)
      fail(`height ${height} must be less than or equal to the current blockchain height ${node.head}`);
    if (height < node.oldest) fail(`height ${height} is not available, lowest height is ${node.oldest}`);
    const header = { height: params.height, time: isoOf(height) };
    if (method === "commit") return { signed_header: { header } };
    const inBlock = node.held.filter(({ position }) => position === height);
    const txs = inBlock.filter(({ payload }) => !payload.isBlocks);
    if (method === "block") {
      // Entry n is the transaction whose bytes are the digits of n.
      const data = { txs: txs.map((entry) => btoa(entry.payload.bytes ?? `${node.entries.indexOf(entry)}`)) };
      return { block_id: { hash: "B10C" }, block: { header, data } };
    }
    if (node.state.lacksResults) fail(`could not find results for height #${height}`);
    return node.list(height, () => ({
      height: params.height,
      txs_results: txs.length > 0 ? txs.map(({ payload }) => payload) : null,
      finalize_block_events: inBlock.flatMap(({ payload }) => (payload.isBlocks ? payload.events : [])),
    }));
  },
};

/** The same service on another chain. */
export function cometOf(key: string): Service {
  const { network, sourceKey = key } = findChain(key).cometBft ?? findChain(key);
  return { ...comet, chain: key, setting: rpcSetting(sourceKey), network };
}

export const cosmosEvent = (type, attributes) => ({
  type,
  attributes: Object.entries(attributes).map(([key, value]) => ({ key, value })),
});

/** A transaction that sends USDT from Kava to Osmosis. */
export const packetFromKava = {
  events: [
    cosmosEvent("send_packet", {
      packet_src_port: "transfer",
      packet_src_channel: "channel-1",
      packet_data: JSON.stringify({ denom: "erc20/tether/usdt", amount: "5", sender: "kava1Alice", receiver: "bob" }),
    }),
  ],
};
