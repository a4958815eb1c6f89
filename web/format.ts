import { DAY, HOUR, MINUTE } from "../src/model/time.js";

const formatter = (options: Intl.NumberFormatOptions) => {
  const format = new Intl.NumberFormat("en-US", options);
  return (value: number | string) => format.format(Number(value));
};

export const count = formatter({});
export const dollars = formatter({ style: "currency", currency: "USD" });
export const roughDollars = formatter({
  style: "currency",
  currency: "USD",
  notation: "compact",
  maximumSignificantDigits: 3,
});
const rough = formatter({ maximumSignificantDigits: 5 });

export const signedDollars = (usd: number): string => `${usd < 0 ? "−" : "+"}${roughDollars(Math.abs(usd))}`;

interface Amount {
  amount: string;
  decimals: number | null;
}

/** To the last digit. */
export function exactAmount({ amount, decimals }: Amount): string {
  if (decimals === null) return `${amount} base units of`;
  const unit = 10n ** BigInt(decimals);
  const fraction = (BigInt(amount) % unit).toString().padStart(decimals, "0").replace(/0+$/, "");
  return (BigInt(amount) / unit).toLocaleString("en-US") + (fraction && `.${fraction}`);
}

export const roughAmount = ({ amount, decimals }: Amount): string =>
  decimals === null ? "?" : rough(Number(amount) / 10 ** decimals);

export const shortened = (name: string): string => (name.length > 14 ? `${name.slice(0, 8)}…${name.slice(-4)}` : name);

const UNITS = [
  [DAY, "d"],
  [HOUR, "h"],
  [MINUTE, "min"],
  [1, "s"],
] as const;

/** In its largest units, such as "2 min 5 s". */
export function duration(seconds: number, units = 2): string {
  const parts = UNITS.map(
    ([size, unit], i) => [Math.floor((seconds % (UNITS[i - 1]?.[0] ?? Infinity)) / size), unit] as const,
  );
  const shown = parts.slice(parts.findIndex(([value]) => value > 0)).slice(0, units);
  return shown
    .filter(([value], i) => value > 0 || i === 0)
    .flat()
    .join(" ");
}

export const secondsSince = (time: string): number => Math.max(0, (Date.now() - Date.parse(time)) / 1000);

export const utc = (time: string): string => `${time.slice(0, 10)} ${time.slice(11, 19)} UTC`;
