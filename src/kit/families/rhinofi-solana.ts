import { needed } from "./neighbours.js";
import { anchorCall, atSolana, type Fields, type Instruction, solanaDeposit, solanaWithdrawal } from "./solana.js";

/** Each call starts with its amount. Lamports may move beside it, for rent or as a top-up for gas. */
function moved(fields: Fields, { moves }: Instruction) {
  const amount = fields.uint(8);
  return needed(
    "the payment",
    moves.findLast((move) => move.amount === amount),
  );
}

/** The address is from rhinofi/contracts_public. */
export const rhinofiOnSolana = atSolana(
  "FCW1uBM3pZ7fQWvEL9sxTe4fNiH41bu9DWX4ErTZ6aMq",
  ["deposit", "deposit_with_id"].map((name) => solanaDeposit(anchorCall(name), moved)),
  solanaWithdrawal(anchorCall("withdraw"), moved),
);
