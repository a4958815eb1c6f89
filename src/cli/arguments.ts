import { InvalidArgumentError } from "commander";
import { messageOf } from "../model/fault.js";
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

/** For an argument that is given several times. */
export const counts = (typed: string, earlier: number[] = []): number[] => [
  ...earlier,
  ...typed.split(",").map((one) => count(one.replace("#", ""))),
];

/** `fromBlock` as `--from-block`. */
export const optionFor = (field: string): string => `--${field.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
