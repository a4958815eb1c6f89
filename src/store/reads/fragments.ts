// Pieces of SQL that several reads share.
import type postgres from "postgres";
import { unique } from "../../model/collections.js";
import type { Window } from "../../model/time.js";
import { packName } from "../codec.js";
import type { Sql } from "../database.js";

export type Fragment = postgres.Fragment;
export type Grain = "hour" | "day";

export const volumesBy = (sql: Sql, grain: Grain): Fragment =>
  grain === "hour" ? sql`bridges.hourly_volumes` : sql`bridges.daily_volumes`;

export const during = (sql: Sql, column: string, { from, to }: Window): Fragment =>
  sql`${sql(column)} >= to_timestamp(${from}) and ${sql(column)} < to_timestamp(${to})`;

/** "and" with the condition, if there is a value to make it of. */
export const andIf = <T>(sql: Sql, value: T | undefined, condition: (value: T) => Fragment): Fragment =>
  value === undefined ? sql`` : sql`and (${condition(value)})`;

/** The same condition, in a form for which the planner looks up neither statistics nor an index. */
export const unweighed = (sql: Sql, condition: Fragment): Fragment => sql`case when ${condition} then true end`;

/** What a typed hash or address may be stored as, in lower case. People leave out the "0x". */
export function spellingsOf(typed: string): string[] {
  const lower = typed.toLowerCase();
  return /^([\da-f]{2}){20,}$/.test(lower) ? [lower, `0x${lower}`] : [lower];
}

const TAIL_BYTES = 6;

/** The index holds a name's last bytes as they were recorded, so text is looked up in each of its cases. */
function tailsOf(name: string): string[] {
  const packed = packName(name);
  const isText = packed.toString("utf8", 1) === name;
  const casesOf = (byte: number) => (isText && byte >= 0x61 && byte <= 0x7a ? [byte, byte - 0x20] : [byte]);
  return [...packed.subarray(-TAIL_BYTES)].reduce(
    (starts, byte) => starts.flatMap((start) => casesOf(byte).map((next) => start + Buffer.of(next).toString("hex"))),
    ["\\x"],
  );
}

/** The column holds this hash or address, in any case. */
export function isNamed(sql: Sql, column: string, typed: string): Fragment {
  const spellings = spellingsOf(typed);
  return sql`(bridges.tail(${sql(column)}) = any(${unique(spellings.flatMap(tailsOf))}::text[]::bytea[])
    and ${unweighed(sql, sql`lower(bridges.spell(${sql(column)})) = any(${spellings}::text[])`)})`;
}
