import { at, decodeLogs, defineBridge, deposit, ERC20_TRANSFER, type Event, withdrawal } from "../src/kit/index.js";

// The contract is a Hyperlane mailbox. A route takes its tokens just before `Dispatch`, and pays just after `Process`.

/** The transaction's token transfers before and after this event. */
async function transfersAround({ log, siblings, receipt }: Event) {
  const isAlike = (other: typeof log) => other.address === log.address && other.topics.join() === log.topics.join();
  const logs = await receipt();
  const own = logs.filter(isAlike)[siblings.filter(isAlike).indexOf(log)] ?? log;
  const place = logs.indexOf(own);
  return {
    before: decodeLogs(ERC20_TRANSFER, logs.slice(0, place)),
    after: decodeLogs(ERC20_TRANSFER, logs.slice(place)),
  };
}

const dispatched = deposit(
  "event Dispatch(address indexed sender, uint32 indexed destination, bytes32 indexed recipient, bytes message)",
  async (event) => {
    const taken = (await transfersAround(event)).before.at(-1);
    return taken && { from: taken.args.from, to: event.args.sender, token: taken.emitter, amount: taken.args.value };
  },
);

const processed = withdrawal(
  "event Process(uint32 indexed origin, bytes32 indexed sender, address indexed recipient)",
  async (event) => {
    const [paid] = (await transfersAround(event)).after;
    return paid && { from: event.args.recipient, to: paid.args.to, token: paid.emitter, amount: paid.args.value };
  },
);

export default defineBridge({
  id: 105,
  name: "kaspabridge",
  slug: "kaspabridge",
  displayName: "Kaspa Bridge",
  url: "https://www.kaspabridge.com/",
  icon: "icons:kaspabridge",
  destinationChain: "kasplex",
  watches: at({ bsc: "0x5f297b3a1e8154c4d58702f7a880b7631bbf5340" }, dispatched, processed),
});
