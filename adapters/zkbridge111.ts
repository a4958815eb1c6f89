import { atEach, type ChainIds, type Contracts, shifted } from "../src/kit/families/contracts.js";
import { needed } from "../src/kit/families/neighbours.js";
import { defineBridge, deposit, type Event, NATIVE, withdrawal } from "../src/kit/index.js";

// prettier-ignore
const CHAINS: ChainIds = {
  2: "ethereum", 3: "bsc", 4: "polygon", 7: "optimism", 8: "arbitrum", 19: "linea", 20: "mantle", 22: "base",
  23: "op_bnb", 26: "scroll",
};

/** Tokens by pool id. Where a token has more decimals than the events' amounts, with how many. */
type Pools = Partial<Record<string, string | readonly [token: string, extraDecimals: number]>>;

const BRIDGES: Contracts<Pools> = {
  ethereum: {
    "0x89a56ff41a4be1360f780c5abfba8fd7eced2c7a": { 1: NATIVE, 3: "0xdac17f958d2ee523a2206206994597c13d831ec7" },
    "0xa4252f2a68b2a078c86e0569eb7fb872a37864af": {
      1: "0xdac17f958d2ee523a2206206994597c13d831ec7",
      2: "0xa0b86991c6218b36c1d19d4a2e9eb0ce3606eb48",
      20: NATIVE,
    },
    "0x04b9b6a1c41d1a7c98e5d2523460c39f4757e9a8": {
      1: "0xf5e11df1ebcf78b6b6d26e04ff19cd786a1e81dc",
      2: "0x77776b40c3d75cb07ce54dea4b2fd1d07f865222",
    },
    "0x00d38853127a2f84474353735ea3a4c3213dff91": {
      1: "0xd5f7838f5c461feff7fe49ea5ebaf7728bb0adfa",
      20: "0x3c3a81e81dc49a522a592e7622a7e711c06bf354",
    },
  },
  bsc: {
    "0x51187757342914e7d94fffd95ccca4f440fe0e06": {
      1: "0x2170ed0880ac9a755fd29b2688956bd959f933f8",
      3: ["0x55d398326f99059ff775485246999027b3197955", 12],
      10: NATIVE,
    },
    "0x1b60db9374ee8b9a7706b1d746259d8affbf4cb9": {
      1: "0xf5e11df1ebcf78b6b6d26e04ff19cd786a1e81dc",
      2: "0x77776b40c3d75cb07ce54dea4b2fd1d07f865222",
    },
    "0x5f9d235289da95520d683f6c0e9f495d435c0300": { 1: "0xf4c8e32eadec4bfe97e0f595add0f4450a863a11" },
    "0xd00ee54eacbf05c56dc5d183f6e7b3bac5356244": { 1: "0x60d01ec2d5e98ac51c8b4cf84dfcce98d527c747" },
    "0x9bc19953839618bba89f28ac4ec761d7051af440": { 1: "0xc03fbf20a586fa89c2a5f6f941458e1fbc40c661" },
  },
  polygon: {
    "0x104bc711530554f18936a12542192f8bd36166b1": {
      1: "0x7ceb23fd6bc0add59e62ac25578270cff1b9f619",
      3: "0xc2132d05d31c914a87c6611c10748aeb04b58e8f",
    },
  },
  optimism: {
    "0x24bbc063def30ae81aecc659b97a8b2562b2afcd": { 1: NATIVE, 3: "0x94b008aa00579c1307b0ef2c499ad98a8ce58e58" },
  },
  arbitrum: {
    "0xc9d0b733adaa1f851639ca47a9a2d8a6c8572bdb": { 1: NATIVE, 3: "0xfd086bc7cd5c481dcc9c85ebe478a1c0b69fcbb9" },
  },
  linea: {
    "0x366c1b89aa0783d0886b9ef817d10c8729783dcb": { 1: NATIVE, 3: "0xa219439258ca9da29e9cc4ce5596924745e12b93" },
    "0xaae504413e6745ffc111447b1688940d62570126": { 1: "0x60d01ec2d5e98ac51c8b4cf84dfcce98d527c747" },
  },
  mantle: {
    "0xafc153cf66f33c492d5b638ee90f5ebd2673e4d3": {
      1: "0xdeaddeaddeaddeaddeaddeaddeaddeaddead1111",
      3: "0x201eba5cc46d216ce6dc03f6a759e8e766e956ae",
    },
    "0x3843c95d9f8554baffdfc0c145ce9dfb06cd4e24": { 1: "0x60d01ec2d5e98ac51c8b4cf84dfcce98d527c747" },
    "0xf926f7d15c62ec18299ba817a73a2519fcc3bfec": { 1: "0xcda86a272531e8640cd7f1a92c01839911b90bb0", 20: NATIVE },
  },
  base: {
    "0x87a659d0433f21e257f5d252fe163e1341ddce81": { 1: NATIVE },
  },
  op_bnb: {
    "0x953a578c7ce8f3a1bf625d182a8caf7181fd4beb": {
      1: "0xe7798f023fc62146e8aa1b36da45fb70855a77ea",
      3: ["0x9e5aac1ba1a2e6aed6b32689dfcf62a509ca96f3", 12],
      10: NATIVE,
    },
    "0xcdbcb231639db01baa1dcfbbb93c3264d921e0fc": { 1: "0x9d94a7ff461e83f161c8c040e78557e31d8cba72" },
  },
  scroll: {
    "0xe69f676b2142fa05a3dc51a0e51d68a685ae7391": { 1: NATIVE, 3: "0xf55bec9cafdbe8730f096aa55dad6d22d44099df" },
    "0xb9fe89f0e2a18f3b2a0eb6a9747f1eaf0f499ff5": { 1: "0x60d01ec2d5e98ac51c8b4cf84dfcce98d527c747" },
  },
  combo: {
    "0x254010e880e04a27c98cbb8d241f8c3554d3784d": { 3: ["0x7c6b91d9be155a6db01f749217d76ff02a7227f2", 12], 10: NATIVE },
    "0xa4121b1d357e94fb29df61a6edba118e7ca27f05": { 1: "0xd08a2917653d4e460893203471f0000826fb4034" },
  },
  bouncebit: {
    "0xfbc7f3607cff8355dc5b0d3bf4f9614376389321": {
      1: "0xf5e11df1ebcf78b6b6d26e04ff19cd786a1e81dc",
      2: "0x77776b40c3d75cb07ce54dea4b2fd1d07f865222",
    },
  },
  btr: {
    "0x36cae7b6b0b68c4ddb2bbd3cdee34fd56f948aae": {
      1: "0xfe9f969faf8ad72a83b761138bf25de87eff9dd2",
      2: "0xf8c374ce88a3be3d374e8888349c7768b607c755",
      20: "0xef63d4e178b3180beec9b0e143e0f37f4c93f4c2",
    },
  },
};

