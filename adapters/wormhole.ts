import { askAddress, type ChainIds } from "../src/kit/families/contracts.js";
import {
  logsAround,
  moveOf,
  movesBefore,
  movesIn,
  needed,
  previous,
  UNWRAPPED,
} from "../src/kit/families/neighbours.js";
import { wormholeOnCosmos } from "../src/kit/families/wormhole-cosmwasm.js";
import { isTransfer, originOf, signedMessage, transferIn } from "../src/kit/families/wormhole-messages.js";
import { EARLY_WRAPPED } from "../src/kit/families/wormhole-tokens.js";
import { wormholeOnSolana, wormholeOnSui } from "../src/kit/families/wormhole.js";
import {
  addressOf,
  at,
  bytesAt,
  type ChainKey,
  decodeBytes,
  defineBridge,
  deposit,
  ERC20_TRANSFER,
  type Event,
  logsAfter,
  type Movement,
  tokensOut,
  withdrawal,
  ZERO_ADDRESS,
} from "../src/kit/index.js";

/** Wormhole's id for the chain, its core contract and its token bridge, from wormhole-foundation/wormhole-sdk-ts. */
// prettier-ignore
const DEPLOYMENTS: [chain: ChainKey, id: number, core: string, bridge: string][] = [
  ["ethereum", 2, "0x98f3c9e6e3face36baad05fe09d375ef1464288b", "0x3ee18b2214aff97000d974cf647e7c347e8fa585"],
  ["bsc", 4, "0x98f3c9e6e3face36baad05fe09d375ef1464288b", "0xb6f6d86a8f9879a9c87f643768d9efc38c1da6e7"],
  ["polygon", 5, "0x7a4b5a56256163f07b2c80a7ca55abe66c4ec4d7", "0x5a58505a96d1dbf8df91cb21b54419fc36e93fde"],
  ["avax", 6, "0x54a8e5f9c4cba08f9943965859f6c34eaf03e26c", "0x0e082f06ff657d94310cb8ce8b0d9a04541d8052"],
  ["oasis", 7, "0xfe8cd454b4a1ca468b57d79c0cc77ef5b6f64585", "0x5848c791e09901b40a9ef749f2a6735b418d7564"],
  ["aurora", 9, "0xa321448d90d4e5b0a732867c18ea198e75cac48e", "0x51b5123a7b0f9b2ba265f9c4c8de7d78d52f510f"],
  ["fantom", 10, "0x126783a6cb203a3e35344528b26ca3a0489a1485", "0x7c9fc5741288cdfdd83ceb07f3ea7e22618d79d2"],
  ["karura", 11, "0xa321448d90d4e5b0a732867c18ea198e75cac48e", "0xae9d7fe007b3327aa64a32824aaac52c42a6e624"],
  ["acala", 12, "0xa321448d90d4e5b0a732867c18ea198e75cac48e", "0xae9d7fe007b3327aa64a32824aaac52c42a6e624"],
  ["klaytn", 13, "0x0c21603c4f3a6387e241c0091a7ea39e43e90bb7", "0x5b08ac39eaed75c0439fc750d9fe7e1f9dd0193f"],
  ["celo", 14, "0xa321448d90d4e5b0a732867c18ea198e75cac48e", "0x796dff6d74f3e27060b71255fe517bfb23c93eed"],
  ["moonbeam", 16, "0xc8e2b0cd52cf01b0ce87d389daa3d414d4ce29f3", "0xb1731c586ca89a23809861c6103f0b96b3f57d92"],
  ["arbitrum", 23, "0xa5f208e072434bc67592e4c49c1b991ba79bca46", "0x0b2402144bb366a632d14b83f244d2e0e21bd39c"],
  ["optimism", 24, "0xee91c335eab126df5fdb3797ea9d6ad93aec9722", "0x1d68124e65fafc907325e3edbf8c4d84499daa8b"],
  ["base", 30, "0xbebdb6c8ddc678ffa9f8748f85c815c556dd8ac6", "0x8d2de8d2f73f1f4cab472ac9a881c9b123c79627"],
  ["scroll", 34, "0xbebdb6c8ddc678ffa9f8748f85c815c556dd8ac6", "0x24850c6f61c438823f01b7a3bf2b89b72174fa9d"],
  ["mantle", 35, "0xbebdb6c8ddc678ffa9f8748f85c815c556dd8ac6", "0x24850c6f61c438823f01b7a3bf2b89b72174fa9d"],
  ["sei", 40, "0xca1d5a146b03f6303baf59e5ad5615ae0b9d146d", "0x3ff72741fd67d6ad0668d93b41a09248f4700560"],
  ["monad", 48, "0x194b123c5e96b9b2e49763619985790dc241cac0", "0x0b2719cda2f10595369e6673cea3ee2edfa13ba7"],
];

// prettier-ignore
const CHAINS: ChainIds = {
  ...Object.fromEntries(DEPLOYMENTS.map(([chain, id]) => [id, chain])),
  1: "solana", 3: "terra_classic", 8: "algorand", 15: "near", 18: "terra", 19: "injective", 21: "sui", 22: "aptos",
  28: "xpla", 36: "blast", 37: "xlayer", 39: "berachain", 44: "unichain", 45: "wc", 46: "ink", 64: "megaeth", 67: "0g",
  3104: "wormchain",
};

