import { askAddress, type ChainIds } from "../src/kit/families/contracts.js";
import { needed, tokenMoved } from "../src/kit/families/neighbours.js";
import { paymentsAt } from "../src/kit/families/stellar.js";
import { at, bytesAt, defineBridge, deposit, on, textOf, withdrawal } from "../src/kit/index.js";

// prettier-ignore
const CHAINS: ChainIds = {
  AVA: "avax", BSC: "bsc", CELO: "celo", ETH: "ethereum", FTM: "fantom", POL: "polygon", SOL: "solana",
  TRA: "terra_classic",
};

/** A chain goes by up to four letters, padded with zeros. */
const chainOf = (id: string) => CHAINS[textOf(id)];

const sent = deposit(
  "event Sent(bytes4 tokenSource, bytes32 tokenSourceAddress, address sender, bytes32 indexed recipient, uint256 amount, uint128 indexed lockId, bytes4 destination)",
  async (event) => {
    const { tokenSource, tokenSourceAddress, sender, recipient, amount, lockId, destination } = event.args;
    // The event names the token as on its home chain. The bridge forgets tokens that it has delisted.
    const token =
      (await askAddress(
        event,
        event.emitter,
        "function tokenSourceMap(bytes4, bytes32)",
        tokenSource,
        tokenSourceAddress,
      )) ?? (await tokenMoved(event, amount));
    return {
      from: sender,
      // Addresses are padded on the right.
      to: /0{24}$/.test(recipient) ? bytesAt(recipient, 0, 20) : recipient,
      token: needed("the token", token),
      amount,
      farChain: chainOf(destination),
      messageKey: String(lockId),
    };
  },
);

const received = withdrawal(
  "event Received(address indexed recipient, address token, uint256 amount, uint128 indexed lockId, bytes4 source)",
  ({ args, emitter }) => ({
    from: emitter,
    to: args.recipient,
    token: args.token,
    amount: args.amount,
    farChain: chainOf(args.source),
    messageKey: String(args.lockId),
  }),
);

export default defineBridge({
  id: 22,
  name: "allbridge",
  displayName: "Allbridge Classic",
  url: "https://app.allbridge.io/bridge",
  icon: "icons:allbridge",
  protocolId: "577",
  watches: [
    at(
      on(["ethereum", "polygon", "fantom", "avax", "bsc"], "0xbbbd1bbb4f9b936c3604906d7592a644071de884"),
      sent,
      received,
    ),
    paymentsAt("GALLBRBQHAPW5FOVXXHYWR6J4ZDAQ35BMSNADYGBW25VOUHUYRZM4XIL"),
  ],
});
