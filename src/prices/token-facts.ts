export interface TokenFacts {
  /** The coin whose price stands in for the token's own. */
  priceKey?: string;
  /** Where amounts are not in the token's own decimals, as in Stargate's V1 pools. */
  decimals?: number;
}

/** Price keys whose transfers get no USD value. */
export const BLOCKLIST: ReadonlySet<string> = new Set(["ethereum:0x6adb2e268de2aa1abf6578e4a8119b960e02928f"]);

// prettier-ignore
export const TOKEN_FACTS: Partial<Record<string, Partial<Record<string, TokenFacts>>>> = {
  bitcoin: {
    "0x0000000000000000000000000000000000000000": { priceKey: "coingecko:bitcoin", decimals: 8 },
  },
  ethereum: {
    "0xdf0770df86a8034b3efef0a1bb3c889b8332ff56": { priceKey: "ethereum:0xa0b86991c6218b36c1d19d4a2e9eb0ce3606eb48", decimals: 6 },
    "0x38ea452219524bb87e18de1c24d3bb59510bd783": { priceKey: "ethereum:0xdac17f958d2ee523a2206206994597c13d831ec7", decimals: 6 },
    "0x101816545f6bd2b1076434b54383a1e633390a2e": { priceKey: "ethereum:0x0000000000000000000000000000000000000000", decimals: 18 },
    "0x72e2f4830b9e45d52f80ac08cb2bec0fef72ed9c": { priceKey: "ethereum:0x0000000000000000000000000000000000000000", decimals: 18 },
    "0x692953e758c3669290cb1677180c64183cee374e": { priceKey: "ethereum:0x0c10bf8fcb7bf5412187a595ab97a3609160b5c6", decimals: 18 },
    "0x0faf1d2d3ced330824de3b8200fc8dc6e397850d": { priceKey: "ethereum:0x6b175474e89094c44da98b954eedeac495271d0f", decimals: 6 },
    "0xfa0f307783ac21c39e939acff795e27b650f6e68": { priceKey: "ethereum:0x853d955acef822db058eb8505911ed77f175b99e", decimals: 6 },
    "0x590d4f8a68583639f215f675f3a259ed84790580": { priceKey: "ethereum:0x57ab1ec28d129707052df4df418d58a2d46d5f51", decimals: 6 },
    "0xe8f55368c82d38bbbbdb5533e7f56afc2e978cc2": { priceKey: "ethereum:0x5f98805a4e8be255a32880fdec7f6728c6568ba0", decimals: 6 },
    "0x9cef9a0b1be0d289ac9f4a98ff317c33eaa84eb8": { priceKey: "ethereum:0x8d6cebd76f18e1558d4db88138e2defb3909fad6", decimals: 6 },
    "0xd8772edbf88bba2667ed011542343b0eddacda47": { priceKey: "ethereum:0x9e32b13ce7f2e80a01932b42553652e053d6ed8e", decimals: 18 },
    "0x430ebff5e3e80a6c58e7e6ada1d90f5c28aa116d": { priceKey: "ethereum:0xdac17f958d2ee523a2206206994597c13d831ec7", decimals: 6 },
    "0xf5e11df1ebcf78b6b6d26e04ff19cd786a1e81dc": { priceKey: "ethereum:0x2260fac5e5542a773aa44fbcfedf7c193bc2c599", decimals: 18 },
    "0x77776b40c3d75cb07ce54dea4b2fd1d07f865222": { priceKey: "bsc:0xe9e7cea3dedca5984780bafc599bd69add087d56" },
    "0x00f3c42833c3170159af4e92dbb451fb3f708917": { priceKey: "coingecko:internet-computer", decimals: 8 },
    "0xecc5f868add75f4ff9fd00bbbde12c35ba2c9c89": { priceKey: "coingecko:bob-3", decimals: 8 },
    "0xdb95092c454235e7e666c4e226dbbbcdeb499d25": { priceKey: "coingecko:openchat", decimals: 8 },
    "0x86856814e74456893cfc8946bedcbb472b5fa856": { priceKey: "coingecko:gold-dao", decimals: 8 },
  },
  bsc: {
    "0x98a5737749490856b401db5dc27f522fc314a4e1": { priceKey: "bsc:0xe9e7cea3dedca5984780bafc599bd69add087d56", decimals: 6 },
    "0x9aa83081aa06af7208dcc7a4cb72c94d057d2cda": { priceKey: "bsc:0x55d398326f99059ff775485246999027b3197955", decimals: 6 },
    "0x4e145a589e4c03cbe3d28520e4bf3089834289df": { priceKey: "bsc:0xd17479997f34dd9156deef8f95a52d81d265be9c", decimals: 18 },
    "0x7bfd7f2498c4796f10b6c611d9db393d3052510c": { priceKey: "bsc:0x3f56e0c36d275367b8c502090edf38289b3dea0d", decimals: 6 },
    "0xd4cec732b3b135ec52a3c0bc8ce4b8cfb9dace46": { priceKey: "bsc:0xe552fb52a4f19e44ef5a967632dbc320b0820639", decimals: 18 },
    "0x68c6c27fb0e02285829e69240be16f32c5f8befe": { priceKey: "bsc:0x55d398326f99059ff775485246999027b3197955", decimals: 6 },
    "0xf5e11df1ebcf78b6b6d26e04ff19cd786a1e81dc": { priceKey: "bsc:0x7130d2a12b9bcbfae4f2634d864a1ee1ce3ead9c" },
    "0x77776b40c3d75cb07ce54dea4b2fd1d07f865222": { priceKey: "bsc:0xe9e7cea3dedca5984780bafc599bd69add087d56" },
  },
  avax: {
    "0x1205f31718499dbf1fca446663b532ef87481fe1": { priceKey: "avax:0xb97ef9ef8734c71904d8002f8b6bc66dd9c48a6e", decimals: 6 },
    "0x29e38769f23701a2e4a8ef0492e19da4604be62c": { priceKey: "avax:0x9702230a8ea53601f5cd2dc00fdbc13d4df4a8c7", decimals: 6 },
    "0x1c272232df0bb6225da87f4decd9d37c32f63eea": { priceKey: "avax:0xd24c2ad096400b6fbcd2ad8b24e7acbc21a1da64", decimals: 6 },
    "0x8736f92646b2542b3e5f3c63590ca7fe313e283b": { priceKey: "avax:0x5c49b268c9841aff1cc3b0a418ff5c3442ee3f3b", decimals: 6 },
    "0xeae5c2f6b25933deb62f754f239111413a0a25ef": { priceKey: "avax:0x9702230a8ea53601f5cd2dc00fdbc13d4df4a8c7", decimals: 6 },
  },
  polygon: {
    "0x1205f31718499dbf1fca446663b532ef87481fe1": { priceKey: "polygon:0x2791bca1f2de4661ed88a30c99a7a9449aa84174", decimals: 6 },
    "0x29e38769f23701a2e4a8ef0492e19da4604be62c": { priceKey: "polygon:0xc2132d05d31c914a87c6611c10748aeb04b58e8f", decimals: 6 },
    "0x1c272232df0bb6225da87f4decd9d37c32f63eea": { priceKey: "polygon:0x8f3cf7ad23cd3cadbd9735aff958023239c6a063", decimals: 6 },
    "0x8736f92646b2542b3e5f3c63590ca7fe313e283b": { priceKey: "polygon:0xa3fa99a148fa48d14ed51d610c367c61876997f1", decimals: 6 },
  },
  arbitrum: {
    "0x892785f33cdee22a30aef750f285e18c18040c3e": { priceKey: "arbitrum:0xff970a61a04b1ca14834a43f5de4533ebddb5cc8", decimals: 6 },
    "0xb6cfcf89a7b22988bfc96632ac2a9d6dab60d641": { priceKey: "arbitrum:0xfd086bc7cd5c481dcc9c85ebe478a1c0b69fcbb9", decimals: 6 },
    "0x915a55e36a01285a14f05de6e81ed9ce89772f8e": { priceKey: "arbitrum:0x0000000000000000000000000000000000000000", decimals: 18 },
    "0x82cbecf39bee528b5476fe6d1550af59a9db6fc0": { priceKey: "arbitrum:0x0000000000000000000000000000000000000000", decimals: 18 },
    "0xaa4bf442f024820b2c28cd0fd72b82c63e66f56c": { priceKey: "arbitrum:0x17fc002b466eec40dae837fc4be5c67993ddbd6f", decimals: 6 },
    "0xf39b7be294cb36de8c510e267b82bb588705d977": { priceKey: "arbitrum:0x3f56e0c36d275367b8c502090edf38289b3dea0d", decimals: 6 },
    "0x600e576f9d853c95d58029093a16ee49646f3ca5": { priceKey: "arbitrum:0x93b346b6bc2548da6a1e7d98e9a421b42541425b", decimals: 6 },
    "0x00f3c42833c3170159af4e92dbb451fb3f708917": { priceKey: "coingecko:internet-computer", decimals: 8 },
    "0xecc5f868add75f4ff9fd00bbbde12c35ba2c9c89": { priceKey: "coingecko:bob-3", decimals: 8 },
    "0xdb95092c454235e7e666c4e226dbbbcdeb499d25": { priceKey: "coingecko:openchat", decimals: 8 },
    "0x86856814e74456893cfc8946bedcbb472b5fa856": { priceKey: "coingecko:gold-dao", decimals: 8 },
  },
  optimism: {
    "0xdecc0c09c3b5f6e92ef4184125d5648a66e35298": { priceKey: "optimism:0x7f5c764cbc14f9669b88837ca1490cca17c31607", decimals: 6 },
    "0xd22363e3762ca7339569f3d33eade20127d5f98c": { priceKey: "optimism:0x0000000000000000000000000000000000000000", decimals: 18 },
    "0xb69c8cbcd90a39d8d3d3ccf0a3e968511c3856a0": { priceKey: "optimism:0x0000000000000000000000000000000000000000", decimals: 18 },
    "0x165137624f1f692e69659f944bf69de02874ee27": { priceKey: "optimism:0xda10009cbd5d07dd0cecc66161fc93d7c9000da1", decimals: 6 },
    "0x368605d9c6243a80903b9e326f1cddde088b8924": { priceKey: "optimism:0x2e3d870790dc77a83dd1d18184acc7439a53f475", decimals: 6 },
    "0x2f8bc9081c7fcfec25b9f41a50d97eaa592058ae": { priceKey: "optimism:0x8c6f28f2f1a3c87f0f938b96d27520d9751ec8d9", decimals: 6 },
    "0x3533f5e279bdbf550272a199a223da798d9eff78": { priceKey: "optimism:0xc40f949f8a4e094d1b49a23ea9241d289b7b2819", decimals: 6 },
    "0x5421fa1a48f9ff81e4580557e86c7c0d24c18036": { priceKey: "optimism:0xdfa46478f9e5ea86d57387849598dbfb2e964b02", decimals: 6 },
  },
  fantom: {
    "0x12edea9cd262006cc3c4e77c90d2cd2dd4b1eb97": { priceKey: "fantom:0x04068da6c83afcfa0e13ba15a6696662335d5b75", decimals: 6 },
  },
  bouncebit: {
    "0xf5e11df1ebcf78b6b6d26e04ff19cd786a1e81dc": { priceKey: "bsc:0x7130d2a12b9bcbfae4f2634d864a1ee1ce3ead9c" },
    "0x77776b40c3d75cb07ce54dea4b2fd1d07f865222": { priceKey: "bsc:0xe9e7cea3dedca5984780bafc599bd69add087d56" },
  },
  combo: {
    "0xd08a2917653d4e460893203471f0000826fb4034": { priceKey: "bsc:0xc03fbf20a586fa89c2a5f6f941458e1fbc40c661" },
    "0x7c6b91d9be155a6db01f749217d76ff02a7227f2": { priceKey: "bsc:0x55d398326f99059ff775485246999027b3197955" },
    "0x4200000000000000000000000000000000000006": { priceKey: "bsc:0xbb4cdb9cbd36b01bd1cbaebf2de08d9173bc095c" },
  },
  op_bnb: {
    "0xe7798f023fc62146e8aa1b36da45fb70855a77ea": { priceKey: "ethereum:0xc02aaa39b223fe8d0a0e5c4f27ead9083c756cc2" },
    "0x9d94a7ff461e83f161c8c040e78557e31d8cba72": { priceKey: "bsc:0xf4c8e32eadec4bfe97e0f595add0f4450a863a11" },
  },
  base: {
    "0x00f3c42833c3170159af4e92dbb451fb3f708917": { priceKey: "coingecko:internet-computer", decimals: 8 },
    "0xecc5f868add75f4ff9fd00bbbde12c35ba2c9c89": { priceKey: "coingecko:bob-3", decimals: 8 },
    "0xdb95092c454235e7e666c4e226dbbbcdeb499d25": { priceKey: "coingecko:openchat", decimals: 8 },
    "0x86856814e74456893cfc8946bedcbb472b5fa856": { priceKey: "coingecko:gold-dao", decimals: 8 },
  },
  citrea: {
    "0x0000000000000000000000000000000000000000": { priceKey: "coingecko:bitcoin", decimals: 18 },
    "0xe045e6c36cf77faa2cfb54466d71a3aef7bbe839": { priceKey: "ethereum:0xa0b86991c6218b36c1d19d4a2e9eb0ce3606eb48" },
    "0x9f3096bac87e7f03dc09b0b416eb0df837304dc4": { priceKey: "ethereum:0xdac17f958d2ee523a2206206994597c13d831ec7" },
    "0xdf240dc08b0fdad1d93b74d5048871232f6bea3d": { priceKey: "ethereum:0x2260fac5e5542a773aa44fbcfedf7c193bc2c599" },
  },
};
