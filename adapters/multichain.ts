import { logsAround, type Move, movesBefore, movesIn } from "../src/kit/families/neighbours.js";
import { at, chainById, coinsAt, defineBridge, deposit, escrow, type Event, withdrawal } from "../src/kit/index.js";

/** Events name an anyToken. Where that wraps a real token, the real one moves into or out of it. */
const realToken = (moves: Move[], side: "from" | "to", { token, amount }: { token: string; amount: bigint }) =>
  moves.find((move) => move[side] === token && move.amount === amount)?.token ?? token;

async function swappedOut(
  event: Event<{ token: string; from: string; to: string; amount: bigint; toChainID: bigint }>,
) {
  const { from, to, amount, toChainID } = event.args;
  const token = realToken(await movesBefore(event), "to", event.args);
  return { from, to, token, amount, farChain: chainById(toChainID), messageKey: event.txHash };
}

const AMOUNT = "uint256 amount, uint256 fromChainID, uint256 toChainID";

const router = [
  deposit(
    `event LogAnySwapOut(address indexed token, address indexed from, address indexed to, ${AMOUNT})`,
    swappedOut,
  ),
  deposit(`event LogAnySwapOut(address indexed token, address indexed from, string to, ${AMOUNT})`, swappedOut),
  withdrawal(
    `event LogAnySwapIn(bytes32 indexed txhash, address indexed token, address indexed to, ${AMOUNT})`,
    async (event) => {
      const { to, amount, fromChainID, txhash } = event.args;
      const token = realToken(movesIn((await logsAround(event)).after), "from", event.args);
      return { from: event.emitter, to, token, amount, farChain: chainById(fromChainID), messageKey: txhash };
    },
  ),
];

const ROUTERS = {
  ethereum: [
    "0xba8da9dcf11b50b03fd5284f164ef5cdef910705",
    "0x6b7a87899490ece95443e979ca9485cbe7e71522",
    "0x765277eebeca2e31912c9946eae1021199b39c61",
    "0xe95fd76cf16008c12ff3b3a937cb16cd9cc20284",
  ],
  polygon: [
    "0x4f3aff3a747fcade12598081e80c6605a8be192f",
    "0x2ef4a574b72e1f555185afa8a09c6d1a8ac4025c",
    "0xafaace7138ab3c2bcb2db4264f8312e1bbb80653",
  ],
  fantom: [
    "0x1ccca1ce62c62f7be95d4a67722a8fdbed6eecb4",
    "0x0b23341fa1da0171f52aa8ef85f3946b44d35ac0",
    "0xf3ce95ec61114a4b1bfc615c16e6726015913ccc",
  ],
  avax: [
    "0x833f307ac507d47309fd8cdd1f835bef8d702a93",
    "0x05f024c6f5a94990d32191d6f36211e3ee33504e",
    "0xb0731d50c681c45856bfc3f7539d5f61d4be81d8",
    "0x9b17baadf0f21f03e35249e0e59723f34994f806",
  ],
  bsc: [
    "0xe1d592c3322f1f714ca11f05b6bc0efef1907859",
    "0xf9736ec3926703e85c843fc972bd89a7f8e827c0",
    "0xabd380327fe66724ffda91a87c772fb8d00be488",
  ],
  arbitrum: [
    "0x650af55d5877f289837c30b94af91538a7504b76",
    "0x0cae51e1032e8461f4806e26332c030e34de3adb",
    "0xc931f61b1534eb21d8c11b24f3f5ab2471d4ab50",
  ],
  optimism: "0xdc42728b0ea910349ed3c6e1c9dc06b5fb591f98",
};

