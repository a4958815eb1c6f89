import { movesBefore, needed } from "../src/kit/families/neighbours.js";
import {
  type Args,
  at,
  chainById,
  defineBridge,
  deposit,
  type Event,
  on,
  withdrawal,
  ZERO_ADDRESS,
} from "../src/kit/index.js";

const REQUEST =
  "(bytes32 id, address indexed from, uint256 indexed chainID, address indexed revertableAddress, address to, uint256 amount, address token)";
const PAID = "uint256 amount, uint256 bridgingFee, address token";

function requested({ args }: Event<Args<`event Request${typeof REQUEST}`>>) {
  const { from, to, token, amount } = args;
  return { from, to, token, amount, farChain: chainById(args.chainID), messageKey: args.id };
}

/** `crossChainID` is the id of the route's first request. Early versions lack it. */
type Completion = Event<{ to: string; amount: bigint; token: string; crossChainID?: string }>;

function released({ args, emitter }: Completion) {
  return { from: emitter, to: args.to, token: args.token, amount: args.amount, messageKey: args.crossChainID };
}

/** The event names the original token, on its own chain, and not the synthetic one that was minted here. */
async function minted(event: Completion) {
  const moves = await movesBefore(event);
  const mint = moves.findLast(({ from, amount }) => from === ZERO_ADDRESS && amount === event.args.amount);
  return { ...released(event), token: needed("the synthetic token", mint).token };
}

const portal = [
  deposit(`event SynthesizeRequest${REQUEST}`, requested),
  withdrawal(`event BurnCompleted(bytes32 indexed id, address indexed to, ${PAID})`, released),
  withdrawal(
    `event BurnCompleted(bytes32 indexed id, bytes32 indexed crossChainID, address indexed to, ${PAID})`,
    released,
  ),
];

const synthesis = [
  deposit(`event BurnRequest${REQUEST}`, requested),
  withdrawal(`event SynthesizeCompleted(bytes32 indexed id, address indexed to, ${PAID})`, minted),
  withdrawal(
    `event SynthesizeCompleted(bytes32 indexed id, address indexed to, bytes32 indexed crossChainID, ${PAID})`,
    minted,
  ),
];

export default defineBridge({
  id: 27,
  name: "symbiosis",
  displayName: "Symbiosis",
  url: "https://symbiosis.finance/",
  icon: "icons:symbiosis",
  protocolId: "1594",
  watches: [
    at(
      {
        ...on(["ethereum", "polygon", "telos", "boba"], "0xb8f275fbf7a959f4bce59999a2ef122a099e81a8"),
        ...on(
          ["bsc", "scroll", "manta", "rsk", "blast", "taiko", "tempo"],
          "0x5aa5f7f84ed0e5db0a4a85c3947ea16b53352fd4",
        ),
        ...on(["avax", "cronos", "sonic"], "0xe75c7e85fe6add07077467064ad15847e6ba9877"),
        // prettier-ignore
        ...on([
    "kava", "optimism", "arbitrum_nova", "polygon_zkevm", "linea", "mantle", "mode", "merlin", "core", "sei", "fraxtal",
    "gravity", "bsquared", "morph", "goat", "xdai", "berachain", "unichain", "soneium", "op_bnb", "hyperliquid",
    "katana", "apechain", "plasma", "monad",
  ], "0x292fc50e4eb66c3f6514b9e402dbc25961824d62"),
        ...on(["zklink", "abstract"], "0x8dc71561414cdca6dca7c1ded1abd04af474d189"),
        era: "0x4f5456d4d0764473dfca1ffbb8524c151c4f19b9",
        arbitrum: "0x01a3c8e513b758ebb011f7afaf6c37616c9c24d9",
        base: "0xee981b2459331ad268cc63ce6167b446af4161f8",
        tron: "0xd83b5752b42856a08087748de6095af0be52d299",
        metis: "0xd8db4fb1fef63045a443202d506bcf30ef404160",
        ftn: "0x318c2b9a03c37702742c3d40c72e4056e430135a",
        zeta: "0x8a7f930003bedd63a1ebd99c5917fd6ae7e3dedf",
        cronos_zkevm: "0x2e818e50b913457015e1277b43e469b63ac5d3d7",
        quai: "0x003d9f9666853fd4a10351ff5364c602470a7cf6",
      },
      portal,
    ),
    at(
      {
        ethereum: "0xd7c3df25683871d18bc838e4f619126442dd38b3",
        bsc: "0x6b1bbd301782ff636601fc594cd7bfe74871bfaa",
        telos: "0x1a039ce63ae35a67bf0e9f6dbfae969639d59ec8",
        boba_bnb: "0xb8f275fbf7a959f4bce59999a2ef122a099e81a8",
        symbiosis: "0x45cfd6fb7999328f189aad2739fba4be6c45e5bf",
        era: "0x07bffc25011901cb01a00127518a154b47eb6e80",
        arbitrum: "0x326adbe46d7e6c1b3927e9309b96df478bda6d16",
        base: "0x9f6424fe88fbe7785fa34f0e369f192bf38e7a6e",
        ftn: "0xb79a4f5828eb55c10d7abf4bfe9a9f5d11aa84e0",
        rsk: "0xf8504d2ca2f0bbad9d36927e3d32e278abadada0",
        zeta: "0x2b7aa8bdc40b6d3d19d0de7480c4db8d5b6495e2",
        citrea: "0x5aa5f7f84ed0e5db0a4a85c3947ea16b53352fd4",
        quai: "0x004e53ed63b674b1e64bed32ef037e1f94fc1996",
      },
      synthesis,
    ),
  ],
});
