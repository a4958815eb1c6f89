import { ensure } from "../../model/collections.js";

/** Records of which the same is true, and the id of one, to look up in the old database. */
interface Group {
  why: string;
  count: number;
  exampleId: number;
}

class Groups {
  readonly #groups = new Map<string, Group>();

  add(why: string, id: number): void {
    ensure(this.#groups, why, () => ({ why, count: 0, exampleId: id })).count++;
  }

  /** The largest first. */
  toJSON(): Group[] {
    return [...this.#groups.values()].sort((a, b) => b.count - a.count || a.why.localeCompare(b.why));
  }
}

/** What became of one old table's records. Each is in one of the first four. */
export class Tally {
  imported = 0;
  /** Dealt with by an earlier run. */
  earlier = 0;
  /** Transactions whose place bridgeflow has read itself, and hours that are empty, read, or have their rows. */
  notNeeded = 0;
  readonly leftOut = new Groups();
  /** Of those that were imported. */
  readonly remarks = new Groups();
}
