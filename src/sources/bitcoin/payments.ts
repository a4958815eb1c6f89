import type { Payment, PaymentWatch } from "../../kit/bitcoin.js";
import type { Bridge } from "../../kit/bridge.js";
import { Fault, messageOf } from "../../model/fault.js";
import type { Findings } from "../../model/stream.js";
import type { Place } from "../../model/transfer.js";
import type { Settings } from "../../runtime/settings.js";
import { keep, noFindings, quarantine } from "../findings.js";
import { spellHash } from "./hashes.js";
import { NETWORKS } from "./networks.js";
import { scriptOf, type Transaction } from "./wire.js";

const OP_RETURN = 0x6a;

type Where = Pick<Place, "position" | "blockHash" | "time">;

const memosOf = ({ outputs }: Transaction): string[] =>
  outputs.flatMap(({ script }) => (script[0] === OP_RETURN ? `0x${script.toString("hex")}` : []));

/** The settings without which a bridge has no address to watch. */
export const unsetFor = ({ watches }: Bridge, { addresses }: Settings): string[] =>
  watches.flatMap((watch) => {
    const setting = watch.kind === "payments" && "setting" in watch.addresses && watch.addresses.setting;
    return setting && !addresses[setting]?.length ? setting : [];
  });

/** Turns the transactions that pay one bridge into transfers. */
export class Payments {
  /** A watch's origin is its place, so that an address can leave its list and the rows that it brought stay. */
  readonly origins: ReadonlySet<number>;

  private constructor(
    private readonly watches: readonly { adjust: PaymentWatch["adjust"]; byScript: Map<string, string> }[],
    private readonly settings: Settings,
  ) {
    this.origins = new Set(watches.keys());
  }

  static async of(bridge: Bridge, settings: Settings): Promise<Payments> {
    const network = NETWORKS[settings.BITCOIN_NETWORK];
    const place = async ({ addresses, adjust }: PaymentWatch) => {
      const [listed = [], list] =
        "setting" in addresses
          ? [settings.addresses[addresses.setting], addresses.setting]
          : [addresses, "its adapter"];
      if (listed.length === 0) throw new Fault("misconfigured", `${bridge.name} needs addresses in ${list}.`);
      const scripts = await Promise.all(listed.map((address) => scriptOf(network, address))).catch((error: unknown) => {
        throw new Fault("misconfigured", `${messageOf(error)} Correct ${list}, or BITCOIN_NETWORK.`);
      });
      return { adjust, byScript: new Map(listed.map((address, i) => [String(scripts[i]?.toString("hex")), address])) };
    };
    const watches = bridge.watches.filter((watch) => watch.kind === "payments");
    return new Payments(await Promise.all(watches.map(place)), settings);
  }

  /** Adds what the transactions hold to `found`. */
  map(transactions: readonly Transaction[], where: Where, found = noFindings()): Findings {
    for (const tx of transactions) {
      for (const [origin, { adjust, byScript }] of this.watches.entries()) {
        let memos: string[] | undefined;
        for (const [index, { script, satoshis }] of tx.outputs.entries()) {
          const address = byScript.get(script.toString("hex"));
          if (address === undefined) continue;
          const txHash = `0x${spellHash(tx.hash)}`;
          const place = { ...where, txHash, origin, ordinal: index };
          const token = NETWORKS[this.settings.BITCOIN_NETWORK].coin;
          const movement = { token, amount: satoshis, to: address, messageKey: `${txHash}:${index}` };
          const facts = { address, index, isFirst: !memos, memos: (memos ??= memosOf(tx)) };
          const payment: Payment = { ...facts, setting: (name) => this.settings.addresses[name] ?? [] };
          try {
            keep(found, adjust(movement, payment), true, place);
          } catch (error) {
            quarantine(found, error, { ...facts, satoshis }, place);
          }
        }
      }
    }
    return found;
  }
}
