import { askAddress } from "../src/kit/families/contracts.js";
import { CITREA_USDC, CITREA_USDT, CITREA_WBTC, USDT0 } from "../src/kit/families/layerzero-ofts.js";
import { chainOfEndpoint, OFT_RECEIVED, OFT_SENT } from "../src/kit/families/layerzero.js";
import { type Move, movesBefore } from "../src/kit/families/neighbours.js";
import {
  anchorCall,
  anchorEvent,
  atSolana,
  fieldsOf,
  type Instruction,
  solanaDeposit,
  solanaWithdrawal,
} from "../src/kit/families/solana.js";
import {
  addressOf,
  ANYWHERE,
  at,
  bytesAt,
  type ChainKey,
  decodeLogs,
  defineBridge,
  deposit,
  type Event,
  NATIVE,
  on,
  withdrawal,
  witness,
} from "../src/kit/index.js";

// Anyone may deploy an OFT, so there is no list of them. An OFT's event counts if the chain's endpoint carried a packet
// for that contract, and tokens moved. Stargate's pools never qualify, as another contract handles their packets.

const PACKET_SENT = "event PacketSent(bytes packet, bytes options, address sendLibrary)";
const PACKET_DELIVERED =
  "event PacketDelivered((uint32 srcEid, bytes32 sender, uint64 nonce) origin, address receiver)";

/** From LayerZero-Labs/lz-address-book. */
// prettier-ignore
const ENDPOINTS = {
  ...on(["abstract", "sophon"], "0x5c6cff4b7c49805f8295ff73c204ac83f3bc4ae7"),
  ...on([
    "apechain", "berachain", "botanix", "ebi", "goat", "hemi", "lightlink_phoenix", "lisk", "monad", "morph", "peaq",
    "somnia", "sonic", "spn", "tac", "unichain", "wc", "zircuit",
  ], "0x6f475642a6e85809b1c36fa62763669b1b48dd5b"),
  ...on([
    "arbitrum", "arbitrum_nova", "astar", "astrzk", "aurora", "avax", "base", "beam", "blast", "bob", "bouncebit",
    "bsc", "canto", "celo", "conflux", "core", "cyeth", "degen", "dfk", "eon", "ethereum", "fantom", "flare", "fraxtal",
    "fuse", "gravity", "harmony", "idex", "iotaevm", "kava", "klaytn", "linea", "loot", "manta", "mantle", "metis",
    "mode", "moonbeam", "moonriver", "okexchain", "op_bnb", "optimism", "orderly", "polygon", "polygon_zkevm", "rari",
    "real", "sanko", "scroll", "sei", "taiko", "telos", "tenet", "tomochain", "xai", "xdai", "xlayer", "xpla", "zora",
  ], "0x1a44076050125825900e736c501f859c50fe728c"),
  ...on(["corn", "flow", "glue", "rsk", "swellchain", "vana", "xdc"], "0xcb566e3b6934fa77258d68ea18e931fa75e1aaaa"),
  ...on(["cronos", "hyperliquid", "sty"], "0x3a73033c0b1407574c76bdbac67f126f6b4a9aa9"),
  era: "0xd07c30af3ff30d96bdc9c6044958230eb797ddbf",
  etlk: "0xaab5a48cfc03efa9cc34a2c1aacccb84b4b770e4",
  ink: "0xca29f3a6f966cb2fc0de625f8f325c0c46dbe958",
  meter: "0xef02bacd67c0ab45510927749009f6b9ffce0631",
  nibiru: "0x2a5e79dee6e3544588bb3b675b1cc3354df2aefd",
  plume_mainnet: "0xc1b15d3b262beec0e3565c11c9e0f6134bdacb36",
  shimmer_evm: "0x148f693af10ddfae81cddb36f4c93b31a90076e1",
  soneium: "0x4bcb6a963a9563c33569d7a512d35754221f3a19",
  tron: "0x0af59750d5db5460e5d89e268c474d5f7407c061",
};

const isCountedElsewhere = ({ chain, emitter }: Event) =>
  [USDT0, CITREA_USDC, CITREA_USDT, CITREA_WBTC].some((listed) => listed[chain as ChainKey]?.[emitter]);

/** The events name no token, and an unknown contract's word is not taken for an amount that did not move. */
async function funds(event: Event, isUsers: (move: Move) => boolean, amount: bigint, afterFee = amount) {
  const moves = await movesBefore(event);
  const exact = moves.filter((move) => move.amount === amount || move.amount === afterFee);
  const token = (exact.find(isUsers) ?? exact[0])?.token;
  if (token) return { token, amount };
  // Tokens that rebase or take a tax move a little more or less.
  const claimed = await askAddress(event, event.emitter, "function token()");
  return moves.find((move) => move.token === claimed && isUsers(move));
}

const sent = deposit(OFT_SENT, async (event) => {
  const { guid, dstEid, fromAddress: from, amountSentLD, amountReceivedLD } = event.args;
  const packet = decodeLogs(PACKET_SENT, event.siblings)
    .map(({ args }) => args.packet)
    .find((bytes) => addressOf(bytesAt(bytes, 13, 32)) === event.emitter && bytesAt(bytes, 81, 32) === guid);
  if (!packet || isCountedElsewhere(event)) return undefined;
  const paid = await funds(event, (move) => move.from === from, amountSentLD, amountReceivedLD);
  return paid && { ...paid, from, to: event.emitter, farChain: chainOfEndpoint(dstEid), messageKey: guid };
});

const received = withdrawal(OFT_RECEIVED, async (event) => {
  const { guid, srcEid, toAddress: to, amountReceivedLD } = event.args;
  const isDelivered = decodeLogs(PACKET_DELIVERED, event.siblings).some(({ args }) => args.receiver === event.emitter);
  if (!isDelivered || isCountedElsewhere(event)) return undefined;
  const paid = await funds(event, (move) => move.to === to, amountReceivedLD);
  return paid && { ...paid, from: event.emitter, to, farChain: chainOfEndpoint(srcEid), messageKey: guid };
});

/** On Solana, the program that called the endpoint must announce an amount that it really moved. */
function announced(name: string, { parent: oft }: Instruction) {
  const own = oft?.inner.filter(({ program }) => program === oft.program);
  const fields = own?.map((step) => fieldsOf(anchorEvent(name), step)).find(Boolean);
  if (!oft || !fields) return undefined;
  const [messageKey, farChain, amount] = [fields.hex(32), chainOfEndpoint(fields.uint(4)), fields.skip(32).uint(8)];
  // A sender's fee moves apart from the rest, which the event gives next.
  const afterFee = name === "OFTSent" ? fields.uint(8) : amount;
  const move = oft.moves.find((each) => each.token !== NATIVE && [amount, afterFee].includes(each.amount));
  return move && { ...move, amount, from: move.from ?? oft.program, to: move.to ?? oft.program, farChain, messageKey };
}

export default defineBridge({
  id: 84,
  name: "layerzero",
  displayName: "LayerZero",
  url: "https://www.layerzero.network/",
  icon: "icons:layerzero",
  protocolId: "4867",
  watches: [
    at(ENDPOINTS, witness(PACKET_SENT), witness(PACKET_DELIVERED)),
    at(on(Object.keys(ENDPOINTS) as ChainKey[], ANYWHERE), sent, received),
    atSolana(
      "76y77prsiCMvXMjuoZ5VRrhG5qYBrUMYTE5WgHqgjEn6",
      solanaDeposit(anchorCall("send"), (_, call) => announced("OFTSent", call)),
      solanaWithdrawal(anchorCall("clear"), (_, call) => announced("OFTReceived", call)),
    ),
  ],
});
