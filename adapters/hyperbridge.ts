import { movesBefore, needed, previous, tokenMoved } from "../src/kit/families/neighbours.js";
import {
  addressOf,
  type Args,
  at,
  chainById,
  decodeCall,
  defineBridge,
  deposit,
  type Event,
  on,
  textOf,
  withdrawal,
  witness,
} from "../src/kit/index.js";

// The hosts carry messages of every kind, so transfers are read at the gateways, from polytope-labs/hyperbridge.

/** State machines have names such as "EVM-56" and "POLKADOT-2030". */
const chainNamed = (name: string) => (/^EVM-\d+$/.test(name) ? chainById(Number(name.slice(4))) : undefined);

async function teleport(event: Event<{ amount: bigint; commitment: string }>) {
  const { amount, commitment } = event.args;
  return { token: needed("the token", await tokenMoved(event, amount)), amount, messageKey: commitment };
}

const tokenGateway = [
  deposit(
    "event AssetTeleported(bytes32 to, string dest, uint256 amount, bytes32 commitment, address indexed from, bytes32 indexed assetId, bool redeem)",
    async (event) => {
      const { from, to, dest } = event.args;
      return { ...(await teleport(event)), from, to: addressOf(to), farChain: chainNamed(dest) };
    },
  ),
  withdrawal(
    "event AssetReceived(uint256 amount, bytes32 commitment, bytes32 indexed from, address indexed beneficiary, bytes32 indexed assetId)",
    async (event) => ({ ...(await teleport(event)), from: addressOf(event.args.from), to: event.args.beneficiary }),
  ),
];

const fundsOf = ({ token, amount }: { token: string; amount: bigint }) => ({ token: addressOf(token), amount });

const placed = (user: string, gateway: string, destination: string, inputs: { token: string; amount: bigint }[]) =>
  inputs.map((input) => ({ ...fundsOf(input), from: addressOf(user), to: gateway, farChain: chainNamed(destination) }));

/** Nearest first, and without the fees that go to the gateway. */
const paymentsBy = async (filler: string, event: Event) =>
  (await movesBefore(event)).filter(({ from, to }) => from === filler && to !== event.emitter);

const FUNDS = "(bytes32 token, uint256 amount)[]";
const ORDER = `bytes32 user, bytes sourceChain, bytes destChain, uint256 deadline, uint256 nonce, uint256 fees, (bytes32 token, uint256 amount, bytes32 beneficiary)[] outputs, ${FUNDS} inputs, bytes callData`;

const FILLED = "event OrderFilled(bytes32 indexed commitment, address filler)";

const intentGateway = [
  deposit(`event OrderPlaced(${ORDER})`, ({ args, emitter }) =>
    placed(args.user, emitter, textOf(args.destChain), args.inputs),
  ),
  withdrawal(FILLED, async (event) => {
    const { args, emitter } = event;
    const call = decodeCall(
      `function fillOrder((${ORDER}) order, (uint256 relayerFee) options)`,
      (await event.tx()).input,
    );
    // A filler that is a contract hides the order, but its payments show.
    if (!call) return needed("the filler's payment", (await paymentsBy(args.filler, event))[0]);
    const { outputs, sourceChain } = call.order;
    const farChain = chainNamed(textOf(sourceChain));
    return outputs.map((output) => ({
      ...fundsOf(output),
      from: emitter,
      to: addressOf(output.beneficiary),
      farChain,
    }));
  }),
];

const TERMS_V2 = `uint256 deadline, uint256 nonce, uint256 fees, address session, bytes32 beneficiary, ${FUNDS} predispatch, ${FUNDS} inputs, ${FUNDS} outputs`;
const ORDER_V2 = `bytes32 user, string source, string destination, ${TERMS_V2}`;
const RELEASED = `event EscrowReleased(bytes32 indexed commitment, ${FUNDS} tokens)`;

const placedV2 = ({ args, emitter }: Event<Args<`event Order(${typeof ORDER_V2})`>>) =>
  args.source === args.destination ? undefined : placed(args.user, emitter, args.destination, args.inputs);

const RELEASED_EARLY = "event EscrowReleased(bytes32 indexed commitment)";

const intentGatewayV2 = [
  // Until May 2026, chains' names were bytes, and a fill named no funds.
  deposit(`event OrderPlaced(bytes32 user, bytes source, bytes destination, ${TERMS_V2})`, ({ args, emitter }) =>
    args.source === args.destination ? undefined : placed(args.user, emitter, textOf(args.destination), args.inputs),
  ),
  withdrawal(FILLED, async (event) => {
    const { commitment, filler } = event.args;
    if (previous(RELEASED_EARLY, event)?.commitment === commitment) return undefined;
    return needed("the filler's payment", (await paymentsBy(filler, event))[0]);
  }),
  witness(RELEASED_EARLY),
  deposit(`event OrderPlaced(${ORDER_V2})`, placedV2),
  deposit(`event OrderPlaced(${ORDER_V2}, bytes predispatchCall, bytes outputCall, bytes32 graffiti)`, placedV2),
  withdrawal(
    `event OrderFilled(bytes32 indexed commitment, address filler, ${FUNDS} outputs, ${FUNDS} inputs)`,
    async (event) => {
      const { commitment, filler, outputs } = event.args;
      // Only an order within the chain has its escrow released as it is filled.
      if (previous(RELEASED, event)?.commitment === commitment) return undefined;
      const payments = await paymentsBy(filler, event);
      return outputs.map(fundsOf).map((funds) => ({
        ...funds,
        from: event.emitter,
        to: payments.find(({ token }) => token === funds.token)?.to,
      }));
    },
  ),
  witness(RELEASED),
];

/** An intent gateway has one address on all its chains. */
const CHAINS = ["ethereum", "arbitrum", "optimism", "base", "bsc", "polygon", "unichain"] as const;

export default defineBridge({
  id: 103,
  name: "hyperbridge",
  displayName: "Hyperbridge",
  url: "https://hyperbridge.network",
  icon: "icons:hyperbridge",
  watches: [
    at(
      {
        ...on(["ethereum", "arbitrum", "optimism", "base", "bsc"], "0xfd413e3afe560182c4471f4d143a96d3e259b6de"),
        ...on(["polygon", "unichain"], "0x8b536105b6fae2ae9199f5146d3c57dfe53b614e"),
        soneium: "0xce304770236f39f9911bfcc51afbdff3b8635718",
      },
      tokenGateway,
    ),
    at(
      on(CHAINS, ["0xd54165e45926720b062c192a5bacec64d5bb08da", "0x1a4ee689a004b10210a1df9f24a387ea13359acf"]),
      intentGateway,
    ),
    at(
      on(
        [...CHAINS, "soneium", "xdai"],
        [
          "0x2a89653a0a2964fd124e45283e4dc88c0266c592",
          "0x2d61624a17f361020679faa16fbb566c344aaf4b",
          "0x09a74aa91eb532c21862d4c6222753e4fc7e22db",
          "0x16f9e57f735bbff9f6c4e5276330f9c437d0e9e0",
          "0xae041f7b0cb581876832830baeb6a2aa2a3c9716",
        ],
      ),
      intentGatewayV2,
    ),
  ],
});
