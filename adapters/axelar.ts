import {
  CALL_WITH_TOKEN,
  chainNamed,
  commands,
  EXECUTED,
  FIRST_BLOCKS,
  GATEWAYS,
  isListed,
  isMintedBy,
  tokenNamed,
  wrappedOn,
} from "../src/kit/families/axelar.js";
import { askAddress } from "../src/kit/families/contracts.js";
import { logsAround, moveOf, needed, tokenMoved } from "../src/kit/families/neighbours.js";
import {
  at,
  type ChainKey,
  decodeLogs,
  defineBridge,
  deposit,
  ERC20_TRANSFER,
  type Event,
  type Log,
  logsAfter,
  logsBefore,
  on,
  tokensOut,
  withdrawal,
  ZERO_ADDRESS,
} from "../src/kit/index.js";

async function sent(
  event: Event<{ sender: string; destinationChain: string; symbol: string; amount: bigint }>,
  to: string,
) {
  const { sender, destinationChain, amount } = event.args;
  return { from: sender, to, token: await tokenNamed(event), amount, farChain: chainNamed(destinationChain) };
}

// A gateway logs no payouts. It unlocks tokens that are at home on its chain, and mints the others.

const unlocked = tokensOut({
  // Worthless tokens fake transfers from busy addresses, but not the gateway's own logs.
  adjust: (paid, { chain, siblings }) =>
    isListed(chain, paid.token) || siblings.some(({ address }) => address === paid.from) ? paid : undefined,
});

async function minted(event: Event, log: Log | undefined) {
  const move = moveOf(log);
  if (!log || move?.from !== ZERO_ADDRESS || decodeLogs(ERC20_TRANSFER, [log]).length === 0) return undefined;
  return (await isMintedBy(event, move.token)) ? { ...move, from: event.emitter } : undefined;
}

const CALL_EXECUTED = "event ContractCallExecuted(bytes32 indexed commandId)";

/** Until late 2023 a gateway logged nothing when it minted for a contract call, so only the token's log shows it. */
const mintedInSilence = withdrawal(ERC20_TRANSFER, (event) => {
  const { from, to, value } = event.args;
  if (from !== ZERO_ADDRESS) return undefined;
  const isLogged =
    decodeLogs(CALL_EXECUTED, logsBefore(event).slice(0, 1)).length > 0 ||
    decodeLogs(EXECUTED, logsAfter(event).slice(0, 1)).length > 0;
  const [gateway] = [GATEWAYS[event.chain as ChainKey] ?? []].flat();
  return isLogged ? undefined : { from: gateway, to, token: event.emitter, amount: value };
});

const gateway = [
  deposit(
    "event TokenSent(address indexed sender, string destinationChain, string destinationAddress, string symbol, uint256 amount)",
    (event) => sent(event, event.args.destinationAddress),
  ),
  deposit(CALL_WITH_TOKEN, (event) => sent(event, event.args.destinationContractAddress)),
  unlocked,
  ...commands(withdrawal, async (event) => minted(event, (await logsAround(event)).before.at(-1))),
  withdrawal(CALL_EXECUTED, async (event) => minted(event, (await logsAround(event)).after[0])),
];

/** Anyone may register an interchain token, so the service is asked. Its early versions lack the getter. */
async function interchain(event: Event<{ tokenId: string; amount: bigint }>) {
  const { tokenId, amount } = event.args;
  const token =
    (await askAddress(event, event.emitter, "function registeredTokenAddress(bytes32)", tokenId)) ??
    (await tokenMoved(event, amount));
  return { token: needed(`the token ${tokenId}`, token), amount };
}

const tokenService = [
  deposit(
    "event InterchainTransfer(bytes32 indexed tokenId, address indexed sourceAddress, string destinationChain, bytes destinationAddress, uint256 amount, bytes32 indexed dataHash)",
    async (event) => {
      const { sourceAddress: from, destinationAddress: to, destinationChain } = event.args;
      return { ...(await interchain(event)), from, to, farChain: chainNamed(destinationChain) };
    },
  ),
  withdrawal(
    "event InterchainTransferReceived(bytes32 indexed commandId, bytes32 indexed tokenId, string sourceChain, bytes sourceAddress, address indexed destinationAddress, uint256 amount, bytes32 dataHash)",
    async (event) => {
      const { sourceAddress: from, destinationAddress: to, sourceChain } = event.args;
      return { ...(await interchain(event)), from, to, farChain: chainNamed(sourceChain) };
    },
  ),
];

export default defineBridge({
  id: 17,
  name: "axelar",
  slug: "axelar-network",
  displayName: "Axelar",
  url: "https://www.axelar.network/",
  icon: "icons:axelar",
  protocolId: "2237",
  firstBlocks: FIRST_BLOCKS,
  watches: [
    at(GATEWAYS, gateway),
    Object.keys(GATEWAYS).map((chain) => at({ [chain]: wrappedOn(chain) }, mintedInSilence)),
    at(on(Object.keys(GATEWAYS) as ChainKey[], "0xb5fb4be02232b1bba4dc8f81dc24c26980de9e3c"), tokenService),
  ],
});
