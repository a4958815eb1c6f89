import type { Movement } from "../kit/rules.js";
import { chains, findChain } from "../model/chains.js";
import { storable } from "../model/text.js";
import { MOST_E8 } from "../model/value.js";
import { MESSAGE, NATIVE, type Place, type Transfer } from "../model/transfer.js";

const NATIVE_ALIAS = `0x${"e".repeat(40)}`;
const MAX_AMOUNT = 2n ** 256n - 1n;
const MAX_TEXT = 512;
const CHAIN_KEYS = new Set(chains.map(({ key }) => key));

function text(field: string, value: unknown): string | undefined {
  if (value === undefined || value === "") return undefined;
  if (typeof value !== "string") throw new Error(`${field} must be a string, not ${typeof value}`);
  if (value.length > MAX_TEXT) throw new Error(`${field} is longer than ${MAX_TEXT} characters`);
  return value.startsWith("0x") && !value.includes("\0") ? value : storable(value);
}

/** An EVM address is stored in lower case, whatever its checksum. Other chains' addresses keep their case. */
function party(field: string, value: unknown): string | undefined {
  const name = text(field, value);
  return name?.length === 42 && name.startsWith("0x") ? name.toLowerCase() : name;
}

/** A chain's name or alias is stored as its key. */
function chain(field: string, value: unknown): string | undefined {
  const name = text(field, value);
  return name === undefined || CHAIN_KEYS.has(name) ? name : (findChain(name)?.key ?? name);
}

/** Checks what an adapter returned, which its types alone cannot promise, and puts it in its place. */
export function transferOf(movement: Movement, isDeposit: boolean, place: Place): Transfer {
  const { amount, countsAs = 1 } = movement;
  if (typeof amount !== "bigint") throw new Error(`amount must be a bigint, not ${typeof amount}`);
  if (amount < 0n || amount > MAX_AMOUNT) throw new Error(`amount ${amount} is not a uint256`);
  if (typeof isDeposit !== "boolean") throw new Error("isDeposit must be true or false");
  const token = text("token", movement.token);
  if (!token) throw new Error("the transfer has no token");
  if (!Number.isInteger(countsAs) || countsAs < 1 || countsAs > 1e6)
    throw new Error("countsAs must be from 1 to 1,000,000");
  const usd = token === MESSAGE ? 0n : amount === 0n ? movement.usd : undefined;
  if (usd !== undefined && (typeof usd !== "bigint" || usd < 0n || usd > MOST_E8))
    throw new Error("usd must be a bigint of hundred-millionths, and at most $10 billion");
  // A Move coin's type starts with an address and ends in names, whose case matters.
  const spelled = token.startsWith("0x") && !token.includes("::") ? token.toLowerCase() : token;
  return {
    position: place.position,
    blockHash: place.blockHash,
    time: place.time,
    txHash: place.txHash,
    origin: place.origin,
    ordinal: place.ordinal,
    isDeposit: movement.isDeposit ?? isDeposit,
    token: spelled === NATIVE_ALIAS ? NATIVE : spelled,
    amount,
    usd,
    from: party("from", movement.from),
    to: party("to", movement.to),
    farChain: chain("farChain", movement.farChain),
    messageKey: text("messageKey", movement.messageKey),
    countsAs,
  };
}
