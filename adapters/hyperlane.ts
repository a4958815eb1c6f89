import type { ChainIds } from "../src/kit/families/contracts.js";
import { COIN_ROUTES, FIRST_BLOCKS, MAILBOXES, V2_MAILBOXES } from "../src/kit/families/hyperlane-deployments.js";
import { logsAround, type Move } from "../src/kit/families/neighbours.js";
import { announcedMove, claimedCoin, claimedToken, inTurn, isNft } from "../src/kit/families/open-routes.js";
import {
  addressOf,
  ANYWHERE,
  at,
  chainById,
  type ChainKey,
  decodeLogs,
  defineBridge,
  deposit,
  type Event,
  type Log,
  NATIVE,
  on,
  withdrawal,
  witness,
  ZERO_ADDRESS,
} from "../src/kit/index.js";

// Anyone may deploy a warp route. A route's event counts if the chain's mailbox carried a message for that contract.

const DISPATCH =
  "event Dispatch(address indexed route, uint32 indexed domain, bytes32 indexed farRoute, bytes message)";
const PROCESS = "event Process(uint32 indexed domain, bytes32 indexed farRoute, address indexed route)";
const DISPATCH_ID = "event DispatchId(bytes32 indexed messageId)";
const PROCESS_ID = "event ProcessId(bytes32 indexed messageId)";

/** The domains that are not chain ids. */
// prettier-ignore
const DOMAINS: ChainIds = {
  360: "molten", 745: "stride", 875: "osmosis", 132556: "terra_classic", 6909546: "injective", 358974494: "starknet",
  514051890: "paradex", 728126428: "tron", 1000000030: "rsk", 1000000747: "flow", 1000001750: "metal",
  1000012617: "rari", 1000013371: "imx", 1000041455: "aleph_zero", 1000055244: "spn", 1000088888: "chz",
  1128614981: "celestia", 1264145989: "kyve", 1313817164: "noble", 1399811149: "solana", 1408864445: "eclipse",
  1668248429: "cosmos_hub", 1853125230: "neutron",
};

type Leg = Event<{ domain: bigint; recipient: string; amount: bigint }>;

/**
 * The mailbox's log of a leg's message id. Versions differ in whether it comes before or after the route's own, so a
 * route's nth event is given its nth message.
 */
function messageOf({ args, emitter, log, siblings }: Leg, abi: typeof DISPATCH | typeof PROCESS): Log | undefined {
  const alike = siblings.filter(
    ({ address, topics }) => address === emitter && topics[0] === log.topics[0] && topics[1] === log.topics[1],
  );
  const messages = decodeLogs(abi, siblings).filter(
    (each) => each.args.route === emitter && each.args.domain === args.domain,
  );
  const message = messages[alike.indexOf(log)];
  return message && siblings[siblings.indexOf(message.log) + 1];
}

async function transfer(event: Leg, isDeposit: boolean, isUsers: (move: Move) => boolean) {
  const { args, chain, emitter } = event;
  const id = messageOf(event, isDeposit ? DISPATCH : PROCESS);
  if (!id || args.amount === 0n) return undefined;
  const farChain = DOMAINS[String(args.domain)] ?? chainById(args.domain);
  const leg = { to: addressOf(args.recipient), farChain, messageKey: id.topics[1] };
  const coins = async (token: string) => {
    return { ...leg, token, amount: args.amount, from: isDeposit ? (await event.tx()).from : emitter };
  };
  if (COIN_ROUTES[chain as ChainKey]?.includes(emitter)) return coins(NATIVE);
  if (await isNft(event, args.amount)) return undefined;

  // Tokens are taken before the event. They are paid before it too, or since 2025 after it and before the next message.
  const { before, after } = await logsAround(event);
  const end = isDeposit ? 0 : after.findIndex(({ address }) => address === id.address);
  const logs = [...(end < 0 ? after : after.slice(0, end)), ...before.reverse()];
  const move = await announcedMove(event, { isDeposit, amount: args.amount, logs, isUsers });
  if (move) return { ...leg, token: move.token, amount: move.amount, from: isDeposit ? move.from : emitter };
  return (await claimedToken(event)) ? undefined : coins(await claimedCoin(event, args.amount, isDeposit));
}

const LEG = "(uint32 indexed domain, bytes32 indexed recipient, uint256 amount)";

const sent = deposit(`event SentTransferRemote${LEG}`, (event) => {
  const isRoute = (party: string) => party === event.emitter || party === ZERO_ADDRESS;
  return inTurn(event, true, () => transfer(event, true, ({ from, to }) => isRoute(to) && !isRoute(from)));
});

const received = withdrawal(`event ReceivedTransferRemote${LEG}`, (event) =>
  inTurn(event, false, () => transfer(event, false, ({ to }) => to === addressOf(event.args.recipient))),
);

const messages = [DISPATCH, DISPATCH_ID, PROCESS, PROCESS_ID].map(witness);

export default defineBridge({
  id: 76,
  name: "hyperlane",
  displayName: "Hyperlane",
  url: "https://hyperlane.xyz/",
  icon: "icons:hyperlane",
  firstBlocks: FIRST_BLOCKS,
  watches: [
    at(MAILBOXES, messages),
    at(V2_MAILBOXES, messages),
    at(on(Object.keys(MAILBOXES) as ChainKey[], ANYWHERE), sent, received),
  ],
});
