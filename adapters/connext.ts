import type { ChainIds } from "../src/kit/families/contracts.js";
import { at, defineBridge, deposit, withdrawal } from "../src/kit/index.js";

// prettier-ignore
const DOMAINS: ChainIds = {
  6648936: "ethereum", 1869640809: "optimism", 1886350457: "polygon", 1634886255: "arbitrum", 6450786: "bsc",
  6778479: "xdai", 1818848877: "linea", 1650553709: "base", 1835365481: "metis", 1836016741: "mode",
  2020368761: "xlayer",
};

const PARAMS =
  "(uint32 originDomain, uint32 destinationDomain, uint32 canonicalDomain, address to, address delegate, bool receiveLocal, bytes callData, uint256 slippage, address originSender, uint256 bridgedAmt, uint256 normalizedIn, uint256 nonce, bytes32 canonicalId) params";

function leg(
  { transferId, asset, amount }: { transferId: string; asset: string; amount: bigint },
  { originSender, to }: { originSender: string; to: string },
  farDomain: bigint,
) {
  // A call without funds is just a message.
  if (amount === 0n) return undefined;
  return { from: originSender, to, token: asset, amount, farChain: DOMAINS[String(farDomain)], messageKey: transferId };
}

export default defineBridge({
  id: 59,
  name: "connext",
  displayName: "Connext",
  url: "https://connext.network",
  icon: "icons:connext",
  protocolId: "217",
  // prettier-ignore
  firstBlocks: {
    arbitrum: 47824793, base: 7866926, bsc: 24097172, ethereum: 16233067, linea: 754343, metis: 12940172, mode: 4243833,
    optimism: 53024543, polygon: 37100616, xdai: 25562301,
  },
  watches: at(
    {
      ethereum: "0x8898b472c54c31894e3b9bb83cea802a5d0e63c6",
      optimism: "0x8f7492de823025b4cfaab1d34c58963f2af5deda",
      polygon: "0x11984dc4465481512eb5b777e44061c158cf2259",
      arbitrum: "0xee9dec2712cce65174b561151701bf54b99c24c8",
      bsc: "0xcd401c10afa37d641d2f594852da94c700e4f2ce",
      xdai: "0x5bb83e95f63217cda6ae3d181ba580ef377d2109",
      linea: "0xa05ef29e9ac8c75c530c2795fa6a800e188de0a9",
      base: "0xb8448c6f7f7887d36dca487370778e419e9ebe3f",
      metis: "0x6b142227a277ce62808e0df93202483547ec0188",
      mode: "0x7380511493dd4c2f1dd75e9cce5bd52c787d4b51",
    },
    deposit(
      `event XCalled(bytes32 indexed transferId, uint256 indexed nonce, bytes32 indexed messageHash, ${PARAMS}, address asset, uint256 amount, address local, bytes messageBody)`,
      ({ args }) => leg(args, args.params, args.params.destinationDomain),
    ),
    withdrawal(
      `event Executed(bytes32 indexed transferId, address indexed to, address indexed asset, (${PARAMS}, address[] routers, bytes[] routerSignatures, address sequencer, bytes sequencerSignature) execution, address local, uint256 amount, address caller)`,
      ({ args }) => leg(args, args.execution.params, args.execution.params.originDomain),
    ),
  ),
});
