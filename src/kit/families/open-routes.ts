import { NATIVE } from "../../model/transfer.js";
import { decodeLogs } from "../abi.js";
import type { Event } from "../rules.js";
import { askAddress } from "./contracts.js";
import type { Move } from "./neighbours.js";

// For protocols on which anyone may deploy a token's route. A stranger's contract is believed only for what moved.

const NFT_TRANSFER = "event Transfer(address indexed from, address indexed to, uint256 indexed id)";

/** The token that a route says it carries. Undefined for the coin, and where it does not say. */
export async function claimedToken(event: Event): Promise<string | undefined> {
  const token =
    (await askAddress(event, event.emitter, "function token()")) ??
    (await askAddress(event, event.emitter, "function wrappedToken()"));
  return token === `0x${"e".repeat(40)}` ? undefined : token;
}

/** Routes of NFTs log the same events as those of tokens, with an id for the amount. */
export const isNft = async ({ receipt }: Event, amount: bigint): Promise<boolean> =>
  decodeLogs(NFT_TRANSFER, await receipt()).some(({ args }) => args.id === amount);

/** Which of `moves`, the likeliest first, a route's event announces. `amounts` are the event's. */
export async function announcedMove(
  event: Event,
  moves: readonly Move[],
  isUsers: (move: Move) => boolean,
  ...amounts: bigint[]
): Promise<Move | undefined> {
  const exact = moves.filter((move) => amounts.includes(move.amount));
  if (exact.length > 0) return exact.find(isUsers) ?? exact[0];
  // Amounts differ where messages are scaled, a fee is added, or the token rebases or takes a tax.
  const users = moves.filter(isUsers);
  const own = users.find(({ token, from, to }) => [token, from, to].includes(event.emitter));
  if (own || users.length === 0) return own;
  const claimed = await claimedToken(event);
  return users.find(({ token }) => token === claimed);
}

/**
 * What to call the coins that a stranger's route says it moved. They leave no log, so only a deposit that its
 * transaction paid for is proven. The rest stand under the route's address, which has no price.
 */
export const claimedCoin = async ({ emitter, tx }: Event, amount: bigint, isDeposit: boolean): Promise<string> =>
  isDeposit && (await tx()).value >= amount ? NATIVE : emitter;
