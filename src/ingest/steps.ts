import { type Range, sizeOf } from "../model/ranges.js";
import type { Reading } from "../model/stream.js";
import type { Errand, Reader } from "../sources/source.js";
import { FIRST_PACE, nextPace } from "./pace.js";

/** Reads a range from its start, at the pace that its traffic allows, for work that stores nothing. */
export async function* readInSteps(reader: Reader, whole: Range, errand: Errand): AsyncGenerator<Reading> {
  for (let [from, pace] = [whole.from, FIRST_PACE]; from <= whole.to;) {
    const startedAt = performance.now();
    const reading = await reader.read({ from, to: Math.min(whole.to, from + pace - 1) }, errand);
    pace = nextPace(pace, reading, performance.now() - startedAt);
    if (sizeOf(reading.range) < 1) continue;
    from = reading.range.to + 1;
    yield reading;
  }
}
