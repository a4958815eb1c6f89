import { askNumber, shifted } from "../src/kit/families/contracts.js";
import { movesBefore, needed } from "../src/kit/families/neighbours.js";
import { addressOf, at, chainById, defineBridge, deposit, type Event, on, withdrawal } from "../src/kit/index.js";

interface Intent {
  receiver: string;
  inputAsset: string;
  /** In 18 decimals, whatever the token has. */
  amount: bigint;
  destinations: bigint[];
}

async function added(event: Event<{ intentId: string; intent: Intent }>) {
  const { receiver, inputAsset, amount, destinations } = event.args.intent;
  const token = addressOf(inputAsset);
  const decimals = await askNumber(event, token, "function decimals()");
  const paid =
    decimals === undefined
      ? (await movesBefore(event)).find((move) => move.token === token)?.amount
      : shifted(amount, Number(decimals) - 18);
  const [destination, ...others] = destinations;
  return {
    // The intent's initiator is usually the fee adapter.
    from: (await event.tx()).from,
    to: addressOf(receiver),
    token,
    amount: needed("the amount paid", paid),
    farChain: destination && others.length === 0 ? chainById(destination) : undefined,
    messageKey: event.args.intentId,
  };
}

const PARTIES = "bytes32 initiator, bytes32 receiver, bytes32 inputAsset, bytes32 outputAsset";
const TERMS = "uint32 origin, uint64 nonce, uint48 timestamp, uint48 ttl, uint256 amount";

export default defineBridge({
  id: 91,
  name: "everclear",
  displayName: "Everclear",
  url: "https://explorer.everclear.org/",
  icon: "icons:everclear",
  // prettier-ignore
  firstBlocks: {
    apechain: 8964392, arbitrum: 254002113, avax: 56212651, base: 19836299, blast: 13786689, bsc: 42294766,
    era: 55790662, ethereum: 20760959, linea: 14952261, mode: 19542804, optimism: 125431326, polygon: 67022782,
    ronin: 42746159, scroll: 13062082, taiko: 806127, unichain: 8578233, zircuit: 7371843,
  },
  watches: at(
    {
      // prettier-ignore
      ...on([
    "ethereum", "optimism", "bsc", "unichain", "base", "apechain", "arbitrum", "scroll", "sonic", "berachain", "ink",
  ], "0xa05a3380889115bf313f1db9d5f335157be4d816"),
      ...on(["blast", "taiko"], "0x9ada72ccbafe94248afade6b604d1beaacc899a7"),
      polygon: "0x7189c59e245135696bfd2906b56607755f84f3fd",
      era: "0x7f5e085981c93c579c865554b9b723b058aae4d3",
      ronin: "0xdca40903e271cc76aecd62df8d6c19f3ac873e64",
      mode: "0xefa6ac3f931620fd0449ec8c619f2a14a0a78e99",
      avax: "0x9aa2ecad5c77dfcb4f34893993f313ec4a370460",
      zircuit: "0xd0e86f280d26be67a672d1bfc9bb70500ada76fe",
      linea: "0xc24dc29774fd2c1c0c5fa31325bb9cbc11d8b751",
      mantle: "0xe0f010e465f15dcd42098df9b99f1038c11b3056",
    },
    deposit(
      `event IntentAdded(bytes32 indexed intentId, uint256 queueIdx, (${PARTIES}, uint24 maxFee, ${TERMS}, uint32[] destinations, bytes data) intent)`,
      added,
    ),
    deposit(
      `event IntentAdded(bytes32 indexed intentId, uint256 queueIdx, (${PARTIES}, ${TERMS}, uint256 amountOutMin, uint32[] destinations, bytes data) intent)`,
      added,
    ),
    withdrawal(
      "event Settled(bytes32 indexed intentId, address account, address asset, uint256 amount)",
      ({ args, emitter }) => ({
        from: emitter,
        to: args.account,
        token: args.asset,
        amount: args.amount,
        messageKey: args.intentId,
      }),
    ),
  ),
});
