import { InputError } from "../model/fault.js";
import { DAY, HOUR, MINUTE, now } from "../model/time.js";

const UNITS: Partial<Record<string, number>> = { s: 1, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };
const AGO = /^(\d+)\s*(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)(?:\s+ago)?$/;
const DATE =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:(?:t|\s+)(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?)?\s*(?:z|utc|([+-])(\d\d):?(\d\d)?)?$/;
const FORMS = "Use Unix seconds, a date such as 2026-03-01 or 2026-03-01T12:00Z, or an age such as 7d.";
const EARLIEST = 1_230_000_000;
const LATEST = 10_000_000_000;

function dateOf([, ...parts]: RegExpExecArray): number | undefined {
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0, , zoneHours = 0, zoneMinutes = 0] = parts.map(
    (part) => Number(part) || 0,
  );
  const date = new Date(Date.UTC(year, month - 1, day, hour, minute, second));
  // Date.UTC carries an overflow, such as 30 February, into the next field.
  if (date.getUTCMonth() !== month - 1 || date.getUTCDate() !== day || minute > 59 || second > 59) return undefined;
  return date.getTime() / 1000 - (parts[6] === "-" ? -1 : 1) * (zoneHours * HOUR + zoneMinutes * MINUTE);
}

/** A time as people type it, in Unix seconds. One without a zone is UTC. */
export function parseTime(typed: string, at = now()): number {
  const text = typed.trim().toLowerCase();
  const refuse = (why: string) => new InputError(`"${typed.slice(0, 60)}" ${why}. ${FORMS}`);
  if (text === "now") return at;

  const [, count, unit] = AGO.exec(text) ?? [];
  if (unit) return Math.max(0, at - Number(count) * (UNITS[unit.charAt(0)] ?? 1));

  if (/^\d+$/.test(text)) {
    const seconds = Number(text);
    if (seconds >= LATEST) throw refuse("is too far off for seconds, and may be in milliseconds");
    if (seconds > 0 && seconds < EARLIEST) throw refuse("is before any chain as seconds, and may be a block or a date");
    return seconds;
  }

  const date = DATE.exec(text);
  if (!date)
    throw refuse(/^\d\d?[-/.]\d\d?[-/.]\d+/.test(text) ? "may have the day or the month first" : "is not a time");
  const time = dateOf(date);
  if (time === undefined || time < 0) throw refuse("is not on the calendar");
  return time;
}
