import { createHash } from "node:crypto";
import type { ChainKey } from "../../model/chains.js";
import type { Mapped } from "../rules.js";
import { eventsAt, type EventWatch } from "../watches.js";

/** One step of an ICS-20 transfer on this chain. */
export interface PacketLeg {
  /** `refunded` follows a timeout or an error acknowledgement. */
  step: "sent" | "received" | "refunded";
  /** This chain's channel, or its client in IBC v2. */
  channel: string;
  /** The same at every step, on both chains. */
  key: string;
  /** As this chain's bank knows it, or the token's address where IBC is a contract. */
  denom: string;
  amount: bigint;
  sender: string | undefined;
  receiver: string | undefined;
}

/** Any contract can own a port and write what it likes in its packets. Only this one moves the bank's tokens. */
export const PORT = "transfer";

/** A transfer, where a packet encodes it for Solidity. */
export const ICS20_ABI = "(string denom, string sender, string receiver, uint256 amount, string memo) data";

/** What IBC v2 acknowledges every failure with. */
export const ERROR_ACKNOWLEDGEMENT = `0x${createHash("sha256").update("UNIVERSAL_ERROR_ACKNOWLEDGEMENT").digest("hex")}`;

/** Channel numbers and sequences repeat from chain to chain. With the packet's timeouts, they name one packet. */
export const packetKey = (
  source: string,
  destination: string,
  ...sequenceAndTimeouts: (string | undefined)[]
): string => [source, destination, ...sequenceAndTimeouts].filter(Boolean).join("/");

/** A token that goes back the way it came loses its last hop. Any other gains the channel that it arrives on. */
export const pathOnArrival = (path: string, sentFrom: string, channel: string): string =>
  path.startsWith(`${sentFrom}/`) ? path.slice(sentFrom.length + 1) : `${PORT}/${channel}/${path}`;

/** The denom under which a bank holds a token that has come along this path, such as `transfer/channel-0/uatom`. */
export function localDenom(path: string): string {
  const isVoucher = /^[^/]+\/[\w-]+-\d+\/./.test(path);
  return isVoucher ? `ibc/${createHash("sha256").update(path).digest("hex").toUpperCase()}` : path;
}

/** What a chain's `transfer` port sends are deposits. What it receives or refunds are withdrawals. */
export function packetsOn(chain: ChainKey, map: (leg: PacketLeg) => Mapped): EventWatch[] {
  const rule = (name: PacketLeg["step"]) => ({
    name,
    isDeposit: name === "sent",
    selects: ({ step }: PacketLeg) => step === name,
    map,
  });
  return eventsAt("cosmos", chain, PORT, [rule("sent"), rule("received"), rule("refunded")]);
}
