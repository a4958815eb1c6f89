import { type Addresses, on } from "../watches.js";

// From hyperlane-xyz/hyperlane-registry and the agents' configuration in hyperlane-xyz/hyperlane-monorepo.

/** Version 3. A chain whose domain changed has two. */
// prettier-ignore
export const MAILBOXES: Addresses = {
  ...on(["abstract", "sophon", "zklink"], "0x9bbdf86b272d224323136e15594fdce487f40ce7"),
  ...on([
    "ace", "ancient8", "cyeth", "degen", "inevm", "kroma", "lisk", "lukso", "merlin", "metis", "mint", "mode",
    "pop_apex", "sanko", "scroll", "sei", "tangle", "tomochain", "wc", "xai", "xlayer", "zeta",
  ], "0x2f2afae1139ce54fefc03593fee8ab2adf4a85a7"),
  ...on(["apechain", "aurora", "berachain", "everclear", "ink"], "0x7f50c5776722630a0024fae05fde8b47571d7b39"),
  ...on([
    "arbitrum_nova", "b3", "blast", "fantom", "harmony", "hsk", "klaytn", "morph", "orderly", "robinhood", "stable",
  ], "0x3a867fcffec2b790970eebdc9023e75b0a172aa7"),
  ...on([
    "astar", "astrzk", "boba", "botanix", "bouncebit", "bsquared", "btr", "citrea", "conflux", "core", "corn",
    "dogechain", "flare", "glue", "gravity", "hemi", "hyperliquid", "katana", "manta", "matchain", "molten", "monad",
    "nibiru", "op_bnb", "peaq", "plasma", "plume_mainnet", "polygon_zkevm", "ronin", "shibarium", "soneium", "sonic",
    "sseed", "sty", "swellchain", "tac", "telos", "unichain", "vana", "xpla",
  ], "0x3a464f746d23ab22155710f44db16dca53e0775e"),
  ...on(["base", "real", "redstone"], "0xea87ae93fa0019a82a727bfd3ebd1cfca8f64f1d"),
  "0g": "0x8428a1a7e97fc75fb7ba5c4aec31b55e52bbe9d6",
  aleph_zero: ["0x5bdadead721eb4c4038ff7c989e3c7bbba302435", "0x3a464f746d23ab22155710f44db16dca53e0775e"],
  arbitrum: "0x979ca5202784112f4738403dbec5d0f3b9daabb9",
  arthera: "0x473884010f0c1742da8ad01e7e295624b931076b",
  avax: "0xff06afcaabaddd1fb08371f9cca15d73d51febd6",
  bittensor_evm: "0xf767d698c510fe5e53b46ba6fd1174f5271e390a",
  bob: "0x8358d8291e3bedb04804975eea0fe9fe0fafb147",
  bsc: "0x2971b9aec44be4eb673df1b88cdb57b96eefe8a4",
  celo: "0x50da3b3907a08a24fe4999f4dcf337e8dc7954bb",
  chz: ["0x248ade14c0489e20c9a7fea5f86dbfc3702208ef", "0x3a464f746d23ab22155710f44db16dca53e0775e"],
  era: "0x6bd0a2214797bc81e0b006f7b74d6221bcd8cb6e",
  ethereum: "0xc005dc82818d67af737725bd4bf75435d065d239",
  flow: ["0xd9cc2e652a162bb93173d1c44d46cd2c0bbda59d", "0x783ec5e105234a570eb90f314284e5dbe53bdd90"],
  forma: "0xcb912d357c3f9ab7bdad50b7d6cb668896f17fe3",
  fraxtal: "0x2f9db5616fa3fad1ab06cb2c906830ba63d135e3",
  fuse: "0x3071d4da6020c956fe15bfd0a9ca8d4574f16696",
  imx: ["0x1c6f404800ba49ed581af734ea0d25c0c7d017b2", "0x3a464f746d23ab22155710f44db16dca53e0775e"],
  kaly: "0xa87ef115066a311c88a6e5e86b93e4e2b1c33723",
  linea: "0x02d16bc51af6bfd153d67ca61754cf912e82c4d9",
  mantle: "0x398633d19f4371e1db5a8efe90468eb70b1176aa",
  megaeth: "0xe2ee936bea8e42671c400ac96de198e06f2ba2a6",
  metal: ["0x730f8a4128fa8c53c777b62baa1abef94cad34a9", "0x3a464f746d23ab22155710f44db16dca53e0775e"],
  moonbeam: "0x094d03e751f49908080eff000dd6fd177fd44cc3",
  oort: "0xb129828b9eda48192d0b2db35d0e40dcf51b3594",
  optimism: "0xd4c1905bb1d26bc93dac913e13cacc278cdcc80d",
  polygon: "0x5d934f4e2f797775e53561bb72aca21ba36b96bb",
  pulse: "0x56176c7fb66fdd70ef962ae53a46a226c7f6a2cc",
  rari: ["0x65dcf8f6b3f6a0ecedf3d0bdcb036aea47a1d615", "0x3a464f746d23ab22155710f44db16dca53e0775e"],
  rsk: ["0x96d51cc3f7500d501baeb1a2a62bb96fa03532f8", "0x3a464f746d23ab22155710f44db16dca53e0775e"],
  somnia: "0xc5068bb6803adbe5600de5189fe27a4dace31170",
  spn: ["0x5e8a0fcc0d1df583322943e01f02cb243e5300f6", "0x3a867fcffec2b790970eebdc9023e75b0a172aa7"],
  taiko: "0x28efbcada00a7ed6772b3666f3898d276e88cae3",
  xdai: "0xad09d78f4c6b9da2ae82b1d34107802d380bb74f",
  zero_network: "0xd7b351d2de3495ea259dd10ab4b9300a378afbf3",
  zircuit: "0xc2fbb9411186ab3b1a6afcca702d1a80b48b197c",
  zora: "0xf5da68b2577ef5c0a0d98aa2a58483a68c2f232a",
};

