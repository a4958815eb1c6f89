import { z } from "zod";
import type { CosmosEvent } from "../../kit/families/cosmwasm.js";

/** What rules get to see. It is read when it is mapped, so that one that cannot be read is quarantined alone. */
export interface Lead<Read = unknown> {
  event: CosmosEvent;
  read: (tx: Buffer) => Read;
}

const raw = z.object({
  type: z.string().default(""),
  attributes: z.array(z.object({ key: z.string().nullish(), value: z.string().nullish() })).nullish(),
});
export const rawEvents = z.array(raw).nullish();

const decode = (text: string) => Buffer.from(text, "base64").toString();
const isEncodedKey = (key: string) =>
  /^[A-Za-z\d+/]+=*$/.test(key) && key.length % 4 === 0 && /^[\w.-]+$/.test(decode(key));

/** The chain puts the contract first, and the rest is the contract's own word. Terra Classic once had no underscore. */
const contractOf = (type: string, [key, value]: readonly string[] = []) =>
  /^wasm(-|$)/.test(type) && (key === "_contract_address" || key === "contract_address") ? value : undefined;

/** Nodes before CometBFT 0.37 send keys and values in base64. No plain key of an IBC event decodes to a word. */
export function eventsOf(events: z.infer<typeof rawEvents>): CosmosEvent[] {
  return (events ?? []).map(({ type, attributes }) => {
    const given = (attributes ?? []).map(({ key, value }) => [key ?? "", value ?? ""] as const);
    // A contract's later keys may be any text.
    const isEncoded = (type.startsWith("wasm") ? given.slice(0, 1) : given).every(([key]) => isEncodedKey(key));
    const pairs = isEncoded ? given.map(([key, value]) => [decode(key), decode(value)] as const) : given;
    return { type, attributes: Object.fromEntries(pairs), contract: contractOf(type, pairs[0]) };
  });
}
