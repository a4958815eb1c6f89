import { atEach, type ChainIds, shifted } from "../src/kit/families/contracts.js";
import { ITSELF, type Route, WARP_ROUTES } from "../src/kit/families/hyperlane-routes.js";
import { next, previous } from "../src/kit/families/neighbours.js";
import {
  addressOf,
  at,
  chainById,
  defineBridge,
  deposit,
  type Event,
  on,
  withdrawal,
  witness,
} from "../src/kit/index.js";

const DISPATCHED = "event DispatchId(bytes32 indexed messageId)";
const PROCESSED = "event ProcessId(bytes32 indexed messageId)";

/** The domains that are not chain ids. */
// prettier-ignore
const DOMAINS: ChainIds = {
  745: "stride", 875: "osmosis", 132556: "terra_classic", 6909546: "injective", 358974494: "starknet",
  514051890: "paradex", 728126428: "tron", 1000000030: "rsk", 1000000747: "flow", 1000001750: "metal",
  1000012617: "rari", 1000013371: "imx", 1000041455: "aleph_zero", 1000055244: "spn", 1000088888: "chz",
  1128614981: "celestia", 1264145989: "kyve", 1313817164: "noble", 1399811149: "solana", 1408864445: "eclipse",
  1668248429: "cosmos_hub", 1853125230: "neutron",
};

function routeRules(route: Route) {
  const [token, extraDecimals] = typeof route === "string" ? [route, 0] : route;
  function leg({ args, chain, emitter }: Event<{ domain: bigint; recipient: string; amount: bigint }>) {
    const farChain = DOMAINS[String(args.domain)] ?? chainById(args.domain);
    // Some routes also swap one collateral for another without leaving the chain.
    if (farChain === chain) return undefined;
    const amount = shifted(args.amount, extraDecimals);
    return { to: addressOf(args.recipient), token: token === ITSELF ? emitter : token, amount, farChain };
  }
  return [
    deposit(
      "event SentTransferRemote(uint32 indexed domain, bytes32 indexed recipient, uint256 amount)",
      async (event) => {
        const sent = leg(event);
        return sent && { ...sent, from: (await event.tx()).from, messageKey: next(DISPATCHED, event)?.messageId };
      },
    ),
    withdrawal(
      "event ReceivedTransferRemote(uint32 indexed domain, bytes32 indexed recipient, uint256 amount)",
      (event) => {
        const received = leg(event);
        return received && { ...received, from: event.emitter, messageKey: previous(PROCESSED, event)?.messageId };
      },
    ),
  ];
}

const MAILBOXES = {
  // prettier-ignore
  ...on([
    "ancient8", "inevm", "lisk", "lukso", "metis", "mint", "mode", "scroll", "sei", "tomochain", "wc", "xlayer",
  ], "0x2f2afae1139ce54fefc03593fee8ab2adf4a85a7"),
  ...on(["btr", "manta", "monad"], "0x3a464f746d23ab22155710f44db16dca53e0775e"),
  arbitrum: "0x979ca5202784112f4738403dbec5d0f3b9daabb9",
  avax: "0xff06afcaabaddd1fb08371f9cca15d73d51febd6",
  base: "0xea87ae93fa0019a82a727bfd3ebd1cfca8f64f1d",
  blast: "0x3a867fcffec2b790970eebdc9023e75b0a172aa7",
  bob: "0x8358d8291e3bedb04804975eea0fe9fe0fafb147",
  bsc: "0x2971b9aec44be4eb673df1b88cdb57b96eefe8a4",
  celo: "0x50da3b3907a08a24fe4999f4dcf337e8dc7954bb",
  ethereum: "0xc005dc82818d67af737725bd4bf75435d065d239",
  fraxtal: "0x2f9db5616fa3fad1ab06cb2c906830ba63d135e3",
  imx: "0x1c6f404800ba49ed581af734ea0d25c0c7d017b2",
  kaly: "0xa87ef115066a311c88a6e5e86b93e4e2b1c33723",
  linea: "0x02d16bc51af6bfd153d67ca61754cf912e82c4d9",
  mantle: "0x398633d19f4371e1db5a8efe90468eb70b1176aa",
  oort: "0xb129828b9eda48192d0b2db35d0e40dcf51b3594",
  optimism: "0xd4c1905bb1d26bc93dac913e13cacc278cdcc80d",
  polygon: "0x5d934f4e2f797775e53561bb72aca21ba36b96bb",
  pulse: "0x56176c7fb66fdd70ef962ae53a46a226c7f6a2cc",
  taiko: "0x28efbcada00a7ed6772b3666f3898d276e88cae3",
  xdai: "0xad09d78f4c6b9da2ae82b1d34107802d380bb74f",
  zircuit: "0xc2fbb9411186ab3b1a6afcca702d1a80b48b197c",
  zora: "0xf5da68b2577ef5c0a0d98aa2a58483a68c2f232a",
};

export default defineBridge({
  id: 76,
  name: "hyperlane",
  displayName: "Hyperlane",
  url: "https://hyperlane.xyz/",
  icon: "icons:hyperlane",
  watches: [atEach(WARP_ROUTES, routeRules), at(MAILBOXES, witness(DISPATCHED), witness(PROCESSED))],
});
