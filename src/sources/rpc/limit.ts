const GROWTH = 1.5;
const MOST_PATIENCE = 512;

/** The largest size that something takes, learned from its refusals. Limits change, so it also tries for more. */
export class Limit {
  #value: number;
  /** The value before the latest growth, until the new one is proven. */
  #fallback: number | undefined;
  #successes = 0;
  #patience = 1;

  constructor(private readonly ceiling = Infinity) {
    this.#value = ceiling;
  }

  get value(): number {
    return this.#value;
  }

  /** `stated` is the limit that the refusal named. It may count one more than we do, or be wrong. */
  refused(size: number, stated?: number): void {
    if (size > this.#value) return;
    if (stated !== undefined && stated <= size) {
      this.#value = Math.min(stated, size - 1);
      this.#patience = MOST_PATIENCE;
    } else if (this.#fallback !== undefined && this.#fallback < size) {
      this.#value = this.#fallback;
      this.#patience = Math.min(this.#patience * 4, MOST_PATIENCE);
    } else {
      this.#value = Math.floor(size / 2);
      this.#patience = 1;
    }
    this.#value = Math.max(1, this.#value);
    this.#fallback = undefined;
    this.#successes = 0;
  }

  accepted(size: number): void {
    if (size < this.#value || size >= this.ceiling) return;
    if (this.#fallback !== undefined) this.#patience = 1;
    this.#fallback = undefined;
    if (++this.#successes < this.#patience) return;
    this.#fallback = this.#value;
    this.#value = Math.min(this.ceiling, Math.ceil(this.#value * GROWTH));
    this.#successes = 0;
  }
}
