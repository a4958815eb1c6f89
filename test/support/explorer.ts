import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export const KEY = "SECRETKEY0123456789";

const hash = (n: number) => `0x${n.toString(16).padStart(64, "0")}`;
const refusal = (result: string) => ({ status: "0", message: "NOTOK", result });

/** Etherscan's V2 API on loopback, as its docs describe it. */
export async function startExplorer() {
  const explorer = {
    url: "",
    /** The newest block in its index. */
    indexed: 1_000_000,
    /** It cuts longer replies short without a word. */
    cap: 1000,
    rows: [] as Record<string, string>[],
    queries: [] as Record<string, string>[],
    /** Given in turn to the next lists: an error's text, or an HTTP status and body. */
    mishaps: [] as (string | [number, string])[],
    add(block: number, from: string, to: string, value: bigint | number, more = {}) {
      explorer.rows.push({
        blockNumber: String(block),
        blockHash: hash(block),
        timeStamp: String(1_700_000_000 + block),
        hash: hash(explorer.rows.length + 1),
        from,
        to,
        value: String(value),
        input: "0x",
        isError: "0",
        txreceipt_status: "1",
        ...more,
      });
    },
    stop: () => void server.close().closeAllConnections(),
  };

  function answer({ apikey, chainid, action, address, startblock, endblock, page, offset }: Record<string, string>) {
    if (apikey !== KEY) return refusal(`Invalid API Key (#err2)|${apikey}`);
    if (!chainid) return refusal("Missing or unsupported chainid parameter (required for v2 api)");
    if (action === "getblocknobytime") return { status: "1", message: "OK", result: String(explorer.indexed) };
    if (+page * +offset > 10_000) {
      return refusal("Result window is too large, PageNo x Offset size must be less than or equal to 10000");
    }
    const size = Math.min(+offset, explorer.cap);
    const result = explorer.rows
      .filter(({ from, to }) => [from.toLowerCase(), to.toLowerCase()].includes(address))
      .filter(({ blockNumber }) => +blockNumber >= +startblock && +blockNumber <= Math.min(+endblock, explorer.indexed))
      .sort((a, b) => +a.blockNumber - +b.blockNumber)
      .slice((+page - 1) * size, +page * size);
    return result[0]
      ? { status: "1", message: "OK", result }
      : { status: "0", message: "No transactions found", result };
  }

  const server = createServer((request, response) => {
    const query = Object.fromEntries(new URL(request.url, explorer.url).searchParams);
    explorer.queries.push(query);
    const mishap = query.action === "txlist" ? explorer.mishaps.shift() : undefined;
    const [status, body] = Array.isArray(mishap)
      ? mishap
      : [200, JSON.stringify(mishap ? refusal(mishap) : answer(query))];
    response.writeHead(status).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  explorer.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v2/api`;
  return explorer;
}
