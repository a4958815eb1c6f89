import { HttpError } from "./errors.js";

/** Work that is refused when too much of it is in progress, because a longer queue would only time out. */
export class Capacity {
  #taken = 0;

  constructor(
    private readonly size: number,
    private readonly what: string,
  ) {}

  async run<T>(work: () => T | Promise<T>): Promise<T> {
    if (this.#taken >= this.size) {
      throw new HttpError(503, `${this.size} ${this.what} are in progress. Try again shortly.`, { "retry-after": "1" });
    }
    this.#taken++;
    try {
      return await work();
    } finally {
      this.#taken--;
    }
  }
}

/** The work's result, or what `late` makes of there being none in time. The work itself goes on. */
export async function awaitFor<T>(ms: number, work: Promise<T>, late: () => T): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise((resolve) => (timer = setTimeout(resolve, ms))).then(late);
  return Promise.race([work, timeout]).finally(() => clearTimeout(timer));
}
