import type { ChainKey } from "../../model/chains.js";
import type { Movement } from "../rules.js";
import { addressOf, textOf } from "../values.js";
import { hashOfText, shifted } from "./contracts.js";
import {
  addressInWord,
  atContract,
  type CosmosEvent,
  wasmDeposit,
  type WasmEvent,
  wasmWithdrawal,
  wordOfAddress,
} from "./cosmwasm.js";
import { needed } from "./neighbours.js";
import { type ChainOf, isTransfer, signedMessage, transferIn } from "./wormhole-messages.js";

interface Deployment {
  chain: ChainKey;
  id: number;
  core: string;
  bridge: string;
  /** The chain's own denom, where messages give only its hash. */
  coin?: { denom: string; decimals: number };
}

/** From wormhole-foundation/wormhole. */
const DEPLOYMENTS: Deployment[] = [
  {
    chain: "terra_classic",
    id: 3,
    core: "terra1dq03ugtd40zu9hcgdzrsq6z2z4hwhc9tqk2uy5",
    bridge: "terra10nmmwe8r3g99a9newtqa7a75xfgs2e8z87r2sf",
  },
  {
    chain: "terra",
    id: 18,
    core: "terra12mrnzvhx3rpej6843uge2yyfppfyd3u9c3uq223q8sl48huz9juqffcnhp",
    bridge: "terra153366q50k7t8nn7gec00hg66crnhkdggpgdtaxltaq6xrutkkz3s992fw9",
    coin: { denom: "uluna", decimals: 6 },
  },
  {
    chain: "injective",
    id: 19,
    core: "inj17p9rzwnnfxcjp32un9ug7yhhzgtkhvl9l2q74d",
    bridge: "inj1ghd753shjuwexxywmgs4xz7x2q732vcnxxynfn",
    coin: { denom: "inj", decimals: 18 },
  },
  {
    chain: "wormchain",
    id: 3104,
    core: "wormhole1ufs3tlq4umljk0qfe8k5ya0x6hpavn897u2cnf9k0en9jr7qarqqaqfk2j",
    bridge: "wormhole1466nf3zuxpya8q9emxukd7vftaf6h4psr0a07srl5zw74zh84yjq4lyjmh",
  },
];

const PAYOUTS = ["complete_transfer_wrapped", "complete_transfer_native", "complete_transfer_terra_native"];

const stated = ({ attributes }: CosmosEvent, key: string) => needed(`the attribute ${key}`, attributes[key]);

/** A bank's token. Its id is the byte 1, then the denom itself on Terra Classic, or else the rest of its hash. */
function coinSent(event: WasmEvent, { bridge, coin }: Deployment): Movement {
  const [id, amount] = [stated(event, "transfer.token").slice(2), BigInt(stated(event, "transfer.amount"))];
  if (id.startsWith("0".repeat(22))) return { token: textOf(`0x${id}`), amount };
  const isMeant = (denom: string) => hashOfText(denom).endsWith(id);
  if (coin && isMeant(coin.denom))
    return { token: coin.denom, amount: shifted(amount, Math.max(0, coin.decimals - 8)) };
  // Of any other denom, only the payment that came before shows the name and the scale.
  const paid = event.before
    .filter(({ type, attributes }) => type === "transfer" && attributes.recipient === bridge)
    .flatMap(({ attributes }) => [...(attributes.amount ?? "").matchAll(/(\d+)([^,]+)/g)])
    .map(([, digits = "", token = ""]) => ({ token, amount: BigInt(digits) }));
  return needed(
    "the payment to the token bridge",
    paid.find(({ token }) => isMeant(token)),
  );
}

/** The bridge's event names a CW20 token as on its home chain. The token's own event comes next. */
function tokenSent({ after }: WasmEvent): Movement {
  const taken = after.find(({ contract }) => contract);
  if (!taken?.contract || !["burn_from", "transfer_from"].includes(taken.attributes.action ?? ""))
    throw new Error("the payment to the token bridge was not found");
  return { token: taken.contract, amount: BigInt(stated(taken, "amount")) };
}

const sent = (deployment: Deployment, chainOf: ChainOf) =>
  wasmDeposit("transfer.amount", (event) => {
    const { id, core, bridge } = deployment;
    const isCoin =
      stated(event, "transfer.token_chain") === String(id) && stated(event, "transfer.token").startsWith("01");
    const emitter = wordOfAddress(bridge)?.slice(2);
    const message = event.after.find(
      ({ contract, attributes }) => contract === core && attributes["message.sender"] === emitter,
    );
    return {
      ...(isCoin ? coinSent(event, deployment) : tokenSent(event)),
      from: addressInWord(stated(event, "transfer.sender"), bridge),
      to: addressOf(`0x${stated(event, "transfer.recipient")}`),
      farChain: chainOf(Number(stated(event, "transfer.recipient_chain"))),
      messageKey: message && `${id}/${stated(message, "message.sequence")}`,
    };
  });

/** The transfers to this chain and this recipient whose signed messages a transaction holds, each once. */
function signedFor(recipient: string, { tx }: WasmEvent, id: number, chainOf: ChainOf) {
  // Version 1 starts with AQAA in base64. A transfer with one signature has 256 bytes.
  const quoted = new Set(tx.toString("latin1").match(/AQAA[A-Za-z\d+/]{336,}=*/g));
  return [...quoted].flatMap((text) => {
    const vaa = Buffer.from(text, "base64");
    if (vaa.length < 6 + 66 * vaa.readUInt8(5) + 51 + 133) return [];
    const { origin, payload } = signedMessage(`0x${vaa.toString("hex")}`, chainOf);
    const transfer = transferIn(payload);
    return isTransfer(payload) && transfer.toChain === id && transfer.recipient === wordOfAddress(recipient)
      ? origin
      : [];
  });
}

/** A payout's event does not name its message, so they are paired in order, where there are as many of each. */
const redeemed = (action: string, { id, bridge }: Deployment, chainOf: ChainOf) =>
  wasmWithdrawal(action, (event) => {
    const to = stated(event, "recipient");
    const isAlike = ({ contract, attributes }: CosmosEvent) =>
      contract === bridge && PAYOUTS.includes(attributes.action ?? "") && attributes.recipient === to;
    const [earlier, later] = [event.before.filter(isAlike).length, event.after.filter(isAlike).length];
    const origins = signedFor(to, event, id, chainOf);
    return {
      from: bridge,
      to,
      token: event.attributes.denom ?? stated(event, "contract"),
      amount: BigInt(stated(event, "amount")),
      ...(origins.length === earlier + 1 + later && origins[earlier]),
    };
  });

/** Wormhole's token bridge, where it is a CosmWasm contract. */
export const wormholeOnCosmos = (chainOf: ChainOf) =>
  DEPLOYMENTS.map((each) =>
    atContract(each.chain, each.bridge, sent(each, chainOf), ...PAYOUTS.map((name) => redeemed(name, each, chainOf))),
  );