export const V2_MAILBOXES = on(
  ["arbitrum", "avax", "bsc", "celo", "ethereum", "moonbeam", "optimism", "polygon", "xdai"],
  "0x35231d4c2d8b8adcb5617a638a0c4548684c7c70",
);

/** The earliest block from which Hyperlane's own agents have read each chain. */
// prettier-ignore
export const FIRST_BLOCKS = {
  "0g": 5797421, abstract: 201749, ace: 952917, aleph_zero: 3421962, ancient8: 2507127, apechain: 1759561,
  arbitrum: 18422579, arbitrum_nova: 78794208, arthera: 19952728, astar: 6898609, astrzk: 5253856, aurora: 135117550,
  avax: 24145479, b3: 7504261, base: 5695475, berachain: 707812, bittensor_evm: 4821250, blast: 2496427, bob: 3225119,
  boba: 10598389, botanix: 200948, bouncebit: 7598788, bsc: 24248037, bsquared: 9687363, btr: 4162791, celo: 16884144,
  chz: 17051552, citrea: 1238556, conflux: 111730015, core: 17154537, corn: 55636, cyeth: 4842212, degen: 23783929,
  dogechain: 31903424, era: 47325797, ethereum: 16271503, everclear: 37, fantom: 95635171, flare: 28949565,
  flow: 4240431, forma: 29, fraxtal: 5350807, fuse: 30585739, glue: 541217, gravity: 13374779, harmony: 64597391,
  hemi: 881513, hsk: 5883572, hyperliquid: 21196, imx: 12797545, inevm: 37, ink: 860343, katana: 2289443,
  klaytn: 167871545, kroma: 14616307, linea: 5154574, lisk: 4195553, lukso: 3088760, manta: 437300, mantle: 65590958,
  matchain: 16333539, megaeth: 1452983, merlin: 13523607, metal: 8547390, metis: 17966274, mint: 3752032, mode: 6817759,
  molten: 4707345, monad: 25705279, moonbeam: 2595747, morph: 94151, nibiru: 20650648, oort: 26847587, op_bnb: 51245832,
  optimism: 55698988, orderly: 16635646, peaq: 4997878, plasma: 89474, plume_mainnet: 9588, polygon: 37313389,
  polygon_zkevm: 6577743, pop_apex: 32018468, pulse: 24358784, rari: 541753, real: 363159, redstone: 1797579,
  robinhood: 47247, ronin: 42656210, rsk: 6749741, sanko: 937117, scroll: 271840, sei: 80809403, shibarium: 6519337,
  somnia: 153973092, soneium: 612005, sonic: 482156, sophon: 5125936, spn: 1201, sseed: 3010957, stable: 4016628,
  sty: 1043321, swellchain: 57794, tac: 781077, taiko: 98997, tangle: 1678063, telos: 378761707, tomochain: 73573878,
  unichain: 1453239, vana: 629917, wc: 1328243, xai: 24395308, xdai: 25900000, xlayer: 3387690, xpla: 12446115,
  zero_network: 475, zeta: 3068132, zircuit: 1511458, zklink: 7286869, zora: 17180113,
};