function rulesFor(pools: Pools) {
  function leg(
    { args, chain }: Event<{ sequence: bigint; chainId: bigint; poolId: bigint; recipient: string; amount: bigint }>,
    isDeposit: boolean,
  ) {
    const pool = needed(`pool ${args.poolId}`, pools[String(args.poolId)]);
    const [token, extraDecimals] = typeof pool === "string" ? [pool, 0] : pool;
    const farChain = CHAINS[String(args.chainId)];
    const path = isDeposit ? [chain, farChain] : [farChain, chain];
    // Each bridge contract numbers its messages, so only the recipient tells two contracts' apart.
    const messageKey = farChain && [...path, args.sequence, args.recipient].join("/");
    return { to: args.recipient, token, amount: shifted(args.amount, extraDecimals), farChain, messageKey };
  }
  return [
    deposit(
      "event TransferToken(uint64 indexed sequence, uint16 indexed chainId, uint256 indexed poolId, address sender, address recipient, uint256 amount)",
      (event) => ({ ...leg(event, true), from: event.args.sender }),
    ),
    withdrawal(
      "event ReceiveToken(uint64 indexed sequence, uint16 indexed chainId, uint256 indexed poolId, address recipient, uint256 amount)",
      (event) => ({ ...leg(event, false), from: event.emitter }),
    ),
  ];
}

export default defineBridge({
  id: 9999,
  name: "zkbridge111",
  displayName: "zkBridge",
  url: "https://www.zkbridge.com/token",
  icon: "icons:zkbridge",
  watches: atEach(BRIDGES, rulesFor),
});
