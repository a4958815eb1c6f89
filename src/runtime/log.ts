import { LRUCache } from "lru-cache";
import { pino } from "pino";

/** JSON lines on standard error. A message is steady; what varies goes in its fields. */
export const log = pino(
  { base: undefined, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
  process.stderr,
);

const recent = new LRUCache<string, true>({ max: 10_000 });

/** Warns at most once in so many `seconds` about each `subject`, for troubles that repeat. */
export function warnOnce(subject: string, fields: object, message: string, seconds = 60): void {
  if (recent.has(`${message} ${subject}`)) return;
  recent.set(`${message} ${subject}`, true, { ttl: seconds * 1000 });
  log.warn(fields, message);
}
