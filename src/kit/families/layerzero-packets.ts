import { decodeLogs, type Log } from "../abi.js";
import { type Event, logsAfter, logsBefore, type Rule, witness } from "../rules.js";
import { addressOf, bytesAt } from "../values.js";
import { CARRIERS } from "./layerzero-deployments.js";
import { chainOfEndpoint, keyOfNonce } from "./layerzero.js";

// LayerZero's own logs of a packet, in every version. They vouch for the events of an application.

/** V2's endpoint, then V1's libraries from the newest to the oldest. */
const SENT_V2 = "event PacketSent(bytes packet, bytes options, address sendLibrary)";
const SENT_301 = "event PacketSent(bytes packet, bytes options, uint256 nativeFee, uint256 lzTokenFee)";
export const SENT_ULN_2 = "event Packet(bytes packet)";
const SENT_ULN_1 = "event Packet(uint16 endpoint, bytes packet)";

/** V2's endpoint and library 301 log this after the application has run. */
const DELIVERED = "event PacketDelivered((uint32 endpoint, bytes32 sender, uint64 nonce) origin, address receiver)";
/** This comes before it runs. The oldest library logs no arrival. */
export const RECEIVED_ULN_2 =
  "event PacketReceived(uint16 indexed endpoint, bytes sender, address indexed receiver, uint64 nonce, bytes32 hash)";

export const packets: Rule[] = [SENT_V2, SENT_301, SENT_ULN_2, SENT_ULN_1, DELIVERED, RECEIVED_ULN_2].map(witness);

export interface Packet {
  /** The application on this chain. */
  app: string;
  farChain: string | undefined;
  /** V2's guid, or else made of the sender and its nonce. Undefined where the other leg cannot know it. */
  messageKey: string | undefined;
}

const numberAt = (packet: string, start: number, length: number) => BigInt(bytesAt(packet, start, length));

function sentIn(log: Log, chain: string): Packet | undefined {
  const byNonce = (app: string, endpoint: bigint, nonce: bigint) => {
    const farChain = chainOfEndpoint(endpoint);
    return { app, farChain, messageKey: keyOfNonce(chain, farChain, nonce, app) };
  };
  const [current] = [...decodeLogs(SENT_V2, [log]), ...decodeLogs(SENT_301, [log])];
  if (current) {
    const { packet } = current.args;
    const endpoint = numberAt(packet, 45, 4);
    const sent = byNonce(addressOf(bytesAt(packet, 13, 32)), endpoint, numberAt(packet, 1, 8));
    return endpoint > 30_000n ? { ...sent, messageKey: bytesAt(packet, 81, 32) } : sent;
  }
  const packet = decodeLogs(SENT_ULN_2, [log])[0]?.args.packet;
  if (packet) return byNonce(bytesAt(packet, 10, 20), numberAt(packet, 30, 2), numberAt(packet, 0, 8));
  const oldest = decodeLogs(SENT_ULN_1, [log])[0]?.args;
  return oldest && { ...byNonce(bytesAt(oldest.packet, 8, 20), oldest.endpoint, 0n), messageKey: undefined };
}

const carried = (logs: Log[]) => logs.filter(({ address }) => CARRIERS.has(address));

/** The packet that an application sent before it logged the event. */
export const packetSent = (event: Event): Packet | undefined =>
  carried(logsBefore(event))
    .map((log) => sentIn(log, event.chain))
    .find((packet) => packet?.app === event.emitter);

/** The packet that an application was handling when it logged the event. */
export function packetReceived(event: Event): Packet | undefined {
  const delivered = decodeLogs(DELIVERED, carried(logsAfter(event))).map(({ args }) => ({
    ...args.origin,
    receiver: args.receiver,
  }));
  const received = decodeLogs(RECEIVED_ULN_2, carried(logsBefore(event))).map(({ args }) => args);
  const arrival = [...received.slice(0, 1), ...delivered].find(({ receiver }) => receiver === event.emitter);
  if (!arrival) return undefined;
  const farChain = chainOfEndpoint(arrival.endpoint);
  const messageKey = keyOfNonce(farChain, event.chain, arrival.nonce, addressOf(arrival.sender));
  return { app: event.emitter, farChain, messageKey };
}