const chainOf = (id: number | bigint) => CHAINS[String(id)];

const REDEEMED =
  "event TransferRedeemed(uint16 indexed emitterChainId, bytes32 indexed emitterAddress, uint64 indexed sequence)";

/** The selectors of `completeTransfer`, alone and with `AndUnwrapETH`, `WithPayload` or both. */
const COMPLETE = ["0xc6878519", "0xff200cde", "0xc3f511c1", "0x1c8475e4"];

const recipientIn = (payload: string) => addressOf(transferIn(payload).recipient);

const published = (id: number, bridge: string) =>
  deposit(
    "event LogMessagePublished(address indexed sender, uint64 sequence, uint32 nonce, bytes payload, uint8 consistencyLevel)",
    async (event) => {
      const { args } = event;
      // A message gives the token as on its home chain, and at most 8 decimals.
      if (args.sender !== bridge || !isTransfer(args.payload)) return undefined;
      const moves = await movesBefore(event);
      const paid = needed(
        "the payment to the token bridge",
        moves.find(({ to }) => to === bridge),
      );
      return {
        ...paid,
        from: paid.from === ZERO_ADDRESS ? (await event.tx()).from : paid.from,
        to: recipientIn(args.payload),
        farChain: chainOf(transferIn(args.payload).toChain),
        messageKey: `${id}/${args.sequence}`,
      };
    },
  );

/** The signed message, if the transaction hands one straight to the token bridge. */
async function submitted({ tx }: Event, bridge: string) {
  const { to, input } = await tx();
  if (to !== bridge || !COMPLETE.includes(input.slice(0, 10))) return undefined;
  const { vaa } = decodeBytes("bytes vaa", bytesAt(input, 4));
  const { origin, payload } = signedMessage(vaa, chainOf);
  return { ...origin, to: recipientIn(payload) };
}

const redeemed = withdrawal(REDEEMED, async (event) => {
  const { args, emitter } = event;
  const moves = movesIn((await logsAround(event)).after);
  const first = needed(
    "the token bridge's payout",
    moves.find(({ from }) => from === emitter || from === ZERO_ADDRESS),
  );
  // A relayer's fee goes out first, in the same way.
  const second = moves[moves.indexOf(first) + 1];
  const paid =
    second?.token === first.token && second.from === first.from && second.amount > first.amount ? second : first;
  const to = paid.to === ZERO_ADDRESS ? ((await submitted(event, emitter))?.to ?? (await event.tx()).from) : paid.to;
  return { ...paid, from: emitter, to, ...originOf(args.emitterChainId, args.sequence, chainOf) };
});

/** Early versions redeem without an event. What leaves the bridge shows even so. */
async function redeemedSilently(event: Event, paid: Movement & { from: string }) {
  // An unwrapping names no recipient. The user's is the last, after any for a relayer's fee.
  const isUnwrapping = paid.to === ZERO_ADDRESS;
  if (previous(REDEEMED, event) || (isUnwrapping && logsAfter(event).length > 0)) return undefined;
  const message = await submitted(event, paid.from);
  return message && (isUnwrapping || paid.to === message.to) ? { ...paid, ...message } : undefined;
}

const released = tokensOut({
  adjust: (paid, event) => redeemedSilently(event, { ...paid, from: event.args.from }),
});

const unwrapped = withdrawal(UNWRAPPED, (event) => {
  const { owner: from, value: amount } = event.args;
  return redeemedSilently(event, { token: event.emitter, amount, from, to: ZERO_ADDRESS });
});

/** An early mint shows only at its token. It counts whoever called the bridge, which alone can mint. */
const minted = (bridge: string) =>
  withdrawal(
    ERC20_TRANSFER,
    async (event) => {
      const { emitter: token, args } = event;
      if (previous(REDEEMED, event) || (await askAddress(event, token, "function owner()")) !== bridge)
        return undefined;
      const message = await submitted(event, bridge);
      // A relayer's fee is minted first. Where the message cannot be seen, it is taken to be the smaller.
      const next = moveOf(logsAfter(event)[0]);
      const isBeforeMore = next?.token === token && next.from === ZERO_ADDRESS && next.amount > args.value;
      const isFee = message ? args.to !== message.to : isBeforeMore;
      return isFee ? undefined : { token, amount: args.value, from: bridge, to: args.to, ...message };
    },
    { from: ZERO_ADDRESS },
  );

export default defineBridge({
  id: 77,
  name: "wormhole",
  slug: "portal",
  displayName: "Wormhole",
  url: "https://portalbridge.com/",
  icon: "icons:wormhole",
  // prettier-ignore
  firstBlocks: {
    ethereum: 12959638, bsc: 9745450, polygon: 20629146, avax: 8237163, arbitrum: 18128584, optimism: 69401779,
    base: 1422314, celo: 12947144, klaytn: 90563824, moonbeam: 1486591,
  },
  protocolId: "1541",
  watches: [
    DEPLOYMENTS.map(([chain, id, core, bridge]) => [
      at({ [chain]: core }, published(id, bridge)),
      at({ [chain]: bridge }, redeemed, released, { ...unwrapped, party: "owner" }),
      at({ [chain]: EARLY_WRAPPED[chain] ?? [] }, minted(bridge)),
    ]),
    wormholeOnSolana(chainOf),
    wormholeOnSui(chainOf),
    wormholeOnCosmos(chainOf),
  ],
});
