import type { CosmosEvent } from "../../kit/families/cosmwasm.js";
import { localDenom, type PacketLeg, packetKey, pathOnArrival, PORT } from "../../kit/families/ibc.js";
import { failing } from "../final-source.js";
import type { Lead } from "./events.js";
import { isSuccess, payloadsOf } from "./payloads.js";

type Read = () => PacketLeg;

function routeOf({ attributes: a }: CosmosEvent) {
  const source = a.packet_src_channel ?? a.packet_source_client ?? "";
  const destination = a.packet_dst_channel ?? a.packet_dest_client ?? "";
  const key = packetKey(source, destination, a.packet_sequence, a.packet_timeout_height, a.packet_timeout_timestamp);
  return { source, destination, key };
}

function sent(event: CosmosEvent): Read[] {
  const { source: channel, key } = routeOf(event);
  return payloadsOf(event)
    .filter(({ sourcePort }) => sourcePort === PORT)
    .map(({ read }) => () => {
      const data = read();
      return { ...data, step: "sent", channel, key, denom: localDenom(data.denom) };
    });
}

/** Relayers race, so `recv_packet` repeats. The acknowledgement is written once, and says whether tokens were paid. */
function received(event: CosmosEvent): Read[] {
  const { source, destination: channel, key } = routeOf(event);
  return payloadsOf(event)
    .filter(({ destinationPort }) => destinationPort === PORT && isSuccess(event))
    .map(({ sourcePort = "", read }) => () => {
      const data = read();
      const path = pathOnArrival(data.denom, `${sourcePort}/${source}`, channel);
      return { ...data, step: "received", channel, key, denom: localDenom(path) };
    });
}

interface Token {
  denom: { base: string; trace?: { port_id: string; channel_id: string }[] | null };
  amount: string;
}

/** Each major version of ibc-go names a refund's token in its own way. */
function refundsIn({ attributes: a }: CosmosEvent): { denom?: string; amount?: string }[] {
  const json = a.refund_tokens ?? a.tokens;
  if (!json) return [{ denom: a.refund_denom ?? a.denom, amount: a.refund_amount ?? a.amount }];
  return [JSON.parse(json) as Token | Token[]].flat().map(({ denom: { base, trace }, amount }) => ({
    denom: [...(trace ?? []).flatMap((hop) => [hop.port_id, hop.channel_id]), base].join("/"),
    amount,
  }));
}

/** An error acknowledgement shows as two events: the packet's tokens, then the error alone. */
function isRefund(index: number, events: readonly CosmosEvent[]): boolean {
  const [event, next] = events.slice(index, index + 2);
  if (event?.type !== "fungible_token_packet") return event?.type === "timeout";
  return "acknowledgement" in event.attributes && next?.type === event.type && "error" in next.attributes;
}

/** The core's event for a refund. It comes first, except that older versions put a timeout's last. */
function causeOf(index: number, events: readonly CosmosEvent[]): CosmosEvent | undefined {
  const [before, after] = [events.slice(0, index).reverse(), events.slice(index)];
  if (events[index]?.type !== "timeout") return before.find(({ type }) => type === "acknowledge_packet");
  const isLast = events.find(({ type }) => type === "timeout" || type === "timeout_packet")?.type === "timeout";
  return (isLast ? after : before).find(({ type }) => type === "timeout_packet");
}

/** The core's events repeat when relayers race, and name no token. The transfer module's show a refund, once. */
function refunded(refund: CosmosEvent, index: number, events: readonly CosmosEvent[]): Read[] {
  const cause = causeOf(index, events);
  if (!cause || (cause.attributes.packet_src_port ?? PORT) !== PORT) return [];
  const { source: channel, key } = routeOf(cause);
  const { refund_receiver, sender, receiver } = refund.attributes;
  // Early versions leave out the sender, whom the bank has just paid.
  const payment = events.slice(0, index).findLast(({ type }) => type === "transfer");
  const parties =
    refund.type === "timeout"
      ? { sender: refund_receiver ?? receiver, receiver: undefined }
      : { sender: sender ?? payment?.attributes.recipient, receiver };
  return refundsIn(refund).map(({ denom, amount }) => () => {
    if (!denom || !amount) throw new Error("the refund names no token or no amount");
    return { ...parties, step: "refunded", channel, key, denom: localDenom(denom), amount: BigInt(amount) };
  });
}

function leadsInMessage(events: readonly CosmosEvent[]): Lead[] {
  return events.flatMap((event, i) => {
    let reads: Read[] = [];
    try {
      if (event.type === "send_packet") reads = sent(event);
      else if (event.type === "write_acknowledgement") reads = received(event);
      else if (isRefund(i, events)) reads = refunded(event, i, events);
    } catch (error) {
      reads.push(failing(error));
    }
    return reads.map((read) => ({ event, read }));
  });
}

/** The transfers among the events of one transaction, or of a block's own. */
export function leadsIn(events: readonly CosmosEvent[]): Lead[] {
  const messages: CosmosEvent[][] = [[]];
  for (const event of events) {
    if (event.type === "message" && "action" in event.attributes) messages.push([]);
    messages.at(-1)?.push(event);
  }
  return messages.flatMap(leadsInMessage);
}
