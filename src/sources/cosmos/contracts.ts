import { z } from "zod";
import type { CosmosEvent, WasmEvent } from "../../kit/families/cosmwasm.js";
import { askFor } from "../rpc/checked.js";
import type { Line } from "../rpc/pool.js";
import { count } from "../shapes.js";
import type { TokenDetails } from "../source.js";
import type { Lead } from "./events.js";
import { fieldsOf } from "./protobuf.js";

/** What one contract emitted, among the events of one transaction or of a block's own. */
export const leadsAt = (contract: string, events: readonly CosmosEvent[]): Lead<WasmEvent>[] =>
  events.flatMap((event, i) => {
    if (event.contract !== contract) return [];
    return {
      event,
      read: (tx) => ({ ...event, before: events.slice(0, i).reverse(), after: events.slice(i + 1), tx }),
    };
  });

const answer = z.object({ response: z.object({ code: count.default(0), value: z.string().nullish() }) });
const tokenInfo = z.object({ symbol: z.string(), decimals: count });

/** A protobuf field of under 128 bytes, as every bech32 address is. */
const field = (number: number, text: string) => Buffer.from([8 * number + 2, text.length, ...Buffer.from(text)]);

/** What a CW20 token says of itself. Nothing, if the contract is none. */
export async function describeContract(contract: string, line: Line): Promise<TokenDetails> {
  const data = Buffer.concat([field(1, contract), field(2, '{"token_info":{}}')]).toString("hex");
  const params = { path: "/cosmwasm.wasm.v1.Query/SmartContractState", data, prove: false };
  const { code, value } = (await askFor(line, { method: "abci_query", params }, answer)).response;
  const [json] = code === 0 ? fieldsOf(Buffer.from(value ?? "", "base64"), 1) : [];
  return (json && tokenInfo.safeParse(JSON.parse(json.toString())).data) ?? {};
}
