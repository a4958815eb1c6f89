import {
  at,
  type ChainKey,
  decodeLogs,
  deposit,
  ERC20_TRANSFER,
  type Event,
  NATIVE,
  on,
  type Watches,
  withdrawal,
  ZERO_ADDRESS,
} from "../index.js";

const BRIDGE = "0x2a3dd3eb832af982ec71669e178424b10dca2ede";

const NETWORKS: Partial<Record<string, ChainKey>> = {
  0: "ethereum",
  1: "polygon_zkevm",
  3: "xlayer",
  13: "ternoa",
  20: "katana",
};

/** A claim's index is a flag for Ethereum at bit 64, or else a rollup's number less one at bit 32, then a count. */
const sourceOf = (index: bigint) => ((index >> 64n) & 1n ? 0n : BigInt.asUintN(32, index >> 32n) + 1n);

type Bridged = Event<{ origin: string; recipient: string; amount: bigint }>;

/**
 * The events name a token as its home network does, or name the sender of a message.
 * So the token is the one that the bridge locked, burned, released or minted. Where none moved, it is the coin.
 */
async function tokenMoved({ args, chain, receipt }: Bridged, side: "from" | "to") {
  if (chain === "ethereum" && args.origin === ZERO_ADDRESS) return undefined;
  const moves = decodeLogs(ERC20_TRANSFER, await receipt()).filter(
    ({ args: move }) => [BRIDGE, ZERO_ADDRESS].includes(move[side]) && (side === "to" || move.to === args.recipient),
  );
  // A token that takes a fee moves by another amount.
  const original = moves.findLast(({ emitter }) => emitter === args.origin);
  return original ?? moves.find((move) => move.args.value === args.amount);
}

/** The bridge that the Agglayer's chains share. With `only`, just the transfers to and from that chain. */
export function agglayer(chains: readonly ChainKey[], only?: ChainKey): Watches {
  const counts = (amount: bigint, farChain?: ChainKey) => amount > 0n && (!only || farChain === only);

  const sent = deposit(
    "event BridgeEvent(uint8 leafType, uint32 originNetwork, address origin, uint32 destination, address recipient, uint256 amount, bytes metadata, uint32 count)",
    async (event) => {
      const { destination, recipient: to, amount, count } = event.args;
      const farChain = NETWORKS[String(destination)];
      if (!counts(amount, farChain)) return undefined;
      const moved = await tokenMoved(event, "to");
      const from = moved?.args.from ?? (await event.tx()).from;
      return { from, to, token: moved?.emitter ?? NATIVE, amount, farChain, messageKey: `${event.chain}:${count}` };
    },
  );

  async function claimed(event: Bridged, source: bigint, count: bigint) {
    const { recipient: to, amount } = event.args;
    const farChain = NETWORKS[String(source)];
    if (!counts(amount, farChain)) return undefined;
    const token = (await tokenMoved(event, "from"))?.emitter ?? NATIVE;
    return { from: BRIDGE, to, token, amount, farChain, messageKey: `${farChain ?? source}:${count}` };
  }

  const claims = [
    // From when the bridge joined only Ethereum and Polygon zkEVM.
    withdrawal(
      "event ClaimEvent(uint32 index, uint32 originNetwork, address origin, address recipient, uint256 amount)",
      (event) => claimed(event, event.chain === "ethereum" ? 1n : 0n, event.args.index),
    ),
    withdrawal(
      "event ClaimEvent(uint256 index, uint32 originNetwork, address origin, address recipient, uint256 amount)",
      (event) => claimed(event, sourceOf(event.args.index), BigInt.asUintN(32, event.args.index)),
    ),
  ];

  return at(on(chains, BRIDGE), sent, claims);
}
