import { base58 } from "@scure/base";
import { addressOf } from "../values.js";
import { CHAIN_SELECTORS } from "./ccip-ramps.js";
import { chainOfDomain, keyOfTerms } from "./circle-domains.js";
import { anchorCall, anchorEvent, type Fields, type Instruction, logged, solanaDeposit } from "./solana.js";

// What CCTP and CCIP share with their front ends on Solana.

export const CCTP_V1 = "CCTPiPYPc6AsJuwueEnWgSgucamXDZwBd53dQ11YiKX3";
export const CCTP_V2 = "CCTPV2vPZJS2u2BBsUoscuikbYjnpFmbFsvVuJdgUMQe";
export const CCIP_ROUTER = "Ccip842gzYHhvdDkSyi2YVCoAWPbYJoApMFzSxQroE9C";

const BURNED = anchorEvent("DepositForBurn");

function burned(fields: Fields) {
  const [token, amount, from, to] = [fields.key(), fields.uint(8), fields.key(), addressOf(fields.hex(32))];
  return { token, amount, from, to, farChain: chainOfDomain(fields.uint(4)) };
}

/** Replacing a message's recipient repeats the event, but burns nothing. */
const hasBurned = ({ parent }: Instruction) => parent?.moves.some(({ to }) => to === undefined);

export const cctpV1Burned = solanaDeposit(BURNED, (fields, event) => {
  const nonce = fields.uint(8);
  return hasBurned(event) ? { ...burned(fields), messageKey: `solana:${nonce}` } : undefined;
});

export const cctpV2Burned = solanaDeposit(BURNED, (fields) => {
  const movement = burned(fields);
  const { from, to: recipient, amount, farChain } = movement;
  const depositor = `0x${Buffer.from(base58.decode(from)).toString("hex")}`;
  const [maxFee, hookData] = [fields.skip(64).uint(8), fields.skip(4).hex()];
  return {
    ...movement,
    messageKey: keyOfTerms("solana", farChain, { depositor, recipient, amount, maxFee, hookData }),
  };
});

export const ccipSent = solanaDeposit(anchorCall("ccip_send"), (fields, call) => {
  const [farChain, to] = [CHAIN_SELECTORS[String(fields.uint(8))], addressOf(fields.hex())];
  // After the message's data come its tokens. Its id follows the selector and the sequence number in the event.
  fields.hex();
  const messageKey = logged("CCIPMessageSent", call)?.skip(16).hex(32);
  const tokens = Array.from({ length: Number(fields.uint(4)) }, () => ({
    token: fields.key(),
    amount: fields.uint(8),
  }));
  return tokens.map((paid) => ({ ...paid, from: call.accounts[3], to, farChain, messageKey }));
});
