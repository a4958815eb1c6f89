import { atEach } from "../src/kit/families/contracts.js";
import { chainById, defineBridge, deposit, withdrawal } from "../src/kit/index.js";

/** The contracts write chains as `evm.42420`. */
const chainOf = (name: string) => chainById(Number(name.replace("evm.", "")));

/** Each contract carries one token. The far party is an indexed string, of which a log keeps only the hash. */
const carrying = (token: string) => [
  deposit(
    "event SentTokens(address fromUser, string indexed toUser, string fromChain, string toChain, uint256 amount, uint256 exchangeRate)",
    ({ args, emitter }) => ({
      from: args.fromUser,
      to: emitter,
      token,
      amount: args.amount,
      farChain: chainOf(args.toChain),
    }),
  ),
  withdrawal(
    "event FulfilledTokens(string indexed fromUser, address indexed toUser, string fromChain, string toChain, uint256 amount, uint256 exchangeRate)",
    ({ args, emitter }) => ({
      from: emitter,
      to: args.toUser,
      token,
      amount: args.amount,
      farChain: chainOf(args.fromChain),
    }),
  ),
];

const tokens = {
  assetchain: {
    "0xa6c8b33edd4894e42d0c5585fec52aac6ff9147d": "0x2b7c1342cc64add10b2a79c8f9767d2667de64b2",
    "0x08d4a11fb4ffe7022debbbbcbb7444005b09a2fc": "0xdbdc8c7b96286899ab624f6a59dd0250dd4ce9bc",
    "0x196434734f09dfe6d479b5a248a45cfbe516382a": "0x26e490d30e73c36800788dc6d6315946c4bbea24",
    "0x8d03a4e2dbfbf13043bde6278658effce6fe6b02": "0xec6943bb984aed25ec96986898721a7f8ab6212e",
  },
  bsc: { "0x0ffe2da242e959a7446abb56a8f2626d0dc4fce7": "0x55d398326f99059ff775485246999027b3197955" },
  arbitrum: {
    "0x0ffe2da242e959a7446abb56a8f2626d0dc4fce7": "0xad4b9c1fbf4923061814dd9d5732eb703faa53d4",
    "0x5116990d844bda038dbd037d943fcb7481b5fee7": "0x3096e7bfd0878cc65be71f8899bc4cfb57187ba3",
    "0x6377c8cc083d7ceb49fd3ee1244351bfb86c961e": "0x82af49447d8a07e3bd95bd0d56f35241523fbab1",
    "0x475d2ff7955c5359d31b19dc275be3a466f035d5": "0xfd086bc7cd5c481dcc9c85ebe478a1c0b69fcbb9",
  },
  base: {
    "0x5e007f834b6ee2fcda41631ad444b4daaec372b0": "0x833589fcd6edb6e08f4c7c32d4f71b54bda02913",
    "0xed87e9170152a12a4d3904f5cde323b35d880858": "0x4200000000000000000000000000000000000006",
  },
  ethereum: {
    "0x85fcf4d25895eeb5306643777f1205331415f51a": "0xa0b86991c6218b36c1d19d4a2e9eb0ce3606eb48",
    "0x26fa2991f15473b3502d767b49e5805753b8f7f8": "0xdac17f958d2ee523a2206206994597c13d831ec7",
    "0x1b2322a56f43dbdcb19fcd97527eeb734eeed119": "0xc02aaa39b223fe8d0a0e5c4f27ead9083c756cc2",
    "0xc415231cc96d20d99248706403b7580be560c140": "0x2260fac5e5542a773aa44fbcfedf7c193bc2c599",
  },
};

export default defineBridge({
  id: 89,
  name: "assetchainbridge",
  displayName: "Asset Chain Bridge",
  url: "https://bridge.assetchain.org/",
  icon: "chain:assetchain",
  watches: atEach(tokens, carrying),
});
