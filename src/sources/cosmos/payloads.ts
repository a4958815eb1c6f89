import { z } from "zod";
import { decodeBytes } from "../../kit/abi.js";
import type { CosmosEvent } from "../../kit/families/cosmwasm.js";
import { ERROR_ACKNOWLEDGEMENT, ICS20_ABI } from "../../kit/families/ibc.js";
import { fieldsOf } from "./protobuf.js";

/** An ICS-20 transfer, with its denom's whole path as the sending chain has it. */
const tokenData = z.object({
  denom: z.string().min(1),
  amount: z.union([z.bigint(), z.int(), z.string().regex(/^\d+$/)]).transform(BigInt),
  sender: z.string(),
  receiver: z.string(),
});
type TokenData = z.infer<typeof tokenData>;

interface Payload {
  sourcePort: string | undefined;
  destinationPort: string | undefined;
  read: () => TokenData;
}

const V2_ERROR = Buffer.from(ERROR_ACKNOWLEDGEMENT.slice(2), "hex");

const textsOf = (message: Buffer, ...numbers: number[]) => numbers.map((n) => fieldsOf(message, n)[0]?.toString());

function decode(value: Buffer, encoding = "application/json"): TokenData {
  let data: unknown;
  if (encoding === "application/x-protobuf") {
    const [denom, amount, sender, receiver] = textsOf(value, 1, 2, 3, 4);
    data = { denom, amount, sender, receiver };
  } else if (encoding === "application/x-solidity-abi") {
    data = decodeBytes(ICS20_ABI, `0x${value.toString("hex")}`).data;
  } else data = JSON.parse(value.toString());
  const { data: transfer } = tokenData.safeParse(data);
  if (!transfer) throw new Error("the packet is not an ICS-20 transfer");
  return transfer;
}

/** Old nodes give bytes as text, new ones as hex, and those between as both. */
const bytesOf = ({ attributes }: CosmosEvent, key: string) =>
  attributes[`${key}_hex`] ? Buffer.from(attributes[`${key}_hex`] ?? "", "hex") : Buffer.from(attributes[key] ?? "");

/** What a packet carries: one payload, or in IBC v2 any number. */
export function payloadsOf(event: CosmosEvent): Payload[] {
  const { packet_src_port: sourcePort, packet_dst_port: destinationPort } = event.attributes;
  if (sourcePort) return [{ sourcePort, destinationPort, read: () => decode(bytesOf(event, "packet_data")) }];
  const payloads = fieldsOf(bytesOf(event, "encoded_packet"), 5);
  if (payloads.length === 0) throw new Error("the packet has no port and no payload");
  return payloads.map((payload) => {
    const [sourcePort, destinationPort, encoding] = textsOf(payload, 1, 2, 4);
    return { sourcePort, destinationPort, read: () => decode(fieldsOf(payload, 5)[0] ?? Buffer.of(), encoding) };
  });
}

/** Whether the acknowledgement that a `write_acknowledgement` holds is a success. */
export function isSuccess(event: CosmosEvent): boolean {
  if (!event.attributes.packet_src_port)
    return !fieldsOf(bytesOf(event, "encoded_acknowledgement"), 1)[0]?.equals(V2_ERROR);
  const ack = JSON.parse(bytesOf(event, "packet_ack").toString()) as Record<string, unknown>;
  // The fee middleware wraps the application's acknowledgement.
  if ("app_acknowledgement" in ack) return ack.underlying_app_success === true;
  if ("result" in ack || "error" in ack) return "result" in ack;
  throw new Error("the acknowledgement has neither a result nor an error");
}