/** The older bridges held their tokens at plain addresses. */
const CUSTODIANS = {
  ethereum: [
    "0xfc7cc7c7e7985316d23104b9689c511134f59bc8",
    "0x13b432914a996b0a48695df9b2d701eda45ff264",
    "0xc564ee9f21ed8a2d8e7e76c085740d5e4c5fafbe",
    "0x87bcb3038988ca2a89605ffa8f237fb78df1c3ae",
    "0x46290b0c3a234e3d538050d8f34421797532a827",
    "0xd779967f8b511c5edf39115341b310022900efed",
    "0x923e0a17f49fb03d936f2af2d59d379c615f5447",
    "0xec4486a90371c9b66f499ff3936f29f0d5af8b7e",
    "0x10c6b61dbf44a083aec3780acf769c77be747e23",
    "0xe4cf417081a0ab3f964b44d904bc2b534351a9a7",
    "0x533e3c0e6b48010873b947bddc4721b1bdff9648",
    "0x4e67df0f232c3bc985f8a63326d80ce3d9a40400",
    "0x8cc49fe67a4bd7a15674c4ffd4e969d94304bbbf",
    "0x57ed6bd35a6ce815079855cd0b21331d1d5d0a0e",
    "0xcdd83050f045ab31b884f0dc49581bc7b3e0b84c",
    "0xbe008e52c5682a49dd0260735a26aa221f303456",
    "0x65e64963b755043ca4ffc88029ffb8305615eedd",
    "0x668b9734ffe9ee8a01d4ade3362de71e8989ea87",
    "0x2f10c5ee93ac666da72195aba8a49fd6d27fa02f",
    "0x820a9eb227bf770a9dd28829380d53b76eaf1209",
    "0x97cffc8aadc28cda8ba901667222d6386a46f705",
    "0x183d0dc5867c01bfb1dbbc41d6a9d3de6e044626",
    "0x80641af4a0e1dcd69d7ea75ceb8d661baa84297c",
    "0xbd40733a2f223ff32195a759a81df25e35dd4dea",
    "0x896be9f48b225154593a84b382d927f9d7bc2361",
    "0x373590a576ccb8143f377db5f1c16f9f8528a8b4",
    "0x9c1f1f8d03f5cca7a5d31b56d90c967b1d8cfab7",
    "0x353b98ddc927173005dd8b293b043bd950cda468",
    "0xf62385c78f3bdbff33145703546b0377853aaa77",
    "0x55f089d5f6aedfdacbd5e3acb0e8f31fbab44088",
    "0x7f923db3d90047d75d078e29b1f8eac03e30f761",
  ],
  polygon: [
    "0xea2368b69d09cef7c8b1817a930b8e2185253f53",
    "0xde829c03b442912d0e29822de06032e937f172bb",
    "0x25864a712c80d33ba1ad7c23cffa18b46f2fc00c",
    "0x5a3ed12e6e6928182dc402d8530087b956ce8fdb",
    "0x01aefac4a308fbaed977648361fbaecfbcd380c7",
    "0xb44022e04fd4a1219e58ab0a773bf34181c35c59",
    "0xff3259029830ddedadbc104056ec73b176ee1c3e",
  ],
  fantom: [
    "0xf778f4d7a14a8cb73d5261f9c61970ef4e7d7842",
    "0xe3e0c14bbcbf86b3ff60e8666c070d34b84f3f73",
    "0x6a0508d476b9d9b9b6502a3beab6a94ad8b30c85",
  ],
  avax: [
    "0x54bd3fd7f45e4a20b4875254464e98730aace4b9",
    "0x6b8b38b62fac69a2077315f1398464f7bfb752dc",
    "0x4e13c3c78094e60cef02d87fd266cd7aed415f17",
  ],
  bsc: [
    "0xb1cb88b1a1992deb4189ea4f566b594c13392ada",
    "0x4b3b4120d4d7975455d8c2894228789c91a247f8",
    "0xd6faf697504075a358524996b132b532cc5d0f14",
    "0xad1a0d92db9157ac9ef7ee74be38940f60bcafa9",
    "0xb16e3336699a636dd6c8246a3a12b813bfa0a3ad",
    "0x63a3d28bb9187809553dd16981c73f498b6b2687",
    "0xd9b4ae62721d6311d67566a32e75f9002447922e",
    "0xe09c98f97dafb1f954cea0ce550383e2bd0c8829",
    "0x171a9377c5013bb06bca8cfe22b9c007f2c319f1",
    "0x5b531c46db853fd0fda4736ac013d7a25e8b1083",
    "0x88036021b39759fc46ad79850679282cb2353372",
    "0x2831cf4fa295a1f86d24cce941b3a8d45dd9f969",
    "0x47e0fb3b4ad7cb0212e09960abf8376f2eaa60b6",
    "0x9f64f55e5ba75ec6e05684a9d005aa0640d4a653",
    "0xc8176c4c7b3dd8165554f82efd8184ea8950de31",
  ],
  arbitrum: "0x5daa0020441e3546652937c110425dca61de9a56",
};

export default defineBridge({
  id: 5,
  name: "multichain",
  displayName: "Multichain",
  url: "https://multichain.org/",
  icon: "icons:multichain",
  retired: true,
  firstBlocks: { optimism: 6_142_619 },
  watches: [
    at(ROUTERS, router),
    at(CUSTODIANS, escrow()),
    // Coins count in plain payments, and in those whose memo starts with "SWA".
    coinsAt(CUSTODIANS, (paid, { input }) => (input === "0x" || input.startsWith("0x535741") ? paid : undefined)),
  ],
});
