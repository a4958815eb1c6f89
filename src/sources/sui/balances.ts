import { z } from "zod";
import { coinOf, type SuiPayment } from "../../kit/families/sui.js";
import { NATIVE } from "../../model/transfer.js";
import { count, instant } from "../shapes.js";

export const BALANCE_FIELDS = `digest gasInput { gasSponsor { address } } effects {
  checkpoint { sequenceNumber } timestamp balanceChangesJson
  gasEffects { gasSummary { computationCost storageCost storageRebate } } }`;

/** `balanceChangesJson` has the shape of the gRPC API's, and no pages. */
const change = z.object({ address: z.string(), coinType: z.string(), amount: z.string().regex(/^-?\d+$/) });

export const withBalances = z.object({
  digest: z.string(),
  gasInput: z.object({ gasSponsor: z.object({ address: z.string() }).nullable() }).nullable(),
  effects: z.object({
    checkpoint: z.object({ sequenceNumber: count }),
    timestamp: instant,
    balanceChangesJson: z.array(change),
    gasEffects: z.object({
      gasSummary: z.object({ computationCost: count, storageCost: count, storageRebate: count }),
    }),
  }),
});

/** What a transaction paid to or from an address, coin by coin, apart from its gas. */
export function paymentsIn({ gasInput, effects }: z.infer<typeof withBalances>, own: string): SuiPayment[] {
  const { computationCost, storageCost, storageRebate } = effects.gasEffects.gasSummary;
  const payer = gasInput?.gasSponsor?.address;
  const changes = effects.balanceChangesJson.map(({ address, coinType, amount }) => ({
    address,
    token: coinOf(coinType),
    gain: BigInt(amount),
  }));
  const gas = BigInt(computationCost + storageCost - storageRebate);
  const paying = changes.find(({ address, token }) => address === payer && token === NATIVE);
  if (paying) paying.gain += gas;
  else if (payer) changes.push({ address: payer, token: NATIVE, gain: gas });

  return changes
    .filter(({ address, gain }) => address === own && gain !== 0n)
    .flatMap(({ token, gain }) => {
      const isDeposit = gain > 0n;
      const sign = isDeposit ? 1n : -1n;
      const others = changes.filter((other) => other.token === token && other.gain * sign < 0n);
      const paid = (other: string | undefined, amount: bigint) =>
        isDeposit
          ? { token, amount, isDeposit, from: other, to: own }
          : { token, amount, isDeposit, from: own, to: other };
      // Where the others' changes add up to the address's, each of them is a payment.
      if (others.reduce((sum, other) => sum + other.gain, gain) === 0n)
        return others.map((other) => paid(other.address, -sign * other.gain));
      return paid(others.length === 1 ? others[0]?.address : undefined, sign * gain);
    });
}
