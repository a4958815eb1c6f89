import { type Args, decodeBytes } from "../abi.js";
import { deposit, type Event, type Mapped, type Rule, withdrawal } from "../rules.js";
import { askAddress } from "./contracts.js";
import { ERROR_ACKNOWLEDGEMENT, ICS20_ABI, type PacketLeg, packetKey, pathOnArrival, PORT } from "./ibc.js";
import { needed } from "./neighbours.js";

// IBC v2 as Solidity contracts (IBC Eureka), from cosmos/solidity-ibc-eureka.

const PACKET =
  "string indexed clientId, uint256 indexed sequence, (uint64 sequence, string sourceClient, string destClient, uint64 timeoutTimestamp, (string sourcePort, string destPort, string version, string encoding, bytes value)[] payloads) packet";

type PacketEvent = Event<Args<`event Any(${typeof PACKET})`>>;

/** The rules of a router whose `transfer` port is the contract `app`. It emits none of these for a repeated relay. */
export function packetsOfRouter(app: string, map: (leg: PacketLeg) => Mapped): Rule[] {
  async function read(step: PacketLeg["step"], event: PacketEvent) {
    const { sequence, sourceClient, destClient, timeoutTimestamp, payloads } = event.args.packet;
    // A router takes one payload to a packet.
    const [payload] = payloads;
    const isArrival = step === "received";
    if (!payload || (isArrival ? payload.destPort : payload.sourcePort) !== PORT) return undefined;
    const { denom, sender, receiver, amount } = decodeBytes(ICS20_ABI, payload.value).data;
    const path = isArrival ? pathOnArrival(denom, `${payload.sourcePort}/${sourceClient}`, destClient) : denom;
    // A token of this chain goes by its address. Any other has a contract that the application keeps for its path.
    const token = /^0x[\da-f]{40}$/i.test(path)
      ? path
      : needed("the token", await askAddress(event, app, "function ibcERC20Contract(string)", path));
    const key = packetKey(sourceClient, destClient, String(sequence), String(timeoutTimestamp));
    return map({ step, channel: isArrival ? destClient : sourceClient, key, denom: token, amount, sender, receiver });
  }
  return [
    deposit(`event SendPacket(${PACKET})`, (event) => read("sent", event)),
    withdrawal(`event WriteAcknowledgement(${PACKET}, bytes[] acknowledgements)`, (event) =>
      event.args.acknowledgements[0] === ERROR_ACKNOWLEDGEMENT ? undefined : read("received", event),
    ),
    withdrawal(`event AckPacket(${PACKET}, bytes acknowledgement)`, (event) =>
      event.args.acknowledgement === ERROR_ACKNOWLEDGEMENT ? read("refunded", event) : undefined,
    ),
    withdrawal(`event TimeoutPacket(${PACKET})`, (event) => read("refunded", event)),
  ];
}
