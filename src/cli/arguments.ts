import { InvalidArgumentError } from "commander";
import { InputError, messageOf } from "../model/fault.js";
import type { Bound } from "../model/stream.js";
import { parseTime } from "../runtime/times.js";

/** Plain, in groups of three as explorers show them, or in hex as nodes do. */
const WHOLE_NUMBER = /^(\d+|\d{1,3}([,_ ]\d{3})+|0x[\da-f]+)$/i;

function wholeNumber(typed: string, example: string): number {
  const number = WHOLE_NUMBER.test(typed.trim()) ? Number(typed.replace(/[,_\s]/g, "")) : NaN;
  if (!(number < 2 ** 48)) throw new InvalidArgumentError(`Give a whole number, such as ${example}.`);
  return number;
}

export const block = (typed: string): number => wholeNumber(typed, "20000000");
export const count = (typed: string): number => wholeNumber(typed, "20");

export function time(typed: string): number {
  try {
    return parseTime(typed);
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}

/** One end of a range, from its pair of options. */
export function boundOf(end: "from" | "to", time: number | undefined, block: number | undefined): Bound | undefined {
  if (time !== undefined && block !== undefined) throw new InputError(`Give --${end} or --${end}-block, not both.`);
  if (block !== undefined) return { block };
  return time === undefined ? undefined : { time };
}
