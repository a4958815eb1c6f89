import { askAddress, askNumber, atEach, shifted } from "../src/kit/families/contracts.js";
import { FIRST_BLOCKS } from "../src/kit/families/layerzero-deployments.js";
import { STG } from "../src/kit/families/layerzero-ofts.js";
import { RECEIVED_ULN_2, SENT_ULN_2 } from "../src/kit/families/layerzero-packets.js";
import {
  chainOfEndpoint,
  keyOfNonce,
  OFT_RECEIVED,
  OFT_SENT,
  oftReceived,
  oftSent,
} from "../src/kit/families/layerzero.js";
import { logsAround, movesBefore, needed, next, previous } from "../src/kit/families/neighbours.js";
import { V1_POOLS, type V1Pool, V2_POOLS } from "../src/kit/families/stargate-pools.js";
import {
  addressOf,
  at,
  bytesAt,
  decodeLogs,
  defineBridge,
  deposit,
  type Event,
  logsBefore,
  on,
  withdrawal,
  witness,
} from "../src/kit/index.js";

const RODE = "event BusRode(uint32 dstEid, uint72 ticketId, uint80 fare, bytes passenger)";

/** In calldata, the message of a bus with one passenger: its length, which is 76, and its type. */
const BUS_OF_ONE = `${"4c".padStart(64, "0")}02`;

/**
 * A passenger gets no guid until its bus leaves, so its key is made of its terms. A token's decimals differ between
 * chains, so the amount's zeros are dropped.
 */
const seatKey = (source: string | undefined, recipient: string, amount: bigint) =>
  source && `${source}/${recipient}/${String(amount).replace(/0+$/, "")}`;

const v2Rules = (token: string) => [
  deposit(OFT_SENT, async (event) => {
    const sent = oftSent(event, token);
    if (BigInt(event.args.guid) !== 0n) return sent;
    const ride = decodeLogs(RODE, (await logsAround(event)).before).at(-1);
    const to = ride && addressOf(bytesAt(ride.args.passenger, 2, 32));
    return { ...sent, to: to ?? sent.to, messageKey: to && seatKey(event.chain, to, event.args.amountReceivedLD) };
  }),
  withdrawal(OFT_RECEIVED, async (event) => {
    const paid = oftReceived(event, token);
    const isShared = event.siblings.filter(({ topics }) => topics[1] === event.args.guid).length > 1;
    const isBus = isShared || (await event.tx()).input.includes(BUS_OF_ONE);
    return isBus ? { ...paid, messageKey: seatKey(paid.farChain, paid.to, paid.amount) } : paid;
  }),
];

/** The LayerZero library that has carried V1's packets since September 2022. */
const LIBRARIES = {
  ...on(
    ["arbitrum", "avax", "bsc", "ethereum", "fantom", "optimism", "polygon"],
    "0x4d73adb72bc3dd368966edd0f0b2148401a178e2",
  ),
  ...on(["base", "kava", "linea", "mantle", "metis"], "0x38de71124f7a447a01d67945a51edce9ff491251"),
};

/** A packet starts with its nonce, its source and its sender. */
const keyOfSent = ({ chain }: Event, farChain: string | undefined, sent: { packet: string } | undefined) =>
  sent && keyOfNonce(chain, farChain, BigInt(bytesAt(sent.packet, 0, 8)), bytesAt(sent.packet, 10, 20));

/** The packet that arrived just so many logs before the event. A retried payout has none. */
function keyOfReceived(event: Event, distance: number) {
  const packet = decodeLogs(RECEIVED_ULN_2, logsBefore(event).slice(distance - 1, distance))[0]?.args;
  return packet && keyOfNonce(chainOfEndpoint(packet.endpoint), event.chain, packet.nonce, packet.sender);
}

const CREDITED = "event CreditChainPath(uint16 chainId, uint256 srcPoolId, uint256 amountSD, uint256 idealBalance)";

