import { bytesAt } from "../values.js";

/** The chain with one of Wormhole's numbers. */
export type ChainOf = (id: number | bigint) => string | undefined;

/** What the token bridge says of a transfer. The amount has at most 8 decimals, and the recipient is a word. */
export const transferIn = (payload: string) => ({
  amount: BigInt(bytesAt(payload, 1, 32)),
  recipient: bytesAt(payload, 67, 32),
  toChain: Number(bytesAt(payload, 99, 2)),
});

/** Payloads 1 and 3 are transfers. */
export const isTransfer = (payload: string): boolean => /^0x0[13]/.test(payload);

/** A chain has one token bridge, so its number and the sequence name a message. */
export const originOf = (id: number | bigint, sequence: bigint | string, chainOf: ChainOf) => ({
  farChain: chainOf(id),
  messageKey: `${id}/${sequence}`,
});

/** A signed message (VAA), past its signatures. */
export function signedMessage(vaa: string, chainOf: ChainOf) {
  const body = bytesAt(vaa, 6 + 66 * Number(bytesAt(vaa, 5, 1)));
  const origin = originOf(Number(bytesAt(body, 8, 2)), BigInt(bytesAt(body, 42, 8)), chainOf);
  return { origin, payload: bytesAt(body, 51) };
}
