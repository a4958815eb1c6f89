import { hash } from "node:crypto";

/** 64 hex digits that depend on the labels alone. */
export const digest = (...labels: (string | number)[]): string => hash("sha256", labels.join(" "));

/** A number from 0 up to 1 that depends on two integers alone, by MurmurHash3's finalizer. */
export function noise(key: number, step: number): number {
  let bits = key + Math.imul(step, 0x9e3779b9);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** A smooth walk between -1 and 1 that turns at each whole `position`. */
export function wander(key: number, position: number): number {
  const step = Math.floor(position);
  const eased = (1 - Math.cos((position - step) * Math.PI)) / 2;
  return 2 * (noise(key, step) * (1 - eased) + noise(key, step + 1) * eased) - 1;
}

export const keyOf = (...labels: (string | number)[]): number => parseInt(digest(...labels).slice(0, 8), 16);

/** The same labels give the same draws. */
export class Random {
  readonly #key: number;
  #draws = 0;

  constructor(...labels: (string | number)[]) {
    this.#key = keyOf(...labels);
  }

  fraction(): number {
    return noise(this.#key, this.#draws++);
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  /** Both ends included. */
  between(low: number, high: number): number {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }

  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.fraction())) * Math.cos(2 * Math.PI * this.fraction());
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)] as T;
  }

  weighted<T extends { weight: number }>(choices: readonly T[]): T {
    let left = this.fraction() * choices.reduce((sum, { weight }) => sum + weight, 0);
    return choices.find(({ weight }) => (left -= weight) < 0) ?? this.pick(choices);
  }
}