/** The routes that are known to hold the chain's coin. */
// prettier-ignore
export const COIN_ROUTES: Addresses = {
  arbitrum: [
    "0x6b8d1f18819daca1fb966cf8cff12feb4c00eb88", "0x19dcf74d21d85cf82d1a047ef80c64954e4aa009",
    "0x14cfc15da10d5cfc6a494e183c795067573c7f51", "0xbcdaa686cd93188527a6020ba3d75f926f9e3c92",
    "0x5b4172eed2886bc3623a9ed9ccc98dbe2832b7d2",
  ],
  base: [
    "0x885598858b68562fe5001f8ee022522313257c7a", "0xe4a9622bf50025fe99a576d484aef16280a5304f",
    "0x1634d476c1215c88b9746b6f4d4d8334540f5905", "0xd3b9ddac349e808b07845e01bae3bf3464fb45b3",
    "0x94620098a0af6fbeb3edd2bc6f52d1aa228e9077",
  ],
  blast: "0xa900858116d7605a01afc7595450d8d78555bc83",
  bsc: [
    "0x8d0e034611b691683377d2fc9958122a30f7daab", "0xb11d99ad37872068b14b5b9eeb3ce1a4e2244744",
    "0xbaaca4e74fcaa430e903ecee46665e4e60ea2d38", "0x8e64a314034a3089fa8e8cf87fbda9a2e10b7aac",
    "0xdd615fcfed0e2be65041053da12c3c95c6a16957",
  ],
  ethereum: [
    "0x38d447694f5c1f773ae3132cf93bf30b7ec1fa5a", "0x85e9ae52b10f35e3d15264f1e906895b1d7da1a0",
    "0xe0a5921bcc37eb2fecc452ae574b86bd4c332196", "0x07c747b0d99abe8132f771cf6d2365d19ed1ffba",
    "0xcf8eea870e3124ff4ff2323b181ca93eb89ddc40", "0x9a3beed38441e8ff8e033043a88b49e035f5a2da",
    "0x20d0159c2369d115a7e430516e635267c08ace19", "0x3e6dba802d62aba2361dd632fbc9f547aa6789ae",
    "0x95abf44e0b9166348a9ed8797a7f20cc32fd9c26", "0xa901e6974c8f0fcc2f44451b0e788cd6957e02e2",
    "0x2bbdc933196334c6cd3f16f131b62f7c567bb27d", "0x7dca030594c6695fc24b874917d0beaa38715639",
    "0x15b5d6b614242b118aa404528a7f3e2ad241e4a4", "0xd17c7e32a2d3bb76234925bee159ac18a43e8322",
  ],
  hyperliquid: "0xa10bce7b3f13f8846611bdac36ef5972069ce7d8",
  inevm: "0x26f32245fcf5ad53159e875d5cae62aecf19c2d4",
  kaly: "0x8a1abbb167b149f2493c8141091028fd812da6e4",
  lukso: "0xc210b2cb65ed3484892167f5e05f7ab496ab0598",
  metis: "0x680e8ecb908a2040232ef139a0a52cbe47b9f15b",
  mode: "0xef043d913b196dc87cb1256850894aa72dad5933",
  oort: "0x15366f1a7c71baa6fd1c8fab56b30faf98d56a3b",
  optimism: [
    "0x14a77bdab46bbeb7dafc3e4cb4732a51241ef539", "0x4e550422d67f208ee25a730d11dce9201cf3aa3a",
    "0xef096995d7c4fe68abf9c96042521a61bedd596d", "0x7b3877cd74c7b7f1fc5ace40ad5c5ae1ebc87aa1",
  ],
  polygon: ["0x0a6364152ea7a487c697a36eb2522f48bc62fb4c", "0x76af114f7ebe96c02a3e4ab10f1511a7a66057a1"],
  scroll: "0xf85379cf296f84871dee84826153d6f5cca9de3b",
  vana: "0x96b572d2d880cf2fa2563651bd23ade6f5516652",
  zero_network: "0x2e2c9bee342398e26156da12769262087de6eddc",
  zora: "0xa900858116d7605a01afc7595450d8d78555bc83",
};
