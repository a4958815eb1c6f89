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
export const port = (typed: string): number => wholeNumber(typed, "15432");

export function time(typed: string): number {
  try {
    return parseTime(typed);
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}

/** Of an option that is given twice the last counts, so `pause --chain a --chain b` would leave `a` running. */
export function oneChain(typed: string, earlier?: string): string {
  if (earlier === undefined && !typed.includes(",")) return typed;
  throw new InvalidArgumentError("Give one chain at a time, or leave it out for all.");
}

/** The numbers that `command` lists: with or without their "#", and with spaces or commas between them. */
export const numbersOf =
  (command: string) =>
  (typed: string, earlier: number[] = []): number[] => {
    const numbers = typed.match(/[^\s,]+/g)?.map((one) => Number(/^#?(\d{1,9})$/.exec(one)?.[1])) ?? [NaN];
    if (numbers.includes(NaN)) throw new InvalidArgumentError(`Give a number that \`bridgeflow ${command}\` lists.`);
    return [...new Set([...earlier, ...numbers])];
  };

/** `fromBlock` as `--from-block`. */
export const optionFor = (field: string): string => `--${field.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
