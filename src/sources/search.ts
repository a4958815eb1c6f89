import { Fault } from "../model/fault.js";
import type { Mark } from "../model/stream.js";
import { isoOf } from "../model/time.js";
import type { Errand, Source } from "./source.js";

/** The first position whose time is `time` or later, or the one after `head` if none is. */
export async function positionAt(source: Source, time: number, head: Mark, errand: Errand = {}): Promise<number> {
  if (head.time < time) return head.position + 1;
  const earliest = await source.earliest?.();
  if (earliest && earliest.time > time) {
    const known = `block ${earliest.position} of ${isoOf(earliest.time)}`;
    throw new Fault("history-gone", `nothing is known before ${known}. Begin there or later.`);
  }
  // Gallop back from the head: recent times cost few calls, and need no node that kept the oldest headers.
  let [before, after] = [(earliest?.position ?? 0) - 1, head.position];
  for (let stride = 1024; after - before > 1; stride *= 4) {
    const probe = Math.max(after - stride, Math.ceil((before + after) / 2));
    let mark: Mark | undefined;
    for (let position = probe; !mark && position > before; position--) mark = await source.mark(position, errand);
    if (mark && mark.time >= time) after = mark.position;
    else before = probe;
  }
  return after;
}
