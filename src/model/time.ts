/** Times are Unix seconds throughout, and days are UTC. */
export const MINUTE = 60;
export const HOUR = 3600;
export const DAY = 86_400;
export const END_OF_TIME = 100_000_000_000;

/** From `from` up to, but not including, `to`. */
export interface Window {
  from: number;
  to: number;
}

export const now = (): number => Math.floor(Date.now() / 1000);
export const hourOf = (time: number): number => time - (time % HOUR);
export const dayOf = (time: number): number => time - (time % DAY);
export const isoOf = (time: number): string => new Date(time * 1000).toISOString().replace(".000", "");
export const dateOf = (time: number): string => isoOf(time).slice(0, 10);

const UNITS = [
  [DAY, "d"],
  [HOUR, "h"],
  [MINUTE, "min"],
] as const;

/** A rough length of time, such as "45 s" or "3 h". */
export function spellDuration(seconds: number): string {
  const [size, unit] = UNITS.find(([size]) => seconds >= 2 * size) ?? [1, "s"];
  return `${Math.round(seconds / size)} ${unit}`;
}

export const hoursOfDay = (day: number): number[] => Array.from({ length: DAY / HOUR }, (_, i) => day + i * HOUR);
