import { askAddress, askNumber, atEach, shifted } from "../src/kit/families/contracts.js";
import { chainOfEndpoint, ofts } from "../src/kit/families/layerzero.js";
import { movesBefore, needed, previous } from "../src/kit/families/neighbours.js";
import { V1_POOLS, type V1Pool, V2_POOLS } from "../src/kit/families/stargate-pools.js";
import { at, defineBridge, deposit, type Event, on, withdrawal, witness } from "../src/kit/index.js";

const CREDITED = "event CreditChainPath(uint16 chainId, uint256 srcPoolId, uint256 amountSD, uint256 idealBalance)";

function v1Rules(pool: V1Pool | undefined) {
  /** A pool counts in the decimals that all its chains share. */
  async function funds(event: Event, amountSD: bigint) {
    if (pool) return { token: pool[0], amount: shifted(amountSD, pool[1]) };
    const token = await askAddress(event, event.emitter, "function token()");
    const rate = await askNumber(event, event.emitter, "function convertRate()");
    return { token: needed("the pool's token", token), amount: amountSD * needed("the pool's rate", rate) };
  }
  return [
    deposit(
      "event Swap(uint16 chainId, uint256 dstPoolId, address from, uint256 amountSD, uint256 eqReward, uint256 eqFee, uint256 protocolFee, uint256 lpFee)",
      async (event) => {
        const { from, chainId, amountSD, eqFee, protocolFee, lpFee } = event.args;
        const paid = await funds(event, amountSD + eqFee + protocolFee + lpFee);
        return { ...paid, from, to: event.emitter, farChain: chainOfEndpoint(chainId) };
      },
    ),
    withdrawal("event SwapRemote(address to, uint256 amountSD, uint256 protocolFee, uint256 dstFee)", async (event) => {
      const credit = previous(CREDITED, event);
      const paid = await funds(event, event.args.amountSD);
      return { ...paid, from: event.emitter, to: event.args.to, farChain: credit && chainOfEndpoint(credit.chainId) };
    }),
    witness(CREDITED),
  ];
}

/** STG bridges itself. Its own Transfer names the user. */
async function stg(event: Event<{ chainId: bigint; qty: bigint }>) {
  const { chainId, qty } = event.args;
  const move = (await movesBefore(event)).find(({ token }) => token === event.emitter);
  return { ...move, token: event.emitter, amount: qty, farChain: chainOfEndpoint(chainId) };
}

export default defineBridge({
  id: 12,
  name: "stargate",
  slug: "stargate-finance",
  displayName: "Stargate",
  url: "https://stargate.finance/",
  icon: "icons:stargate-finance",
  protocolId: "4831",
  // prettier-ignore
  firstBlocks: {
    apechain: 10288105, aurora: 119871942, berachain: 149088, core: 18404457, cronos: 18503261, degen: 24706546,
    flare: 26783465, flow: 15634777, fuse: 33096022, goat: 1330474, gravity: 15176, hemi: 667406, ink: 1052927,
    iotaevm: 164973, klaytn: 154849681, lightlink_phoenix: 109923323, manta: 4954828, nibiru: 21743446, peaq: 2612381,
    plasma: 684040, rari: 332562, rsk: 7029899, scroll: 6044864, sei: 82799604, soneium: 2227361, sonic: 8556131,
    spn: 34090, sty: 842087, taiko: 61868, telos: 390032194, tempo: 4684321, unichain: 8570669, vana: 839334,
    xdai: 38378877, xdc: 87272243,
  },
  watches: [
    ofts(V2_POOLS),
    atEach(V1_POOLS, v1Rules),
    at(
      {
        ...on(["polygon", "fantom", "avax"], "0x2f6f07cdcf3588944bf4c42ac74ff24bf56e7590"),
        ethereum: "0xaf5191b0de278c7286d6c7cc6ab6bb8a73ba2cd6",
        bsc: "0xb0d502e938ed5f4df2e681fe6e419ff29631d62b",
        arbitrum: "0x6694340fc020c5e6b96567843da2df01b2ce1eb6",
        optimism: "0x296f55f8fb28e498b858d0bcda06d955b2cb3f97",
        kava: "0x83c30eb8bc9ad7c56532895840039e62659896ea",
        linea: "0x808d7c71ad2ba3fa531b068a2417c63106bc0949",
        mantle: "0x8731d54e9d02c286767d56ac03e8037c07e01e98",
        base: "0xe3b53af74a4bf62ae5511055290838050bf764df",
      },
      deposit("event SendToChain(uint16 chainId, bytes to, uint256 qty)", stg),
      deposit("event SendToChain(uint16 chainId, bytes to, uint256 qty, uint64 nonce)", stg),
      withdrawal("event ReceiveFromChain(uint16 chainId, uint64 nonce, uint256 qty)", stg),
      withdrawal("event ReceiveFromChain(uint16 chainId, address to, uint256 qty, uint64 nonce)", stg),
    ),
  ],
});
