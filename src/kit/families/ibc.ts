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
  /** As this chain's bank knows it. */
  denom: string;
  amount: bigint;
  sender: string | undefined;
  receiver: string | undefined;
}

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
  return eventsAt("cosmos", chain, "transfer", [rule("sent"), rule("received"), rule("refunded")]);
}
