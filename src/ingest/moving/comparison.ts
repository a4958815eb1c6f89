import { groupBy, unique } from "../../model/collections.js";
import { messageOf } from "../../model/fault.js";
import { oneLine } from "../../model/text.js";
import { dateOf, type Window } from "../../model/time.js";
import type { Sql } from "../../store/database.js";
import { type Figures, observedDays } from "../../store/observed.js";
import { reversalOf } from "./directions.js";
import type { OldApi } from "./old-api.js";

/** bridges-server's series begin on this day, whatever its database holds. */
export const FIRST_DAY = Date.UTC(2022, 8, 1) / 1000;

export interface Difference {
  bridge: string;
  day: string;
  figure: keyof Figures | "totalUsd" | "totalTxs";
  /** bridges-server's, with directions as bridgeflow has them. */
  old: number;
  new: number;
}

export interface Comparison {
  /** How many bridges, and days of bridges, were held against each other. */
  bridges: number;
  days: number;
  differences: Difference[];
  /** Bridges that bridges-server does not list. */
  onlyHere: string[];
  failures: { bridge: string; error: string }[];
}

interface Terms {
  window: Window;
  /** Undefined for all. */
  bridges: readonly string[] | undefined;
  /** A share of the larger figure. */
  tolerance: number;
}

const IDLE: Figures = { depositUsd: 0, withdrawUsd: 0, depositTxs: 0, withdrawTxs: 0 };
/** Below a dollar, a share means nothing. A count differs by one or not at all. */
const LEAST_DIFFERENCE = 1;

/** Where only some rows were reversed, only the sums of both directions are alike. */
function comparable(bridge: string, { depositUsd, withdrawUsd, depositTxs, withdrawTxs }: Figures = IDLE) {
  const figures: Partial<Record<Difference["figure"], number>> =
    reversalOf(bridge) === "part"
      ? { totalUsd: depositUsd + withdrawUsd, totalTxs: depositTxs + withdrawTxs }
      : { depositUsd, withdrawUsd, depositTxs, withdrawTxs };
  return figures;
}

async function oldDays(api: OldApi, { id, name }: { id: number; name: string }, { from, to }: Window) {
  const days = new Map<number, Figures>();
  for (const { date, ...point } of await api.days(id)) {
    const sides = [
      [point.depositUSD, point.depositTxs],
      [point.withdrawUSD, point.withdrawTxs],
    ] as const;
    const [[depositUsd, depositTxs], [withdrawUsd, withdrawTxs]] =
      reversalOf(name) === "all" ? [sides[1], sides[0]] : sides;
    if (from <= date && date < to) days.set(date, { depositUsd, withdrawUsd, depositTxs, withdrawTxs });
  }
  return days;
}

/** Holds each bridge's daily figures against a bridges-server's. A day that one side lacks counts as zero there. */
export async function compareServices(sql: Sql, api: OldApi, { window, bridges, tolerance }: Terms) {
  const listed = (await api.bridges()).filter(({ name }) => bridges?.includes(name) ?? true);
  const ours = groupBy(await observedDays(sql, window), ({ bridge }) => bridge);
  const onlyHere = (bridges ?? [...ours.keys()]).filter((bridge) => !listed.some(({ name }) => name === bridge));
  const result: Comparison = { bridges: 0, days: 0, differences: [], onlyHere: onlyHere.sort(), failures: [] };

  for (const entry of listed.sort((a, b) => a.name.localeCompare(b.name))) {
    const bridge = oneLine(entry.name, 80);
    const there = await oldDays(api, entry, window).catch((error: unknown) => {
      result.failures.push({ bridge, error: messageOf(error) });
    });
    if (!there) continue;
    const here = new Map(ours.get(bridge)?.map((figures) => [figures.day, figures]));
    result.bridges++;
    for (const day of unique([...there.keys(), ...here.keys()]).sort((a, b) => a - b)) {
      result.days++;
      const [before, after] = [comparable(bridge, there.get(day)), comparable(bridge, here.get(day))];
      for (const figure of Object.keys(before) as Difference["figure"][]) {
        const [old = 0, own = 0] = [before[figure], after[figure]];
        const apart = Math.abs(old - own);
        if (apart >= LEAST_DIFFERENCE && apart > tolerance * Math.max(old, own))
          result.differences.push({ bridge, day: dateOf(day), figure, old, new: own });
      }
    }
  }
  return result;
}
