import { next } from "../src/kit/families/neighbours.js";
import {
  type Args,
  at,
  chainById,
  type ChainKey,
  defineBridge,
  deposit,
  type Event,
  on,
  withdrawal,
  witness,
} from "../src/kit/index.js";

const PORTAL = "0xac8f44ceca92b2a4b30360e5bd3043850a0ffcbe";
const SYNTHESIS = "0xf370d9ed0141207e81321158393eea5d8a50cc72";
const ROUTER = "0xa2a786ff9148f7c88ee93372db8cbe9e94585c74";

/** Ends each hop of a route, with the request that it answered and the one that it makes. */
const HOP =
  "event ComplexOpProcessed(uint64 currentChainId, bytes32 currentRequestId, uint64 nextChainId, bytes32 nextRequestId, uint8 result, uint8 lastOp)";
const MOVED = "address token, uint256 amount, address from, address to";

type Moved = Event<Args<`event Moved(${typeof MOVED})`>>;

async function sent(event: Moved) {
  const { token, amount, from, to } = event.args;
  const hop = next(HOP, event);
  return {
    // After a swap, the event names one of the bridge's contracts as the sender.
    from: [PORTAL, SYNTHESIS, ROUTER].includes(from) ? (await event.tx()).from : from,
    to,
    token,
    amount,
    farChain: hop && chainById(hop.nextChainId),
    messageKey: hop?.nextRequestId,
  };
}

function received(event: Moved) {
  const { token, amount, to } = event.args;
  return { from: event.emitter, to, token, amount, messageKey: next(HOP, event)?.currentRequestId };
}

// prettier-ignore
const CHAINS: ChainKey[] = [
  "arbitrum", "bsc", "polygon", "fantom", "ethereum", "optimism", "avax", "base", "xdai", "blast", "linea", "mantle",
  "taiko", "celo", "kava", "fraxtal", "metis", "mode", "manta", "sonic",
];

export default defineBridge({
  id: 35,
  name: "eywa",
  displayName: "CrossCurve",
  url: "https://crosscurve.fi/",
  icon: "icons:eywa",
  protocolId: "5146",
  watches: [
    at(on(CHAINS, PORTAL), deposit(`event Locked(${MOVED})`, sent), withdrawal(`event Unlocked(${MOVED})`, received)),
    at(
      on(CHAINS, SYNTHESIS),
      deposit(`event Burn(${MOVED})`, sent),
      deposit(`event Move(${MOVED}, uint64 chainIdTo)`, sent),
      withdrawal(`event Synthesized(${MOVED})`, received),
    ),
    at(on(CHAINS, ROUTER), witness(HOP)),
  ],
});
