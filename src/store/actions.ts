import { oneLine } from "../model/text.js";
import { recordset, type Sql } from "./database.js";
import type { Fragment } from "./reads/fragments.js";

export const ACTIONS = ["pause", "resume", "stop", "cancel", "reindex", "withhold", "release", "override"] as const;

/** Who does something, and why. */
export interface Actor {
  by: string;
  reason?: string;
}

export interface Action extends Actor {
  action: (typeof ACTIONS)[number];
  /** What it was done to: streams, or for a token its chain alone. */
  on: readonly { bridge?: string; chain: string }[];
  /** Such as the range. */
  detail?: string;
}

/** An actor as it is stored. */
export const signed = ({ by, reason }: Actor) => ({
  actor: oneLine(by, 100),
  reason: reason ? oneLine(reason, 500) : null,
});

/** The statement that logs an action once for each row of `subjects`, a table of bridges and chains. */
export function logging(sql: Sql, { action, detail, ...by }: Omit<Action, "on">, subjects: Fragment): Fragment {
  const { actor, reason } = signed(by);
  return sql`
    insert into bridges.actions (action, bridge, chain, detail, actor, reason)
    select ${action}, bridge, chain, ${detail ? oneLine(detail, 500) : null}, ${actor}, ${reason} from ${subjects}`;
}

/** Adds to the log, once for each of `on`. Call it in the transaction that acts, if there is one. */
export async function recordAction(sql: Sql, { on, ...action }: Action): Promise<void> {
  const subjects = on.map(({ bridge, chain }) => ({ bridge, chain }));
  await sql`${logging(sql, action, sql`${recordset(sql, subjects)} as s(bridge text, chain text)`)}`;
}
