import { needed } from "./neighbours.js";
import { anchorCall, atSolana, type Move, solanaDeposit, solanaWithdrawal } from "./solana.js";

// From docs.wanchain.org, which describes the users' calls and not the storemen's.

const PROGRAM = "E3iKvJgGNycXrmsh2aryY25z29PpU4dvo4CBuXCKQiGB";
const VAULT = "AKXdNCG4GcTQ1knC7kno9bggHuq8MG9CCb8yQd8Nx2vL";
const FEE_RECEIVER = "CXxYYAtiUhdUagJNQ6UAB9gmHdxeujUPdn4iRg9HeuSz";

const taken = (moves: readonly Move[], to: string | undefined) =>
  needed(
    "the payment",
    moves.find((move) => move.to === to),
  );

const locked = solanaDeposit(anchorCall("user_lock"), (fields, { moves }) => {
  // After the group, the token pair and the amount comes the recipient, as text.
  const to = fields.bytes(Number(fields.skip(44).uint(4))).toString();
  return { ...taken(moves, VAULT), to: to.startsWith("0x") ? to.toLowerCase() : to };
});

const burned = solanaDeposit(anchorCall("user_burn"), (_, { moves }) => ({ ...taken(moves, undefined), to: VAULT }));

/** Whatever any call releases from the vault or mints, apart from fees. */
const paid = solanaWithdrawal({ name: "payout", prefix: Buffer.of() }, (_, { moves }) =>
  moves
    .filter(({ from = VAULT, to = VAULT }) => from === VAULT && to !== VAULT && to !== FEE_RECEIVER)
    .map((move) => ({ ...move, from: VAULT })),
);

export const wanbridgeOnSolana = atSolana(PROGRAM, locked, burned, paid);
