import { eventCodec } from "../kit/abi.js";
import type { Bridge } from "../kit/bridge.js";
import { originOfEvents, type Watch } from "../kit/watches.js";
import { groupBy, unique } from "../model/collections.js";
import { counted, oneLine } from "../model/text.js";
import { MESSAGE } from "../model/transfer.js";
import { originOfCoins } from "../sources/evm/explorer.js";
import { originOf, selectorsOf } from "../sources/evm/filters.js";
import type { Trial, TriedTransfer } from "./trial.js";

const HUGE_USD = 100_000_000;
const DUST_USD = 0.0001;

const example = ({ txHash, chain }: { txHash: string; chain: string }) => `as in ${txHash} on ${chain}`;

const tokenOf = ({ symbol, token, chain }: TriedTransfer) =>
  `${oneLine(token)}${symbol ? ` (${symbol})` : ""} on ${chain}`;

function quarantines(trials: readonly Trial[]): string[] {
  const events = trials.flatMap(({ chain, quarantined }) => quarantined.map((event) => ({ ...event, chain })));
  return [...groupBy(events, ({ error }) => error)].flatMap(([error, alike]) =>
    alike.slice(0, 1).map((first) => `Quarantined: ${counted(alike.length, "event")}, ${example(first)}: ${error}`),
  );
}

function oddTokens(transfers: readonly TriedTransfer[]): string[] {
  return [...groupBy(transfers, tokenOf)].flatMap(([token, moves]) => {
    const unpriced = moves.filter(({ usd }) => usd === undefined);
    const count = counted(unpriced.length, "transfer");
    if (unpriced[0]?.decimals === undefined && unpriced[0])
      return `No decimals: ${count} of ${token}. Is that a token?`;
    if (unpriced[0]) return `No price: ${count} of ${token}.`;
    const isDust = moves.some(({ amount }) => amount > 0n) && moves.every(({ usd = 0 }) => usd < DUST_USD);
    return isDust ? `Worth next to nothing: every transfer of ${token}. Are the amounts in its own decimals?` : [];
  });
}

function oddTransfers(transfers: readonly TriedTransfer[]): string[] {
  const twins = groupBy(transfers, (t) =>
    [t.chain, t.txHash, t.isDeposit, t.token, t.amount, t.amount === 0n && t.messageKey].join(),
  );
  const kinds: [what: string, found: TriedTransfer[], hint: string][] = [
    [
      "Worth over $100 million",
      transfers.filter(({ usd = 0 }) => usd > HUGE_USD),
      "Do the token and the amount match?",
    ],
    [
      "Zero amount",
      transfers.filter(({ amount, usd, token }) => amount === 0n && !usd && token !== MESSAGE),
      "Return undefined for what moves nothing.",
    ],
    [
      "Repeated in one transaction",
      [...twins.values()].flatMap((alike) => alike.slice(1)),
      "Is it a batch, or one transfer read twice?",
    ],
    [
      "No user",
      // Bitcoin's inputs name no sender.
      transfers.filter((t) => !(t.isDeposit ? t.from : t.to) && t.chain !== "bitcoin"),
      "A deposit needs `from`, and a withdrawal `to`.",
    ],
  ];
  return kinds.flatMap(([what, found, hint]) =>
    found[0] ? `${what}: ${counted(found.length, "transfer")}, ${example(found[0])}. ${hint}` : [],
  );
}

/** What a person calls a watch, and the origins that its finds have. */
function traceOf(watch: Watch): { name: string; origins: number[] } | undefined {
  if (watch.kind === "transactions") return { name: "plain transfers of the coin", origins: [originOfCoins(watch)] };
  if (watch.kind === "events") return { name: watch.name, origins: [originOfEvents(watch)] };
  if (watch.kind !== "logs" || watch.rule.isWitness) return undefined;
  const { abi, party } = watch.rule;
  const name = party ? `tokens ${party === "to" ? "in" : "out"}` : eventCodec(abi).name;
  return { name, origins: selectorsOf(watch).map(originOf) };
}

/** What did not happen, which means something only over a range of blocks. */
export function absences(bridge: Bridge, trials: readonly Trial[]): string[] {
  const rules = trials.flatMap(({ chain, range, fired, isBlind }) =>
    bridge.watches
      .filter(({ kind }) => !(isBlind && kind === "transactions"))
      .flatMap((watch) => (range && watch.chain === chain ? (traceOf(watch) ?? []) : []))
      .map(({ name, origins }) => ({ name, hasFired: origins.some((origin) => fired.has(origin)) })),
  );
  const silent = [...groupBy(rules, ({ name }) => name)].flatMap(([name, alike]) =>
    alike.some(({ hasFired }) => hasFired) ? [] : name,
  );
  const sides = unique(trials.flatMap(({ transfers }) => transfers.map(({ isDeposit }) => isDeposit)));
  return [
    silent.length > 0 ? `Never fired: ${silent.join(", ")}. Try more blocks, or check the addresses and the ABIs.` : [],
    sides.length === 1 ? `One direction only: there are no ${sides[0] ? "withdrawals" : "deposits"}.` : [],
  ].flat();
}

/** What looks wrong in what an adapter found. */
export function oddities(trials: readonly Trial[]): string[] {
  const transfers = trials.flatMap((trial) => trial.transfers);
  return [...quarantines(trials), ...oddTransfers(transfers), ...oddTokens(transfers)];
}
