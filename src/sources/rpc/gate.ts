const FIRST_CONCURRENCY = 8;
const MOST_CONCURRENCY = 64;
const LEAST_PAUSE_MS = 500;
const CAUTION_MS = 5000;
const MOST_PAUSE_MS = 300_000;

interface Waiter {
  calls: number;
  admit: () => void;
}

/** Calls in about the last second. */
class RecentCalls {
  #count = 0;
  #at = 0;

  add(calls: number): number {
    const now = performance.now();
    this.#count = this.#count * Math.exp((this.#at - now) / 1000) + calls;
    this.#at = now;
    return this.#count;
  }
}

/** Lets requests through to an endpoint at the rate and concurrency that it has shown it takes, urgent ones first. */
export class Gate {
  /** Calls a second. */
  rate = Infinity;
  #concurrency = FIRST_CONCURRENCY;
  #inFlight = 0;
  #nextAt = 0;
  #pausedUntil = 0;
  #slowedAt = -Infinity;
  #timer: NodeJS.Timeout | undefined;
  readonly #urgent: Waiter[] = [];
  readonly #patient: Waiter[] = [];
  readonly #sent = new RecentCalls();
  readonly #answered = new RecentCalls();

  constructor(private readonly mostRate = Infinity) {}

  get isPaused(): boolean {
    return performance.now() < this.#pausedUntil;
  }

  async pass<T>(calls: number, urgent: boolean, request: () => Promise<T>): Promise<T> {
    await new Promise<void>((admit) => {
      (urgent ? this.#urgent : this.#patient).push({ calls, admit });
      this.#admit();
    });
    try {
      return await request();
    } finally {
      this.#inFlight--;
      this.#admit();
    }
  }

  answered(calls: number): void {
    this.#answered.add(calls);
    // Slowly while near the rate that was refused, then fast, in case that refusal was chance.
    this.rate += calls / (performance.now() - this.#slowedAt < CAUTION_MS ? 20 : 2);
    if (this.#patient.length > 0) this.#concurrency = Math.min(MOST_CONCURRENCY, this.#concurrency + 1);
  }

  /** A request that was sent at `sentAt` was throttled. Those already under way then say nothing new. */
  throttled(sentAt: number, waitMs = 0): void {
    const now = performance.now();
    const pause = Math.min(MOST_PAUSE_MS, Math.max(waitMs, LEAST_PAUSE_MS * (1 + Math.random())));
    this.#pausedUntil = Math.max(this.#pausedUntil, now + pause);
    const sent = this.#sent.add(0);
    // A refusal of a trickle is not about our rate.
    if (sentAt < this.#slowedAt || sent < Math.min(this.rate / 2, 10)) return;
    this.#slowedAt = now;
    const tried = Number.isFinite(this.rate) ? this.rate : Math.max(20, sent);
    this.rate = Math.max(2, 0.8 * Math.min(tried, Math.max(this.#answered.add(0), tried / 2)));
    this.overloaded();
  }

  overloaded(): void {
    this.#concurrency = Math.max(4, Math.floor(this.#concurrency * 0.75));
  }

  #admit(): void {
    clearTimeout(this.#timer);
    for (;;) {
      // Urgent requests have room of their own, so that slow backfill replies cannot hold them up.
      const isUrgent = this.#urgent.length > 0 && this.#inFlight < 2 * this.#concurrency + FIRST_CONCURRENCY;
      const queue = isUrgent ? this.#urgent : this.#patient;
      const [next] = queue;
      if (!next || (!isUrgent && this.#inFlight >= this.#concurrency)) return;
      const now = performance.now();
      const wait = Math.max(this.#nextAt, this.#pausedUntil) - now;
      if (wait > 0) {
        this.#timer = setTimeout(() => this.#admit(), wait);
        return;
      }
      queue.shift();
      this.#nextAt = now + (1000 * next.calls) / Math.min(this.rate, this.mostRate);
      this.#inFlight++;
      this.#sent.add(next.calls);
      next.admit();
    }
  }
}
