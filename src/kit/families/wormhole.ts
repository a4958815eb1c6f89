import type { Movement } from "../rules.js";
import { addressOf } from "../values.js";
import { shifted } from "./contracts.js";
import { needed } from "./neighbours.js";
import { atSolana, Fields, solanaDeposit, solanaWithdrawal, tagged, tokensMoved } from "./solana.js";
import { atSui, coinOf, type MoveCall, suiDeposit, type SuiEvent, suiWithdrawal } from "./sui.js";
import { type ChainOf, isTransfer, originOf, signedMessage, transferIn } from "./wormhole-messages.js";

// Wormhole's token bridge on Solana and Sui.

const SOLANA = { id: 1, core: "worm2ZoG2kUd4vFXhvjh93UUH596ayRfgQ2MgjNMTth" };
/** Where an account that holds a signed message has its sequence, followed by its emitter's chain. */
const POSTED_SEQUENCE_AT = 49;

export function wormholeOnSolana(chainOf: ChainOf) {
  const sent = (name: string, tag: number, before: number) =>
    solanaDeposit(tagged(name, tag), (fields, call) => {
      const { from, token, amount } = needed("the payment to the token bridge", tokensMoved(call)[0]);
      const [to, farChain] = [addressOf(fields.skip(before).hex(32)), chainOf(fields.uint(2))];
      const lines = call.inner.flatMap(({ program, logs }) => (program === SOLANA.core ? logs : []));
      const [, sequence] = /^Program log: Sequence: (\d+)$/m.exec(lines.join("\n")) ?? [];
      return { from, to, token, amount, farChain, messageKey: sequence && `${SOLANA.id}/${sequence}` };
    });
  const redeemed = (name: string, tag: number) =>
    solanaWithdrawal(tagged(name, tag), async (_, call) => {
      // A relayer's fee goes out in the same way.
      const [paid] = tokensMoved(call).sort((a, b) => Number(b.amount - a.amount));
      const movement = { ...needed("the token bridge's payout", paid), from: call.program };
      const message = await call.tx.dataOf(call.accounts[2] ?? "");
      if (!message) return movement;
      const fields = new Fields(message, POSTED_SEQUENCE_AT);
      const [sequence, origin] = [fields.uint(8), fields.uint(2)];
      return { ...movement, ...originOf(origin, sequence, chainOf) };
    });
  // Before the recipient come a nonce, the amount and, without a payload, a relayer's fee.
  return atSolana(
    "wormDTUJ6AWPNvk59vGQbDvGJmqbDTdgWgAqcLBCgUb",
    [sent("TransferWrapped", 4, 20), sent("TransferNative", 5, 20)],
    [sent("TransferWrappedWithPayload", 11, 12), sent("TransferNativeWithPayload", 12, 12)],
    [redeemed("CompleteNative", 2), redeemed("CompleteWrapped", 3)],
    [redeemed("CompleteNativeWithPayload", 9), redeemed("CompleteWrappedWithPayload", 10)],
  );
}

const SUI = {
  id: 21,
  core: "0x5306f64e312b581766351c07af79c72fcb1cd25147157fdc2f8ad76de9a3fb6a",
  bridge: "0x26efee2b51c911237888e5dc6702868abca3c7ac12c53f76ef8eba0697695e3d",
  emitter: "0xccceeb29348f71bdd22ffef43a2a19c1f5b5e17c5cca5411529120182672ade5",
};
const SENDERS = ["transfer_tokens::transfer_tokens", "transfer_tokens_with_payload::transfer_tokens_with_payload"];
const REDEEMERS = ["complete_transfer::authorize_transfer", "complete_transfer_with_payload::authorize_transfer"];

const hexOf = (base64: string) => `0x${Buffer.from(base64, "base64").toString("hex")}`;

const bridgeCalls = async (event: SuiEvent, names: readonly string[]) =>
  (await event.calls()).filter(({ target }) => names.some((name) => target === `${SUI.bridge}::${name}`));

/** The message whose result a call takes as its second argument, if `target` made that result. */
function handedOn(call: MoveCall | undefined, target: string): MoveCall | undefined {
  const argument = call?.args[1];
  return argument && "target" in argument && argument.target === target ? argument : undefined;
}

/** The signed message that went through both checks to this call. */
function messageFor(call: MoveCall, chainOf: ChainOf) {
  const checked = handedOn(call, `${SUI.bridge}::vaa::verify_only_once`);
  const input = handedOn(checked, `${SUI.core}::vaa::parse_and_verify`)?.args[1];
  if (!Buffer.isBuffer(input)) return undefined;
  // BCS puts the length first, seven bits to a byte.
  return signedMessage(`0x${input.toString("hex", 1 + input.findIndex((byte) => byte < 128))}`, chainOf);
}

/** Messages give the token as on its home chain, and at most 8 decimals. The call names the coin. */
async function moved(event: SuiEvent, call: MoveCall, payload: string): Promise<Movement> {
  const token = coinOf(needed("the coin", call.types[0]));
  const decimals = needed("the coin's decimals", await event.decimalsOf(token));
  const amount = shifted(transferIn(payload).amount, Math.max(0, decimals - 8));
  return { token, amount };
}

type Published = SuiEvent<{ sender: string; sequence: string; payload: string }>;
type Redeemed = SuiEvent<{ emitter_chain: number; sequence: string }>;

const isSending = ({ json }: Published) => json.sender === SUI.emitter && isTransfer(hexOf(json.payload));

export function wormholeOnSui(chainOf: ChainOf) {
  const published = suiDeposit("WormholeMessage", async (event: Published) => {
    if (!isSending(event)) return undefined;
    const [calls, transfers] = [await bridgeCalls(event, SENDERS), (event.siblings as Published[]).filter(isSending)];
    const call = needed("the call", calls.length === transfers.length ? calls[transfers.indexOf(event)] : undefined);
    const payload = hexOf(event.json.payload);
    const { recipient, toChain } = transferIn(payload);
    return {
      ...(await moved(event, call, payload)),
      from: event.sender,
      to: addressOf(recipient),
      farChain: chainOf(toChain),
      messageKey: `${SUI.id}/${event.json.sequence}`,
    };
  });
  const redeemed = suiWithdrawal("TransferRedeemed", async (event: Redeemed) => {
    const origin = originOf(event.json.emitter_chain, event.json.sequence, chainOf);
    const calls = (await bridgeCalls(event, REDEEMERS)).map((call) => ({ call, message: messageFor(call, chainOf) }));
    const own = calls.find(({ message }) => message?.origin.messageKey === origin.messageKey);
    const { payload } = needed("the signed message", own?.message);
    const paid = await moved(event, needed("the call", own?.call), payload);
    return { ...paid, from: SUI.bridge, to: transferIn(payload).recipient, ...origin };
  });
  return [atSui(`${SUI.core}::publish_message`, published), atSui(`${SUI.bridge}::complete_transfer`, redeemed)];
}