function v1Rules(pool: V1Pool | undefined) {
  /** A pool counts in the decimals that all its chains share. */
  async function funds(event: Event, amountSD: bigint) {
    if (pool) return { token: pool[0], amount: shifted(amountSD, pool[1]) };
    const token = await askAddress(event, event.emitter, "function token()");
    const rate = await askNumber(event, event.emitter, "function convertRate()");
    return { token: needed("the pool's token", token), amount: amountSD * needed("the pool's rate", rate) };
  }
  return [
    deposit(
      "event Swap(uint16 chainId, uint256 dstPoolId, address from, uint256 amountSD, uint256 eqReward, uint256 eqFee, uint256 protocolFee, uint256 lpFee)",
      async (event) => {
        const { from, chainId, amountSD, eqFee, protocolFee, lpFee } = event.args;
        const paid = await funds(event, amountSD + eqFee + protocolFee + lpFee);
        const farChain = chainOfEndpoint(chainId);
        const messageKey = keyOfSent(event, farChain, next(SENT_ULN_2, event));
        return { ...paid, from, to: event.emitter, farChain, messageKey };
      },
    ),
    withdrawal("event SwapRemote(address to, uint256 amountSD, uint256 protocolFee, uint256 dstFee)", async (event) => {
      const credit = previous(CREDITED, event);
      const paid = await funds(event, event.args.amountSD);
      const farChain = credit && chainOfEndpoint(credit.chainId);
      return { ...paid, from: event.emitter, to: event.args.to, farChain, messageKey: keyOfReceived(event, 2) };
    }),
    witness(CREDITED),
  ];
}

type StgLeg = Event<{ chainId: bigint; qty: bigint }>;

/** STG bridges itself. Its own Transfer names the user. */
async function stg(event: StgLeg, messageKey: string | undefined) {
  const { chainId, qty } = event.args;
  const move = (await movesBefore(event)).find(({ token }) => token === event.emitter);
  return { ...move, token: event.emitter, amount: qty, farChain: chainOfEndpoint(chainId), messageKey };
}

const stgSent = (event: StgLeg) =>
  stg(event, keyOfSent(event, chainOfEndpoint(event.args.chainId), previous(SENT_ULN_2, event)));
const stgReceived = (event: StgLeg) => stg(event, keyOfReceived(event, 1));

export default defineBridge({
  id: 12,
  name: "stargate",
  slug: "stargate-finance",
  displayName: "Stargate",
  url: "https://stargate.finance/",
  icon: "icons:stargate-finance",
  protocolId: "4831",
  // prettier-ignore
  firstBlocks: {
    ...FIRST_BLOCKS,
    apechain: 10288105, aurora: 119871942, berachain: 149088, core: 18404457, cronos: 18503261, degen: 24706546,
    flare: 26783465, flow: 15634777, fuse: 33096022, goat: 1330474, gravity: 15176, hemi: 667406, ink: 1052927,
    iotaevm: 164973, klaytn: 154849681, lightlink_phoenix: 109923323, manta: 4954828, nibiru: 21743446, peaq: 2612381,
    plasma: 684040, rari: 332562, rsk: 7029899, scroll: 6044864, sei: 82799604, soneium: 2227361, sonic: 8556131,
    spn: 34090, sty: 842087, taiko: 61868, telos: 390032194, tempo: 4684321, unichain: 8570669, vana: 839334,
    xdai: 38378877, xdc: 87272243,
  },
  watches: [
    atEach(V2_POOLS, v2Rules),
    atEach(V1_POOLS, v1Rules),
    at(LIBRARIES, witness(SENT_ULN_2), witness(RECEIVED_ULN_2)),
    at(
      STG,
      deposit("event SendToChain(uint16 chainId, bytes to, uint256 qty)", stgSent),
      deposit("event SendToChain(uint16 chainId, bytes to, uint256 qty, uint64 nonce)", stgSent),
      withdrawal("event ReceiveFromChain(uint16 chainId, uint64 nonce, uint256 qty)", stgReceived),
      withdrawal("event ReceiveFromChain(uint16 chainId, address to, uint256 qty, uint64 nonce)", stgReceived),
    ),
  ],
});
