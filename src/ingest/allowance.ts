import { Fault } from "../model/fault.js";
import type { Tab } from "../sources/meter.js";

/** A tab that is kept in memory, for work that stores nothing. `refusal` is its message once `most` calls are spent. */
export class Allowance implements Tab {
  calls = 0;
  waitedMs = 0;

  constructor(
    private readonly most: number,
    private readonly refusal: string,
  ) {}

  charge(calls: number, isShared = false): Promise<void> {
    if (!isShared && this.calls + calls > this.most) return Promise.reject(new Fault("budget-spent", this.refusal));
    this.calls += calls;
    return Promise.resolve();
  }

  waited(ms: number): void {
    this.waitedMs += ms;
  }
}
