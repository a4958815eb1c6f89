import { logsAround, movesBefore, movesIn } from "../src/kit/families/neighbours.js";
import { at, defineBridge, deposit, withdrawal } from "../src/kit/index.js";

// The contract is a Hyperlane mailbox. A route takes its tokens just before `Dispatch`, and pays just after `Process`.

const dispatched = deposit(
  "event Dispatch(address indexed sender, uint32 indexed destination, bytes32 indexed recipient, bytes message)",
  async (event) => {
    const [taken] = await movesBefore(event);
    return taken && { ...taken, to: event.args.sender };
  },
);

const processed = withdrawal(
  "event Process(uint32 indexed origin, bytes32 indexed sender, address indexed recipient)",
  async (event) => {
    const [paid] = movesIn((await logsAround(event)).after);
    return paid && { ...paid, from: event.args.recipient };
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
