import { needed } from "../src/kit/families/neighbours.js";
import {
  anchorCall,
  atSolana,
  type Instruction,
  solanaDeposit,
  solanaWithdrawal,
  tokensMoved,
} from "../src/kit/families/solana.js";
import { tron } from "../src/kit/families/tron.js";
import { vaults } from "../src/kit/families/wallets.js";
import { defineBridge, NATIVE } from "../src/kit/index.js";

/** One hashed time-lock contract for each token. */
const htlcs = {
  ethereum: [
    "0xd781a2abb3fcb9fc0d1dd85697c237d06b75fe95",
    "0xcf5e5e28848cfe779f7fb711c57857cb3b144a19",
    "0x5fa58e4e89c85b8d678ade970bd6afd4311af17e",
    "0xe35d025d0f0d9492db4700fe8646f7f89150ec04",
    "0xdc74a45e86dedf1ff7c6dac77e0c2f082f9e4f72",
  ],
  arbitrum: [
    "0xb5ae9785349186069c48794a763db39ec756b1cf",
    "0xeae7721d779276eb0f5837e2fe260118724a2ba4",
    "0x7e8c18fa79bd4014cfcf49294bf315139ed39f45",
  ],
  base: [
    "0xe35d025d0f0d9492db4700fe8646f7f89150ec04",
    "0xd8a6e3fca403d79b6ad6216b60527f51cc967d39",
    "0x7ae2d05e6fd9f12a9d4ba5c61384f4d0b90843eb",
  ],
  unichain: ["0xd8a6e3fca403d79b6ad6216b60527f51cc967d39", "0x795dcb58d1cd4789169d5f938ea05e17eceb68ca"],
  berachain: "0x39f3294352208905fc6ebf033954e6c6455cdb4c",
  hyperliquid: "0xdc74a45e86dedf1ff7c6dac77e0c2f082f9e4f72",
  bsc: "0xe74784e5a45528fdecb257477dd6bd31c8ef0761",
  corn: "0xeae7721d779276eb0f5837e2fe260118724a2ba4",
  megaeth: "0x52b4d144059cb17724d352034b15a8eae2f29fa7",
  tron: tron("TBjXw4bQsoNcKJocqAE37bW7hd6JV993tZ"),
};

const PAYOUTS = ["redeem", "refund", "instant_refund"].map(anchorCall);

const swapped = (call: Instruction) => needed("the swap's tokens", tokensMoved(call)[0]);

/** The program hands lamports over with no instruction, so the balances must tell, give or take rent and a fee. */
function lamportsPaid({ accounts, tx }: Instruction) {
  const changes = accounts.map((account) => ({ account, gain: tx.lamportsGained(account) }));
  changes.sort((a, b) => Number(a.gain - b.gain));
  const [swap, user] = [needed("the swap", changes[0]), needed("the user", changes.at(-1))];
  return {
    token: NATIVE,
    from: swap.account,
    to: user.account,
    amount: user.gain < -swap.gain ? user.gain : -swap.gain,
  };
}

const solana = [
  atSolana(
    "2bag6xpshpvPe7SJ9nSDLHpxqhEAoHPGpEkjNSv7gxoF",
    solanaDeposit(anchorCall("initiate"), (_, { moves }) => needed("the swap's lamports", moves.at(-1))),
    PAYOUTS.map((kind) => solanaWithdrawal(kind, (_, call) => lamportsPaid(call))),
  ),
  atSolana(
    "gdnvdMCHJgnidtU7SL8RkRshHPvDJU1pdfZEpoLvqdU",
    solanaDeposit(anchorCall("initiate"), (_, call) => swapped(call)),
    PAYOUTS.map((kind) => solanaWithdrawal(kind, (_, call) => swapped(call))),
  ),
];

export default defineBridge({
  id: 49,
  name: "garden",
  displayName: "Garden",
  url: "https://garden.finance",
  icon: "protocols:garden",
  protocolId: "4086",
  destinationChain: "bitcoin",
  watches: [vaults(htlcs), solana],
});
